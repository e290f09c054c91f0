/* The change in a weighted sum of distances when its point moves.
 *
 * Summed energies cannot resolve the last digits of the position, so this adds up each distance's
 * change instead: d' - d = (d'^2 - d^2) / (d' + d), with the numerator expanded. */
#ifndef ANNEAL_DISTANCES_H
#define ANNEAL_DISTANCES_H

#include "stride.h"
#include "vectors.h"

struct anneal_median_state;

/* A position, with its distance to each point and by how much that exceeds the distance along
 * the long axis. */
typedef struct {
    double at[2], energy, rise;
    void *distance, *excess;
} anneal_median_view;

/* The points as floats or as doubles, relative to `shift`. */
typedef struct {
    void *along, *across, *weight;
    double shift[2];
    void (*measure)(struct anneal_median_state *);
} anneal_median_points;

typedef struct anneal_median_state {
    int count; /* padded with weightless points to fill the lanes */
    int thin, floats_suffice;
    anneal_median_points floats, doubles, *points;
    double origin[2], cosine, sine, centre[2], total_weight;
    double spread[2], tilt; /* the points' extent along and across their line, and its slope */
    anneal_median_view now, next;
    double best[2], kept[2];
    anneal_stride stride;
    double stride_room[8];
} anneal_median_state;

#define ANNEAL_FLOATS_AND_DOUBLES(name, ...)                                                       \
    ANNEAL_VECTORIZED(name##_floats, float, __VA_ARGS__)                                           \
    ANNEAL_VECTORIZED(name##_doubles, double, __VA_ARGS__)

/* Fills in `next` from its position.
 *
 * When the points lie near a line, nearly all of a change is the step along that line, with
 * either sign. Summed apart, those parts cancel exactly, which leaves every bit for the rest. */
ANNEAL_FLOATS_AND_DOUBLES(anneal_median_measure, (anneal_median_state * median), {
    enum { PARTS = 64 / sizeof(lanes) };
    const anneal_median_view now = median->now, next = median->next;
    const anneal_median_points points = *median->points;
    const lane *along = (lane *)points.along, *across = (lane *)points.across;
    const lane x = (lane)(next.at[0] - points.shift[0]), y = (lane)(next.at[1] - points.shift[1]);
    const lane old_x = (lane)(now.at[0] - points.shift[0]);
    const lane a = (lane)(next.at[0] - now.at[0]), b = (lane)(next.at[1] - now.at[1]);
    const lane tiny = (lane)(sizeof(lane) == 4 ? 1e-36 : 1e-300); /* keeps 0 / 0 away */
    const masks sign_bit = (masks)(-zero);
    const int count = median->count, thin = sizeof(lane) == 8 && median->thin;
    lanes energy[PARTS], rise[PARTS], pull[PARTS];
    ANNEAL_UNROLLED for (int part = 0; part < PARTS; part++) energy[part] = rise[part] =
        pull[part] = zero;
    for (int first = 0; first < count; first += PARTS * (int)WIDTH) {
        ANNEAL_UNROLLED for (int part = 0; part < PARTS; part++) {
            int i = first + part * WIDTH;
            lanes u = x - ANNEAL_AT(along + i), v = y - ANNEAL_AT(across + i);
            lanes old_u = old_x - ANNEAL_AT(along + i), w = ANNEAL_AT((lane *)points.weight + i);
            lanes distance = u * u + v * v + tiny, change = b * (v + v - b);
            ANNEAL_SQRT(distance);
            if (thin) {
                masks sign = (masks)(u + old_u) & sign_bit;
                lanes size = (lanes)((masks)u & ~sign_bit);
                lanes old_size = (lanes)((masks)old_u & ~sign_bit);
                lanes excess = v * v / (distance + size);
                lanes crossed = (size + old_size) - (lanes)((masks)(u + old_u) ^ sign);
                lanes slack = excess + ANNEAL_AT((lane *)now.excess + i) + crossed;
                ANNEAL_AT((lane *)next.excess + i) = excess;
                pull[part] += (lanes)((masks)w ^ sign);
                change -= a * (lanes)((masks)slack ^ sign);
            } else {
                change += a * (u + old_u);
            }
            rise[part] += w * change / (distance + ANNEAL_AT((lane *)now.distance + i));
            energy[part] += w * distance;
            ANNEAL_AT((lane *)next.distance + i) = distance;
        }
    }
    ANNEAL_FOLD(energy, PARTS);
    ANNEAL_FOLD(rise, PARTS);
    ANNEAL_FOLD(pull, PARTS);
    median->next.energy = energy[0][0];
    median->next.rise = a * pull[0][0] + rise[0][0];
})

#endif

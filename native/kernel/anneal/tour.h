/* The shortest round trip through all cities.
 *
 * A step takes one edge out of the tour and scans the 2-opt and 3-opt moves that begin so, as Lin
 * and Kernighan do: t2 is joined to a near city t3, an edge t3-t4 comes out, and so on until the
 * tour closes at t1. The scan stops wherever the gain so most is spent, so it is mostly the closing
 * edge that may lose. The first move that loses less than the drawn threshold is proposed. */
#ifndef ANNEAL_TOUR_H
#define ANNEAL_TOUR_H

#include "loop.h"
#include "route.h"

enum { ANNEAL_TOUR_MOST = 1000000, ANNEAL_LONG_REVERSAL = 1000, ANNEAL_WINDOW = 1024 };

static inline void anneal_tour_save(void *self) {
    anneal_tour_state *tour = (anneal_tour_state *)self;
    memcpy(tour->best, tour->order, (size_t)tour->cities.n * sizeof(int));
}

/* In a large tour, an uphill move that shifts many cities is worth its time only now and then. */
ANNEAL_INLINE int anneal_tour_affords(const anneal_tour_state *tour, const anneal_tour_move *move,
                                      anneal_random *random) {
    int n = tour->cities.n, most = 0;
    if (n <= 2 * ANNEAL_LONG_REVERSAL)
        return 1;
    for (int k = 0; k < 2; k++) {
        int hops = anneal_hops(tour, move->t1, k ? move->t5 : move->t3, 1);
        hops = hops < n - hops ? hops : n - hops;
        most = hops > most ? hops : most;
    }
    return anneal_below(random, most) < ANNEAL_LONG_REVERSAL;
}

/* Whether joining t6 to t1 makes a move worth proposing. If so, `rise` becomes its change. */
ANNEAL_INLINE int anneal_tour_closes(const anneal_tour_state *tour, anneal_metric metric,
                                     const anneal_tour_move *move, double gain, double *rise,
                                     anneal_random *random) {
    if (!anneal_may_be_within(&tour->cities, metric, move->t6, move->t1, gain + *rise))
        return 0;
    double change = anneal_distance(&tour->cities, metric, move->t6, move->t1) - gain;
    if (change >= *rise || (change >= 0 && !anneal_tour_affords(tour, move, random)))
        return 0;
    *rise = change;
    return 1;
}

/* Goes on from t1, t2 and t3 in `m`. On entry `rise` is the threshold. */
ANNEAL_INLINE int anneal_tour_deepen(const anneal_tour_state *tour, anneal_metric metric,
                                     anneal_tour_move *m, int ahead, double first_gain,
                                     double *rise, anneal_random *random) {
    int to_t3 = anneal_hops(tour, m->t2, m->t3, ahead);
    m->way = ANNEAL_TWO_OPT;
    m->t5 = m->t3;
    m->t6 = m->t4 = anneal_beside(tour, m->t3, -ahead);
    double gain = first_gain + anneal_edge(tour, m->t3, m->t4);
    if (anneal_tour_closes(tour, metric, m, gain, rise, random))
        return 1;

    m->way = ANNEAL_TWO_TWO_OPTS;
    for (anneal_link *link = anneal_links_of(&tour->cities, m->t4); link->length < gain; link++) {
        m->t5 = link->city;
        int reversed = anneal_hops(tour, m->t2, m->t5, ahead) < to_t3;
        m->t6 = anneal_beside(tour, m->t5, reversed ? ahead : -ahead);
        double last_gain = gain - link->length + anneal_edge(tour, m->t5, m->t6);
        if ((m->t5 != m->t3) & (m->t5 != m->t1) & (m->t6 != m->t4) &&
            anneal_tour_closes(tour, metric, m, last_gain, rise, random))
            return 1;
    }

    /* Taking out t3's other edge makes t2..t3 a loop, which the third edge must open. */
    m->t4 = anneal_beside(tour, m->t3, ahead);
    gain = first_gain + anneal_edge(tour, m->t3, m->t4);
    for (anneal_link *link = anneal_links_of(&tour->cities, m->t4); link->length < gain; link++) {
        m->t5 = link->city;
        if (anneal_hops(tour, m->t2, m->t5, ahead) >= to_t3)
            continue;
        m->way = ANNEAL_EXCHANGE;
        m->t6 = anneal_beside(tour, m->t5, ahead);
        double last_gain = gain - link->length + anneal_edge(tour, m->t5, m->t6);
        if (anneal_tour_closes(tour, metric, m, last_gain, rise, random))
            return 1;
        m->way = ANNEAL_BOTH_REVERSED;
        m->t6 = anneal_beside(tour, m->t5, -ahead);
        last_gain = gain - link->length + anneal_edge(tour, m->t5, m->t6);
        if (m->t5 != m->t2 && anneal_tour_closes(tour, metric, m, last_gain, rise, random))
            return 1;
    }
    return 0;
}

ANNEAL_INLINE double anneal_tour_scan(anneal_tour_state *tour, anneal_metric metric,
                                      anneal_tour_move *move, anneal_random *random,
                                      double threshold) {
    /* The edge is drawn from a window that slides over the cities, to keep them in the cache. */
    int ends = 2 * tour->cities.n, window = ends < ANNEAL_WINDOW ? ends : ANNEAL_WINDOW;
    tour->cursor = tour->cursor ? tour->cursor - 1 : ends - 1;
    int drawn = tour->cursor + (int)anneal_below(random, window);
    drawn -= drawn < ends ? 0 : ends;
    int t2 = drawn / 2, ahead = drawn % 2 * 2 - 1, after_t2 = anneal_beside(tour, t2, ahead);
    anneal_tour_move m = {ANNEAL_TWO_OPT, anneal_beside(tour, t2, -ahead), t2, 0, 0, 0, 0};
    double removed = anneal_edge(tour, t2, m.t1), longest = removed + 0.1 * threshold;
    double rise = threshold - 1e-12 * removed; /* so that rounding is never taken for a gain */
    for (anneal_link *link = anneal_links_of(&tour->cities, t2); link->length < longest; link++) {
        m.t3 = link->city;
        if (m.t3 != m.t1 && m.t3 != after_t2 &&
            anneal_tour_deepen(tour, metric, &m, ahead, removed - link->length, &rise, random)) {
            *move = m;
            return rise;
        }
    }
    return INFINITY;
}

static inline double anneal_tour_propose(void *self, void *move, anneal_random *random,
                                         double temperature, double threshold) {
    anneal_tour_state *tour = (anneal_tour_state *)self;
    anneal_tour_move *found = (anneal_tour_move *)move;
    (void)temperature;
    if (tour->cities.metric == ANNEAL_EXACT)
        return anneal_tour_scan(tour, ANNEAL_EXACT, found, random, threshold);
    if (tour->cities.metric == ANNEAL_ROUNDED)
        return anneal_tour_scan(tour, ANNEAL_ROUNDED, found, random, threshold);
    return anneal_tour_scan(tour, ANNEAL_MATRIX, found, random, threshold);
}

static inline int64_t anneal_tour_sweep(void *self, anneal_chain *chain, int64_t steps) {
    anneal_tour_move move = {ANNEAL_TWO_OPT, 0, 0, 0, 0, 0, 0};
    chain->frozen = ((anneal_tour_state *)self)->cities.n < 4;
    if (chain->frozen)
        return steps;
    return anneal_metropolis(chain, steps, self, &move, anneal_tour_propose, anneal_tour_commit,
                             anneal_tour_save);
}

static inline double anneal_tour_trial(void *self, anneal_chain *chain) {
    anneal_tour_state *tour = (anneal_tour_state *)self;
    anneal_tour_move move;
    if (tour->cities.n < 4)
        return 0;
    return anneal_tour_propose(self, &move, &chain->random, 0, INFINITY);
}

static inline double anneal_tour_length(const anneal_cities *cities, const int *order) {
    double length = 0;
    for (int i = 0; i < cities->n && cities->n > 1; i++)
        length +=
            anneal_distance(cities, cities->metric, order[i ? i - 1 : cities->n - 1], order[i]);
    return length;
}

static inline double anneal_tour_start(void *self, anneal_chain *chain, const void *from) {
    anneal_tour_state *tour = (anneal_tour_state *)self;
    anneal_cities *cities = &tour->cities;
    int n = cities->n;
    if (from) {
        int *city_named = tour->position;
        for (int city = 0; city < n; city++)
            city_named[cities->plane.sites[city].name] = city;
        for (int i = 0; i < n; i++)
            tour->order[i] = city_named[((const int *)from)[i]];
    } else {
        anneal_nearest_tour(cities, (int)anneal_below(&chain->random, n), tour->order,
                            tour->position);
    }
    anneal_tour_wrap(tour);
    for (int i = 0; i < n; i++) {
        int city = tour->order[i];
        tour->position[city] = i;
        for (int side = 0; side < 2; side++) {
            int other = tour->edges[city].city[side] = tour->order[i + 2 * side - 1];
            tour->edges[city].length[side] = anneal_distance(cities, cities->metric, city, other);
        }
    }
    chain->save_gap = anneal_save_gap((size_t)n * sizeof(int));
    chain->hot = 1.8 * cities->spacing;
    chain->cold = 0.08 * cities->spacing;
    return anneal_tour_length(cities, tour->order);
}

/* Writes a tour with the cities' names, beginning at the first city of the input. */
static inline void anneal_tour_write(const anneal_cities *cities, const int *order, int *names) {
    int n = cities->n, first = 0;
    while (cities->plane.sites[order[first]].name)
        first++;
    for (int i = 0; i < n; i++)
        names[i] = cities->plane.sites[order[first + i - (first + i < n ? 0 : n)]].name;
}

static inline anneal_rank anneal_tour_finish(void *self, anneal_chain *chain, void *best,
                                             void *last) {
    anneal_tour_state *tour = (anneal_tour_state *)self;
    if (chain->unsaved)
        anneal_tour_save(tour);
    double length = anneal_tour_length(&tour->cities, tour->best);
    if (length < chain->record)
        anneal_tour_write(&tour->cities, tour->best, (int *)best);
    if (last)
        anneal_tour_write(&tour->cities, tour->order, (int *)last);
    return anneal_conclude(chain, length);
}

static inline int anneal_tour_is_valid(int n, const double *data, anneal_metric metric) {
    size_t size = (size_t)n;
    if (n < 1 || n > ANNEAL_TOUR_MOST)
        return 0;
    int valid = anneal_moderate(data, size * (metric == ANNEAL_MATRIX ? size : 2));
    for (size_t i = 0; metric == ANNEAL_ROUNDED && i < 2 * size; i++)
        valid &= fabs(data[i]) <= 1e15;
    for (size_t a = 0; metric == ANNEAL_MATRIX && a < size; a++)
        for (size_t b = 0; b < a; b++)
            valid &= data[a * size + b] == data[b * size + a] && data[a * size + b] >= 0;
    return valid;
}

/* `data` holds x and y of each city, or for ANNEAL_MATRIX the n * n symmetric distances.
 * ANNEAL_ROUNDED rounds distances to integers as TSPLIB does. `best` gets the cities in order. */
static inline anneal_result anneal_tour(int n, const double *data, anneal_metric metric,
                                        anneal_options options, int *best) {
    double began = anneal_clock();
    if (!anneal_tour_is_valid(n, data, metric) ||
        (options.start && !anneal_is_permutation((const int *)options.start, n)))
        return anneal_failure(ANNEAL_BAD_INPUT);
    size_t size = (size_t)n, nodes = anneal_node_count(n);
    void *room = calloc(1, size * (sizeof(anneal_site) + sizeof(anneal_edges) +
                                   (ANNEAL_LINKS + 1) * sizeof(anneal_link)) +
                               nodes * sizeof(anneal_node) + (4 * size + 2) * sizeof(int));
    if (!room)
        return anneal_failure(ANNEAL_NO_MEMORY);
    anneal_tour_state tour;
    anneal_cities *cities = &tour.cities;
    cities->n = n;
    cities->metric = metric;
    cities->matrix = data;
    cities->plane.sites = (anneal_site *)room;
    cities->plane.nodes = (anneal_node *)(cities->plane.sites + n);
    cities->links = (anneal_link *)(cities->plane.nodes + nodes);
    tour.edges = (anneal_edges *)anneal_links_of(cities, n);
    cities->plane.leaf = (int *)(tour.edges + n);
    tour.position = cities->plane.leaf + n;
    tour.best = tour.position + n;
    tour.order = tour.best + n + 1;
    tour.cursor = 0;
    for (int i = 0; i < n; i++) {
        cities->plane.sites[i].name = i;
        if (metric != ANNEAL_MATRIX)
            memcpy(cities->plane.sites[i].at, data + 2 * i, 2 * sizeof(double));
    }
    if (metric != ANNEAL_MATRIX)
        anneal_plane_build(&cities->plane, 1, 0, n);
    anneal_link_cities(cities);

    anneal_model model = anneal_model_of(&tour, anneal_tour_start, anneal_tour_trial,
                                         anneal_tour_sweep, anneal_tour_finish);
    model.length = n <= 100 ? 200 * n : 0;
    model.agreement = 8;
    model.patience = 2 * n;
    model.least_sweep = 16;
    anneal_result result = anneal_run_model(&model, options, best, began);
    free(room);
    return result;
}

#endif

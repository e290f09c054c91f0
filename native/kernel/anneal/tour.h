/* The shortest round trip through all cities.
 *
 * A step takes one edge out of the tour and scans the 2-opt and 3-opt moves that begin so, as Lin
 * and Kernighan do: t2 is joined to a near city t3, an edge t3-t4 comes out, and so on until the
 * tour closes at t1. The drawn threshold is an allowance on top of the gain so far, and the scan
 * stops wherever that is spent. The first move within the threshold is the one proposed. */
#ifndef ANNEAL_TOUR_H
#define ANNEAL_TOUR_H

#include "cities.h"
#include "loop.h"

enum { ANNEAL_TOUR_MOST = 1000000, ANNEAL_LONG_REVERSAL = 1000 };

typedef struct {
    anneal_cities cities;
    int *order, *position, *best;
    int cursor;
} anneal_tour_state;

typedef enum { ANNEAL_TWO_OPT, ANNEAL_TWO_TWO_OPTS, ANNEAL_EXCHANGE, ANNEAL_BOTH_REVERSED } anneal_way;

typedef struct {
    anneal_way way;
    int t1, t2, t3, t4, t5, t6;
} anneal_tour_move;

/* The city after this one, going forwards (+1) or backwards (-1). */
ANNEAL_INLINE int anneal_beside(const anneal_tour_state *tour, int city, int direction) {
    return tour->order[tour->position[city] + direction];
}

/* How many edges lie between two cities, going in that direction. */
ANNEAL_INLINE int anneal_hops(const anneal_tour_state *tour, int from, int to, int direction) {
    int hops = (tour->position[to] - tour->position[from]) * direction;
    return hops + (hops < 0 ? tour->cities.n : 0);
}

/* `order` has a copy of its last city before it and of its first city after it. */
static inline void anneal_tour_wrap(anneal_tour_state *tour) {
    tour->order[-1] = tour->order[tour->cities.n - 1];
    tour->order[tour->cities.n] = tour->order[0];
}

/* Replaces the edges a-b and c-d by a-c and b-d, reversing the shorter side. */
static inline void anneal_two_opt(anneal_tour_state *tour, int a, int b, int c, int d) {
    int *order = tour->order, *position = tour->position, n = tour->cities.n;
    int forwards = anneal_beside(tour, a, 1) == b;
    int i = position[forwards ? b : a], j = position[forwards ? c : d];
    int count = j - i + 1 + (j < i ? n : 0);
    if (2 * count > n) {
        int before = i ? i - 1 : n - 1;
        i = j + 1 < n ? j + 1 : 0;
        j = before;
        count = n - count;
    }
    for (int swaps = count / 2; swaps > 0;) {
        int straight = swaps < n - i ? swaps : n - i;
        straight = straight < j + 1 ? straight : j + 1;
        for (swaps -= straight; straight > 0; straight--, i++, j--) {
            int left = order[i], right = order[j];
            position[order[i] = right] = i;
            position[order[j] = left] = j;
        }
        i = i == n ? 0 : i;
        j = j < 0 ? n - 1 : j;
    }
    anneal_tour_wrap(tour);
}

static inline void anneal_tour_commit(void *self, const void *proposed) {
    anneal_tour_state *tour = (anneal_tour_state *)self;
    anneal_tour_move m = *(const anneal_tour_move *)proposed;
    if (m.way == ANNEAL_EXCHANGE) { /* t1 t2..t5 t6..t3 t4 becomes t1 t6..t3 t2..t5 t4 */
        anneal_two_opt(tour, m.t1, m.t2, m.t3, m.t4);
        anneal_two_opt(tour, m.t1, m.t3, m.t6, m.t5);
        anneal_two_opt(tour, m.t3, m.t5, m.t2, m.t4);
    } else if (m.way == ANNEAL_BOTH_REVERSED) { /* t1 t2..t6 t5..t3 t4 becomes t1 t6..t2 t3..t5 t4 */
        anneal_two_opt(tour, m.t1, m.t2, m.t6, m.t5);
        anneal_two_opt(tour, m.t2, m.t5, m.t3, m.t4);
    } else {
        anneal_two_opt(tour, m.t1, m.t2, m.t4, m.t3);
        if (m.way == ANNEAL_TWO_TWO_OPTS)
            anneal_two_opt(tour, m.t1, m.t4, m.t6, m.t5);
    }
}

static inline void anneal_tour_save(void *self) {
    anneal_tour_state *tour = (anneal_tour_state *)self;
    memcpy(tour->best, tour->order, (size_t)tour->cities.n * sizeof(int));
}

/* In a large tour, a move that shifts many cities is worth its time only now and then. */
ANNEAL_INLINE int anneal_tour_affords(const anneal_tour_state *tour, const anneal_tour_move *move,
                                      double rise, anneal_random *random) {
    int n = tour->cities.n, far = 0;
    if (n <= 2 * ANNEAL_LONG_REVERSAL)
        return 1;
    for (int k = 0; k < 2; k++) {
        int hops = anneal_hops(tour, move->t1, k ? move->t5 : move->t3, 1);
        hops = hops < n - hops ? hops : n - hops;
        far = hops > far ? hops : far;
    }
    return rise < 0 || anneal_below(random, far) < ANNEAL_LONG_REVERSAL;
}

ANNEAL_INLINE double anneal_tour_scan(anneal_tour_state *tour, anneal_metric metric,
                                      anneal_tour_move *move, anneal_random *random,
                                      double threshold) {
#define ANNEAL_DISTANCE(a, b) anneal_distance(&tour->cities, metric, a, b)
#define ANNEAL_CLOSE(way, last, t5, t6, gain)                                                      \
    do {                                                                                           \
        double rise = ANNEAL_DISTANCE(last, t1) - (gain);                                          \
        if (rise < threshold) {                                                                    \
            anneal_tour_move found = {way, t1, t2, t3, t4, t5, t6};                                \
            *move = found;                                                                         \
            if (anneal_tour_affords(tour, move, rise, random))                                     \
                return rise;                                                                       \
        }                                                                                          \
    } while (0)
    tour->cursor = tour->cursor ? tour->cursor - 1 : 2 * tour->cities.n - 1;
    int t2 = tour->cursor / 2, ahead = tour->cursor % 2 * 2 - 1;
    int t1 = anneal_beside(tour, t2, -ahead), after_t2 = anneal_beside(tour, t2, ahead);
    double removed = ANNEAL_DISTANCE(t1, t2);
    threshold -= 1e-12 * removed; /* so that rounding is never taken for a gain */
    const anneal_link *second = anneal_links_of(&tour->cities, t2);
    for (; second->length < removed + threshold; second++) {
        int t3 = second->city;
        if (t3 == t1 || t3 == after_t2)
            continue;
        int to_t3 = anneal_hops(tour, t2, t3, ahead);

        int t4 = anneal_beside(tour, t3, -ahead);
        double gain = removed - second->length + ANNEAL_DISTANCE(t3, t4);
        ANNEAL_CLOSE(ANNEAL_TWO_OPT, t4, t3, t4, gain);
        const anneal_link *third = anneal_links_of(&tour->cities, t4);
        for (; third->length < gain + threshold; third++) {
            int t5 = third->city;
            int t6 = anneal_beside(tour, t5, anneal_hops(tour, t2, t5, ahead) < to_t3 ? ahead : -ahead);
            if (t5 != t3 && t5 != t1 && t6 != t4)
                ANNEAL_CLOSE(ANNEAL_TWO_TWO_OPTS, t6, t5, t6,
                             gain - third->length + ANNEAL_DISTANCE(t5, t6));
        }

        /* Taking out t3's other edge makes t2..t3 a loop, which the third edge must open. */
        t4 = anneal_beside(tour, t3, ahead);
        gain = removed - second->length + ANNEAL_DISTANCE(t3, t4);
        third = anneal_links_of(&tour->cities, t4);
        for (; third->length < gain + threshold; third++) {
            int t5 = third->city;
            if (anneal_hops(tour, t2, t5, ahead) >= to_t3)
                continue;
            int t6 = anneal_beside(tour, t5, ahead);
            ANNEAL_CLOSE(ANNEAL_EXCHANGE, t6, t5, t6, gain - third->length + ANNEAL_DISTANCE(t5, t6));
            t6 = anneal_beside(tour, t5, -ahead);
            if (t5 != t2)
                ANNEAL_CLOSE(ANNEAL_BOTH_REVERSED, t6, t5, t6,
                             gain - third->length + ANNEAL_DISTANCE(t5, t6));
        }
    }
    return INFINITY;
#undef ANNEAL_DISTANCE
#undef ANNEAL_CLOSE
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
    tour->cursor = (int)anneal_below(&chain->random, 2 * tour->cities.n);
    return anneal_tour_propose(self, &move, &chain->random, 0, INFINITY);
}

static inline double anneal_tour_length(const anneal_cities *cities, const int *order) {
    double length = 0;
    for (int i = 0; i < cities->n && cities->n > 1; i++)
        length += anneal_distance(cities, cities->metric, order[i ? i - 1 : cities->n - 1], order[i]);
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
        anneal_nearest_tour(cities, (int)anneal_below(&chain->random, n), tour->order, tour->position);
    }
    for (int i = 0; i < n; i++)
        tour->position[tour->order[i]] = i;
    anneal_tour_wrap(tour);
    chain->save_gap = anneal_save_gap((size_t)n * sizeof(int));
    chain->hot = 0.7 * cities->spacing;
    chain->cold = 0.1 * cities->spacing;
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

static inline anneal_rank anneal_tour_finish(void *self, anneal_chain *chain, void *best, void *last) {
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
    void *room = calloc(1, size * (sizeof(anneal_site) + (ANNEAL_LINKS + 1) * sizeof(anneal_link)) +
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
    cities->plane.leaf = (int *)anneal_links_of(cities, n);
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

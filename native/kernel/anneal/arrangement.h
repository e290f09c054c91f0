/* Puts a graph's vertices in a row so that its edges are shortest in total.
 * A step swaps two vertices and costs their degrees.
 *
 * Many replicas are annealed at once, one in each lane: 32 with positions in bytes, or 16 in
 * words. All try the same pair of vertices, so nothing is gathered. After each sweep the worst
 * replicas become copies of the leader. That keeps them alike, so a pair that is close in the
 * leader, and thus worth trying, is close in most of them. */
#ifndef ANNEAL_ARRANGEMENT_H
#define ANNEAL_ARRANGEMENT_H

#include "loop.h"
#include "vectors.h"

enum {
    ANNEAL_ARRANGEMENT_MOST = 16000, /* vertices, and edges at one vertex */
    ANNEAL_EDGES_MOST = 1000000,
    ANNEAL_ROW = 32,                 /* bytes that hold one vertex's position in every replica */
    ANNEAL_LEVELS = 256              /* places at which a row of thresholds can begin */
};

typedef struct anneal_arrangement_state {
    int n, m, in_bytes;
    const int *edges;
    int *first, *adjacent; /* v's neighbours are adjacent[first[v]] up to adjacent[first[v + 1]] */
    int *order, *best;     /* the leader's vertices in order, and the best order of this cooling */
    int *seen;
    int cubic;             /* every vertex has three neighbours */
    void *widest;          /* by a pair's summed degrees, the longest swap whose cost fits a lane */
    unsigned char *rows;
    double lowest; /* the leader's energy */
    float noise[ANNEAL_LEVELS + ANNEAL_ROW];
    void (*swap)(struct anneal_arrangement_state *, anneal_chain *, int64_t);
    void (*select)(struct anneal_arrangement_state *);
} anneal_arrangement_state;

#define ANNEAL_BYTES_AND_WORDS(name, ...)                                                          \
    ANNEAL_VECTORIZED(name##_bytes, ANNEAL_ROW, uint8_t, __VA_ARGS__)                              \
    ANNEAL_VECTORIZED(name##_words, ANNEAL_ROW, uint16_t, __VA_ARGS__)

#define ANNEAL_POSITIONS(vertex) ANNEAL_AT(column + (size_t)(vertex) * REPLICAS)
#define ANNEAL_CLAMPED(vertex) ANNEAL_LESSER(high, ANNEAL_GREATER(low, ANNEAL_POSITIONS(vertex)))

/* Only the stretch between the two positions changes, so neighbours are clamped to it. */
ANNEAL_BYTES_AND_WORDS(anneal_arrangement_swap,
                       (anneal_arrangement_state *graph, anneal_chain *chain, int64_t steps), {
    enum { REPLICAS = ANNEAL_ROW / sizeof(lane) };
    lane thresholds[ANNEAL_LEVELS + ANNEAL_ROW], *rows = (lane *)graph->rows;
    float heat = (float)anneal_min(chain->temperature, 1e6), most = sizeof(lane) == 1 ? 255 : 32767;
    for (int i = 0; i < ANNEAL_LEVELS + ANNEAL_ROW; i++) {
        float threshold = heat * graph->noise[i];
        thresholds[i] = (lane)(int)(threshold < most ? threshold : most);
    }
    const int *first = graph->first, *adjacent = graph->adjacent, *order = graph->order;
    const lane *widest = (const lane *)graph->widest;
    const int cubic = graph->cubic;
    const uint64_t n = (uint64_t)graph->n;
    const uint64_t reach = (uint64_t)anneal_min((double)n - 1, 6 + 2 * heat);
    anneal_random random = chain->random;
    int64_t accepted = 0, uphill = 0;
    for (int64_t left = steps; left > 0; left -= 64) {
        lanes takes = zero, climbs = zero;
        for (int64_t block = left < 64 ? left : 64; block > 0; block--) {
            uint64_t bits = anneal_bits(&random);
            uint64_t i = (bits >> 32) * n >> 32, j = i + 1 + ((bits >> 16 & 65535) * reach >> 16);
            int u = order[i], v = order[j];
            const int *of_u = adjacent + 3 * u, *of_v = adjacent + 3 * v;
            int degree_u = 3, degree_v = 3;
            if (!cubic) {
                of_u = adjacent + first[u], degree_u = first[u + 1] - first[u];
                of_v = adjacent + first[v], degree_v = first[v + 1] - first[v];
            }
            ANNEAL_UNROLLED for (int part = 0; part < REPLICAS; part += WIDTH) {
                lane *column = rows + part;
                lanes x = ANNEAL_POSITIONS(u), y = ANNEAL_POSITIONS(v);
                lanes low = ANNEAL_LESSER(x, y), high = ANNEAL_GREATER(x, y), gap = high - low;
                /* With both at one end, an edge between the two counts equally either way. */
                ANNEAL_POSITIONS(u) = ANNEAL_POSITIONS(v) = low;
                lanes u_low = zero, both = zero; /* the cost with u low, and that plus with u high */
                if (cubic) {
                    u_low = gap + gap + gap;
                    both = u_low + u_low;
                    ANNEAL_UNROLLED for (int k = 0; k < 3; k++)
                        u_low += ANNEAL_CLAMPED(of_u[k]) - ANNEAL_CLAMPED(of_v[k]);
                } else {
                    for (int k = 0; k < degree_u; k++, both += gap)
                        u_low += ANNEAL_CLAMPED(of_u[k]) - low;
                    for (int k = 0; k < degree_v; k++, both += gap)
                        u_low += high - ANNEAL_CLAMPED(of_v[k]);
                }
                lanes u_high = both - u_low;
                masks u_is_low = x == low;
                lanes before = ANNEAL_SELECT(u_is_low, u_low, u_high);
                lanes after = both - before;
                lanes rise = ANNEAL_GREATER(after, before) - before;
                lanes threshold = ANNEAL_AT(thresholds + bits % ANNEAL_LEVELS + part);
                masks taken = (ANNEAL_LESSER(rise, threshold) == rise) &
                              (ANNEAL_LESSER(gap, zero + widest[degree_u + degree_v]) == gap);
                lanes flip = (x ^ y) & (lanes)taken;
                ANNEAL_POSITIONS(u) = x ^ flip;
                ANNEAL_POSITIONS(v) = y ^ flip;
                takes -= (lanes)taken;
                climbs -= (lanes)(taken & (rise != zero));
            }
        }
        for (int i = 0; i < WIDTH; i++) {
            accepted += takes[i];
            uphill += climbs[i];
        }
    }
    chain->random = random;
    chain->accepted += (accepted + REPLICAS / 2) / REPLICAS;
    chain->uphill += (uphill + REPLICAS / 2) / REPLICAS;
})

/* Measures every replica, finds the leader, and copies it over those far behind. */
ANNEAL_BYTES_AND_WORDS(anneal_arrangement_select, (anneal_arrangement_state *graph), {
    enum { REPLICAS = ANNEAL_ROW / sizeof(lane) };
    lane *rows = (lane *)graph->rows;
    int64_t energy[REPLICAS] = {0};
    for (int part = 0; part < REPLICAS; part += WIDTH) {
        lane *column = rows + part;
        for (int first = 0; first < graph->m; first += 255) {
            lanes sum = zero, carries = zero;
            for (int e = first; e < graph->m && e < first + 255; e++) {
                lanes x = ANNEAL_POSITIONS(graph->edges[2 * e]);
                lanes y = ANNEAL_POSITIONS(graph->edges[2 * e + 1]);
                lanes length = ANNEAL_GREATER(x, y) - ANNEAL_LESSER(x, y);
                sum += length;
                carries -= (lanes)(sum < length);
            }
            for (int i = 0; i < WIDTH; i++)
                energy[part + i] += sum[i] + ((int64_t)carries[i] << 8 * sizeof(lane));
        }
    }
    int leader = 0;
    int64_t total = 0, lowest = energy[0];
    for (int i = 0; i < REPLICAS; i++) {
        total += energy[i];
        leader = energy[i] < lowest ? i : leader;
        lowest = energy[i] < lowest ? energy[i] : lowest;
    }
    lane behind[REPLICAS];
    double mean = (double)total / (int)REPLICAS, bar = 2 * mean - (double)lowest;
    for (int i = 0; i < REPLICAS; i++)
        behind[i] = (lane)-((double)energy[i] > bar);
    int n = graph->n, *order = graph->order;
    for (int v = 0; v < n; v++) {
        lane position = rows[v * REPLICAS + leader];
        order[position] = v;
        ANNEAL_UNROLLED for (int part = 0; part < REPLICAS; part += WIDTH) {
            lane *column = rows + part;
            ANNEAL_POSITIONS(v) = ANNEAL_SELECT((masks)ANNEAL_AT(behind + part), zero + position,
                                                ANNEAL_POSITIONS(v));
        }
    }
    /* A swap that reaches past the end is reflected. */
    for (int k = 1; k < n; k++)
        order[n - 1 + k] = order[n - 1 - k];
    graph->lowest = (double)lowest;
})

/* Orders the vertices breadth first, beginning at `root`. */
static inline void anneal_arrangement_search(anneal_arrangement_state *graph, int root) {
    int *queue = graph->order, *seen = graph->seen, count = 0;
    memset(seen, 0, (size_t)graph->n * sizeof(int));
    for (int head = 0; head < graph->n; head++) {
        if (head == count) {
            while (seen[root])
                root = (root + 1) % graph->n;
            seen[queue[count++] = root] = 1;
        }
        for (int k = graph->first[queue[head]]; k < graph->first[queue[head] + 1]; k++)
            if (!seen[graph->adjacent[k]])
                seen[queue[count++] = graph->adjacent[k]] = 1;
    }
}

static inline double anneal_arrangement_start(void *self, anneal_chain *chain, const void *from) {
    anneal_arrangement_state *graph = (anneal_arrangement_state *)self;
    if (!from) {
        /* The second search begins at the far end of the first. */
        anneal_arrangement_search(graph, (int)anneal_below(&chain->random, graph->n));
        anneal_arrangement_search(graph, graph->order[graph->n - 1]);
    }
    const int *order = from ? (const int *)from : graph->order;
    for (int i = 0; i < graph->n; i++) {
        unsigned char *row = graph->rows + (size_t)order[i] * ANNEAL_ROW;
        uint16_t twice = (uint16_t)(graph->in_bytes ? 257 * i : i);
        for (int k = 0; k < ANNEAL_ROW; k += 2)
            memcpy(row + k, &twice, 2);
    }
    for (int i = 0; i < ANNEAL_LEVELS + ANNEAL_ROW; i++)
        graph->noise[i] = chain->noise[anneal_below(&chain->random, ANNEAL_NOISE_SIZE)];
    graph->select(graph);
    memcpy(graph->best, graph->order, (size_t)graph->n * sizeof(int));
    chain->hot = anneal_max(1, 1.8 * graph->lowest / anneal_max(graph->m, 1) *
                                   sqrt(anneal_max(1, 2.0 * graph->m / (3.0 * graph->n))));
    chain->cold = 0.55;
    return graph->lowest;
}

static inline int anneal_arrangement_position(const anneal_arrangement_state *graph, int vertex) {
    uint16_t twice;
    memcpy(&twice, graph->rows + (size_t)vertex * ANNEAL_ROW, 2);
    return graph->in_bytes ? twice & 255 : twice;
}

/* The change from swapping a random pair in one replica. */
static inline double anneal_arrangement_trial(void *self, anneal_chain *chain) {
    anneal_arrangement_state *graph = (anneal_arrangement_state *)self;
    int pair[2], at[2], rise = 0;
    for (int k = 0; k < 2; k++)
        at[k] = anneal_arrangement_position(graph, pair[k] = (int)anneal_below(&chain->random, graph->n));
    for (int k = 0; k < 2; k++) {
        for (int e = graph->first[pair[k]]; e < graph->first[pair[k] + 1]; e++) {
            int other = anneal_arrangement_position(graph, graph->adjacent[e]);
            rise += other == at[!k] ? 0 : abs(at[!k] - other) - abs(at[k] - other);
        }
    }
    return rise;
}

static inline int64_t anneal_arrangement_sweep(void *self, anneal_chain *chain, int64_t steps) {
    anneal_arrangement_state *graph = (anneal_arrangement_state *)self;
    for (int i = 0; i < 8; i++) {
        uint64_t bits = anneal_bits(&chain->random);
        graph->noise[(bits >> 32) % ANNEAL_LEVELS] = chain->noise[bits % ANNEAL_NOISE_SIZE];
    }
    graph->swap(graph, chain, steps);
    graph->select(graph);
    if (graph->lowest < chain->best) {
        chain->best = graph->lowest;
        chain->improvements++;
        memcpy(graph->best, graph->order, (size_t)graph->n * sizeof(int));
    }
    chain->above = graph->lowest - chain->best;
    return steps;
}

static inline anneal_rank anneal_arrangement_finish(void *self, anneal_chain *chain, void *best,
                                                    void *last) {
    anneal_arrangement_state *graph = (anneal_arrangement_state *)self;
    if (chain->best < chain->record)
        memcpy(best, graph->best, (size_t)graph->n * sizeof(int));
    if (last)
        memcpy(last, graph->order, (size_t)graph->n * sizeof(int));
    return anneal_conclude(chain, chain->best);
}

/* Builds the lists of neighbours, leaving out loops, and returns the highest degree. */
static inline int anneal_arrangement_link(anneal_arrangement_state *graph) {
    const int *edges = graph->edges;
    int *first = graph->first, highest = 0;
    for (int end = 0; end < 2 * graph->m; end++)
        first[edges[end]] += edges[end] != edges[end ^ 1];
    graph->cubic = 1;
    for (int v = 0, sum = 0; v <= graph->n; v++) {
        highest = first[v] > highest ? first[v] : highest;
        graph->cubic &= v == graph->n || first[v] == 3;
        first[v] = sum += first[v];
    }
    for (int end = 0; end < 2 * graph->m; end++)
        if (edges[end] != edges[end ^ 1])
            graph->adjacent[--first[edges[end]]] = edges[end ^ 1];
    return highest;
}

static inline anneal_result anneal_arrangement_run(anneal_arrangement_state *graph,
                                                   anneal_options options, int *best, double began) {
    int n = graph->n, highest = anneal_arrangement_link(graph);
    if (highest > ANNEAL_ARRANGEMENT_MOST)
        return anneal_failure(ANNEAL_BAD_INPUT);
    graph->in_bytes = n <= 256 && 2 * highest * anneal_min(n - 1, 20) <= 255;
    for (int degrees = 0; degrees <= 2 * highest; degrees++) {
        if (graph->in_bytes)
            ((uint8_t *)graph->widest)[degrees] = (uint8_t)(255 / (degrees + !degrees));
        else
            ((uint16_t *)graph->widest)[degrees] = (uint16_t)(32767 / (degrees + !degrees));
    }
    graph->swap = graph->in_bytes ? ANNEAL_PICK(anneal_arrangement_swap_bytes)
                                  : ANNEAL_PICK(anneal_arrangement_swap_words);
    graph->select = graph->in_bytes ? ANNEAL_PICK(anneal_arrangement_select_bytes)
                                    : ANNEAL_PICK(anneal_arrangement_select_words);

    anneal_model model = anneal_model_of(graph, anneal_arrangement_start, anneal_arrangement_trial,
                                         anneal_arrangement_sweep, anneal_arrangement_finish);
    model.quench = 0.02;
    model.length = n <= 32 ? 30 * n * n : 0;
    model.agreement = 6;
    model.patience = 50 * n;
    model.least_sweep = 12 * n;
    model.most_sweep = 30 * n;
    return anneal_run_model(&model, options, best, began);
}

/* `edges` holds both ends of each of m edges, from 0 to n - 1. `best` gets the vertices in order. */
static inline anneal_result anneal_arrangement(int n, int m, const int *edges,
                                               anneal_options options, int *best) {
    double began = anneal_clock();
    int valid = n > 0 && n <= ANNEAL_ARRANGEMENT_MOST && m >= 0 && m <= ANNEAL_EDGES_MOST;
    for (int end = 0; valid && end < 2 * m; end++)
        valid = edges[end] >= 0 && edges[end] < n;
    if (!valid || (options.start && !anneal_is_permutation((const int *)options.start, n)))
        return anneal_failure(ANNEAL_BAD_INPUT);
    anneal_arrangement_state graph;
    int *room = (int *)calloc(13 * (size_t)n + 3 * (size_t)m + 32, sizeof(int));
    if (!room)
        return anneal_failure(ANNEAL_NO_MEMORY);
    graph.n = n;
    graph.m = m;
    graph.edges = edges;
    graph.first = room;
    graph.adjacent = graph.first + n + 1;
    graph.order = graph.adjacent + 2 * m;
    graph.best = graph.order + 2 * n;
    graph.seen = graph.best + n;
    graph.widest = graph.seen + n;
    graph.rows = (unsigned char *)(graph.seen + n + m + 1);
    graph.rows += -(uintptr_t)graph.rows % ANNEAL_ROW;
    anneal_result result = anneal_arrangement_run(&graph, options, best, began);
    free(room);
    return result;
}

#endif

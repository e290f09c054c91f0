"""Luogu P2503 with its moves in C."""

import math
import sys

from annealjudge import anneal, models

MOVES = """
// The energy is the sum of the squared sums, which rises and falls with their deviation.

// Item i goes to another group, and item j comes back if j < n.
typedef struct {
    long i, j, from, to, amount;
} Move;

void start(State *s, anneal_random *random) {
    for (long i = 0; i < s->n; i++) {
        s->group[i] = anneal_below(random, s->m);
        s->sum[s->group[i]] += s->value[i];
    }
}

double energy(const State *s) {
    double squares = 0;
    for (long k = 0; k < s->m; k++) squares += s->sum[k] * s->sum[k];
    return squares;
}

double propose(const State *s, Move *move, anneal_random *random, double temperature) {
    long i = anneal_below(random, s->n), j = anneal_below(random, 2 * s->n);
    long from = s->group[i], to = j < s->n ? s->group[j] : anneal_below(random, s->m);
    long amount = s->value[i] - (j < s->n ? s->value[j] : 0);
    *move = (Move){i, j, from, to, amount};
    return from == to ? INFINITY : 2.0 * amount * (s->sum[to] - s->sum[from] + amount);
}

void commit(State *s, const Move *move) {
    s->group[move->i] = move->to;
    if (move->j < s->n) s->group[move->j] = move->from;
    s->sum[move->from] -= move->amount;
    s->sum[move->to] += move->amount;
}
"""

n, m, *values = map(int, sys.stdin.read().split())
# Arrays of the largest sizes, so that one compilation serves every input.
state = {"group": [0] * 20, "sum": [0] * 6}
squares = anneal(models.C(MOVES, state, {"n": n, "m": m, "value": values}), seconds=0.3).energy
print(f"{math.sqrt(m * squares - sum(values) ** 2) / m:.2f}")

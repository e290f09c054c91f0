"""Moves as a user writes them: in C for the kernel, and in Python for it and for simanneal."""

import random
from random import Random

import numpy as np
from simanneal import Annealer

from annealjudge import models
from kernel_inputs import Array

Pair = tuple[int, int]

# The yardstick's move, to the letter.
SWAP_IN_C = """
typedef struct { int u, v; } Move;

void start(State *s, anneal_random *random) {
    for (long i = 0; i < s->n; i++) {
        long j = anneal_below(random, i + 1);
        s->place[i] = s->place[j];
        s->place[j] = i;
    }
}
double energy(const State *s) {
    long twice = 0;
    for (long v = 0; v < s->n; v++)
        for (int k = 0; k < 3; k++)
            twice += labs(s->place[v] - s->place[s->friends[v][k]]);
    return twice / 2;
}
double propose(const State *s, Move *move, anneal_random *random, double temperature) {
    uint64_t bits = anneal_bits(random);
    int u = (bits >> 32) * s->n >> 32, v = (bits >> 16 & 65535) * (s->n - 1) >> 16;
    v += v >= u;
    int x = s->place[u], y = s->place[v], rise = 0, adjacent = 0;
    for (int k = 0; k < 3; k++) {
        int a = s->place[s->friends[u][k]], b = s->place[s->friends[v][k]];
        rise += abs(y - a) - abs(x - a) + abs(x - b) - abs(y - b);
        adjacent |= a == y;
    }
    *move = (Move){u, v};
    return rise + (-adjacent & 2 * abs(x - y));
}
void commit(State *s, const Move *move) {
    long x = s->place[move->u];
    s->place[move->u] = s->place[move->v];
    s->place[move->v] = x;
}
"""


def swap_in_c(friends: Array) -> models.C:
    n = len(friends)
    data = {"n": np.int32(n), "friends": (friends - 1).astype(np.int32)}
    return models.C(SWAP_IN_C, state={"place": np.zeros(n, np.int32)}, data=data)


class Reversals(models.Model):
    """2-opt on a matrix of distances."""

    def __init__(self, distances: list[list[int]]) -> None:
        self.distances = distances

    def start(self, random: Random) -> list[int]:
        return random.sample(range(len(self.distances)), len(self.distances))

    def energy(self, order: list[int]) -> float:
        return sum(self.distances[order[i - 1]][city] for i, city in enumerate(order))

    def propose(self, order: list[int], random: Random, temperature: float) -> tuple[float, Pair]:
        far, n = self.distances, len(order)
        i, j = int(random.random() * n), int(random.random() * (n - 1))
        i, j = (i, j + 1) if i <= j else (j, i)
        a, b, c, d = order[i - 1], order[i], order[j - 1], order[j]
        return far[a][c] + far[b][d] - far[a][b] - far[c][d], (i, j)

    def commit(self, order: list[int], move: Pair) -> None:
        i, j = move
        order[i:j] = order[i:j][::-1]


class Swaps(models.Model):
    """The yardstick's move, on lists of friends numbered from 0."""

    def __init__(self, friends: list[list[int]]) -> None:
        self.friends = friends

    def start(self, random: Random) -> list[int]:
        return random.sample(range(len(self.friends)), len(self.friends))

    def energy(self, place: list[int]) -> float:
        return sum(abs(x - place[w]) for v, x in enumerate(place) for w in self.friends[v]) // 2

    def propose(self, place: list[int], random: Random, temperature: float) -> tuple[float, Pair]:
        friends, n = self.friends, len(place)
        u, v = int(random.random() * n), int(random.random() * n)
        x, y, rise = place[u], place[v], 0
        for w in friends[u]:
            if w != v:
                rise += abs(y - place[w]) - abs(x - place[w])
        for w in friends[v]:
            if w != u:
                rise += abs(x - place[w]) - abs(y - place[w])
        return rise, (u, v)

    def commit(self, place: list[int], move: Pair) -> None:
        u, v = move
        place[u], place[v] = place[v], place[u]


class Peer(Annealer):
    """simanneal at its fastest: silent, copying by slices, and told each change in energy."""

    copy_strategy, updates = "slice", 0

    def __init__(self, model: Reversals | Swaps, hot: float, cold: float, steps: int) -> None:
        self.model, self.Tmax, self.Tmin, self.steps = model, hot, cold, steps
        self.state = model.start(Random(random.random()))

    def energy(self) -> float:
        return self.model.energy(self.state)


# The moves are spelled out again, so that simanneal pays for no extra call.
class PeerReversals(Peer):
    def move(self) -> float:
        order = self.state
        far, n = self.model.distances, len(order)
        i, j = int(random.random() * n), int(random.random() * (n - 1))
        i, j = (i, j + 1) if i <= j else (j, i)
        a, b, c, d = order[i - 1], order[i], order[j - 1], order[j]
        order[i:j] = order[i:j][::-1]
        return far[a][c] + far[b][d] - far[a][b] - far[c][d]


class PeerSwaps(Peer):
    def move(self) -> float:
        place = self.state
        friends, n = self.model.friends, len(place)
        u, v = int(random.random() * n), int(random.random() * n)
        x, y, rise = place[u], place[v], 0
        for w in friends[u]:
            if w != v:
                rise += abs(y - place[w]) - abs(x - place[w])
        for w in friends[v]:
            if w != u:
                rise += abs(x - place[w]) - abs(y - place[w])
        place[u], place[v] = y, x
        return rise

"""Small models of every kind, with naive energies that share nothing with the kernel."""

import math
from random import Random

from annealjudge import models


def scattered(n, seed=1, side=1000):
    random = Random(seed)
    return [(random.uniform(0, side), random.uniform(0, side)) for _ in range(n)]


def tour_length(points, order, measure=float):
    assert sorted(order) == list(range(len(points)))
    return sum(
        measure(math.dist(points[order[i - 1]], points[city])) for i, city in enumerate(order)
    )


def edge_lengths(edges, order):
    assert sorted(order) == list(range(len(order)))
    place = {vertex: i for i, vertex in enumerate(order)}
    return sum(abs(place[a] - place[b]) for a, b in edges)


def rastrigin(point):
    return sum(x * x + 10 - 10 * math.cos(math.tau * x) for x in point)


class Ring(models.Model):
    """A walk around a ring of these energies."""

    def __init__(self, energies):
        self.energies = energies

    def start(self, random):
        return random.randrange(len(self.energies))

    def energy(self, at):
        return self.energies[at]

    def propose(self, at, random, temperature):
        to = (at + (1 if random.random() < 0.5 else -1)) % len(self.energies)
        return self.energies[to] - self.energies[at], to

    def commit(self, at, to):
        return to


RING_IN_C = """
typedef long Move;
void start(State *s, anneal_random *random) { s->at = anneal_below(random, s->n); }
double energy(const State *s) { return s->energies[s->at]; }
double propose(const State *s, Move *to, anneal_random *random, double temperature) {
    *to = (s->at + (anneal_below(random, 2) ? 1 : s->n - 1)) % s->n;
    return s->energies[*to] - s->energies[s->at];
}
void commit(State *s, const Move *to) { s->at = *to; }
"""


def ring_in_c(energies, source=RING_IN_C):
    data = {"n": len(energies), "energies": list(map(float, energies))}
    return models.C(source, state={"at": 0}, data=data)


POINTS = scattered(150)
EDGES = [(v, Random(v + k).randrange(40)) for v in range(40) for k in (0, 100)]
COEFFICIENTS = [0, -3, -8, 1, 2]
HILLS = [y for _, y in scattered(30)]

# For each kind: a model with its energies times `scale`, and the naive energy of a state.
KINDS = {
    "tour": (
        lambda scale=1: models.Tour([(x * scale, y * scale) for x, y in POINTS]),
        lambda order: tour_length(POINTS, order),
    ),
    "matrix": (
        lambda scale=1: models.Tour(
            matrix=[[math.dist(a, b) * scale for b in POINTS] for a in POINTS]
        ),
        lambda order: tour_length(POINTS, order),
    ),
    "arrangement": (
        lambda: models.LinearArrangement(EDGES),
        lambda order: edge_lengths(EDGES, order),
    ),
    "median": (
        lambda scale=1: models.GeometricMedian([(x * scale, y * scale) for x, y in POINTS]),
        lambda at: sum(math.dist(at, point) for point in POINTS),
    ),
    "polynomial": (
        lambda scale=1: models.Polynomial([c * scale for c in COEFFICIENTS], -3, 3),
        lambda x: sum(c * x**k for k, c in enumerate(COEFFICIENTS)),
    ),
    "function": (
        lambda scale=1: models.Function(lambda point: scale * rastrigin(point), [(-4, 5)] * 2),
        rastrigin,
    ),
    "python": (lambda scale=1: Ring([h * scale for h in HILLS]), HILLS.__getitem__),
    "c": (
        lambda scale=1: ring_in_c([h * scale for h in HILLS]),
        lambda state: HILLS[state["at"]],
    ),
}

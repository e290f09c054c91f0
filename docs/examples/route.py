"""A route through 20 points by 2-opt: three temperatures, then annealing against descents."""

import math
from random import Random
from statistics import fmean

from annealjudge import anneal, models

CITIES, STEPS, SEEDS = 20, 2500, 100


class Route(models.Model):
    def __init__(self, random):
        points = [(random.uniform(0, 100), random.uniform(0, 100)) for _ in range(CITIES)]
        self.distance = [[math.dist(a, b) for b in points] for a in points]

    def start(self, random):
        return random.sample(range(CITIES), CITIES)

    def energy(self, order):
        return sum(self.distance[order[i - 1]][order[i]] for i in range(CITIES))

    def propose(self, order, random, temperature):
        """Reverses order[i:j]."""
        i = random.randrange(CITIES - 2)
        j = random.randrange(i + 2, CITIES)
        a, b, c, d = order[i - 1], order[i], order[j - 1], order[j]
        far = self.distance
        return far[a][c] + far[b][d] - far[a][b] - far[c][d], (i, j)

    def commit(self, order, move):
        i, j = move
        order[i:j] = reversed(order[i:j])


COOLED = {"temperature": 20, "cooling": 0.9983}
TEMPERATURES = {
    "cold": {"schedule": "constant", "temperature": 0.001},
    "cooled": COOLED,
    "hot": {"schedule": "constant", "temperature": 2000},
}

print("           last    best  uphill")
for name, schedule in TEMPERATURES.items():
    run = anneal(Route(Random(1)), steps=STEPS, seed=1, **schedule)
    print(f"{name:<7}{run.last_energy:8.1f}{run.energy:8.1f}{run.uphill:8}  {run.diagnosis[:48]}")

# One run proves nothing, so each method gets the same steps on many routes.
METHODS = {
    "annealing": COOLED,
    "1 descent": {"schedule": "descent"},
    "3 descents": {"schedule": "descent", "restarts": 2},
    "10 descents": {"schedule": "descent", "restarts": 9},
}
routes = [Route(Random(seed)) for seed in range(SEEDS)]
lengths = {
    name: [anneal(routes[seed], steps=STEPS, seed=seed, **method).energy for seed in range(SEEDS)]
    for name, method in METHODS.items()
}

print("\n               mean  beats annealing  loses")
for name, own in lengths.items():
    gains = [other - length for length, other in zip(own, lengths["annealing"], strict=True)]
    wins, losses = sum(gain > 1e-9 for gain in gains), sum(gain < -1e-9 for gain in gains)
    print(f"{name:<12}{fmean(own):7.1f}{wins:17}{losses:7}")

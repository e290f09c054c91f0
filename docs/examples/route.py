"""A route through 20 points by 2-opt: three temperatures, and restarted descents."""

import math
from random import Random
from statistics import fmean, mode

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


METHODS = {
    "cold": {"schedule": "constant", "temperature": 0.001},
    "cooled": {"temperature": 20, "cooling": 0.9983},
    "hot": {"schedule": "constant", "temperature": 2000},
    "3 descents": {"schedule": "descent", "restarts": 2},
    "10 descents": {"schedule": "descent", "restarts": 9},
}

# One run proves nothing, so each method gets the same steps on the same many routes.
routes = [Route(Random(f"route {seed}")) for seed in range(SEEDS)]
results = {
    name: [anneal(route, steps=STEPS, seed=seed, **method) for seed, route in enumerate(routes)]
    for name, method in METHODS.items()
}

print("means          last   best  uphill  beats cooled  loses  usual diagnosis")
for name, runs in results.items():
    gains = [other.energy - run.energy for run, other in zip(runs, results["cooled"], strict=True)]
    print(
        f"{name:<12}{fmean(run.last_energy for run in runs):7.1f}"
        f"{fmean(run.energy for run in runs):7.1f}{fmean(run.uphill for run in runs):8.0f}"
        f"{sum(gain > 1e-9 for gain in gains):14}{sum(gain < -1e-9 for gain in gains):7} ",
        mode(run.diagnosis.partition(":")[0] for run in runs),
    )

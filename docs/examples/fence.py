"""A fence of low posts, where a descent is stuck at once and annealing climbs over."""

from annealjudge import anneal, models


def height(x):
    return 3 * abs(x - 50) + (10 if x % 6 else 0)


class Fence(models.Model):
    def energy(self, x):
        return height(x)

    def propose(self, x, random, temperature):
        to = min(59, max(0, x + random.choice([-1, 1])))
        return height(to) - height(x), to

    def commit(self, x, to):
        return to


SCHEDULES = {
    "descent": {"schedule": "descent"},
    "annealing": {"temperature": 10, "cooling": 0.998},
    "automatic": {},
}

for name, schedule in SCHEDULES.items():
    runs = [anneal(Fence(), start=0, steps=2000, seed=seed, **schedule) for seed in range(100)]
    lowest = sum(run.best == 48 for run in runs)
    first = f"({runs[0].best}, {runs[0].energy:.0f})"
    print(f"{name:<10} ends at {first:<8} and reaches (48, 6) on {lowest} of 100 seeds")

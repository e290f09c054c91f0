"""Annealing in plain Python, ready to submit. The step follows the share of moves accepted."""

# expect: AC

import math
import random
import sys
import time

SECONDS = 0.8  # a ceiling on CPU time
COOLING = 0.9
END_TEMPERATURE = 1e-9
GROW = 1.5  # the step, after an accepted move
SHRINK = 0.8  # and after a rejected one


def energy(x, y):
    return x * (x * (5 + x * (7 + x * x * x * (8 + 6 * x))) - y)


def anneal(y):
    x, step = random.uniform(0, 100), 50.0
    best = current = energy(x, y)
    temperature = abs(current) + 1
    while temperature > END_TEMPERATURE:
        trial = x + random.uniform(-step, step)
        threshold = current + temperature * random.expovariate(1)
        if 0 <= trial <= 100 and (proposed := energy(trial, y)) <= threshold:
            x, current = trial, proposed
            best = min(best, current)
            step *= GROW
        else:
            step *= SHRINK
        temperature *= COOLING
    return best


def minimum(y, deadline):
    """Anneals again until two runs agree on the best, or the time is up."""
    best = anneal(y)
    while time.process_time() < deadline:
        again = anneal(y)
        settled = math.isclose(again, best, rel_tol=1e-15, abs_tol=1e-7)
        best = min(best, again)
        if settled:
            break
    return best


count, *queries = map(float, sys.stdin.read().split())
for done, y in enumerate(queries, 1):
    print(f"{minimum(y, SECONDS * done / count):.4f}")

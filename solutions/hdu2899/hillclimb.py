"""Hill climbing with a shrinking step. The function has one valley, so that is enough."""

# expect: AC

import random
import sys

START_STEP = 100.0
SHRINK = 0.985
END_STEP = 1e-8


def energy(x, y):
    return x * (x * (5 + x * (7 + x * x * x * (8 + 6 * x))) - y)


def climb(y):
    x, step = random.uniform(0, 100), START_STEP
    best = energy(x, y)
    while step > END_STEP:
        trial = x + random.uniform(-step, step)
        if 0 <= trial <= 100 and (proposed := energy(trial, y)) < best:
            x, best = trial, proposed
        step *= SHRINK
    return best


for word in sys.stdin.read().split()[1:]:
    print(f"{climb(float(word)):.4f}")

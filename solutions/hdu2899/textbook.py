"""The textbook schedule: one fixed geometric cooling, with a step that follows the temperature.

Its last steps are still too long for the steep valley of a large y.
"""

# expect: WA, 0-5%

import sys
from math import exp
from random import random

START_TEMPERATURE = 100.0
COOLING = 0.997
END_TEMPERATURE = 1e-8
STEP_SCALE = 32767.0  # the textbook's C multiplies by RAND_MAX, which is this on Windows


def energy(x, y):
    return x * (x * (5 + x * (7 + x * x * x * (8 + 6 * x))) - y)


def anneal(y):
    x, temperature = 100 * random(), START_TEMPERATURE
    best = current = energy(x, y)
    while temperature > END_TEMPERATURE:
        trial = x + (2 * random() - 1) * STEP_SCALE * temperature
        if 0 <= trial <= 100:
            proposed = energy(trial, y)
            if proposed < current or random() < exp((current - proposed) / temperature):
                x, current = trial, proposed
                if current < best:
                    best = current
        temperature *= COOLING
    return best


for word in sys.stdin.read().split()[1:]:
    print(f"{anneal(float(word)):.4f}")

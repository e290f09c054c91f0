"""The textbook schedule: one fixed geometric cooling over fifteen orders of magnitude.

A swap changes the length by a few units, so nearly all of it is far too hot or far too cold.
"""

# expect: AC or WA, 65-95%

import math
import random
import sys

START_TEMPERATURE = 1e5
COOLING = 0.998
END_TEMPERATURE = 1e-10

n, *listed = map(int, sys.stdin.read().split())
wires = [(i // 3, friend - 1) for i, friend in enumerate(listed) if i // 3 < friend - 1]
stall = list(range(n))


def length():
    return sum([abs(stall[a] - stall[b]) for a, b in wires])


best = current = length()
temperature = START_TEMPERATURE
while temperature > END_TEMPERATURE:
    a, b = int(random.random() * n), int(random.random() * n)
    stall[a], stall[b] = stall[b], stall[a]
    proposed = length()
    if proposed < current or random.random() < math.exp((current - proposed) / temperature):
        current = proposed
        best = min(best, current)
    else:
        stall[a], stall[b] = stall[b], stall[a]
    temperature *= COOLING
print(best)

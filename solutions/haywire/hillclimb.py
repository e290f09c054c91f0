"""Hill climbing from one random order. It stops in the first order that no swap improves."""

# expect: AC or WA, 0-5%

import random
import sys

PATIENCE = 300  # swaps in a row that gain nothing

n, *listed = map(int, sys.stdin.read().split())
wires = [(i // 3, friend - 1) for i, friend in enumerate(listed) if i // 3 < friend - 1]
stall = random.sample(range(n), n)


def length():
    return sum([abs(stall[a] - stall[b]) for a, b in wires])


best, failures = length(), 0
while failures < PATIENCE:
    a, b = random.sample(range(n), 2)
    stall[a], stall[b] = stall[b], stall[a]
    if (proposed := length()) < best:
        best, failures = proposed, 0
    else:
        stall[a], stall[b] = stall[b], stall[a]
        failures += 1
print(best)

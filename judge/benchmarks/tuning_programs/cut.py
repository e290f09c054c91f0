"""Splits a graph's vertices in two, for a heavy cut. Prints its weight."""

import math
import random

START = 1000.0  # tune: 1..10000
COOLING = 0.5  # tune: 0.3..0.999
SWEEPS = 3  # tune: 2..2000

n, *numbers = map(int, input().split())
edges = [[] for _ in range(n)]
for a, b, weight in zip(*[iter(numbers)] * 3, strict=True):
    edges[a].append((b, weight))
    edges[b].append((a, weight))
side = [1] * n
gains = [sum(weight for _, weight in each) for each in edges]
cut, temperature = 0, START
for _ in range(SWEEPS):
    for v in range(n):
        if gains[v] >= temperature * math.log(1 - random.random()):
            cut += gains[v]
            side[v], gains[v] = -side[v], -gains[v]
            for other, weight in edges[v]:
                gains[other] += 2 * weight * side[v] * side[other]
    temperature *= COOLING
print(cut)

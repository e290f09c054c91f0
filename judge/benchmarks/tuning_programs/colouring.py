"""The fewest edges whose ends share one of three colours, at one constant temperature."""

import math
import random

TEMPERATURE = 5.0  # tune: 0.01..20
STEPS = 100  # tune: 50..100000

n, m = map(int, input().split())
neighbours = [[] for _ in range(n)]
for _ in range(m):
    a, b = map(int, input().split())
    neighbours[a].append(b)
    neighbours[b].append(a)
colours = [0] * n
around = [[len(each), 0, 0] for each in neighbours]
best = clashes = m
for _ in range(STEPS):
    v = int(random.random() * n)
    old = colours[v]
    new = (old + 1 + (random.random() < 0.5)) % 3
    rise = around[v][new] - around[v][old]
    if rise <= 0 or random.random() < math.exp(-rise / TEMPERATURE):
        colours[v] = new
        for other in neighbours[v]:
            around[other][old] -= 1
            around[other][new] += 1
        clashes += rise
        best = min(best, clashes)
print(best)

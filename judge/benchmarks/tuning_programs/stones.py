"""Splits stones into two piles whose weights differ least."""

import math
import random

START = 5000.0  # tune: 1..100000
END = 0.01  # tune: 0.001..10000
STEPS = 300  # tune: 100..300000

stones = [int(word) for word in input().split()]
difference = sum(stones)
best, temperature, cooling = difference, START, (END / START) ** (1 / STEPS)
for _ in range(STEPS):
    i = int(random.random() * len(stones))
    moved = difference - 2 * stones[i]
    rise = abs(moved) - abs(difference)
    if rise <= 0 or random.random() < math.exp(-rise / temperature):
        stones[i], difference = -stones[i], moved
        best = min(best, abs(difference))
    temperature *= cooling
print(best)

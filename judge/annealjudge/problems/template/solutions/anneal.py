"""Moves one stone at a time to the other pile."""

# expect: AC or WA

import math
import random

START_TEMPERATURE = 1000.0  # tune: 10..10000:log
COOLING = 0.9995  # tune: 0.99..0.99999
END_TEMPERATURE = 10.0

n = int(input())
stones = [int(word) for word in input().split()]  # a negative one lies in the second pile

difference = sum(stones)
best = abs(difference)
temperature = START_TEMPERATURE
while temperature > END_TEMPERATURE:
    i = random.randrange(n)
    moved = difference - 2 * stones[i]
    rise = abs(moved) - abs(difference)
    if rise <= 0 or random.random() < math.exp(-rise / temperature):
        stones[i], difference = -stones[i], moved
        best = min(best, abs(difference))
    temperature *= COOLING
print(best)

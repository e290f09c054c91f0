"""Annealing in plain Python, ready to submit: short coolings, restarted until the best recurs."""

# expect: AC

import random
import sys
import time

SECONDS = 0.8  # a ceiling on CPU time
START_TEMPERATURE = 2.5
COOLING = 0.998
END_TEMPERATURE = 0.6
CONFIRMATIONS = 24  # how many coolings must reach the best length

n, *listed = map(int, sys.stdin.read().split())
friends = [[f - 1 for f in listed[3 * cow : 3 * cow + 3]] for cow in range(n)]
# Each pair of cows with the other friends of each. A swap leaves the wire between them as it is.
swaps = [
    (a, b, [f for f in friends[a] if f != b], [f for f in friends[b] if f != a])
    for a in range(n)
    for b in range(a)
]


def anneal():
    stall = random.sample(range(n), n)
    best = length = sum(abs(stall[cow] - stall[f]) for cow in range(n) for f in friends[cow]) // 2
    temperature = START_TEMPERATURE
    while temperature > END_TEMPERATURE:
        a, b, friends_of_a, friends_of_b = swaps[int(random.random() * len(swaps))]
        here, there, change = stall[a], stall[b], 0
        for f in friends_of_a:
            change += abs(there - stall[f]) - abs(here - stall[f])
        for f in friends_of_b:
            change += abs(here - stall[f]) - abs(there - stall[f])
        if change <= 0 or change < temperature * random.expovariate(1):
            stall[a], stall[b] = there, here
            length += change
            best = min(best, length)
        temperature *= COOLING
    return best


lengths = [anneal()]
while lengths.count(min(lengths)) < CONFIRMATIONS and time.process_time() < SECONDS:
    lengths.append(anneal())
print(min(lengths))

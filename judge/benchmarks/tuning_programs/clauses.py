"""The fewest false clauses of a formula. Some moves pick their variable from a false one."""

import math
import random

TEMPERATURE = 3.0  # tune: 0.02..10
FOCUS = 0.05  # tune: 0..1
STEPS = 50  # tune: 30..50000

n, *literals = map(int, input().split())
clauses = list(zip(*[iter(literals)] * 3, strict=True))
holding = {literal: [] for literal in range(-n, n + 1)}
for number, clause in enumerate(clauses):
    for literal in clause:
        holding[literal].append(number)
true = list(range(n + 1))  # each variable's true literal
support = [sum(literal > 0 for literal in clause) for clause in clauses]
best = false = support.count(0)
for _ in range(STEPS):
    if false and random.random() < FOCUS:
        start = int(random.random() * len(clauses))
        number = support.index(0, start if 0 in support[start:] else 0)
        old = -random.choice(clauses[number])
    else:
        old = true[1 + int(random.random() * n)]
    rise = [support[c] for c in holding[old]].count(1) - [support[c] for c in holding[-old]].count(
        0
    )
    if rise <= 0 or random.random() < math.exp(-rise / TEMPERATURE):
        for number in holding[old]:
            support[number] -= 1
        for number in holding[-old]:
            support[number] += 1
        true[abs(old)], false = -old, false + rise
        best = min(best, false)
print(best)

"""Cooled: it wanders at first, and then settles ever deeper."""

# expect: AC

import sys

from annealjudge import anneal, models

SECONDS = 0.05
HOT = 1.0  # the first and last temperatures, in typical distances between neighbours
COLD = 0.015

_, *numbers = map(float, sys.stdin.read().split())
xs, ys = numbers[0::2], numbers[1::2]
spacing = max(max(xs) - min(xs), max(ys) - min(ys), 1) / len(xs) ** 0.5
result = anneal(
    models.Tour(zip(xs, ys, strict=True), rounded=True),
    seconds=SECONDS,
    start=range(len(xs)),
    schedule="geometric",
    temperature=HOT * spacing,
    end_temperature=COLD * spacing,
)
print(*(city + 1 for city in result.best))

"""Anneals the tour with the kernel's automatic schedule."""

# expect: AC

import sys

from annealjudge import anneal, models

SECONDS = 0.05

_, *numbers = map(float, sys.stdin.read().split())
points = zip(numbers[0::2], numbers[1::2], strict=True)
tour = anneal(models.Tour(points, rounded=True), seconds=SECONDS).best
print(*(city + 1 for city in tour))

"""Too cold: no longer tour is ever accepted, so it stays in the first local minimum."""

# expect: AC

import sys

from annealjudge import anneal, models

SECONDS = 0.05
HEAT = 0.00005  # the temperature, in typical distances between neighbours

_, *numbers = map(float, sys.stdin.read().split())
xs, ys = numbers[0::2], numbers[1::2]
spacing = max(max(xs) - min(xs), max(ys) - min(ys), 1) / len(xs) ** 0.5
result = anneal(
    models.Tour(zip(xs, ys, strict=True), rounded=True),
    seconds=SECONDS,
    start=range(len(xs)),
    schedule="constant",
    temperature=HEAT * spacing,
)
print(*(city + 1 for city in result.best))

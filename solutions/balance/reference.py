"""Anneals the knot's position with the kernel."""

# expect: AC

import sys

from annealjudge import anneal, models

_, *numbers = map(float, sys.stdin.read().split())
points = zip(numbers[0::3], numbers[1::3], strict=True)
x, y = anneal(models.GeometricMedian(points, weights=numbers[2::3]), seconds=0.5).best
print(f"{x:z.3f} {y:z.3f}")

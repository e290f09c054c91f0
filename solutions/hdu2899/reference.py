"""Anneals x for each query with the kernel."""

# expect: AC

import sys

from annealjudge import anneal, models

_, *queries = map(float, sys.stdin.read().split())
for y in queries:
    curve = models.Polynomial([0, -y, 5, 7, 0, 0, 8, 6], low=0, high=100)
    print(f"{anneal(curve, seconds=0.005).energy:.4f}")

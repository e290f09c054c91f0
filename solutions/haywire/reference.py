"""Anneals the order of the cows with the kernel."""

# expect: AC

import sys

from annealjudge import anneal, models

_, *friends = map(int, sys.stdin.read().split())
pairs = [(at // 3, friend - 1) for at, friend in enumerate(friends)]
wires = [(cow, friend) for cow, friend in pairs if cow < friend]
print(anneal(models.LinearArrangement(wires), seconds=0.5).energy)

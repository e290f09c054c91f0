"""Prints the input that belongs to a seed: generator.py SEED."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
n = rng.randint(8, 16)
print(n)
print(*(rng.randint(1, 1000) for _ in range(n)))

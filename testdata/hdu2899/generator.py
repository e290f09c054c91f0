"""Prints an input: generator.py SEED [SHAPE [T]].

With no shape, the seed picks one and a size. With a shape and no size, T is the largest.
"""

import random
import sys

MOST_QUERIES = 100


def spread(rng: random.Random) -> str:
    """Every order of magnitude is as likely as any other."""
    return f"{rng.randrange(1000, 10000) * 10.0 ** rng.randint(-7, 6):.4f}"


SHAPES = {
    "small": lambda rng: str(rng.randint(1, 1000)),
    "integers": lambda rng: str(rng.randint(1, 10**6)),
    "reals": lambda rng: f"{rng.uniform(0.01, 10**4):.4f}",
    "uniform": lambda rng: f"{rng.uniform(1, 10**10 - 1):.2f}",
    "spread": spread,
    # The minimum lies against x = 0 and rounds to -0.0000.
    "tiny": lambda rng: f"{rng.randint(1, 30000) / 10**6:.6f}",
    # Four decimals of the minimum are at the edge of a double.
    "huge": lambda rng: f"{10**10 - rng.randint(1, 10**6) / 1000:.3f}",
}


def generate(seed: int, shape: str | None = None, count: int = MOST_QUERIES) -> str:
    rng = random.Random(seed)
    if shape is None:
        shape, count = rng.choice(list(SHAPES)), rng.randint(1, rng.choice([5, MOST_QUERIES]))
    return f"{count}\n" + "".join(f"{SHAPES[shape](rng)}\n" for _ in range(count))


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:3]) <= set(SHAPES):
        sys.exit(f"usage: generator.py SEED [{'|'.join(SHAPES)} [T]]")
    print(generate(int(sys.argv[1]), *sys.argv[2:3], *map(int, sys.argv[3:])), end="")

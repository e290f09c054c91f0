"""Prints an input: generator.py SEED [SHAPE [n]].

With no shape, the seed picks one and a size. With a shape and no size, n is the largest.
"""

import math
import random
import sys

MOST_CITIES, SIDE = 1000, 10_000

Cities = list[tuple[int, int]]


def uniform(rng: random.Random, n: int) -> Cities:
    return [(rng.randint(0, SIDE), rng.randint(0, SIDE)) for _ in range(n)]


def clusters(rng: random.Random, n: int) -> Cities:
    def near(centre: int) -> int:
        return round(SIDE / 20 + 0.9 * centre + rng.triangular(-1, 1) * SIDE / 20)

    centres = uniform(rng, 2 + n // 40)
    return [(near(x), near(y)) for x, y in rng.choices(centres, k=n)]


def grid(rng: random.Random, n: int) -> Cities:
    """Two thirds of a grid's places, as on a circuit board: many tours are equally long."""
    across = math.isqrt(3 * n // 2) + 1
    pitch = SIDE // across
    return [(i % across * pitch, i // across * pitch) for i in rng.sample(range(across**2), n)]


SHAPES = {"uniform": uniform, "clusters": clusters, "grid": grid}


def generate(seed: int, shape: str | None = None, n: int = MOST_CITIES) -> str:
    rng = random.Random(seed)
    if shape is None:
        shape, n = rng.choice(list(SHAPES)), rng.randint(5, rng.choice([100, MOST_CITIES]))
    return f"{n}\n" + "".join(f"{x} {y}\n" for x, y in SHAPES[shape](rng, n))


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:3]) <= set(SHAPES):
        sys.exit(f"usage: generator.py SEED [{'|'.join(SHAPES)} [n]]")
    print(generate(int(sys.argv[1]), *sys.argv[2:3], *map(int, sys.argv[3:])), end="")

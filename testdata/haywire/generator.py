"""Prints an input: generator.py SEED [SHAPE [N]].

With no shape, the seed picks one and a size. With a shape and no size, N is the largest.
"""

import random
import sys

MOST_COWS = 12

Edges = list[tuple[int, int]]


def any_graph(rng: random.Random, n: int) -> Edges:
    """Pairs off three stubs for each cow until no pair is a loop or a repeat."""
    stubs = list(range(n)) * 3
    while True:
        rng.shuffle(stubs)
        edges = list(zip(stubs[::2], stubs[1::2], strict=True))
        if len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(edges):
            return edges


def split(rng: random.Random, n: int) -> Edges:
    """Two herds with no friendship between them."""
    first = rng.randrange(4, n - 3, 2)
    return any_graph(rng, first) + [(a + first, b + first) for a, b in any_graph(rng, n - first)]


def wheel(_: random.Random, n: int) -> Edges:
    """A ring in which each cow also likes the one opposite: the Moebius ladder."""
    return [(i, (i + 1) % n) for i in range(n)] + [(i, i + n // 2) for i in range(n // 2)]


def two_rings(n: int, stride: int) -> Edges:
    half = n // 2
    outer = [(i, (i + 1) % half) for i in range(half)]
    inner = [(half + i, half + (i + stride) % half) for i in range(half)]
    return outer + inner + [(i, half + i) for i in range(half)]


# Each shape with the fewest cows that it needs.
SHAPES = {
    "random": (any_graph, 4),
    "split": (split, 8),
    "wheel": (wheel, 4),
    "prism": (lambda _, n: two_rings(n, 1), 6),
    "petersen": (lambda _, n: two_rings(n, 2), 10),
}


def generate(seed: int, shape: str | None = None, n: int = MOST_COWS) -> str:
    rng = random.Random(seed)
    if shape is None:
        shape = rng.choice(["random"] * 5 + list(SHAPES))
        n = rng.choice([MOST_COWS, rng.randrange(SHAPES[shape][1], MOST_COWS + 1, 2)])
    label = rng.sample(range(1, n + 1), n)
    friends: dict[int, list[int]] = {cow: [] for cow in range(1, n + 1)}
    for a, b in SHAPES[shape][0](rng, n):
        friends[label[a]].append(label[b])
        friends[label[b]].append(label[a])
    return f"{n}\n" + "".join("{} {} {}\n".format(*rng.sample(f, 3)) for f in friends.values())


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:3]) <= set(SHAPES):
        sys.exit(f"usage: generator.py SEED [{'|'.join(SHAPES)} [N]]")
    print(generate(int(sys.argv[1]), *sys.argv[2:3], *map(int, sys.argv[3:])), end="")

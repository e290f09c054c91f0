"""The problems of the tuning benchmark: inputs from a seed, and exact answers."""

import random
from collections.abc import Callable
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

import numpy as np

from annealjudge.problems.problem import Objective

# An input and its answer. A scored problem has none: its program prints the score.
Case = tuple[str, str | None]


class Exercise(NamedTuple):
    program: str  # in tuning_programs/
    case: Callable[[random.Random], Case]
    seconds: float  # the time limit, on top of the program's start
    tolerance: Decimal | None = None
    objective: Objective | None = None
    unseen: bool = False  # no change to the search was made in view of it


def _lines(*rows: object) -> str:
    return "".join(" ".join(map(str, np.ravel(row).tolist())) + "\n" for row in rows)


def _bits(count: int) -> np.ndarray:
    """Every subset of so many things, as rows of 0 and 1."""
    return (np.arange(1 << count)[:, None] >> np.arange(count) & 1).astype(np.int8)


def _best_order(count: int, cost: Callable[[np.ndarray, int], np.ndarray]) -> int:
    """Over subsets of growing size. `cost` is that of ending each subset with a given member."""
    sizes = _bits(count).sum(axis=1)
    least = np.where(sizes == 0, 0, 10**9)
    for size in range(1, count + 1):
        sets = np.flatnonzero(sizes == size)
        least[sets] = np.min(
            [least[sets & ~(1 << v)] + cost(sets, v) for v in range(count)], axis=0
        )
    return int(least[-1])


def arrangement(rng: random.Random) -> Case:
    n = rng.randint(14, 17)
    edges, inside = rng.sample(list(combinations(range(n), 2)), 2 * n), _bits(n)
    crossing = sum((inside[:, a] ^ inside[:, b]).astype(int) for a, b in edges)
    return _lines((n, len(edges)), *edges), f"{_best_order(n, lambda sets, _: crossing[sets])}"


def median(rng: random.Random) -> Case:
    """The points lie in a slanted band, whose floor is hard to follow."""
    width = rng.uniform(0.01, 0.1)
    along = [rng.randint(-5000, 10000) for _ in range(rng.randint(30, 100))]
    rows = [(x, round(x + width * rng.randint(-5000, 5000)), rng.randint(1, 100)) for x in along]
    x, y, weights = np.array(rows, float).T
    points, centre = x + 1j * y, 0.5j
    for _ in range(20_000):  # Weiszfeld's iteration
        pulls = weights / np.maximum(abs(points - centre), 1e-12)
        centre, last = pulls @ points / pulls.sum(), centre
        if abs(centre - last) < 1e-10:
            break
    return _lines(len(rows), *rows), f"{centre.real:.6f} {centre.imag:.6f}"


def stones(rng: random.Random) -> Case:
    weights = [rng.randint(1, 1500) for _ in range(rng.randint(15, 20))]
    sums = {0}
    for weight in weights:
        sums |= {pile + weight for pile in sums}
    return _lines(weights), f"{min(abs(sum(weights) - 2 * pile) for pile in sums)}"


def tour(rng: random.Random) -> Case:
    cities = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(rng.randint(50, 90))]
    return _lines(len(cities), *cities), None


def knapsack(rng: random.Random) -> Case:
    sizes = [(rng.randint(5, 60), rng.randint(5, 60)) for _ in range(rng.randint(22, 28))]
    items = [(5 * (a + b) + rng.randint(0, 200), a, b) for a, b in sizes]
    rooms = [sum(column) * 2 // 5 for column in zip(*sizes, strict=True)]
    most = np.zeros((rooms[0] + 1, rooms[1] + 1), int)
    for value, a, b in items:
        most[a:, b:] = np.maximum(most[a:, b:], most[:-a, :-b] + value)
    return _lines((len(items), *rooms), *items), f"{most[-1, -1]}"


def spins(rng: random.Random) -> Case:
    """A grid, solved row by row."""
    width, height = 8, rng.randint(5, 7)
    across = np.array([[rng.randint(-50, 50) for _ in range(width - 1)] for _ in range(height)])
    down = np.array([[rng.randint(-50, 50) for _ in range(width)] for _ in range(height - 1)])
    rows = 2 * _bits(width).astype(int) - 1
    within = rows[:, 1:] * rows[:, :-1] @ across.T
    least = within[:, 0]
    for row in range(1, height):
        least = within[:, row] + (least + rows * down[row - 1] @ rows.T).min(axis=1)
    bonds = [(y * width + x, y * width + x + 1, w) for (y, x), w in np.ndenumerate(across)]
    bonds += [(y * width + x, (y + 1) * width + x, w) for (y, x), w in np.ndenumerate(down)]
    return _lines((width * height, len(bonds)), *bonds), f"{least.min()}"


def colouring(rng: random.Random) -> Case:
    """A colouring without clashes is planted."""
    n = rng.randint(24, 32)
    pairs = [(a, b) for a, b in combinations(range(n), 2) if (a - b) % 3]
    return _lines((n, n * 12 // 5), *rng.sample(pairs, n * 12 // 5)), "0"


def cut(rng: random.Random) -> Case:
    n = rng.randint(80, 120)
    pairs = rng.sample(list(combinations(range(n), 2)), 3 * n)
    return _lines([n, *(x for pair in pairs for x in (*pair, rng.randint(-60, 100)))]), None


def tardiness(rng: random.Random) -> Case:
    n = rng.randint(17, 19)
    jobs = [
        (rng.randint(1, 100), rng.randint(1, 10), rng.randint(10 * n, 30 * n)) for _ in range(n)
    ]
    ends = _bits(n) @ np.array([length for length, _, _ in jobs])
    least = _best_order(n, lambda sets, v: jobs[v][1] * np.maximum(0, ends[sets] - jobs[v][2]))
    return _lines(n, *jobs), f"{least}"


def clauses(rng: random.Random) -> Case:
    """Every clause holds under a planted assignment."""
    n = rng.randint(30, 40)
    planted, formula = {rng.choice((v, -v)) for v in range(1, n + 1)}, []
    while len(formula) < 4.3 * n:
        clause = [rng.choice((v, -v)) for v in rng.sample(range(1, n + 1), 3)]
        if planted.intersection(clause):
            formula.append(clause)
    return _lines([n, *np.ravel(formula)]), "0"


def spread(rng: random.Random) -> Case:
    n, width = rng.randint(20, 35), rng.uniform(3, 5)
    return f"{n} {width:.2f} {0.6 * n / width:.2f}\n", None


EXERCISES = (
    Exercise("arrangement.cpp", arrangement, 0.003),
    Exercise("median.cpp", median, 0.003, tolerance=Decimal("0.001")),
    Exercise("stones.py", stones, 0.004),
    Exercise("tour.cpp", tour, 0.003, objective="minimize"),
    Exercise("knapsack.cpp", knapsack, 0.003),
    Exercise("spins.cpp", spins, 0.003),
    Exercise("colouring.py", colouring, 0.004),
    Exercise("cut.py", cut, 0.004, objective="maximize"),
    Exercise("tardiness.cpp", tardiness, 0.002, unseen=True),
    Exercise("clauses.py", clauses, 0.004, unseen=True),
    Exercise("spread.cpp", spread, 0.003, objective="maximize", unseen=True),
)

"""The exact answer: a weighted median on a line, and otherwise Newton's method.

Each distance d is smoothed to sqrt(d^2 + blur^2), which gives Newton's method a curvature to follow
at the input points, and the blur is then taken away in stages. Floats get close, and 60-digit
decimals finish. An input point is the answer if the others pull on it with no more than its weight.
"""

import math
import sys
from collections import Counter
from decimal import Decimal, localcontext
from itertools import accumulate

Points = list[tuple[int, int, int]]


def median_on_a_line(points: Points) -> tuple[Decimal, Decimal]:
    """Of a whole optimal segment, the middle."""
    total = sum(w for _, _, w in points)
    so_far = list(zip(points, accumulate(w for _, _, w in points), strict=True))
    first = next(point for point, weight in so_far if 2 * weight >= total)
    last = next(point for point, weight in so_far if 2 * weight > total)
    return Decimal(first[0] + last[0]) / 2, Decimal(first[1] + last[1]) / 2


def precise_root(square: Decimal) -> Decimal:
    """Several times faster than Decimal.sqrt. Each round doubles the float's 16 digits."""
    root = Decimal(repr(math.sqrt(square)))
    root = (root + square / root) / 2
    return (root + square / root) / 2


def newton_step(points: Points, x, y, blur, sqrt):
    """The energy at (x, y), and the step to the lowest point of its quadratic model."""
    energy = gx = gy = hxx = hxy = hyy = 0
    blur_squared = blur * blur
    for px, py, w in points:
        dx, dy = x - px, y - py
        square = dx * dx + dy * dy + blur_squared
        distance = sqrt(square)
        pull = w / distance
        bend = pull / square
        energy += w * distance
        gx += pull * dx
        gy += pull * dy
        hxx += bend * (dy * dy + blur_squared)
        hxy -= bend * dx * dy
        hyy += bend * (dx * dx + blur_squared)
    determinant = hxx * hyy - hxy * hxy
    if determinant <= 0:  # only by the rounding of floats
        return energy, 0, 0
    return energy, (hxy * gy - hyy * gx) / determinant, (hxy * gx - hxx * gy) / determinant


def descend(points: Points, x, y, blur, sqrt):
    """Takes Newton's steps, halved until they go down, for as long as they exceed the blur."""
    energy, dx, dy = newton_step(points, x, y, blur, sqrt)
    while abs(dx) + abs(dy) > blur / 10:
        trial = newton_step(points, x + dx, y + dy, blur, sqrt)
        if trial[0] < energy:
            x, y = x + dx, y + dy
            energy, dx, dy = trial
        else:
            dx, dy = dx / 2, dy / 2
    return x, y


def holds(points: Points, x: int, y: int, weight: int) -> bool:
    pull_x = pull_y = Decimal()
    for px, py, w in points:
        if (px, py) != (x, y):
            pull = w / precise_root(Decimal((px - x) ** 2 + (py - y) ** 2))
            pull_x, pull_y = pull_x + pull * (px - x), pull_y + pull * (py - y)
    return pull_x**2 + pull_y**2 <= weight**2 + Decimal("1e-40")


def solve(given: Points) -> tuple[Decimal, Decimal]:
    weights: Counter[tuple[int, int]] = Counter()
    for x, y, w in given:
        weights[x, y] += w
    points = sorted((x, y, w) for (x, y), w in weights.items())
    (ax, ay, _), (bx, by, _) = points[0], points[-1]
    if all((x - ax) * (by - ay) == (y - ay) * (bx - ax) for x, y, _ in points):
        return median_on_a_line(points)

    x = y = 0.0
    for power in range(4, -6, -1):
        x, y = descend(points, x, y, 10.0**power, math.sqrt)
    with localcontext(prec=60):
        x, y = Decimal(x), Decimal(y)
        for power in -7, -16:
            nearest = min(points, key=lambda p: abs(p[0] - x) + abs(p[1] - y))
            if holds(points, *nearest):
                return Decimal(nearest[0]), Decimal(nearest[1])
            x, y = descend(points, x, y, Decimal(10) ** power, precise_root)
        return x, y


if __name__ == "__main__":
    numbers = list(map(int, sys.stdin.read().split()))
    optimum = solve(list(zip(numbers[1::3], numbers[2::3], numbers[3::3], strict=True)))
    # A true zero has no sign.
    print(*(f"{round(value, 12) or 0:.3f}" for value in optimum))

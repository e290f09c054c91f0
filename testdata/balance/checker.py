"""Accepts any point of a segment that is optimal as a whole.

That happens only when all points lie on a line with half the weight on either side of the segment.
The judge asks only about outputs that miss the answer file.
"""

import re
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

NUMBER = re.compile(r"[+-]?(\d{1,50}\.?\d{0,50}|\.\d{1,50})([eE][+-]?\d{1,3})?", re.ASCII)

Point = tuple[int, int]


def optimal_segment(input: str) -> tuple[Point, Point] | None:
    numbers = list(map(int, input.split()))
    points = sorted(zip(numbers[1::3], numbers[2::3], numbers[3::3], strict=True))
    (ax, ay, _), (bx, by, _) = points[0], points[-1]
    if any((x - ax) * (by - ay) != (y - ay) * (bx - ax) for x, y, _ in points):
        return None
    total = sum(numbers[3::3])
    for index, weight in enumerate(accumulate(w for _, _, w in points)):
        start, end = points[index][:2], points[min(index + 1, len(points) - 1)][:2]
        if 2 * weight == total and start != end:
            return start, end
    return None


def check(input: str, output: str, answer: str, abs_tol: Decimal) -> bool | str:
    segment, words = optimal_segment(input), output.split()
    if segment is None or len(words) != 2 or not all(map(NUMBER.fullmatch, words)):
        return False
    # Each coordinate leaves a range of t in which start + t (end - start) is close enough.
    allowed, low, high = Fraction(abs_tol), Fraction(0), Fraction(1)
    for start, end, got in zip(*segment, map(Fraction, words), strict=True):
        if start != end:
            bounds = [(got + error - start) / (end - start) for error in (-allowed, allowed)]
            low, high = max(low, min(bounds)), min(high, max(bounds))
        elif abs(got - start) > allowed:
            high = Fraction(-1)
    start, end = segment
    return low <= high or f"expected a point from {start} to {end}, got ({', '.join(words)})"

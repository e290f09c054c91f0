"""Fails unless the input is in the official format and Luogu's limits, or with `bzoj` in BZOJ's."""

import re
import sys

most_points, reach = (10_000, 100_000) if sys.argv[1:] == ["bzoj"] else (1000, 10_000)

text = sys.stdin.read()
assert re.fullmatch(r"\d+\n(-?\d+ -?\d+ \d+\n)+", text), "expected n, then `x y w` lines"
[n], *points = ([int(word) for word in line.split()] for line in text.splitlines())
assert 1 <= n <= most_points, f"n must be from 1 to {most_points}"
assert len(points) == n, "there must be n points"
assert all(max(abs(x), abs(y)) <= reach for x, y, _ in points), f"|x| and |y| must be <= {reach}"
assert all(0 < w <= 1000 for _, _, w in points), "w must be from 1 to 1000"

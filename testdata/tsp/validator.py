"""Fails unless the input is in the format and limits of the problem's own tests."""

import re
import sys

text = sys.stdin.read()
assert re.fullmatch(r"\d+\n(\d+ \d+\n)+", text), "expected n, then `x y` lines"
n, *coordinates = map(int, text.split())
assert 3 <= n <= 1000, "n must be from 3 to 1000"
assert len(coordinates) == 2 * n, "there must be n cities"
assert max(coordinates) <= 10_000, "x and y must be at most 10000"

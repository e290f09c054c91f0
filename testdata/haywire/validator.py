"""Fails unless the input is in the official format and limits."""

import re
import sys

text = sys.stdin.read()
assert re.fullmatch(r"\d+\n(\d+ \d+ \d+\n)+", text), "expected N, then three friends a line"
[n], *rows = ([int(word) for word in line.split()] for line in text.splitlines())
assert n in range(4, 13, 2), "N must be even and from 4 to 12"
assert len(rows) == n, "there must be N cows"
for cow, friends in enumerate(rows, 1):
    assert len(set(friends) - {cow}) == 3, f"cow {cow} must have three other cows as friends"
    assert all(1 <= f <= n and cow in rows[f - 1] for f in friends), "friendship must be mutual"

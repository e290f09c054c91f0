"""Fails unless the input is in the official format and limits."""

import re
import sys
from decimal import Decimal

text = sys.stdin.read()
assert re.fullmatch(r"[1-9]\d*\n(\d+(\.\d+)?\n)+", text), "expected T, then one real a line"
count, *queries = map(Decimal, text.split())
assert 1 <= count <= 100, "T must be from 1 to 100"
assert len(queries) == count, "there must be T queries"
assert all(0 < y < 10**10 for y in queries), "y must be between 0 and 1e10"

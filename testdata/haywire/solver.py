"""The exact answer, by dynamic programming over the set of cows that stand first.

The total length is the sum, over the gaps in the row, of the wires that cross each gap. Which
wires cross a gap depends only on the set of cows before it.
"""

import sys

n, *listed = map(int, sys.stdin.read().split())
friends = [sum(1 << (f - 1) for f in listed[3 * cow : 3 * cow + 3]) for cow in range(n)]

least = [0] * (1 << n)
for placed in range(1, 1 << n):
    cows = [cow for cow in range(n) if placed >> cow & 1]
    crossing = sum((friends[cow] & ~placed).bit_count() for cow in cows)
    least[placed] = crossing + min(least[placed ^ (1 << last)] for last in cows)
print(least[-1])

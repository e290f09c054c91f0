"""Reads an input and prints the exact answer. It may be slow, but it must be right."""

input()
weights = [int(word) for word in input().split()]

sums = {0}
for weight in weights:
    sums |= {pile + weight for pile in sums}
print(min(abs(sum(weights) - 2 * pile) for pile in sums))

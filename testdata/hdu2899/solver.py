"""The exact answer, by Newton's method on the derivative in 50-digit decimals.

The derivative rises and is convex for x >= 0, so from any point to the right of its root the
steps fall to the root and never pass it.
"""

import sys
from decimal import Decimal, localcontext


def minimum(y: Decimal) -> Decimal:
    with localcontext(prec=50):
        x = min(y / 10, Decimal(25))  # the derivative is positive at both, as y < 1e10
        step = x
        while step > Decimal("1e-20"):
            slope = 42 * x**6 + 48 * x**5 + 21 * x**2 + 10 * x - y
            step = slope / (252 * x**5 + 240 * x**4 + 42 * x + 10)
            x -= step
        return 6 * x**7 + 8 * x**6 + 7 * x**3 + 5 * x**2 - y * x


if __name__ == "__main__":
    for word in sys.stdin.read().split()[1:]:
        print(f"{minimum(Decimal(word)):.4f}")

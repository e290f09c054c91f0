"""The generator that a model in Python draws from."""

from __future__ import annotations

from math import floor
from random import Random

SMALL = 1 << 30  # scaling a float to a range up to this has a bias below 2**-23


class Dice(Random):
    """A `Random` whose commonest draws are quicker, for they can be half the cost of a move."""

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if step == 1 and type(start) is int:
            if stop is None and 0 < start < SMALL:
                return floor(self.random() * start)
            if type(stop) is int and 0 < stop - start < SMALL:
                return start + floor(self.random() * (stop - start))
        return super().randrange(start, stop, step)

    def randint(self, a: int, b: int) -> int:
        if type(a) is type(b) is int and 0 <= b - a < SMALL:
            return a + floor(self.random() * (b - a + 1))
        return super().randint(a, b)

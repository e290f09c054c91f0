"""Tests and intervals that hold however often one looks, and whenever one stops.

A gambler stakes a fixed share of his capital on each value, at odds that are fair if the mean is m.
If it is no more than m, he ever multiplies his capital by 1/e with a chance of at most e (Ville's
inequality). The capital is split among several stakes, since the best one is not known.
All values lie from -1 to 1, and come with their counts.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping

from annealjudge.stats.intervals import Interval

Values = Mapping[float, int]
# Whether the values show their centre to lie above a bound, with this chance of error.
Test = Callable[[Values, float, float], bool]

_STAKES = (0.97, 0.8, 0.55, 0.35, 0.2, 0.1, 0.05, 0.02)


def mean_exceeds(values: Values, bound: float, error: float) -> bool:
    gains = [((value - bound) / (1 + bound), count) for value, count in values.items()]
    logs = (sum(count * math.log1p(stake * gain) for gain, count in gains) for stake in _STAKES)
    return sum(math.exp(min(log, 700)) for log in logs) >= len(_STAKES) / error


def median_exceeds(values: Values, bound: float, error: float) -> bool:
    """The sign test: values above the bound are more common than values below it."""
    signs: dict[float, int] = Counter()
    for value, count in values.items():
        signs[(value > bound) - (value < bound)] += count
    return mean_exceeds(signs, 0, error)


def negated(values: Values) -> Values:
    return {-value: count for value, count in values.items()}


def running_interval(exceeds: Test, values: Values, error: float = 0.05) -> Interval:
    return _lowest(exceeds, values, error / 2), -_lowest(exceeds, negated(values), error / 2)


def running_rate_interval(passed: int, trials: int) -> Interval:
    low, high = running_interval(mean_exceeds, {1: passed, -1: trials - passed})
    return (low + 1) / 2, (high + 1) / 2


def _lowest(exceeds: Test, values: Values, error: float) -> float:
    low, high = -1.0, 1.0
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if exceeds(values, middle, error) else (low, middle)
    return low

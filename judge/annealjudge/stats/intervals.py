"""Intervals for a rate and for a mean. Importing scipy would take longer than most commands."""

import math
from collections.abc import Callable, Sequence

Interval = tuple[float, float]


def clopper_pearson(passed: int, trials: int, confidence: float = 0.95) -> Interval:
    """Holds the true rate at least as often as it says, even near 100%, where others do not."""
    tail = (1 - confidence) / 2
    failed = trials - passed
    low = _solve(lambda p: beta_cdf(p, passed, failed + 1), tail) if passed else 0.0
    high = _solve(lambda p: beta_cdf(p, passed + 1, failed), 1 - tail) if failed else 1.0
    return low, high


def mean_interval(values: Sequence[float], confidence: float = 0.95) -> Interval | None:
    """Student's, which needs two values."""
    count = len(values)
    if count < 2:
        return None
    mean = math.fsum(values) / count
    variance = math.fsum((value - mean) ** 2 for value in values) / (count - 1)
    share = _solve(lambda x: beta_cdf(x, (count - 1) / 2, 0.5), 1 - confidence)
    half_width = math.sqrt((count - 1) * (1 / share - 1) * variance / count)
    return mean - half_width, mean + half_width


def time_to_99_percent(seconds: float, rate: float) -> float | None:
    """The CPU time after which independent restarts have succeeded with a chance of 99%."""
    if rate <= 0:
        return None
    return seconds if rate >= 0.99 else seconds * math.log(0.01) / math.log1p(-rate)


def beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22)."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _lower_tail(1 - x, b, a)
    return _lower_tail(x, a, b)


def _lower_tail(x: float, a: float, b: float) -> float:
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    scale = math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a
    fraction, upper, lower = 1.0, 1.0, 0.0  # Lentz's method
    for step in range(1, 100_000):
        m = step // 2
        product = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = product * x / ((a + step - 1) * (a + step))
        lower = 1 / (1 + term * lower or 1e-300)
        upper = 1 + term / upper or 1e-300
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-14:
            break
    return scale / fraction


def _solve(rising: Callable[[float], float], target: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(48):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return (low + high) / 2

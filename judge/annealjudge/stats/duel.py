"""Which of two solutions is better, from their runs on the same seeds and tests.

Everything here may be asked after any trial, and acted on at once: see `sequential`.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from annealjudge.judging.request import Result
from annealjudge.problems.problem import Objective
from annealjudge.stats.intervals import Interval
from annealjudge.stats.sequential import (
    Test,
    Values,
    mean_exceeds,
    median_exceeds,
    negated,
    running_interval,
)
from annealjudge.stats.side import all_pass, score_lead
from annealjudge.verdict import Verdict

ERROR = 0.05

Measure = Literal["pass rate", "median score", "mean score"]


class Decision(NamedTuple):
    kind: Literal["better", "close", "undecided"]
    measure: Measure
    winner: int | None = None  # 0 for the first, 1 for the second


class Lead(NamedTuple):
    """Of the first over the second."""

    measure: Measure
    estimate: float
    interval: Interval | None


class Duel:
    def __init__(self, objective: Objective | None, margin: float) -> None:
        self.objective, self.margin = objective, margin
        self.leads: Counter[float] = Counter()  # one for each trial
        self.signs: defaultdict[str, Counter[float]] = defaultdict(Counter)  # by test
        # Ranks find a small steady lead quickly. The mean also weighs rare failures.
        self._tests: dict[Measure, Test] = (
            {"median score": median_exceeds, "mean score": mean_exceeds}
            if objective
            else {"pass rate": mean_exceeds}
        )
        self._error = ERROR / len(self._tests)

    def add(self, first: Sequence[Result], second: Sequence[Result]) -> None:
        """One trial of each, with the tests in the same order."""
        leads = list(map(self._lead, first, second))
        for result, lead in zip(first, leads, strict=True):
            self.signs[result.request.test.name][(lead > 0) - (lead < 0)] += 1
        whole = statistics.fmean(leads) if self.objective else all_pass(first) - all_pass(second)
        self.leads[whole] += 1

    def decide(self) -> Decision:
        mean, views = self._mean(), (self.leads, negated(self.leads))
        # Whoever is behind on average is not called better, however often it is narrowly ahead.
        ahead = int(mean < 0)
        for measure, exceeds in self._tests.items():
            if exceeds(views[ahead], 0, self._error / 2):
                return Decision("better", measure, ahead)
        measure, exceeds = next(iter(self._tests.items()))
        close = abs(mean) < self.margin and all(
            exceeds(view, -self.margin, self._error / 2) for view in views
        )
        return Decision("close" if close else "undecided", measure)

    def decide_without_chance(self) -> Decision:
        """For solutions that do the same on every trial, where one trial is the whole truth."""
        measure: Measure = "mean score" if self.objective else "pass rate"
        if len(self.leads) != 1:
            return Decision("undecided", measure)
        if abs(lead := self._mean()) < self.margin:
            return Decision("close", measure)
        return Decision("better", measure, int(lead < 0))

    def lead(self, measure: Measure) -> Lead:
        by_ranks = measure == "median score"
        estimate = statistics.median(self.leads.elements()) if by_ranks else self._mean()
        interval = running_interval(self._tests[measure], self.leads, self._error)
        return Lead(measure, estimate, interval)

    def winners_by_test(self) -> dict[str, int]:
        """Where one is ahead beyond chance, with the error shared among all the tests."""
        error = ERROR / 2 / max(1, len(self.signs))
        return {
            name: winner
            for name, signs in self.signs.items()
            for winner, view in enumerate[Values]((signs, negated(signs)))
            if mean_exceeds(view, 0, error)
        }

    def _mean(self) -> float:
        return math.fsum(v * count for v, count in self.leads.items()) / max(1, self.leads.total())

    def _lead(self, first: Result, second: Result) -> float:
        if not self.objective:
            return (first.verdict is Verdict.AC) - (second.verdict is Verdict.AC)
        return score_lead(_score(first), _score(second), self.objective)


def _score(result: Result) -> float:
    valid = result.verdict is Verdict.AC
    return result.score if valid and result.score is not None else math.nan

"""What a tally comes to: how one solution stands, at one speed, on one kind of machine."""

import math
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from annealjudge.problems.expectation import Expectation
from annealjudge.problems.problem import Problem, Solution
from annealjudge.stats.intervals import Interval, clopper_pearson, mean_interval, time_to_99_percent
from annealjudge.stats.scores import failure_score, gap, relative_score, worst_of
from annealjudge.stats.tally import Tally, TestTally
from annealjudge.verdict import Verdict

# A stated rate is missed only if it is out of the question, so that chance fails no test suite.
_EXPECTATION_CONFIDENCE = 0.99999


class Seeding(StrEnum):
    SEEDED = "seeded"
    FIXED = "fixed"  # it never seeds, or seeds with a constant
    TIMING = "timing"  # the same, but its outputs vary with the clock
    UNREACHED = "unreached"  # a static binary


class ScoreRange(NamedTuple):
    """The best and the worst valid scores known on one test."""

    best: float
    worst: float


class Scores(NamedTuple):
    """Over trials, each being the mean of its runs, with failures counted."""

    mean: float
    interval: Interval | None
    worst: float
    relative: float
    within_gap: float  # the share of trials in which every run came within the gap of the best


class Standing(NamedTuple):
    solution: Solution
    speed: float
    host: str
    tally: Tally
    seeding: Seeding
    ranges: Mapping[str, ScoreRange] = {}  # by test
    allowed_gap: float = 0.01

    @property
    def independent(self) -> bool:
        """Whether its trials are separate chances, and not one chance repeated."""
        return self.seeding is Seeding.SEEDED or self.tally.unit == "inputs"

    @property
    def rate(self) -> float:
        return self.tally.passed / max(1, self.tally.trials)

    @property
    def interval(self) -> Interval | None:
        tally = self.tally
        return (
            clopper_pearson(tally.passed, tally.trials)
            if self.independent and tally.trials
            else None
        )

    @property
    def tests(self) -> list[TestTally]:
        return [test for test in self.tally.tests.values() if test.runs]

    @property
    def exact_share(self) -> float:
        return sum(test.exact for test in self.tests) / max(1, sum(t.runs for t in self.tests))

    @property
    def limit_used(self) -> float:
        """The largest share of its time limit that any run took."""
        return max((t.max_cpu_s / t.test.limits.seconds for t in self.tests), default=0.0)

    @property
    def time_to_99_percent(self) -> float | None:
        """For the test that needs the longest."""
        times = [time_to_99_percent(t.cpu_s / t.runs, 1 - t.failures / t.runs) for t in self.tests]
        known = [time for time in times if time is not None]
        repeatable = self.seeding is Seeding.SEEDED and self.tally.unit == "seeds"
        return max(known) if repeatable and known and len(known) == len(times) else None

    @property
    def worst_test(self) -> TestTally | None:
        """The one that fails most; failing that, the one that scores worst, or is slowest."""

        def badness(test: TestTally) -> tuple[float, float, float]:
            shortfall = 1 - (self.relative_score(test) or 1)
            return test.failures / test.runs, shortfall, test.max_cpu_s / test.test.limits.seconds

        return max(self.tests, key=badness, default=None)

    @property
    def met(self) -> bool:
        expectation = self.solution.expectation or Expectation((Verdict.AC,))
        seen = set(self.tally.verdicts())
        if not seen <= {Verdict.AC, *expectation.verdicts}:
            return False
        if Verdict.AC not in expectation.verdicts and seen <= {Verdict.AC}:
            return False
        low, high = clopper_pearson(self.tally.passed, self.tally.trials, _EXPECTATION_CONFIDENCE)
        return low <= expectation.rate[1] and expectation.rate[0] <= high

    def counted_scores(self, test: TestTally) -> list[float]:
        """Empty where no run at all has had a valid score, by which to price a failure."""
        known, objective = self.ranges.get(test.test.name), self.tally.problem.objective
        if not known or not objective:
            return []
        penalty = failure_score(known.worst, objective)
        return [penalty if math.isnan(score) else score for score in test.scores]

    def relative_score(self, test: TestTally) -> float | None:
        return _mean(self._relative_scores(test)) if test.scores else None

    @property
    def scores(self) -> Scores | None:
        objective, tests = self.tally.problem.objective, [t for t in self.tests if t.scores]
        counted = [self.counted_scores(test) for test in tests]
        if not objective or not tests or not all(counted):
            return None
        means = [_mean(trial) for trial in self._by_trial(counted)]
        gaps = [[self._gap(test, score) for score in test.scores] for test in tests]
        return Scores(
            _mean(means),
            mean_interval(means) if self.independent else None,
            worst_of(means, objective) or 0.0,
            _mean(score for test in tests for score in self._relative_scores(test)),
            _mean(max(trial) <= self.allowed_gap for trial in self._by_trial(gaps)),
        )

    def _by_trial(self, by_test: list[list[float]]) -> Iterable[Iterable[float]]:
        return by_test if self.tally.unit == "inputs" else zip(*by_test, strict=True)

    def _gap(self, test: TestTally, score: float) -> float:
        return math.inf if math.isnan(score) else gap(score, self.ranges[test.test.name].best)

    def _relative_scores(self, test: TestTally) -> list[float]:
        known = self.ranges.get(test.test.name)
        return [
            relative_score(score, known.best) if known and not math.isnan(score) else 0.0
            for score in test.scores
        ]


class ProblemStandings(NamedTuple):
    problem: Problem
    standings: list[Standing]


def ranked(standings: list[Standing]) -> list[Standing]:
    """Best first: by score or pass rate, then by runs passed, exact matches and time."""

    def merit(standing: Standing) -> tuple[float, ...]:
        scores, verdicts = standing.scores, standing.tally.verdicts()
        runs_passed = verdicts[Verdict.AC] / max(1, verdicts.total())
        relative = scores.relative if scores else 0
        return relative, standing.rate, runs_passed, standing.exact_share, -standing.limit_used

    return sorted(standings, key=merit, reverse=True)


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return math.fsum(listed) / len(listed)

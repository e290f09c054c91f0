"""One of two versions that are measured side by side."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from annealjudge.judging.request import Entry, Result
from annealjudge.problems.problem import Objective, Problem, Solution
from annealjudge.stats.scores import relative_score
from annealjudge.stats.standing import ScoreRange, Seeding, Standing
from annealjudge.stats.tally import Tally, TestTally, Unit
from annealjudge.verdict import Verdict


class Side:
    def __init__(self, problem: Problem, solution: Solution, entry: Entry, unit: Unit) -> None:
        self.solution, self.entry = solution, entry
        tests = problem.tests if unit == "seeds" else ()  # inputs are added as they turn up
        self.tally = Tally(problem._replace(tests=tests, groups=()), unit)
        self.seeding = Seeding.SEEDED
        self.ranges: Mapping[str, ScoreRange] = {}
        self.trials_by_host: Counter[str] = Counter()
        self.passed_by_host: Counter[str] = Counter()

    def add(self, trial: Sequence[Result]) -> None:
        """The runs of one seed or one input: all of them, or all up to a failure."""
        for result in trial:
            test = result.request.test
            if test.name not in self.tally.tests:
                self.tally.tests[test.name] = TestTally(test)
            self.tally.add(result)
        self.tally.fail_open_trials()
        self.trials_by_host[trial[0].host] += 1
        self.passed_by_host[trial[0].host] += all_pass(trial)

    @property
    def standing(self) -> Standing:
        return Standing(self.solution, 1.0, "", self.tally, self.seeding, self.ranges)

    @property
    def first_failure(self) -> Result | None:
        """On the test that fails most."""
        worst = self.standing.worst_test
        return worst.first_failure if worst else None


def all_pass(trial: Sequence[Result]) -> bool:
    return all(result.verdict is Verdict.AC for result in trial)


def score_lead(first: float, second: float, objective: Objective) -> float:
    """How much better the first score is, as a share of the larger. NaN is a failure."""
    if math.isnan(first) or math.isnan(second):
        return math.isnan(second) - math.isnan(first)
    ahead = first < second if objective == "minimize" else first > second
    return (1 - relative_score(first, second)) * (1 if ahead else -1)

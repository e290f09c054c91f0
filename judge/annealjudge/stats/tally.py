"""Running counts of one solution's results, in memory that hardly grows with their number."""

import math
from array import array
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Literal

from annealjudge.judging.request import Result
from annealjudge.problems.groups import points
from annealjudge.problems.problem import Problem, Test
from annealjudge.verdict import Verdict

# A trial is one seed on every test, or else one generated input under its seeds.
Unit = Literal["seeds", "inputs"]


class Distinct:
    """Counts different 64-bit hashes in a tenth of the memory that a set would keep."""

    __slots__ = "_hashes", "_known"

    def __init__(self) -> None:
        self._hashes = array("q")
        self._known = 0  # so many at the start are all different

    def add(self, value: int) -> None:
        self._hashes.append(value)
        if len(self._hashes) > 2 * self._known + 16:
            self._drop_repeats()

    def __len__(self) -> int:
        if len(self._hashes) > self._known:
            self._drop_repeats()
        return self._known

    def _drop_repeats(self) -> None:
        self._hashes = array("q", set(self._hashes))
        self._known = len(self._hashes)


class TestTally:
    def __init__(self, test: Test) -> None:
        self.test = test
        self.verdicts: Counter[Verdict] = Counter()
        self.runs = self.exact = 0
        self.outputs = Distinct()  # of the runs that ended by themselves
        self.cpu_s = self.max_cpu_s = self.peak_memory_mb = 0.0
        self.first_failure: Result | None = None
        self.traced: Result | None = None
        self.scores = array("d")  # one per whole trial; NaN for a failure

    @property
    def failures(self) -> int:
        return self.runs - self.verdicts[Verdict.AC]

    def add(self, result: Result) -> None:
        verdict = result.verdict
        self.verdicts[verdict] += 1
        self.runs += 1
        self.exact += result.exact
        self.cpu_s += result.cpu_s
        self.max_cpu_s = max(self.max_cpu_s, result.cpu_s)
        self.peak_memory_mb = max(self.peak_memory_mb, result.memory_mb)
        if verdict is Verdict.AC or verdict is Verdict.WA:
            self.outputs.add(result.output_hash)
        if result.request.trace:
            self.traced = result
        first = self.first_failure
        if verdict is not Verdict.AC and (not first or result.request.seed < first.request.seed):
            self.first_failure = result


class Tally:
    def __init__(self, problem: Problem, unit: Unit = "seeds", seeds_per_input: int = 1) -> None:
        self.problem, self.unit = problem, unit
        self.tests = {test.name: TestTally(test) for test in problem.tests}
        self.trials = self.passed = 0
        self.points = 0.0
        self.randomness = 0  # all that any run drew on
        self._verdicts: Counter[Verdict] = Counter()
        self._runs_per_trial = len(problem.tests) if unit == "seeds" else seeds_per_input
        self._open_trials: dict[Hashable, list[Result]] = {}

    def add(self, result: Result) -> None:
        request = result.request
        self.tests[request.test.name].add(result)
        self._verdicts[result.verdict] += 1
        self.randomness |= result.randomness
        if result.verdict is Verdict.JE:
            return  # it says nothing of the solution, so its trial never completes
        key = request.seed if self.unit == "seeds" else request.test.name
        trial = self._open_trials.setdefault(key, [])
        trial.append(result)
        if len(trial) == self._runs_per_trial:
            self._complete(self._open_trials.pop(key))

    def fail_open_trials(self) -> None:
        """Counts the trials that were given up at their first failure."""
        self.trials += len(self._open_trials)
        self._open_trials.clear()

    def verdicts(self) -> Counter[Verdict]:
        return self._verdicts.copy()

    def _complete(self, trial: Sequence[Result]) -> None:
        passing = [result for result in trial if result.verdict is Verdict.AC]
        self.trials += 1
        self.passed += len(passing) == len(trial)
        if self.problem.groups:
            self.points += points(self.problem.groups, {r.request.test.name for r in passing})
        if self.problem.objective:
            for result in trial:
                score = result.score if result.verdict is Verdict.AC else None
                self.tests[result.request.test.name].scores.append(
                    math.nan if score is None else score
                )

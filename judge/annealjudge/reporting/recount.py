"""Standings counted afresh from stored runs, so that a killed job has them too."""

import math
import sqlite3
from array import array
from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from annealjudge.history.catalog import Entrant, StoredJob, stored_outcome, tests_used
from annealjudge.history.runs import stored_results
from annealjudge.judging.request import Entry, Result
from annealjudge.problems.files import natural_key
from annealjudge.problems.problem import Problem, Solution, Test
from annealjudge.reporting.document import Document
from annealjudge.stats.scores import best_of, worst_of
from annealjudge.stats.standing import ScoreRange, Seeding, Standing
from annealjudge.stats.tally import Tally, TestTally
from annealjudge.survey import seeding_of
from annealjudge.verdict import Verdict

KEPT_FAILURES = 5


class Sample:
    """What pictures need of a standing's runs, beyond its tally."""

    def __init__(self) -> None:
        self.limit_used = array("f")
        self.misses = array("f")
        self.failures: defaultdict[str, list[Result]] = defaultdict(list)  # by test; lowest seeds

    def add(self, result: Result) -> None:
        test = result.request.test
        self.limit_used.append(result.cpu_s / test.limits.seconds)
        if result.miss is not None:
            self.misses.append(min(result.miss, 1e30))
        if result.verdict is not Verdict.AC:
            failures = self.failures[test.name]
            insort(failures, result, key=lambda failure: failure.request.seed)
            del failures[KEPT_FAILURES:]


class Conditions(NamedTuple):
    """Only results that agree in all of this can be ranked together."""

    problem: str
    tests: frozenset[int]
    unit: str
    reseed: bool


class Recount(NamedTuple):
    job: StoredJob
    entry: Entry
    conditions: Conditions
    standing: Standing
    sample: Sample
    saved: Document  # this solution in the job's outcome, if there is one

    @property
    def label(self) -> str:
        return " ".join([self.entry.name, *map("=".join, self.entry.settings)])


def recount(
    database: sqlite3.Connection, job: StoredJob, wanted: Collection[Entrant] | None = None
) -> list[Recount]:
    """One for each solution, speed and CPU model of a survey, without score ranges."""
    counts: dict[tuple[str, str, float, str], tuple[Entry, Tally, Sample] | None] = {}
    for result in stored_results(database, job.id):
        entry, test = result.request[:2]
        key = entry.problem, entry.name, result.request.speed, result.host
        if key not in counts:
            entrant = Entrant(job.id, entry.problem, entry.name, entry.source.digest)
            counted = wanted is None or entrant in wanted
            counts[key] = (entry, _tally(job, test, entry.problem), Sample()) if counted else None
        if count := counts[key]:
            if test.name not in count[1].tests:
                count[1].tests[test.name] = TestTally(test)
            count[1].add(result)
            count[2].add(result)

    outcome = {
        (problem["name"], each["name"], each["speed"], each["host"]): each
        for problem in stored_outcome(database, job.id).get("problems", ())
        for each in problem["solutions"]
    }
    recounts, reseed = [], job.options["reseed"]
    for key, count in counts.items():
        if count:
            (entry, tally, sample), saved = count, outcome.get(key, {})
            tally.tests = {name: tally.tests[name] for name in sorted(tally.tests, key=natural_key)}
            seeding = Seeding(saved["seeding"]) if saved else seeding_of(entry, tally, reseed)
            solution = Solution(entry.name, Path(entry.source.name))
            standing = Standing(solution, *key[2:], tally, seeding, {}, job.options["gap"] / 100)
            tests = tests_used(database, job.id, entry.problem)
            conditions = Conditions(entry.problem, tests, tally.unit, reseed)
            recounts.append(Recount(job, entry, conditions, standing, sample, saved))
    return recounts


def _tally(job: StoredJob, first: Test, name: str) -> Tally:
    """Its tests are added as they turn up, but it knows how many make a whole seed."""
    count, objective = job.options["problems"][name]
    problem = Problem(name, Path(), (first,) * count, "", objective=objective)
    if job.options.get("generate"):
        return Tally(problem, "inputs", job.options["seeds"] or 1)
    return Tally(problem)


def on_equal_terms(recounts: Iterable[Recount]) -> list[list[Recount]]:
    """Groups them by their conditions, and measures each group's scores against its best."""
    groups = defaultdict(list)
    for each in recounts:
        groups[each.conditions].append(each)
    return [
        [each._replace(standing=each.standing._replace(ranges=ranges)) for each in group]
        for group in groups.values()
        for ranges in [_score_ranges(group)]
    ]


def _score_ranges(group: Sequence[Recount]) -> dict[str, ScoreRange]:
    objective = group[0].standing.tally.problem.objective
    if not objective:
        return {}
    here: defaultdict[str, list[float]] = defaultdict(list)
    elsewhere: defaultdict[str, list[float]] = defaultdict(list)
    for each in group:
        for test in each.standing.tests:
            if valid := [score for score in test.scores if not math.isnan(score)]:
                here[test.test.name] += min(valid), max(valid)
        for saved in each.saved.get("tests", ()):
            if saved["best_known_score"] is not None:
                elsewhere[saved["name"]].append(saved["best_known_score"])
    return {
        name: ScoreRange(
            best_of(here[name] + elsewhere[name], objective) or 0.0,
            worst_of(here[name] or elsewhere[name], objective) or 0.0,
        )
        for name in {*here, *elsewhere}
    }

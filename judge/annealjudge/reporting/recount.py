"""Standings counted afresh from stored runs, so that a killed job has them too."""

import math
import sqlite3
from array import array
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from annealjudge.history.catalog import StoredJob, stored_outcome
from annealjudge.history.database import storable
from annealjudge.history.entrants import Conditions, Entrant
from annealjudge.history.runs import outline_of_test, stored_results
from annealjudge.judging.request import Entry, Result
from annealjudge.problems.files import natural_key
from annealjudge.problems.problem import Problem, Solution
from annealjudge.reporting.document import Document
from annealjudge.stats.scores import best_of, worst_of
from annealjudge.stats.standing import ScoreRange, Seeding, Standing
from annealjudge.stats.tally import Tally
from annealjudge.survey import seeding_of
from annealjudge.verdict import Verdict

KEPT_FAILURES = 5  # of each verdict on each test


class Failure(NamedTuple):
    seed: int
    run: str
    verdict: Verdict
    message: str


class Sample:
    """What pictures need of a standing's runs, beyond its tally."""

    def __init__(self) -> None:
        self.limit_used = array("d")
        self.misses = array("d")
        self._failures: defaultdict[tuple[str, Verdict], list[Failure]] = defaultdict(list)

    def add(self, result: Result) -> None:
        test, seed = result.request.test, result.request.seed
        self.limit_used.append(result.cpu_s / test.limits.seconds)
        if result.miss is not None:
            self.misses.append(result.miss)
        if result.verdict is not Verdict.AC:
            kept = self._failures[test.name, result.verdict]
            if len(kept) < KEPT_FAILURES or seed < kept[-1].seed:
                insort(kept, Failure(seed, result.id, result.verdict, result.message))
                del kept[KEPT_FAILURES:]

    def failures(self, test: str) -> list[Failure]:
        """Those with the lowest seeds."""
        return sorted(each for v in Verdict for each in self._failures.get((test, v), ()))


class Recount(NamedTuple):
    entrant: Entrant
    entry: Entry
    standing: Standing
    sample: Sample
    saved: Document  # this solution in the job's outcome, if there is one

    @property
    def name(self) -> str:
        return " ".join([self.entry.name, *map("=".join, self.entry.settings)])


def recount(database: sqlite3.Connection, entrants: Sequence[Entrant]) -> list[Recount]:
    """In the same order, and without score ranges."""
    by_job = defaultdict(list)
    for each in entrants:
        by_job[each.job.id].append(each)
    done = {
        id(each.entrant): each
        for together in by_job.values()
        for each in _recount_job(database, together[0].job, together)
    }
    return [done[id(each)] for each in entrants]


def _recount_job(
    database: sqlite3.Connection, job: StoredJob, entrants: Sequence[Entrant]
) -> Iterator[Recount]:
    problems = {c: _problem(database, job, c) for c in {each.conditions for each in entrants}}
    wanted = {(e.conditions.problem, e.solution, e.speed, e.conditions.host): e for e in entrants}
    counts = {
        key: (_tally(problems[each.conditions], each.conditions), Sample())
        for key, each in wanted.items()
    }
    entries = {}
    for result in stored_results(database, job.id, {each.solution for each in entrants}):
        entry = result.request.entry
        key = entry.problem, entry.name, result.request.speed, result.host
        if count := counts.get(key):
            entries[key] = entry
            count[0].add(result)
            count[1].add(result)

    outcome = {
        (storable(problem["name"]), storable(each["name"]), each["speed"], each["host"]): each
        | {"best_known_scores": problem["best_known_scores"]}
        for problem in stored_outcome(database, job.id).get("problems", ())
        for each in problem["solutions"]
    }
    for key, (tally, sample) in counts.items():
        entrant, entry, saved = wanted[key], entries[key], outcome.get(key, {})
        reseed = entrant.conditions.reseed
        seeding = Seeding(saved["seeding"]) if saved else seeding_of(entry, tally, reseed)
        solution = Solution(entry.name, Path(entry.source.name))
        standing = Standing(solution, *key[2:], tally, seeding, {}, job.options["gap"] / 100)
        yield Recount(entrant, entry, standing, sample, saved)


def _problem(database: sqlite3.Connection, job: StoredJob, conditions: Conditions) -> Problem:
    facts = {storable(name): each for name, each in job.options["problems"].items()}
    count, objective = facts[conditions.problem]
    tests = [outline_of_test(database, test) for test in conditions.tests]
    tests.sort(key=lambda test: natural_key(test.name))
    if not conditions.seeds_per_input:
        tests += tests[:1] * (count - len(tests))  # for those that the job did not live to reach
    return Problem(conditions.problem, Path(), tuple(tests), "", objective=objective)


def _tally(problem: Problem, conditions: Conditions) -> Tally:
    seeds = conditions.seeds_per_input
    return Tally(problem, "inputs", seeds) if seeds else Tally(problem)


def on_equal_terms(recounts: Iterable[Recount]) -> list[list[Recount]]:
    """Groups them by their conditions, and measures each group's scores against its best."""
    groups = defaultdict(list)
    for each in recounts:
        groups[each.entrant.conditions].append(each)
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
        for name, best in each.saved.get("best_known_scores", {}).items():
            elsewhere[storable(name)].append(best)
    return {
        name: ScoreRange(
            best_of(here[name] + elsewhere[name], objective) or 0.0,
            worst_of(here[name] or elsewhere[name], objective) or 0.0,
        )
        for name in {*here, *elsewhere}
    }

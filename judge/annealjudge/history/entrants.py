"""Who took part in the stored surveys, and whose results can be set side by side."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from annealjudge.history.catalog import StoredJob
from annealjudge.history.runs import CURRENT_CASES


class Conditions(NamedTuple):
    """Only results that agree in all of this can be ranked together."""

    problem: str
    tests: frozenset[int]  # equal only if their inputs, answers, limits and checkers were
    seeds_per_input: int | None  # if the inputs were generated
    reseed: bool
    host: str  # the CPU model


class Entrant(NamedTuple):
    """One version of a solution in one job, at one speed."""

    job: StoredJob
    conditions: Conditions
    solution: str
    settings: str
    source: str  # its digest
    speed: float
    runs: int


def entrants(database: sqlite3.Connection, job: StoredJob) -> list[Entrant]:
    tests = defaultdict(set)
    query = """
        SELECT problem, test, max(cases.id) FROM cases JOIN tests ON tests.id = test
        WHERE job = ? GROUP BY problem, name"""
    for problem, test, _ in database.execute(query, (job.id,)):
        tests[problem].add(test)
    frozen = {problem: frozenset(ids) for problem, ids in tests.items()}
    options = job.options
    seeding = (options["seeds"] or 1) if options.get("generate") else None, options["reseed"]
    query = f"""
        SELECT problem, host, solution, settings, source, speed, sum(count)
        FROM (SELECT "case", host, count(*) AS count FROM runs WHERE job = ?1 GROUP BY 1, 2)
        JOIN ({CURRENT_CASES}) ON id = "case"
        GROUP BY problem, host, solution, source, speed ORDER BY min(id)"""
    return [
        Entrant(job, Conditions(problem, frozen[problem], *seeding, host), *rest)
        for problem, host, *rest in database.execute(query, (job.id,))
    ]


def fullest(oldest_first: Iterable[Entrant]) -> list[Entrant]:
    """Jobs repeat seeds, so their runs cannot be added up: the largest speaks for its version."""
    chosen: dict[object, Entrant] = {}
    for each in oldest_first:
        key = each.conditions, each.solution, each.source, each.speed
        if key not in chosen or each.runs >= chosen[key].runs:
            chosen[key] = each
    return list(chosen.values())


def latest_versions(oldest_first: Iterable[Entrant]) -> list[Entrant]:
    everyone = list(oldest_first)
    latest = {(each.conditions, each.solution, each.settings): each.source for each in everyone}
    return [e for e in everyone if latest[e.conditions, e.solution, e.settings] == e.source]

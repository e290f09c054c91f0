"""Standings as the JSON document of `run --json`; docs/results.md describes it."""

import json
import operator
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

import click

from annealjudge.problems.groups import full_points
from annealjudge.problems.problem import Problem
from annealjudge.stats.standing import ProblemStandings, Seeding, Standing
from annealjudge.stats.tally import TestTally

FORMAT = 1

Document = dict[str, Any]


def standings_document(problems: Sequence[ProblemStandings]) -> Document:
    """All but each solution's tests, which can be counted again from the stored runs."""
    return {"format": FORMAT, "problems": [_problem(*each) for each in problems]}


def print_with_tests(document: Document, problems: Sequence[ProblemStandings]) -> None:
    """The tests are most of the document, so only one solution's are described at a time."""
    for described, (_, standings) in zip(document["problems"], problems, strict=True):
        for solution, standing in zip(described["solutions"], standings, strict=True):
            solution["tests"] = partial(_tests, standing)
    tokens = json.JSONEncoder(default=operator.call).iterencode(document)
    while text := "".join(islice(tokens, 10_000)):  # json.dump would write each by itself
        click.echo(text, nl=False)
    click.echo()


def _problem(problem: Problem, standings: Sequence[Standing]) -> Document:
    return {
        "name": problem.name,
        "limits_origin": problem.limits_origin,
        "objective": problem.objective,
        "full_points": full_points(problem.groups) if problem.groups else None,
        "best_known_scores": {name: known.best for name, known in standings[0].ranges.items()},
        "solutions": [_solution(standing) for standing in standings],
    }


def _solution(standing: Standing) -> Document:
    tally, interval, scores = standing.tally, standing.interval, standing.scores
    expectation, worst = standing.solution.expectation, standing.worst_test
    return {
        "name": standing.solution.name,
        "speed": standing.speed,
        "host": standing.host,
        "unit": tally.unit,
        "seeds": tally.trials,
        "seeds_passed": tally.passed,
        "interval": interval and [round(bound, 6) for bound in interval],
        "uses_seed": standing.seeding is Seeding.SEEDED,
        "seeding": standing.seeding,
        "expectation": expectation and str(expectation),
        "met": standing.met,
        "cpu_headroom": round(1 - standing.limit_used, 4),
        "time_to_99_percent_s": standing.time_to_99_percent,
        "worst_test": worst and worst.test.name,
        "mean_points": tally.points / tally.trials
        if tally.problem.groups and tally.trials
        else None,
        "score": scores and scores._asdict() | {"gap": standing.allowed_gap},
    }


def _tests(standing: Standing) -> list[Document]:
    return [_test(standing, test) for test in standing.tests]


def _test(standing: Standing, test: TestTally) -> Document:
    scores, failure = standing.counted_scores(test), test.first_failure
    known = standing.ranges.get(test.test.name)
    return {
        "name": test.test.name,
        "runs": test.runs,
        "verdicts": dict(test.verdicts),
        "exact": test.exact,
        "distinct_outputs": len(test.outputs),
        "time_limit_s": test.test.limits.seconds,
        "memory_limit_mb": test.test.limits.memory_mb,
        "mean_cpu_s": round(test.cpu_s / test.runs, 6),
        "max_cpu_s": round(test.max_cpu_s, 6),
        "peak_memory_mb": round(test.peak_memory_mb, 1),
        "mean_score": sum(scores) / len(scores) if scores else None,
        "best_known_score": known and known.best,
        "relative_score": standing.relative_score(test),
        "first_failure": failure
        and {
            "run": failure.id,
            "seed": failure.request.seed,
            "verdict": failure.verdict,
            "message": failure.message,
        },
    }

"""A comparison as the JSON document of `compare --json`; docs/tuning.md describes it."""

import statistics

from annealjudge.comparing import Finding
from annealjudge.reporting.document import FORMAT, Document
from annealjudge.reporting.sides import lead_text, side_document
from annealjudge.reporting.text import counted
from annealjudge.stats.sequential import running_rate_interval
from annealjudge.stats.side import Side


def comparison_document(finding: Finding) -> Document:
    sides, duel, decision, lead, _ = finding
    problem = sides[0].tally.problem
    return {
        "format": FORMAT,
        "command": "compare",
        "problem": problem.name,
        "objective": problem.objective,
        "margin": duel.margin,
        "solutions": [_side(side) for side in sides],
        "decision": decision.kind,
        "better": _name(finding, decision.winner),
        "lead": lead and lead._asdict(),
        "conclusion": _conclusion(finding),
        "tests": [_test(finding, name) for name in sides[0].tally.tests if name in duel.signs],
    }


def _side(side: Side) -> Document:
    tally = side.tally
    sampled = side.standing.independent and tally.trials
    interval = running_rate_interval(tally.passed, tally.trials) if sampled else None
    # Student's interval does not hold when the data decide where to stop.
    return side_document(side, interval) | {"score_interval": None}


def _name(finding: Finding, winner: int | None) -> str | None:
    return None if winner is None else finding.sides[winner].solution.name


def _test(finding: Finding, name: str) -> Document:
    tests, signs = [side.tally.tests[name] for side in finding.sides], finding.duel.signs[name]
    scores = [s.standing.counted_scores(t) for s, t in zip(finding.sides, tests, strict=True)]
    return {
        "name": name,
        "runs": signs.total(),
        "passed": [test.runs - test.failures for test in tests],
        "mean_score": list(map(statistics.fmean, scores)) if all(scores) else None,
        "wins": [signs[1], signs[-1]],
        "better": _name(finding, finding.winners.get(name)),
    }


def _conclusion(finding: Finding) -> str:
    sides, duel, decision, lead, _ = finding
    if lead is None:
        return "Undecided: nothing has been measured yet."
    ahead = int(lead.estimate < 0) if decision.winner is None else decision.winner
    name = sides[ahead].solution.name
    detail = f"{name} leads by {lead_text(lead, -1 if ahead else 1)}"
    if not lead.estimate and not lead.interval:
        detail = "neither leads"
    if decision.kind == "better":
        scope = "" if lead.interval else " on these tests"
        return f"{name} is better{scope}: it{detail.removeprefix(name)}."
    if decision.kind == "close":
        margin = f"{100 * duel.margin:g}{'%' if duel.objective else ' points'}"
        hopeless = not duel.objective and not any(side.tally.passed for side in sides)
        return (
            f"They differ by less than {margin}: {'neither ever passed' if hopeless else detail}."
        )
    tally = sides[0].tally
    return f"Undecided after {counted(tally.trials, tally.unit[:-1])}: {detail}."

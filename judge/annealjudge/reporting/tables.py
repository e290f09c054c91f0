"""Standings as tables that fit 80 columns, and the notes that go under them."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from annealjudge.judging.request import Entry, Result
from annealjudge.problems.groups import full_points
from annealjudge.problems.problem import Problem
from annealjudge.reporting.document import Document
from annealjudge.reporting.terminal import Cell, Styled, print_table, say, styled
from annealjudge.reporting.text import counted, duration, number, percent, percent_range
from annealjudge.stats.standing import Seeding, Standing, ranked
from annealjudge.stats.tally import TestTally
from annealjudge.verdict import Verdict

_MESSAGE_LINES = 24
_WITHOUT_SEEDS = (
    "--generate shows how it does on other inputs. "
    "If it uses rand(), --reseed shows how much is luck."
)
SEEDING_NOTES = {
    Seeding.FIXED: "does not use the seed, so every submission would repeat the same runs. "
    + _WITHOUT_SEEDS,
    Seeding.TIMING: "does not use the seed: its outputs vary only with the clock. "
    + _WITHOUT_SEEDS,
    Seeding.UNREACHED: "is out of the seed's reach, as a static binary is: its runs may repeat one "
    "draw, and its clock cannot be scaled or replayed. Judge its source, or link it dynamically.",
}


def print_standings(problem: Problem, standings: Sequence[Standing], detail: bool) -> None:
    say(heading(problem))
    for host in (hosts := dict.fromkeys(standing.host for standing in standings)):
        if len(hosts) > 1:
            say(f"on {host}", "bold")
        _print_summary(problem, [standing for standing in standings if standing.host == host])
    if detail:
        for standing in standings:
            _print_tests(standing)
    for standing in standings:
        _print_notes(standing, detail)


def failure_title(result: Result) -> Styled:
    entry, test, seed = result.request[:3]
    where = "" if result.verdict is Verdict.CE else f"  test {test.name}  seed {seed}"
    speed = "" if result.request.speed == 1 else f"  speed {result.request.speed:g}"
    title = styled(f"{entry.problem}/{entry.source.name}{where}{speed}: ")
    return title + styled(result.verdict, "green" if result.verdict is Verdict.AC else "bold red")


def print_failure(result: Result) -> None:
    say(failure_title(result))
    lines = result.message.splitlines()
    more = [f"... and {len(lines) - _MESSAGE_LINES} more lines"] * (len(lines) > _MESSAGE_LINES)
    for line in lines[:_MESSAGE_LINES] + more:
        say(f"  {line}")
    if "got no output" in result.message and (name := _output_file(result.request.entry)):
        say(f"  it opens {name} for writing, but the judge reads stdout")
    say(f"  see it again: annealjudge replay {result.id}", "dim")


def print_resumption(document: Document, when_interrupted: str) -> None:
    if document["resumed_runs"]:
        say(f"\nResumed: {counted(document['resumed_runs'], 'run')} came from the history.")
    if document["interrupted"]:
        say(f"\nInterrupted: {when_interrupted}. Add --resume to go on.", "yellow")


def _output_file(entry: Entry) -> str:
    opened = re.search(rb"""open\(\s*["']([^"'\n]+)["']\s*,\s*["']w""", entry.source.content)
    return opened[1].decode(errors="replace") if opened else ""


def heading(problem: Problem) -> Styled:
    def spread(values: set[float]) -> str:
        return f"{min(values):g}" + (f"-{max(values):g}" if len(values) > 1 else "")

    seconds = spread({test.limits.seconds for test in problem.tests})
    memory = spread({test.limits.memory_mb for test in problem.tests})
    facts = f": {counted(len(problem.tests), 'test')}, {seconds} s and {memory} MB"
    goal = f"; {problem.objective} the score" if problem.objective else ""
    return styled(problem.name, "bold") + styled(f"{facts} ({problem.limits_origin}){goal}")


def _print_summary(problem: Problem, standings: list[Standing]) -> None:
    by_speed = any(standing.speed != 1 for standing in standings)
    rows = [_row(s, by_speed) for s in (standings if by_speed else ranked(standings))]
    print_table(list(rows[0]), [list(row.values()) for row in rows])
    if problem.objective:
        say()
        print_table(*_score_table(standings if by_speed else ranked(standings), by_speed))


def _row(standing: Standing, by_speed: bool) -> dict[str, Cell]:
    tally, worst = standing.tally, standing.worst_test
    colour = "green" if standing.rate == 1 else "yellow" if standing.rate else "red"
    row: dict[str, Cell] = {"<solution": standing.solution.name}
    if by_speed:
        row["speed"] = f"{standing.speed:g}"
    row[tally.unit] = f"{tally.trials}"
    row["pass"] = styled(percent(standing.rate), colour) if tally.trials else "-"
    row["95% interval"] = percent_range(standing.interval)
    if tally.problem.groups:
        earned = tally.points / max(1, tally.trials)
        row["points"] = f"{earned:.4g}/{full_points(tally.problem.groups):.4g}"
    elif not tally.problem.objective and not by_speed:
        row["exact"] = percent(standing.exact_share)
    if by_speed:
        to_99 = standing.time_to_99_percent
        row["headroom"] = f"{1 - standing.limit_used:.0%}"
        row["to 99%"] = duration(to_99) if to_99 else "-"
    else:
        row["CPU/limit"] = percent(standing.limit_used)
        row["MB"] = f"{max(test.peak_memory_mb for test in standing.tests):.0f}"
    row["<worst test"] = _worst_cell(worst) if worst else "-"
    return row


def _worst_cell(test: TestTally) -> Cell:
    failures = [verdict for verdict, _ in test.verdicts.most_common() if verdict is not Verdict.AC]
    if failures == [Verdict.CE]:
        return styled("CE", "red")
    if failures:
        return styled(f"{test.test.name} ") + styled(failures[0], "red")
    return styled(test.test.name, "dim")


def _score_table(standings: list[Standing], by_speed: bool) -> tuple[list[str], list[list[Cell]]]:
    within = f"within {100 * standings[0].allowed_gap:g}%"
    rows: list[list[Cell]] = []
    for standing in standings:
        name = standing.solution.name + (f" at {standing.speed:g}" if by_speed else "")
        if not (scores := standing.scores):
            rows.append([name, *"-----"])
            continue
        margin = f"±{(scores.interval[1] - scores.mean):.3g}" if scores.interval else "-"
        figures = number(scores.mean), margin, number(scores.worst), f"{scores.relative:.2%}"
        rows.append([name, *figures, percent(scores.within_gap)])
    return ["<solution", "mean score", "95% interval", "worst", "of best", within], rows


def _print_tests(standing: Standing) -> None:
    say()
    speed = "" if standing.speed == 1 else f" at speed {standing.speed:g}"
    say(standing.solution.name + speed, "bold")
    scored = standing.tally.problem.objective
    quality = ["mean score", "of best"] if scored else ["exact"]
    rows = [
        [
            test.test.name,
            " ".join(f"{verdict} {count}" for verdict, count in test.verdicts.most_common()),
            *(_score_cells(standing, test) if scored else [percent(test.exact / test.runs)]),
            f"{len(test.outputs)}",
            duration(test.cpu_s / test.runs),
            duration(test.max_cpu_s),
            f"{test.peak_memory_mb:.1f}",
        ]
        for test in standing.tests
    ]
    print_table(["<test", "<verdicts", *quality, "outputs", "mean CPU", "most", "MB"], rows)
    to_99 = standing.time_to_99_percent
    restarts = f"; restarts reach 99% on every test in {duration(to_99)}" if to_99 else ""
    say(f"CPU headroom {1 - standing.limit_used:.0%}{restarts}", "dim")


def _score_cells(standing: Standing, test: TestTally) -> list[str]:
    scores, relative = standing.counted_scores(test), standing.relative_score(test)
    return [number(sum(scores) / len(scores)), f"{relative:.2%}"] if scores else ["-", "-"]


def _print_notes(standing: Standing, detail: bool) -> None:
    notes = list(_notes(standing))
    failures = _failures_to_show(standing, detail)
    if notes or failures:
        say()
    for note in notes:
        say(textwrap.fill(f"{standing.solution.name} {note}", 80, break_on_hyphens=False))
    for failure in failures:
        print_failure(failure)


def _notes(standing: Standing) -> Iterator[str]:
    verdicts, expectation = standing.tally.verdicts(), standing.solution.expectation
    if expectation and not standing.met:
        got = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        yield f"did not meet its expectation ({expectation}): it got {got}."
    if not standing.independent and (Verdict.AC in verdicts or Verdict.WA in verdicts):
        yield SEEDING_NOTES[standing.seeding]


def _failures_to_show(standing: Standing, detail: bool) -> list[Result]:
    """One of each verdict, from the test that fails most. Expected ones only on request."""
    if standing.met and not detail:
        return []
    tests = sorted(standing.tests, key=lambda test: -test.failures)
    failures = [test.first_failure for test in tests if test.first_failure]
    if detail and failures and failures[0].verdict is not Verdict.CE:
        return failures
    return list({failure.verdict: failure for failure in reversed(failures)}.values())[::-1]

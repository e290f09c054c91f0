"""The history in the terminal: its jobs, and a solution's versions."""

import time
from collections.abc import Iterable, Sequence
from itertools import pairwise

from annealjudge.building.source import Source
from annealjudge.history.catalog import Entrant, StoredJob
from annealjudge.history.versions import differences, version_of
from annealjudge.reporting.recount import Recount
from annealjudge.reporting.terminal import Cell, print_table, say, styled
from annealjudge.reporting.text import counted, duration, number, percent, percent_range

_NAMED_SOLUTIONS = 2
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def print_jobs(jobs: Iterable[tuple[StoredJob, Sequence[Entrant]]]) -> None:
    rows: list[list[Cell]] = [
        [
            f"{job.id}",
            time.strftime("%b %d %H:%M", time.localtime(job.started)),
            f"{job.command} {_subject(job, entrants)}",
            f"{job.runs:,}",
            duration(job.seconds),
            styled(job.state, "" if job.state == "finished" else "yellow"),
        ]
        for job, entrants in jobs
    ]
    print_table(["job", "started", "<what", "runs", "time", "state"], rows)


def _subject(job: StoredJob, entrants: Sequence[Entrant]) -> str:
    problems = list(job.options["problems"])
    solutions = dict.fromkeys(entrant.solution for entrant in entrants)
    if len(problems) > 1:
        return counted(len(problems), "problem")
    if len(solutions) > _NAMED_SOLUTIONS:
        return f"{problems[0]}, {len(solutions)} solutions"
    return " ".join([*problems, *solutions])


def print_versions(group: Sequence[Recount]) -> None:
    """Of one solution, under the same conditions, oldest first."""
    tally = group[0].standing.tally
    limit = max(test.test.limits.seconds for each in group for test in each.standing.tests)
    tests = counted(len(group[0].conditions.tests), "test")
    reseeded = ", reseeded" * group[0].conditions.reseed
    say(styled(f"{tally.problem.name}/{group[0].entry.name}", "bold") + styled(
        f": {tests}, {limit:g} s{reseeded}"
    ))  # fmt: skip
    hosts = dict.fromkeys(each.standing.host for each in group)
    for host in hosts:
        if len(hosts) > 1:
            say(f"on {host}", "bold")
        here = [each for each in group if each.standing.host == host]
        rows = [_row(each, before) for before, each in pairwise([here[0], *here])]
        print_table(list(rows[0]), [list(row.values()) for row in rows])


def _row(recount: Recount, before: Recount) -> dict[str, Cell]:
    standing, tally = recount.standing, recount.standing.tally
    row: dict[str, Cell] = {
        "version": version_of(recount.entry.source),
        "job": f"{recount.job.id}",
        tally.unit: f"{tally.trials}",
        "pass": percent(standing.rate) if tally.trials else "-",
        "95% interval": percent_range(standing.interval),
    }
    if tally.problem.objective:
        row["mean score"] = number(scores.mean) if (scores := standing.scores) else "-"
    row["CPU/limit"] = percent(standing.limit_used)
    notes = [
        " ".join(map("=".join, recount.entry.settings))
        or _change(before.entry.source, recount.entry.source),
        f"at speed {standing.speed:g}" * (standing.speed != 1),
    ]
    row["<change"] = ", ".join(filter(None, notes))
    return row


def _change(old: Source, new: Source) -> str:
    if old == new:
        return ""
    signs = [line[0] for line in differences(old, new) if not line.startswith(("+++ ", "--- "))]
    lines = f"+{signs.count('+')} -{signs.count('-')} lines"
    return lines if "@" in signs else "the file" if old.content != new.content else "the build"


def print_differences(old: Source, new: Source) -> None:
    lines = list(differences(old, new))
    for line in lines or ["Their lines are the same."]:
        say(line, _DIFF_STYLES.get(line[0], ""))

"""The history in the terminal: its jobs, and a solution's versions."""

import time
from collections.abc import Iterable, Sequence
from itertools import pairwise

from annealjudge.building.source import Source
from annealjudge.history.catalog import StoredJob
from annealjudge.history.versions import differences, version_of
from annealjudge.reporting.recount import Recount
from annealjudge.reporting.terminal import Cell, print_table, say, styled
from annealjudge.reporting.text import counted, duration, number, percent, percent_range

_NAMED_SOLUTIONS = 2
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def print_jobs(jobs: Iterable[tuple[StoredJob, Sequence[str]]]) -> None:
    """Each with the names of its solutions."""
    rows: list[list[Cell]] = [
        [
            f"{job.id}",
            time.strftime("%b %d %H:%M", time.localtime(job.started)),
            f"{job.command} {_subject(job, solutions)}",
            f"{job.runs:,}",
            duration(job.seconds),
            styled(job.state, "" if job.state == "finished" else "yellow"),
        ]
        for job, solutions in jobs
    ]
    print_table(["job", "started", "<what", "runs", "time", "state"], rows)


def _subject(job: StoredJob, solutions: Sequence[str]) -> str:
    problems = list(job.options["problems"])
    if len(problems) > 1:
        return counted(len(problems), "problem")
    if len(solutions) > _NAMED_SOLUTIONS:
        return f"{problems[0]}, {len(solutions)} solutions"
    return " ".join([*problems, *solutions])


def print_versions(group: Sequence[Recount], name_host: bool) -> None:
    """Of one solution, under the same conditions, oldest first."""
    conditions = group[0].entrant.conditions
    limit = max(test.test.limits.seconds for each in group for test in each.standing.tests)
    facts = [
        counted(len(conditions.tests), "generated input" if conditions.seeds_per_input else "test"),
        f"{limit:g} s",
        *["reseeded"] * conditions.reseed,
        *[f"on {conditions.host}"] * name_host,
    ]
    title = styled(f"{conditions.problem}/{group[0].entry.name}", "bold")
    say(title + styled(f": {', '.join(facts)}"))
    rows = [_row(each, before) for before, each in pairwise([group[0], *group])]
    print_table(list(rows[0]), [list(row.values()) for row in rows])


def _row(recount: Recount, before: Recount) -> dict[str, Cell]:
    standing, tally = recount.standing, recount.standing.tally
    row: dict[str, Cell] = {
        "version": version_of(recount.entry.source),
        "job": f"{recount.entrant.job.id}",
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
    headings = f"--- {version_of(old)}/", f"+++ {version_of(new)}/"
    signs = [line[0] for line in differences(old, new) if not line.startswith(headings)]
    lines = f"+{signs.count('+')} -{signs.count('-')} lines"
    return lines if "@" in signs else "the file" if old.content != new.content else "the build"


def print_differences(old: Source, new: Source) -> None:
    lines = list(differences(old, new))
    for line in lines or ["Their lines are the same."]:
        say(line, _DIFF_STYLES.get(line[0], ""))

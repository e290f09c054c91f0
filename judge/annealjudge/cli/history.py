"""annealjudge history"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TextIO

import click

from annealjudge.building.cache import trim_cache
from annealjudge.errors import InputError
from annealjudge.history.catalog import solution_names, stored_jobs
from annealjudge.history.database import history_path, open_history, reading_history, storable
from annealjudge.history.entrants import Entrant, entrants, fullest
from annealjudge.history.trimming import trim_outputs
from annealjudge.history.versions import stored_version, version_of
from annealjudge.problems.saving import write_files
from annealjudge.reporting.history_tables import print_differences, print_jobs, print_versions
from annealjudge.reporting.junit import write_junit
from annealjudge.reporting.recount import on_equal_terms, recount
from annealjudge.reporting.spreadsheet import write_csv
from annealjudge.reporting.terminal import say
from annealjudge.reporting.text import counted

_LISTED_JOBS = 20
_MB = 1 << 20

# Without the mark, Excel takes UTF-8 for the system's own encoding.
_csv_file = click.File("w", encoding="utf-8-sig")
_xml_file = click.File("w", encoding="utf-8")
_megabytes = click.IntRange(0, 1 << 40)


@click.group("history", invoke_without_command=True, short_help="Jobs, versions, exports, disk.")
@click.option("--all", "everything", is_flag=True, help=f"Not only the last {_LISTED_JOBS} jobs.")
@click.pass_context
def command(context: click.Context, everything: bool) -> None:
    """List the jobs that were run in this folder."""
    if context.invoked_subcommand:
        return
    with reading_history() as database:
        jobs = stored_jobs(database)
        shown = jobs if everything else jobs[-_LISTED_JOBS:]
        print_jobs((job, solution_names(database, job.id)) for job in shown)
    if earlier := len(jobs) - len(shown):
        say(f"--all adds {counted(earlier, 'earlier job')}.", "dim")


@command.command(short_help="Show how a solution changed, with its rates.")
@click.argument("problem")
@click.argument("solution")
def versions(problem: str, solution: str) -> None:
    """List every judged version of SOLUTION with its pass rate, and show the last change."""
    with reading_history() as database:
        appearances = _appearances(database, problem, solution)
        recounts = recount(database, fullest(appearances))
    several_hosts = len({each.conditions.host for each in appearances}) > 1
    for group in on_equal_terms(recounts):
        print_versions(group, several_hosts)
        say()
    sources = {each.entrant.source: each.entry.source for each in recounts}
    latest = appearances[-1].source
    if earlier := [sources[each.source] for each in appearances if each.source != latest]:
        print_differences(earlier[-1], sources[latest])
        say(f"\nTo go back: annealjudge history restore {version_of(earlier[-1])}", "dim")


def _appearances(database: sqlite3.Connection, problem: str, solution: str) -> list[Entrant]:
    """Each may be given by its name, or by the path with which it was run."""
    surveys = (job for job in stored_jobs(database) if job.is_survey)
    everyone = [each for job in surveys for each in entrants(database, job)]
    problems = set(map(storable, (problem, Path(problem).resolve().name, Path(problem).stem)))
    here = [each for each in everyone if each.conditions.problem in problems]
    for name in map(storable, (solution, Path(solution).name, Path(solution).stem)):
        if found := [each for each in here if each.solution == name]:
            return found
    known = ", ".join(dict.fromkeys(f"{e.conditions.problem}/{e.solution}" for e in everyone))
    raise InputError(f"{problem}/{solution} has not been run here. These have: {known or 'none'}")


@command.command(short_help="Show how two versions differ.")
@click.argument("old")
@click.argument("new")
def diff(old: str, new: str) -> None:
    """Show how the versions OLD and NEW differ."""
    with reading_history() as database:
        print_differences(stored_version(database, old), stored_version(database, new))


@command.command(short_help="Get an old version back.")
@click.argument("version")
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="[default: restored-VERSION]",
)
@click.option("--replace", is_flag=True, help="Overwrite files that differ.")
def restore(version: str, into: Path | None, replace: bool) -> None:
    """Write VERSION's source, with its local headers and modules, into a folder."""
    with reading_history() as database:
        source = stored_version(database, version)
    folder = into or Path(f"restored-{version_of(source)}")
    files = {folder / name: content for name, content in source.own_files}
    write_files(files, replace, "--into")
    for path in files:
        say(f"Wrote {path}")


@command.command(short_help="Write CSV or JUnit XML.")
@click.argument("job_ids", metavar="[JOB]...", nargs=-1, type=int)
@click.option("--csv", type=_csv_file, metavar="FILE", help="Write a row for every run.")
@click.option("--junit", type=_xml_file, metavar="FILE", help="Write a case for every test.")
def export(job_ids: Sequence[int], csv: TextIO | None, junit: TextIO | None) -> None:
    """Export the JOBs, by default the last one, for a spreadsheet or a CI server."""
    if not csv and not junit:
        raise click.UsageError("give --csv FILE, --junit FILE or both")
    with reading_history() as database:
        jobs = stored_jobs(database, job_ids) if job_ids else stored_jobs(database)[-1:]
        if not jobs:
            raise InputError("the history holds no job yet")
        if junit and (other := next((job for job in jobs if not job.is_survey), None)):
            raise InputError(f"job {other.id} is a `{other.command}`, which passes no tests")
        if csv:
            write_csv(database, jobs, csv)
        if junit:
            everyone = [each for job in jobs for each in entrants(database, job)]
            write_junit(jobs, recount(database, everyone), junit)


@command.command(short_help="Bound the disk that builds and outputs use.")
@click.option("--cache", type=_megabytes, default=256, metavar="MB", show_default=True)
@click.option("--outputs", type=_megabytes, default=64, metavar="MB", show_default=True)
def trim(cache: int, outputs: int) -> None:
    """Remove the oldest builds and kept outputs, until each fits its bound.

    Verdicts, measurements and sources always stay.
    """
    before, after = trim_cache(1 << 62), trim_cache(cache * _MB)
    in_use = " The rest is in use by another command." * (after > cache * _MB)
    say(f"Build cache: {before / _MB:.1f} MB, now {after / _MB:.1f} MB.{in_use}")
    if history_path().exists():
        with closing(open_history()) as database:
            before, after = trim_outputs(database, outputs * _MB)
        say(f"Kept outputs: {before / _MB:.1f} MB, now {after / _MB:.1f} MB.")
        say(f"The whole history: {history_path().stat().st_size / _MB:.1f} MB.")

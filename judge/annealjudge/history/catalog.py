"""The stored jobs."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from annealjudge.errors import InputError
from annealjudge.history.locks import is_running

# An interrupted job saved what it had found. One that was cut short left only its runs.
State = Literal["finished", "running", "interrupted", "cut short"]

# These judge on seeds that were fixed beforehand, so that their runs are a fair sample.
_SURVEYS = ("run", "submit")


class StoredJob(NamedTuple):
    id: int
    command: str
    options: dict[str, Any]
    host: dict[str, Any]
    started: float
    seconds: float
    runs: int
    state: State

    @property
    def is_survey(self) -> bool:
        return self.command in _SURVEYS


def stored_jobs(database: sqlite3.Connection, ids: Sequence[int] = ()) -> list[StoredJob]:
    """Those with these ids, or else all, oldest first."""
    query = """
        SELECT id, command, options, host, started, seconds,
               (SELECT coalesce(max(number), 0) FROM runs WHERE job = id),
               finished, typeof(outcome) = 'text'
        FROM jobs ORDER BY id"""
    jobs = [_job(*row) for row in database.execute(query) if not ids or row[0] in ids]
    if missing := set(ids) - {job.id for job in jobs}:
        raise InputError(f"there is no job {min(missing)}; `annealjudge history` lists them")
    return jobs


def _job(
    id: int, command: str, options: str, host: str, started: float, seconds: float, runs: int,
    finished: bool, saved: bool,
) -> StoredJob:  # fmt: skip
    state: State = "finished" if finished else "interrupted" if saved else "cut short"
    if not finished and is_running(id):
        state = "running"
    return StoredJob(
        id, command, json.loads(options), json.loads(host), started, seconds, runs, state
    )


def stored_outcome(database: sqlite3.Connection, job: int) -> dict[str, Any]:
    """What the job printed with --json, or nothing if it did not get so far."""
    [outcome] = database.execute("SELECT outcome FROM jobs WHERE id = ?", (job,)).fetchone()
    return dict(json.loads(outcome or "{}"))


def solution_names(database: sqlite3.Connection, job: int) -> list[str]:
    query = "SELECT solution FROM cases WHERE job = ? GROUP BY solution ORDER BY min(id)"
    return [name for [name] in database.execute(query, (job,))]

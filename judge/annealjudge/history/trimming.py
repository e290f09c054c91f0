"""Giving back the disk that kept outputs use. Verdicts and sources always stay."""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from annealjudge.history.database import writing

_DELETED_AT_ONCE = 1000  # a small transaction needs little room on a disk that is nearly full


class _Kept(NamedTuple):
    job: int  # the last that it serves
    table: str
    row: int
    size: int


def trim_outputs(database: sqlite3.Connection, limit_bytes: int) -> tuple[int, int]:
    """Drops the oldest outputs and copies of tests. Returns their bytes before and after."""
    with writing(database):
        kept = sorted(_removable(database))
    before = left = sum(each.size for each in kept)
    surplus = []
    for each in kept:
        if left > limit_bytes:
            surplus.append(each)
            left -= each.size
    for start in range(0, len(surplus), _DELETED_AT_ONCE):
        with writing(database):
            sources = _source_files(database)  # again, as another command may have added one
            for each in surplus[start : start + _DELETED_AT_ONCE]:
                if each.table == "evidence" or each.row not in sources:
                    database.execute(f"DELETE FROM {each.table} WHERE rowid = ?", (each.row,))
        _shrink(database)
    return before, left


def _removable(database: sqlite3.Connection) -> Iterator[_Kept]:
    outputs = """
        SELECT job, 'evidence', rowid, length(output) + length(stderr) + length(clock_tape)
        FROM evidence"""
    yield from map(_Kept._make, database.execute(outputs))
    copies = """
        WITH used AS (
            SELECT input, answer, max(job) AS job FROM tests JOIN cases ON test = tests.id
            GROUP BY tests.id)
        SELECT max(job), 'files', files.rowid, length(content) FROM files JOIN (
            SELECT input AS digest, job FROM used UNION ALL SELECT answer, job FROM used
        ) USING (digest) GROUP BY digest"""
    sources = _source_files(database)
    yield from (_Kept(*row) for row in database.execute(copies) if row[2] not in sources)


def _source_files(database: sqlite3.Connection) -> set[int]:
    lists = database.execute("SELECT files FROM sources")
    digests = {digest for [files] in lists for _, digest in json.loads(files)}
    rows = database.execute("SELECT rowid, digest FROM files")
    return {row for row, digest in rows if digest in digests}


def _shrink(database: sqlite3.Connection) -> None:
    with writing(database):
        # Only a script runs this to its end; a statement would free one page.
        database.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE);")

"""The history as users read it, and a solution whose every verdict is known beforehand."""

import csv
import io
import sqlite3
from contextlib import closing, suppress

SEED = 'atol(getenv("JUDGE_SEED"))'


def every_third_seed_fails(folder, before=""):
    folder.problem()
    return folder.c(f'{before} puts({SEED} % 3 ? "ok" : "no");')


def expected_verdicts(seeds):
    return [(seed, "AC" if seed % 3 else "WA") for seed in range(1, seeds + 1)]


def query(folder, sql):
    path = folder.path / ".annealjudge/history.sqlite"
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=60)) as database:
        return database.execute(sql).fetchall()


def run_count(folder):
    """Also while the file is being created."""
    with suppress(sqlite3.OperationalError):
        return query(folder, "SELECT count(*) FROM runs")[0][0]
    return 0


def exported(folder, *jobs):
    ran = folder.annealjudge("history", "export", *jobs, "--csv", "runs.csv")
    assert ran.returncode == 0, ran.stderr
    text = (folder.path / "runs.csv").read_text(encoding="utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def verdicts(rows):
    return sorted((int(row["seed"]), row["verdict"]) for row in rows)

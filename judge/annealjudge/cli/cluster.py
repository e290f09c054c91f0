"""What --cluster does to a command's session."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec

import click

from annealjudge.building.source import read_source
from annealjudge.cli.options import Judging
from annealjudge.errors import InputError
from annealjudge.history.job import Job
from annealjudge.reporting.text import plain
from annealjudge.running.sandbox import Sandbox
from annealjudge.session import Session
from annealjudge.survey import Contestant


def open_cluster_session(
    command: str,
    options: Mapping[str, object],
    contestants: Sequence[Contestant],
    judging: Judging,
    sandbox: Sandbox,
) -> Session:
    """`sandbox` is for generators and exact solvers, which still run on this machine."""
    if judging.jobs:
        raise InputError("--jobs cannot go with --cluster: give `dask worker` --nthreads instead")
    if not find_spec("distributed"):
        raise InputError(
            "--cluster needs Dask, which comes with the `cluster` extra. "
            "In annealjudge's folder, run: pip install '.[cluster]'"
        )
    from annealjudge.judging.cluster.connection import Connection
    from annealjudge.judging.cluster.executor import REMEMBERED_TRIALS, ClusterExecutor

    checkers = {t.checker.path for each in contestants for t in each.problem.tests if t.checker}
    sources = [*(each.entry.source for each in contestants), *map(read_source, checkers)]
    languages = {source.language for source in sources}
    connection = Connection(judging.cluster or "", languages, confined=not judging.no_sandbox)
    try:
        executor = ClusterExecutor(connection, bool(options.get("generate")), _warn)
        job = Job(command, options, judging.resume)
        executor.continue_trials(job.latest_hosts(REMEMBERED_TRIALS))
    except BaseException:
        connection.close()
        raise
    return Session(executor, job, sandbox)


def _warn(message: str) -> None:
    click.echo(f"annealjudge: {plain(message)}", err=True)

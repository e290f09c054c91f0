"""Real scheduler and worker processes, on loopback, with folders of their own."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest

from folder import wait_until

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster(ExitStack):
    def __init__(self, path, cache):
        super().__init__()
        self.path, self.processes = path, []
        self.variables = {
            "HOME": str(path),
            "XDG_CACHE_HOME": str(cache),
            "DASK_DISTRIBUTED__SCHEDULER__ACTIVE_MEMORY_MANAGER__INTERVAL": "100ms",
        }

    def start(self, workers, protocol="tcp"):
        contact = self.path / "scheduler.json"
        options = "--port", 0, "--protocol", protocol, "--scheduler-file", contact
        self.scheduler, _ = self._dask("scheduler", *options)

        def address():
            with suppress(FileNotFoundError, ValueError):
                return json.loads(contact.read_text())["address"]

        self.address = wait_until(address)
        self.option = "--cluster", self.address
        self.workers = [self.add_worker() for _ in range(workers)]
        return self

    def add_worker(self, *options, **variables):
        alone = "--no-nanny", "--nthreads", 1, "--local-directory", self.path
        process, log = self._dask("worker", self.address, *alone, *options, **variables)
        wait_until(lambda: "Registered to" in log.read_text())
        return process

    def _dask(self, *arguments, **variables):
        log = self.path / f"{len(self.processes)}.log"
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        environment = os.environ | self.variables | variables
        with log.open("w") as file:
            process = subprocess.Popen(command, cwd=self.path, env=environment, stderr=file)
        self.processes.append(self.enter_context(process))
        self.callback(process.kill)
        return process, log


@pytest.fixture(scope="session")
def new_cluster(tmp_path_factory):
    pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    cache = tmp_path_factory.mktemp("workers-cache")
    return lambda: Cluster(tmp_path_factory.mktemp("cluster"), cache)


@pytest.fixture(scope="module")
def pair(new_cluster):
    """Two workers, for tests that leave them as they are."""
    with new_cluster() as cluster:
        yield cluster.start(workers=2)


@pytest.fixture
def cluster(new_cluster):
    """Not yet started."""
    with new_cluster() as cluster:
        yield cluster

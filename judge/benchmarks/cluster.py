"""A cluster of two one-thread workers on this machine, beside a local run with two jobs.

Each is the whole command, so the cluster pays for importing Dask and connecting, and its scheduler
takes its CPU time from the same cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

WORKERS, TESTS = 2, 10
# Each run's length in milliseconds, with the target for it.
LENGTHS = {100: "90%", 10: "none", 1: "none"}
PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    int ms;
    scanf("%d", &ms);
    while (clock() < ms * (CLOCKS_PER_SEC / 1000))
        for (volatile int i = 0; i < 10000; i++) {}
    puts(atol(getenv("JUDGE_SEED")) ? "ok" : "no");
}
"""


@contextmanager
def cluster(folder: Path) -> Iterator[str]:
    """Yields the scheduler's address."""
    contact = folder / "scheduler.json"
    loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:

        def start(*arguments: str) -> None:
            command = [sys.executable, "-m", "dask", *arguments, *loopback]
            command += "--scheduler-file", str(contact)
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.terminate)

        start("scheduler", "--port", "0")
        for _ in range(WORKERS):
            start("worker", "--nthreads", "1", "--local-directory", str(folder))
        from distributed import Client

        with Client(scheduler_file=str(contact)) as client:
            client.wait_for_workers(WORKERS, timeout=60)
        yield json.loads(contact.read_text())["address"]


def seconds_of(folder: Path, seeds: int, *options: str) -> float:
    command = [sys.executable, "-m", "annealjudge", "run", "tests", "burn.c", "--seeds", str(seeds)]
    start = time.perf_counter()
    subprocess.run([*command, *options], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def compare(folder: Path, address: str, ms: int, seconds: float) -> None:
    for test in range(TESTS):
        (folder / f"tests/{test}.in").write_text(f"{ms}\n")
        (folder / f"tests/{test}.ans").write_text("ok\n")
    places = ("--jobs", str(WORKERS)), ("--cluster", address)
    for options in places:
        seconds_of(folder, 1, *options)  # compiles
    seeds = max(1, round(seconds * WORKERS * 1000 / ms / TESTS))
    local, remote = (seconds_of(folder, seeds, *options) for options in places)
    print(
        f"  {seeds * TESTS:6,} runs of {ms:3} ms: local {local:5.1f} s, cluster {remote:5.1f} s, "
        f"{local / remote:4.0%} of local throughput. Target: {LENGTHS[ms]}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="of work in each command")
    seconds = parser.parse_args().seconds
    print(f"A cluster of {WORKERS} workers on loopback")
    with tempfile.TemporaryDirectory() as name, cluster(folder := Path(name)) as address:
        (folder / "tests").mkdir()
        (folder / "burn.c").write_text(PROGRAM)
        for ms in LENGTHS:
            compare(folder, address, ms, seconds)


if __name__ == "__main__":
    main()

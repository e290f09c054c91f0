"""The supervisor and the seed library, built without warnings and run under ASan and UBSan."""

import os
import shlex
import shutil

import pytest

from sanitizers import FLAGS

DRAWS = """
    unsigned long drawn[3];
    struct timeval now;
    if (getrandom(drawn, 11, 0) != 11) abort();
    if (!fread(drawn + 2, 5, 1, fopen("/dev/urandom", "r"))) abort();
    gettimeofday(&now, 0);
    srand(time(0) ^ getpid());
    long turns = 0;
    while (clock() < 40000) turns++;
    printf("%lx,%ld,%d,%ld\\n", drawn[0], now.tv_usec, rand(), turns);
"""
ENDINGS = {
    "AC": 'if (!fork()) _exit(0); wait(0); mkdir("a", 0700); mkdir("a/b", 0700); creat("a/b/c", 0600); puts("ok");',  # noqa: E501
    "TLE": "if (!fork()) burn(9); burn(9);",
    "MLE": "if (!fork()) sleep(9); fill(400); sleep(9);",
    "OLE": "static char block[1 << 20]; for (int i = 0; i < 99; i++) fwrite(block, 1 << 20, 1, stdout);",  # noqa: E501
    "RE": 'for (int i = 0; i < 5000; i++) fputs("last words", stderr); abort();',
}


@pytest.fixture(scope="module")
def sanitizing(tmp_path_factory):
    """The judge builds its own C with `cc` and solutions with `gcc`, so only the former changes."""
    tools = tmp_path_factory.mktemp("tools")
    (tools / "cc").write_text(f'#!/bin/sh\nexec {shutil.which("cc")} "$@" {shlex.join(FLAGS)}\n')
    (tools / "cc").chmod(0o700)
    return {"PATH": f"{tools}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tools / "cache")}


@pytest.fixture
def folder(folder, sanitizing):
    folder.variables |= sanitizing
    return folder


def test_both_are_built_with_the_sanitizers(folder):
    program = folder.c('system("cat /proc/self/maps | grep -qc libasan && echo ok");')
    assert folder.verdict(program, "--flags=-w") == ("AC", "")
    [supervisor] = (folder.path / folder.variables["XDG_CACHE_HOME"]).rglob("supervisor")
    assert b"__asan_report" in supervisor.read_bytes()


@pytest.mark.parametrize("verdict", ENDINGS)
def test_a_run_ends_in_each_way(folder, verdict):
    folder.problem(settings='files = ["sum.in", "sum.out"]')
    program = folder.c(f"/* sum.in */ {ENDINGS[verdict]}")
    assert folder.verdict(program, "--time-limit", 0.3 if verdict == "TLE" else 9)[0] == verdict


def test_seeds_and_clocks_are_recorded_and_replayed(folder):
    [test] = folder.judge(folder.c(DRAWS), "--reseed", "--speed", 2, seeds=3)["tests"]
    assert (test["verdicts"], test["distinct_outputs"]) == ({"WA": 3}, 3)
    assert "byte for byte" in folder.annealjudge("replay", test["first_failure"]["run"]).stdout


def test_a_warm_interpreter_forks(folder):
    code = "import random, threading\nthreading.Event().wait(0.01)\nprint(random.random())"
    [test] = folder.judge(folder.write("main.py", code), seeds=3)["tests"]
    assert (test["verdicts"], test["distinct_outputs"]) == ({"WA": 3}, 3)

"""A user's working folder, and the command line in it."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "annealjudge"]

C_HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in (
        *("errno", "fcntl", "pthread", "signal", "stdio", "stdlib", "string", "time", "unistd"),
        *("sys/mman", "sys/random", "sys/stat", "sys/time", "sys/wait"),
    )
)
C_HELPERS = """
static inline void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) {} }
static inline char *fill(size_t mb) {
    char *volatile block = malloc(mb << 20);
    for (size_t i = 0; i < mb << 20; i += 4096) block[i] = 1;
    return block;
}
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Folder:
    def __init__(self, path):
        self.path = path
        self.variables = {"COLUMNS": "80", "XDG_CONFIG_HOME": str(path / "config")}
        self.prefix = []  # a command that starts annealjudge

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
        return name

    def c(self, body, before="", name="main.c"):
        """A C program whose main() is `body`."""
        main = f"int main(void) {{\n{body}\nreturn 0;\n}}\n"
        return self.write(name, f"{C_HEADERS}{C_HELPERS}{before}\n{main}")

    def problem(self, answer="ok\n", input="1\n", settings="", name="problem"):
        """A problem with one test."""
        self.write(f"{name}/problem.toml", settings)
        self.write(f"{name}/1.in", input)
        self.write(f"{name}/1.ans", answer)
        return name

    def start(self, *arguments, **options):
        command = [*self.prefix, *COMMAND, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        environment = os.environ | self.variables
        return subprocess.Popen(command, cwd=self.path, env=environment, **pipes | options)

    def annealjudge(self, *arguments):
        with self.start(*arguments) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def solutions(self, *arguments):
        """The solutions in the JSON of `annealjudge run`."""
        ran = self.annealjudge("run", *arguments, "--json")
        assert ran.returncode in (0, 1), ran.stdout + ran.stderr
        return json.loads(ran.stdout)["problems"][0]["solutions"]

    def judge(self, program, *options, seeds=1):
        """The one solution's JSON, on the problem with one test."""
        if not (self.path / "problem").exists():
            self.problem()
        [solution] = self.solutions("problem", program, "--seeds", seeds, *options)
        return solution

    def verdict(self, program, *options):
        """The verdict of one run, and its message."""
        [test] = self.judge(program, *options)["tests"]
        failure = test["first_failure"]
        return (failure["verdict"], failure["message"]) if failure else ("AC", "")

    def printed(self, program, *options, seed=1):
        """What one run prints, which must not be the answer."""
        [test] = self.judge(program, "--first-seed", seed, *options)["tests"]
        assert test["verdicts"] == {"WA": 1}, test
        self.annealjudge("replay", test["first_failure"]["run"])
        return (self.path / ".annealjudge/replay/output").read_text()

import re
import subprocess

import pytest

from folder import needs

CLOCK_BOUND = {
    "clock.c": """
        #include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        int main(void) {
            srand(time(0));
            unsigned sum = 0;
            for (clock_t now; (now = clock()) < CLOCKS_PER_SEC / 20;) sum = sum * 31 + rand() + now;
            printf("%u\\n", sum);
        }""",
    "chrono.cpp": """
        #include <chrono>
        #include <cstdio>
        int main() {
            using clock = std::chrono::steady_clock;
            unsigned long sum = 0;
            auto end = clock::now() + std::chrono::milliseconds(50);
            while (clock::now() < end) sum++;
            printf("%lu\\n", sum);
        }""",
    "process_time.py": """
        import random, time
        end, total = time.process_time() + 0.05, 0
        while time.process_time() < end:
            total += random.random()
        print(total, time.time())""",
}


def printed_command(ran):
    return re.search(r"see it again: annealjudge (.*)", ran.stdout)[1].split()


@pytest.mark.parametrize(
    ("name", "times"), [("clock.c", 20), ("chrono.cpp", 2), ("process_time.py", 2)]
)
def test_a_run_that_watches_the_clock_replays_byte_for_byte(folder, name, times):
    ran = folder.annealjudge(
        "run", folder.problem(), folder.write(name, CLOCK_BOUND[name]), "--seeds", 1
    )
    original = re.search(r"got (\S+)", ran.stdout)[1]
    for _ in range(times):
        again = folder.annealjudge(*printed_command(ran))
        assert "byte for byte" in again.stdout
        assert (folder.path / ".annealjudge/replay/output").read_text().split()[0] == original


def test_a_replay_shows_everything_even_after_the_files_have_changed(folder):
    folder.problem(input="the input\n", answer="the answer\n")
    program = folder.c('puts("the output"); fputs("the \\033[31mstderr", stderr);')
    ran = folder.annealjudge("run", "problem", program, "--seeds", 1)
    folder.problem(input="edited\n", answer="edited\n")
    folder.c("")
    again = folder.annealjudge(*printed_command(ran))
    assert again.returncode == 1
    for words in ("the input", "the output", "the answer", "the \\x1b[31mstderr"):
        assert words in again.stdout


@needs("gdb")
def test_the_debuggers_command_reaches_the_same_draw(folder):
    program = folder.c('srand(time(0)); printf("%d\\n", rand());')
    ran = folder.annealjudge("run", folder.problem(), program, "--seeds", 1, "--first-seed", 41)
    command = folder.annealjudge(*printed_command(ran)).stdout.splitlines()[-1]
    debugged = subprocess.run(
        f"{command} -batch", shell=True, cwd=folder.path, capture_output=True, text=True, check=True
    )
    assert re.search(r"got (\d+)", ran.stdout)[1] in debugged.stdout.split()


@pytest.mark.parametrize("run", ["9.9", "nonsense"])
def test_an_unknown_run_is_refused(folder, run):
    folder.judge(folder.write("main.py", "print('ok')"))
    ran = folder.annealjudge("replay", run)
    assert ran.returncode == 2
    assert run in ran.stderr

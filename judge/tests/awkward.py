"""A job whose every name and output would do harm if it were taken for anything but text."""

import os

PROBLEM = "<b id=mark>p&amp;"
SOLUTION = "=SUM(1)<img id=mark src=x onerror=alert(1)>$\\x^$\x1b[31m"
TESTS = '@A1"><svg id=mark onload=alert(1)>', "{{7*7}}]]>退火", os.fsdecode(b"caf\xe9")
PRINTED = "<script>alert(1)</script>"
STDERR = "\x1b]0;title\x07</pre><i id=mark>\n=1+1;-2+3"
DIAGNOSIS = "</text><u id=mark>$\\\\x^$"


def judge_awkward_names(folder, *options):
    for number, name in enumerate(TESTS):
        folder.write(f"{PROBLEM}/{name}.in", f"{number}\n")
        folder.write(f"{PROBLEM}/{name}.ans", "ok\n")
    columns = "progress", "temperature", "energy", "best", "acceptance"
    trace = "".join(f'"{name}": [0.5, 1], ' for name in columns) + f'"diagnosis": "{DIAGNOSIS}"'
    folder.write(
        f"{SOLUTION}.py",
        f"""
        import os, sys
        os.environ["JUDGE_SEED"]
        print({"anneal-trace: {" + trace + "}"!r}, file=sys.stderr)
        if input() == "0":
            sys.exit({STDERR!r})
        print({PRINTED!r})
        """,
    )
    ran = folder.annealjudge("run", PROBLEM, f"./{SOLUTION}.py", "--seeds", 2, *options)
    assert ran.returncode == 1, ran.stderr

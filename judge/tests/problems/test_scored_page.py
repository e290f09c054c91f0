import os
import re
import subprocess
import sys
from pathlib import Path

from folder import ROOT


def test_the_page_on_scored_problems_works_as_it_is_written(folder):
    page = (ROOT / "docs/scored.md").read_text()
    for text, name in re.findall(r"```python\n(# (\S+)\n.*?)```", page, re.DOTALL):
        folder.write(name, text)
    [commands] = re.findall(r"```sh\n(for .*?)```", page, re.DOTALL)
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", commands], cwd=folder.path, env=variables, check=True)

    folder.write("silent.py", "")
    annealed, silent = folder.solutions("cut", "anneal", "silent.py", "--seeds", 3)
    assert 130 < annealed["score"]["mean"] < 170  # a random split cuts 100 of the 200 edges
    assert (silent["seeds_passed"], silent["score"]["mean"]) == (0, 0)

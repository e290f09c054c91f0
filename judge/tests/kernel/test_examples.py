import math
import re
import runpy
import subprocess
import sys
from itertools import product
from random import Random
from statistics import pstdev

import pytest

from folder import ROOT

EXAMPLES = ROOT / "docs/examples"


def test_a_descent_stays_behind_the_fence_and_annealing_climbs_it(capsys):
    runpy.run_path(EXAMPLES / "fence.py")
    descent, annealing, automatic = capsys.readouterr().out.splitlines()
    assert "(0, 150)" in descent and "on 0 of" in descent
    for line in annealing, automatic:
        assert "ends at (48, 6)" in line and int(line.split()[-4]) >= 95


def test_the_route_shows_three_temperatures_and_a_fair_comparison(capsys):
    runpy.run_path(EXAMPLES / "route.py")
    rows = [line[12:].split(None, 5) for line in capsys.readouterr().out.splitlines()[1:]]
    last, best, uphill, wins, losses = ([float(row[k]) for row in rows] for k in range(5))
    cold, cooled, hot, few_descents, many_descents = range(5)
    assert [row[5] for row in rows[:3]] == ["started too cold", "healthy", "never froze"]
    assert last[cooled] < last[cold] < last[hot] / 2
    assert uphill[cold] < 5 < uphill[cooled] < 1000 < uphill[hot]
    assert best[cooled] < best[many_descents]
    # As the lesson warns, restarted descent sometimes wins.
    assert wins[few_descents] > 10 < losses[few_descents]


def least_deviation(values, groups):
    def sums(choice):
        return [
            sum(v for v, at in zip(values, choice, strict=True) if at == k) for k in range(groups)
        ]

    splits = (sums((0, *rest)) for rest in product(range(groups), repeat=len(values) - 1))
    return pstdev(min(splits, key=lambda totals: math.hypot(*totals)))


@pytest.mark.parametrize("example", ["p2503.py", "p2503_in_c.py"])
def test_p2503_agrees_with_trying_every_split(example):
    random = Random(1)
    cases = [([1, 2, 3, 4, 5, 6], 3), *((random.choices(range(1, 51), k=8), m) for m in (2, 3, 4))]
    answers = [least_deviation(*case) for case in cases]
    # The largest size, made from six groups of 75.
    cases.append(([50, 24, 1, 49, 23, 3, 47, 19, 9, 41, 29, 5, 37, 31, 5, 2, 33, 17, 14, 11], 6))
    for (values, groups), answer in zip(cases, [*answers, 0], strict=True):
        text = f"{len(values)} {groups}\n{' '.join(map(str, values))}\n"
        printed = subprocess.check_output(
            [sys.executable, EXAMPLES / example], input=text, text=True
        )
        assert printed == f"{answer:.2f}\n"


def test_the_manual_shows_what_its_programs_print(capsys):
    manual, names = (ROOT / "docs/kernel.md").read_text(), {}
    examples = re.findall(r"```python\n(.*?)```\n\n```\n(.*?)```", manual, re.DOTALL)
    assert len(examples) == manual.count("```python")
    for program, printed in examples:
        exec(program, names)
        assert capsys.readouterr().out == printed

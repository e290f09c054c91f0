import math
import runpy
import subprocess
import sys
from itertools import product
from random import Random
from statistics import fmean, pstdev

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
    lengths = runpy.run_path(EXAMPLES / "route.py")["lengths"]
    cold, cooled, hot = (line.split(None, 4) for line in capsys.readouterr().out.splitlines()[1:4])
    assert float(cooled[1]) < float(cold[1]) < float(hot[1])
    assert int(cold[3]) < 5 < int(cooled[3]) < 1000 < int(hot[3])
    assert [row[4].split(":")[0] for row in (cold, cooled, hot)] == [
        *("started too cold", "healthy", "never froze")
    ]
    assert fmean(lengths["annealing"]) < 0.99 * fmean(lengths["1 descent"])
    # As the lesson warns, restarted descent sometimes wins.
    assert any(map(float.__lt__, lengths["3 descents"], lengths["annealing"]))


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

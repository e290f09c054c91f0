"""The program that is tuned, and the conditions of its runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annealjudge.judging.request import Entry
from annealjudge.problems.problem import Problem, Solution, Test
from annealjudge.tuning.parameters import Parameter
from annealjudge.tuning.ranges import Setting
from annealjudge.tuning.script import Script
from annealjudge.tuning.site import Site


class Subject(NamedTuple):
    problem: Problem
    solution: Solution
    script: Script
    parameters: Sequence[Parameter]
    fixed: Mapping[Site, str]  # by --set
    first_seed: int = 1
    speed: float = 1.0
    reseed: bool = False
    generates: bool = False  # whether the problem's generator makes inputs like its tests

    @property
    def start(self) -> Setting:
        return tuple(parameter.site.text for parameter in self.parameters)

    def values(self, setting: Setting) -> dict[Site, str]:
        pairs = zip(self.parameters, setting, strict=True)
        return {**self.fixed, **{site: site.spelled(text) for (site, _), text in pairs}}

    def entry(self, setting: Setting) -> Entry:
        base = Entry(self.problem.name, self.solution.name, self.script.source)
        return self.script.entry(base, self.values(setting))

    def largest_first(self) -> list[Test]:
        """Until runs tell better, the largest test is taken for the slowest and the hardest."""
        return sorted(self.problem.tests, key=lambda test: -test.input.stat().st_size)

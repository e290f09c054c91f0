"""Measures the old and the new setting on seeds and inputs that the search never saw.

The search's own runs would flatter its choice, which it made partly for their luck.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from annealjudge.comparing import price_failures
from annealjudge.judging.request import Entry, Request, Result
from annealjudge.problems.problem import Test
from annealjudge.stats.change import Check
from annealjudge.stats.side import Side, all_pass
from annealjudge.stats.standing import Seeding
from annealjudge.stats.tally import Unit
from annealjudge.tuning.meter import Meter
from annealjudge.tuning.subject import Subject

MOST_SEEDS, MOST_INPUTS = 1000, 300
_FIRST_GENERATOR_SEED = 2_000_000  # far from those of `run --generate` and of the search
_LATEST_END = 0.97  # of a budget in time, since the last block may be slower than those before it


class Checks(NamedTuple):
    tests: Check  # as they would be submitted
    reseeded: Check | None
    generated: Check | None


class _Series(NamedTuple):
    sides: tuple[Side, ...]  # that get the same trials
    run_block: Callable[[Side, range], None]
    first: int  # trials, whatever they cost
    most: int
    weight: float  # its claim on the budget


class Confirmation:
    def __init__(self, meter: Meter, subject: Subject, before: Entry, after: Entry) -> None:
        self._meter, self._subject, self._entries = meter, subject, (before, after)
        self._order = subject.largest_first()
        self._inputs: list[Test] = []
        self._series: list[_Series] = []

    def run(self, seeding: Seeding, can_reseed: bool) -> Checks:
        """`can_reseed` is for a program with a fixed seed, which --reseed would vary."""
        subject = self._subject
        on_seeds = partial(self._run_seeds, subject.reseed)
        generated = reseeded = None
        if subject.generates:
            generated = self._plan("inputs", seeding, self._run_inputs, MOST_INPUTS, 0.4)
        if can_reseed:
            reseeded = self._plan(
                "seeds", Seeding.SEEDED, partial(self._run_seeds, True), MOST_SEEDS
            )
        most = MOST_SEEDS if seeding is Seeding.SEEDED else 1
        checks = Checks(self._plan("seeds", seeding, on_seeds, most), reseeded, generated)
        self._spend()
        for check in filter(None, checks):
            price_failures(self._meter.session, check)
        return checks

    def _plan(
        self,
        unit: Unit,
        seeding: Seeding,
        run_block: Callable[[Side, range], None],
        most: int,
        weight: float = 1.0,
    ) -> Check:
        problem, solution = self._subject[:2]
        before, after = (Side(problem, solution, entry, unit) for entry in self._entries)
        before.seeding = after.seeding = seeding
        weight *= most > 1
        # A trial that starts with a single run would leave the other cores idle.
        narrow = unit == "inputs" or (most > 1 and not problem.objective)
        first = min(self._meter.cores, most) if narrow and not self._meter.budget.in_runs else 1
        groups: list[tuple[tuple[Side, ...], float]]
        if before.entry.source == after.entry.source:
            after, groups = before, [((before,), weight)]
        elif problem.objective:  # scores compare only in pairs
            groups = [((before, after), weight)]
        else:  # a high pass rate needs more trials than a low one, which may be slow besides
            groups = [((before,), weight), ((after,), 2 * weight)]
        self._series += [_Series(sides, run_block, first, most, claim) for sides, claim in groups]
        return Check(before, after)

    def _spend(self) -> None:
        """Each series has its first trials, and then its share of what is left."""
        meter = self._meter
        costs = [self._cost_of_block(series, series.first) for series in self._series]
        end = 1.0 if meter.budget.in_runs else _LATEST_END
        for at, (series, cost) in enumerate(zip(self._series, costs, strict=True)):
            claims = sum(later.weight for later in self._series[at:])
            until = meter.spent + (end - meter.spent) * series.weight / (claims or 1)
            while True:
                done = series.sides[0].tally.trials
                size = min(3 * done, series.most - done, int((until - meter.spent) / cost + 1e-9))
                if size < 1:
                    break
                cost = self._cost_of_block(series, size)

    def _cost_of_block(self, series: _Series, size: int) -> float:
        """Runs so many more trials, and returns the share of the budget to allow for another."""
        meter, began, runs = self._meter, self._meter.seconds, 0
        for side in series.sides:
            tally, which = side.tally, "old" if side.entry is self._entries[0] else "new"
            meter.label = f"measuring the {which} values on fresh {tally.unit}"
            series.run_block(side, range(tally.trials, tally.trials + size))
            runs += len(self._order) if tally.unit == "seeds" else 1
        return meter.budget.share(runs, max(meter.seconds - began, 1e-6) / size)

    def _run_seeds(self, reseed: bool, side: Side, block: range) -> None:
        """One failure fails a seed, so the likeliest go first and the rest may be spared."""
        subject, tallies = self._subject, side.tally.tests
        tests = sorted(self._order, key=lambda test: -tallies[test.name].failures)
        trials: dict[int, list[Result]] = {subject.first_seed + at: [] for at in block}
        needs_all = subject.problem.objective or not side.standing.independent
        size = len(tests) if needs_all else 1
        while tests:
            alive = [seed for seed, results in trials.items() if all_pass(results)]
            requests = [
                Request(side.entry, test, seed, subject.speed, reseed)
                for seed in alive
                for test in tests[:size]
            ]
            for result in self._meter.run(requests):
                trials[result.request.seed].append(result)
            tests, size = tests[size:] if alive else [], 3 * size
        for results in trials.values():
            side.add(results)

    def _run_inputs(self, side: Side, block: range) -> None:
        subject, inputs = self._subject, self._inputs
        first = _FIRST_GENERATOR_SEED + subject.first_seed
        if missing := range(first + len(inputs), first + block.stop):
            inputs += self._meter.session.generate(subject.problem, missing)
        requests = [
            Request(side.entry, inputs[at], subject.first_seed + at, subject.speed, subject.reseed)
            for at in block
        ]
        for result in self._meter.run(requests):
            side.add([result])

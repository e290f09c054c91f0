"""What `annealjudge compare` does: two solutions in turn, until the runs tell them apart."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from annealjudge.budget import Budget
from annealjudge.errors import InputError, JudgeError
from annealjudge.judging.request import Request, Result
from annealjudge.problems.problem import Test
from annealjudge.session import Session
from annealjudge.stats.duel import Decision, Duel, Lead
from annealjudge.stats.side import Side
from annealjudge.stats.standing import Seeding
from annealjudge.survey import Contestant, score_ranges, seeding_of, varies_with_seed
from annealjudge.verdict import Verdict

SEEDS_TO_SEE_SEEDING = 3
# A decision often comes before the tests behind it stand out. So it goes on for this many trials,
# unless one does stand out and the runs have already taken this much CPU time.
_TRIALS_TO_NAME_TESTS, _SECONDS_TO_NAME_TESTS = 50, 10.0
_LOOK_GROWTH = 1.05


class Terms(NamedTuple):
    budget: Budget
    margin: float
    first_seed: int = 1
    speed: float = 1.0
    reseed: bool = False
    generated: bool = False  # the tests are fresh inputs, and each is a trial


class Finding(NamedTuple):
    sides: tuple[Side, ...]
    duel: Duel
    decision: Decision
    lead: Lead | None
    winners: dict[str, int]  # by test


class Comparison:
    """Trials count in the order of their seeds, whichever finish first, so it can be resumed."""

    def __init__(self, session: Session, pair: Sequence[Contestant], terms: Terms) -> None:
        self._session, self._terms, self._problem = session, terms, pair[0].problem
        self._sides = tuple(Side(*each, "inputs" if terms.generated else "seeds") for each in pair)
        self._duel = Duel(self._problem.objective, terms.margin)
        self._runs_per_trial = 2 * (1 if terms.generated else len(self._problem.tests))
        self._waiting: defaultdict[int, list[Result]] = defaultdict(list)  # by seed
        self._trials = self._next_look = 0
        self._settled = False
        if terms.budget.in_runs and terms.budget.amount < self._runs_per_trial:
            raise InputError(f"--runs: one seed of both solutions takes {self._runs_per_trial}")

    def run(self, progress: Callable[[int, float], None]) -> None:
        """`progress` is told the number of trials, and the share of the budget that is spent."""
        self._run(range(SEEDS_TO_SEE_SEEDING), progress)
        self._see_seeding(partial(varies_with_seed, self._session))
        if self._has_chance():
            self._run(count(SEEDS_TO_SEE_SEEDING), progress)

    def finding(self) -> Finding:
        """From the trials so far."""
        duel, sides = self._duel, self._sides
        price_failures(self._session, sides)
        if self._has_chance():
            decision = duel.decide()
            lead = duel.lead(decision.measure) if self._trials else None
            return Finding(sides, duel, decision, lead, duel.winners_by_test())
        decision = duel.decide_without_chance()
        winners = {
            name: int(-1 in signs)
            for name, signs in duel.signs.items()
            if set(signs) in ({1}, {-1})
        }
        if self._trials < 2 or any(side.seeding is not Seeding.FIXED for side in sides):
            decision, winners = Decision("undecided", decision.measure), {}
        lead = duel.lead(decision.measure)._replace(interval=None)
        return Finding(sides, duel, decision, lead, winners)

    def _see_seeding(self, varies: Callable[[Result], bool] | None) -> None:
        for side in self._sides:
            side.seeding = seeding_of(side.entry, side.tally, self._terms.reseed, varies)

    def _has_chance(self) -> bool:
        return any(side.standing.independent for side in self._sides)

    def _run(self, trials: Iterable[int], progress: Callable[[int, float], None]) -> None:
        for result in self._session.run(self._requests(trials)):
            require_runnable(result)
            self._waiting[result.request.seed].append(result)
            while not self._settled and self._is_whole(self._terms.first_seed + self._trials):
                self._count(self._waiting.pop(self._terms.first_seed + self._trials))
            progress(self._trials, self._spent(self._trials))

    def _requests(self, trials: Iterable[int]) -> Iterator[Request]:
        terms, job = self._terms, self._session.job
        for trial in trials:
            seed, tests = terms.first_seed + trial, self._tests_of(trial)
            # They take turns to go first, so that a machine that warms up favours neither.
            requests = [
                Request(side.entry, test, seed, terms.speed, terms.reseed, trace=trial == 0)
                for side in self._sides[:: -1 if trial % 2 else 1]
                for test in tests
            ]
            if self._settled or not requests:
                return
            affordable = trial == 0 or self._spent(trial + 1) <= 1
            if not affordable and (terms.budget.in_runs or not job.recorded(requests[0])):
                return
            yield from requests

    def _tests_of(self, trial: int) -> Sequence[Test]:
        tests = self._problem.tests
        return tests[trial : trial + 1] if self._terms.generated else tests

    def _spent(self, trials: int) -> float:
        return self._terms.budget.share(trials * self._runs_per_trial, self._session.job.seconds)

    def _is_whole(self, seed: int) -> bool:
        return len(self._waiting[seed]) == self._runs_per_trial

    def _count(self, results: list[Result]) -> None:
        results.sort(key=lambda result: result.request.test.name)
        trials = [[r for r in results if r.request.entry is side.entry] for side in self._sides]
        for side, trial in zip(self._sides, trials, strict=True):
            side.add(trial)
        self._duel.add(*trials)
        self._trials += 1
        if self._trials <= SEEDS_TO_SEE_SEEDING:  # a first guess, in case it is interrupted
            self._see_seeding(None)
        if self._trials >= self._next_look:
            self._next_look = int(self._trials * _LOOK_GROWTH)
            self._settled = self._duel.decide().kind != "undecided" and self._has_named_tests()

    def _has_named_tests(self) -> bool:
        if self._trials >= _TRIALS_TO_NAME_TESTS:
            return True
        seconds = sum(test.cpu_s for side in self._sides for test in side.tally.tests.values())
        return seconds >= _SECONDS_TO_NAME_TESTS and bool(self._duel.winners_by_test())


def require_runnable(result: Result) -> None:
    """Neither of these says anything about how good a solution is."""
    entry, test = result.request[:2]
    if result.verdict is Verdict.CE:
        raise InputError(f"{entry.source.name} does not compile:\n{result.message}")
    if result.verdict is Verdict.JE:
        raise JudgeError(f"the checker failed on test {test.name}: {result.message}")


def price_failures(session: Session, sides: Sequence[Side]) -> None:
    """Gives both sides the same score ranges."""
    tallies = [side.tally for side in sides]
    tests = {name: each.test for tally in tallies for name, each in tally.tests.items()}
    problem = tallies[0].problem._replace(tests=tuple(tests.values()))
    ranges = score_ranges(session.job, problem, tallies)
    for side in sides:
        side.ranges = ranges

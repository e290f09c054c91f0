"""What `annealjudge tune` does: see how the program seeds, search, and measure the choice."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from annealjudge.budget import Budget
from annealjudge.comparing import SEEDS_TO_SEE_SEEDING, require_runnable
from annealjudge.errors import InputError
from annealjudge.judging.request import Request, Result
from annealjudge.problems.problem import Test
from annealjudge.session import Session
from annealjudge.stats.change import Change, change_of
from annealjudge.stats.standing import Seeding
from annealjudge.stats.tally import Tally
from annealjudge.survey import seeding_of, varies_with_seed
from annealjudge.tuning.confirmation import Checks, Confirmation
from annealjudge.tuning.effects import Effect, effects_of
from annealjudge.tuning.meter import Meter
from annealjudge.tuning.ranges import Setting
from annealjudge.tuning.record import Observation
from annealjudge.tuning.search import Search, Task
from annealjudge.tuning.subject import Subject
from annealjudge.verdict import Verdict

SEARCH_SHARE = 0.7  # of the budget; the rest measures what the search chose

_SEARCH_SEEDS = 1_000_000_000  # far from those that the measurement and `run` use
_SEARCH_GENERATOR_SEEDS = 3_000_000
_SEARCH_INPUTS, _INPUTS_AT_ONCE = 40, 8
PROBED_TESTS = 3
_FEWEST_SEARCH_RUNS = 30


class Tuned(NamedTuple):
    setting: Setting | None  # None if the search had not begun
    effects: list[Effect]
    progress: list[tuple[int, float]]
    never_passed: list[str]  # tests
    settings_tried: int
    search_runs: int
    runs: int
    checks: Checks | None  # None if it was interrupted
    change: Change | None

    @property
    def improved(self) -> bool:
        return self.change in ("better", "faster", "safer")


def require_enough(budget: Budget, subject: Subject) -> None:
    if budget.in_runs and budget.amount < (fewest := _kept_runs(subject) + _FEWEST_SEARCH_RUNS):
        raise InputError(
            f"--runs: searching and then measuring on these tests takes {fewest} or more"
        )


def _kept_runs(subject: Subject) -> int:
    """For one trial of the old and the new setting in every check."""
    return 4 * len(subject.problem.tests) + 2


class Tuner:
    def __init__(
        self,
        session: Session,
        subject: Subject,
        budget: Budget,
        headroom: float,
        show: Callable[[str, float], None],
    ) -> None:
        self._meter = Meter(session, budget, show)
        self._subject, self._headroom = subject, headroom
        self._before = subject.entry(subject.start)
        self._next_seed = subject.first_seed + _SEARCH_SEEDS
        self._tests = subject.largest_first()
        self._search: Search | None = None
        self._checks: Checks | None = None

    def run(self) -> None:
        subject = self._subject
        seeding, can_reseed = self._seeding()
        repeatable = seeding is Seeding.SEEDED or can_reseed
        if subject.generates and not repeatable:
            self._tests += self._more_inputs()
        best = self._best(self._tests, repeatable, subject.reseed or can_reseed)
        confirmation = Confirmation(self._meter, subject, self._before, subject.entry(best))
        self._checks = confirmation.run(seeding, can_reseed)

    def outcome(self) -> Tuned:
        """So far."""
        search, checks, runs = self._search, self._checks, self._meter.runs
        change = change_of(list(filter(None, checks)), self._headroom) if checks else None
        if not search or not search.best:
            return Tuned(None, [], [], [], 0, 0, runs, checks, change)
        own = {test.name for test in self._subject.problem.tests}
        hopeless = sorted({self._tests[at].name for at in search.never_passed()} & own)
        effort = search.progress, hopeless, search.settings, search.runs, runs
        return Tuned(search.best, effects_of(search), *effort, checks, change)

    def _seeding(self) -> tuple[Seeding, bool]:
        """How the program seeds, and whether it takes --reseed to vary its runs."""
        subject, entry, meter = self._subject, self._before, self._meter
        tests = self._tests[:PROBED_TESTS]
        tally = Tally(subject.problem._replace(tests=tuple(tests), groups=()))
        for turn in range(SEEDS_TO_SEE_SEEDING):
            seed = self._fresh_seed()
            probes = [
                Request(entry, t, seed, subject.speed, subject.reseed, not turn) for t in tests
            ]
            for result in meter.run(probes):
                require_runnable(result)
                tally.add(result)
            if seeding_of(entry, tally, subject.reseed) is Seeding.SEEDED:
                return Seeding.SEEDED, False
        varies = partial(varies_with_seed, meter.session)
        seeding = Seeding(
            meter.recall("seeding", lambda: seeding_of(entry, tally, subject.reseed, varies))
        )
        reached = seeding_of(entry, tally, reseed=True) is Seeding.SEEDED
        return seeding, reached and seeding is not Seeding.SEEDED

    def _more_inputs(self) -> list[Test]:
        """With a fixed seed, only other inputs can tell a good setting from a lucky one."""
        meter, inputs = self._meter, list[Test]()
        meter.label = "generating inputs"
        while len(inputs) < _SEARCH_INPUTS and (meter.budget.in_runs or meter.spent < 0.1):
            first = _SEARCH_GENERATOR_SEEDS + self._subject.first_seed + len(inputs)
            seeds = range(first, first + _INPUTS_AT_ONCE)
            inputs += meter.session.generate(self._subject.problem, seeds)
            meter.run([])  # reads the clock
        return inputs

    def _best(self, tests: list[Test], repeatable: bool, reseed: bool) -> Setting:
        subject, meter, budget = self._subject, self._meter, self._meter.budget
        cores = meter.cores
        until = min(SEARCH_SHARE, 1 - budget.share(_kept_runs(subject), 0))
        allowed = until * budget.amount * (1 if budget.in_runs else cores)
        task = Task(
            [parameter.range for parameter in subject.parameters],
            subject.start,
            [test.limits.seconds * subject.speed for test in tests],
            subject.problem.objective,
            self._headroom,
            repeatable,
            cores,
        )
        self._search = search = Search(task, budget._replace(amount=allowed), subject.first_seed)
        for trials in search.steps():
            meter.label = f"searching: {search.settings} settings tried"
            if search.progress:
                meter.label += f", the best at about {search.progress[-1][1]:.1%}"
            entries = {setting: subject.entry(setting) for setting in {t.setting for t in trials}}
            requests = [
                Request(entries[setting], tests[test], self._fresh_seed(), subject.speed, reseed)
                for setting, test in trials
            ]
            results = meter.run(requests, until)
            search.observe(list(map(_observation, results)), meter.step_seconds * cores)
            if len(results) < len(requests):
                break
        search.learn()
        return search.best or subject.start

    def _fresh_seed(self) -> int:
        self._next_seed += 1
        return self._next_seed


def _observation(result: Result) -> Observation:
    # A setting that does not compile is as little use as one that never ends.
    unusable = result.verdict in (Verdict.TLE, Verdict.CE)
    share = result.cpu_s / result.request.test.limits.seconds
    return Observation(result.verdict is Verdict.AC, unusable, share, result.miss, result.score)

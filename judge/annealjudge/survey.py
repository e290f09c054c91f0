"""What `annealjudge run` does: solutions, on every test, over many seeds."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from annealjudge.building.seeding import seeds_itself
from annealjudge.history.job import Job
from annealjudge.history.runs import stored_evidence
from annealjudge.judging.request import Entry, Request, Result
from annealjudge.problems.problem import Problem, Solution
from annealjudge.running.execution import Randomness
from annealjudge.session import Session
from annealjudge.stats.scores import best_of, worst_of
from annealjudge.stats.standing import ProblemStandings, ScoreRange, Seeding, Standing
from annealjudge.stats.tally import Tally, Unit
from annealjudge.verdict import Verdict

DEFAULT_SEEDS = 100
# Without --seeds, a solution gets this long, unless there are so many that they must share.
SECONDS_EACH, SECONDS_IN_ALL, LEAST_SECONDS_EACH = 5.0, 40.0, 1.5

_PROBES = 3


class Plan(NamedTuple):
    seeds: int | None = None  # None: as many as fit the time, up to DEFAULT_SEEDS
    first_seed: int = 1
    speeds: tuple[float, ...] = (1.0,)
    reseed: bool = False
    generated: bool = False  # the tests are fresh inputs, and each is a trial with its own seeds
    allowed_gap: float = 0.01


class Contestant(NamedTuple):
    problem: Problem
    solution: Solution
    entry: Entry


class _Heat:
    """One contestant at one speed."""

    def __init__(self, contestant: Contestant, speed: float) -> None:
        self.contestant, self.speed = contestant, speed
        self.tallies: dict[str, Tally] = {}  # by host
        self.runs = 0
        self.halted = False
        self.first_result_at = math.inf  # so that compiling is not counted


# Is told the contestant, and how much of the whole survey is done.
Progress = Callable[[Contestant, float], None]


class Survey:
    def __init__(self, session: Session, contestants: Sequence[Contestant], plan: Plan) -> None:
        self._session, self._plan = session, plan
        self._heats = [_Heat(each, speed) for each in contestants for speed in plan.speeds]
        shared = max(LEAST_SECONDS_EACH, SECONDS_IN_ALL / len(self._heats))
        self._seconds_each = min(SECONDS_EACH, shared) if plan.seeds is None else math.inf
        self._seeds = plan.seeds or (1 if plan.generated else DEFAULT_SEEDS)

    def run(self, progress: Progress | None = None) -> None:
        places = {(id(h.contestant.entry), h.speed): at for at, h in enumerate(self._heats)}
        requests = (request for heat in self._heats for request in self._requests(heat))
        for result in self._session.run(requests):
            place = places[id(result.request.entry), result.request.speed]
            heat = self._heats[place]
            self._add(heat, result)
            if progress:
                progress(heat.contestant, (place + self._share_done(heat)) / len(self._heats))

    def standings(self, *, probe: bool) -> list[ProblemStandings]:
        """Of the results so far. `probe` allows a few more runs, to see who uses the seed."""
        problems = {heat.contestant.problem.name: heat.contestant.problem for heat in self._heats}
        return [
            ProblemStandings(problem, self._standings_on(problem, probe))
            for problem in problems.values()
            if any(heat.tallies for heat in self._heats_on(problem))
        ]

    def _requests(self, heat: _Heat) -> Iterator[Request]:
        plan, (problem, _, entry) = self._plan, heat.contestant
        stride = self._seeds if plan.generated else 0
        for done in range(self._seeds):
            if done and not self._has_time_for(heat, done + 1):
                return
            for index, test in enumerate(problem.tests):
                if heat.halted:
                    return
                seed = plan.first_seed + done + index * stride
                yield Request(entry, test, seed, heat.speed, plan.reseed, trace=done == 0)

    def _has_time_for(self, heat: _Heat, seeds: int) -> bool:
        if heat.runs < 2:
            return True
        seconds_per_run = (time.monotonic() - heat.first_result_at) / (heat.runs - 1)
        return seconds_per_run * seeds * len(heat.contestant.problem.tests) <= self._seconds_each

    def _share_done(self, heat: _Heat) -> float:
        by_runs = heat.runs / (self._seeds * len(heat.contestant.problem.tests))
        by_time = (time.monotonic() - heat.first_result_at) / self._seconds_each
        return min(1.0, max(by_runs, by_time))

    def _add(self, heat: _Heat, result: Result) -> None:
        if not heat.runs:
            heat.first_result_at = time.monotonic()
        heat.runs += 1
        heat.halted |= result.verdict is Verdict.CE or result.verdict is Verdict.JE
        if result.host not in heat.tallies:
            unit: Unit = "inputs" if self._plan.generated else "seeds"
            heat.tallies[result.host] = Tally(heat.contestant.problem, unit, self._seeds)
        heat.tallies[result.host].add(result)

    def _heats_on(self, problem: Problem) -> list[_Heat]:
        return [heat for heat in self._heats if heat.contestant.problem is problem]

    def _standings_on(self, problem: Problem, probe: bool) -> list[Standing]:
        tallies = [tally for heat in self._heats_on(problem) for tally in heat.tallies.values()]
        ranges = score_ranges(self._session.job, problem, tallies)
        varies = partial(varies_with_seed, self._session) if probe else None
        return [
            Standing(
                heat.contestant.solution,
                heat.speed,
                host,
                tally,
                seeding_of(heat.contestant.entry, tally, self._plan.reseed, varies),
                ranges,
                self._plan.allowed_gap,
            )
            for heat in self._heats_on(problem)
            for host, tally in heat.tallies.items()
        ]


def score_ranges(job: Job, problem: Problem, tallies: Sequence[Tally]) -> dict[str, ScoreRange]:
    ranges = {}
    for test in problem.tests if problem.objective else ():
        assert problem.objective
        stated = [] if test.best is None else [test.best]
        known = [*job.known_scores(test), *stated]
        counts = (tally.tests[test.name] for tally in tallies if test.name in tally.tests)
        here = [score for each in counts for score in each.scores if not math.isnan(score)]
        # A failure's price follows this command's runs, lest some old blunder inflate it.
        best, worst = best_of(known, problem.objective), worst_of(here or known, problem.objective)
        if best is not None and worst is not None:
            ranges[test.name] = ScoreRange(best, worst)
    return ranges


def varies_with_seed(session: Session, result: Result) -> bool:
    """Whether the output changes with the seed while time passes exactly as it did."""
    evidence = stored_evidence(session.job.database, result.id)
    request = result.request._replace(clock_tape=evidence.clock_tape if evidence else b"")
    others = (request._replace(seed=request.seed + 1 + turn) for turn in range(_PROBES))
    return any(session.run_unrecorded(r).output_hash != result.output_hash for r in others)


def seeding_of(
    entry: Entry, tally: Tally, reseed: bool, varies: Callable[[Result], bool] | None = None
) -> Seeding:
    """`varies` tries whether a run's output changes with the seed alone."""
    drew = Randomness(tally.randomness)
    if Randomness.REACHED not in drew:
        return Seeding.UNREACHED
    read_clock, drew_entropy = Randomness.CLOCK in drew, Randomness.ENTROPY in drew
    if seeds_itself(entry.source, drew_entropy=drew_entropy, read_clock=read_clock, reseed=reseed):
        return Seeding.SEEDED
    most_varied = max(tally.tests.values(), key=lambda test: len(test.outputs))
    if len(most_varied.outputs) < 2:
        return Seeding.FIXED
    if not read_clock or (varies and most_varied.traced and varies(most_varied.traced)):
        return Seeding.SEEDED
    return Seeding.TIMING

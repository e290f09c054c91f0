"""Seeded simulations, in which the truth is known: do the claims hold as often as they say?"""

import math
import random
from collections import Counter
from pathlib import Path

import pytest

from annealjudge.budget import Budget
from annealjudge.building.languages import language_named
from annealjudge.building.source import Source
from annealjudge.history.job import Job
from annealjudge.judging.executor import Done
from annealjudge.judging.request import Request, Result
from annealjudge.problems import problem as problems
from annealjudge.running.execution import Randomness
from annealjudge.running.sandbox import Sandbox
from annealjudge.session import Session
from annealjudge.stats.change import fisher_chance
from annealjudge.stats.duel import Duel
from annealjudge.stats.sequential import mean_exceeds, negated, running_rate_interval
from annealjudge.tuning.parameters import parameters_of
from annealjudge.tuning.script import Script
from annealjudge.tuning.subject import Subject
from annealjudge.tuning.tuner import Tuner
from annealjudge.verdict import Verdict

TESTS = [problems.Test(name, Path(__file__), None, problems.Limits()) for name in "abc"]


def result_of(request, passed, seconds=0.01, score=None):
    verdict = Verdict.TLE if seconds > 1 else Verdict.AC if passed else Verdict.WA
    score = score if verdict is Verdict.AC else None
    facts = min(seconds, 1.1), 1.0, False, None, score, 0, Randomness.REACHED, "a CPU"
    return Result(request, verdict, "", *facts)


def duel_of(first, second, rng, trials, objective=None, margin=1e-6):
    """Looks after every trial. Each solution maps a test's number to a score, or to None."""
    duel = Duel(objective, margin)
    for _ in range(trials):
        marks = ([each(at, rng) for at in range(len(TESTS))] for each in (first, second))
        duel.add(
            *(
                [
                    result_of(Request(None, test, 0), mark is not None, score=mark)
                    for test, mark in zip(TESTS, trial, strict=True)
                ]
                for trial in marks
            )
        )
        if (decision := duel.decide()).kind != "undecided":
            break
    return duel, decision


def passing(*rates):
    return lambda test, rng: 1 if rng.random() < rates[test] else None


def scoring(mean, failures=0.0):
    return lambda _, rng: None if rng.random() < failures else round(mean + 20 * rng.expovariate(1))


@pytest.mark.parametrize(
    ("solution", "objective", "trials"),
    [
        (passing(0.8, 0.8, 0.8), None, 200),
        (passing(1, 1, 0.95), None, 200),
        (scoring(1000, failures=0.05), "minimize", 50),
    ],
)
def test_equal_solutions_are_called_different_at_most_5_percent_of_the_time(
    solution, objective, trials
):
    rng = random.Random(1)
    duels = [duel_of(solution, solution, rng, trials, objective) for _ in range(150)]
    assert sum(decision.kind == "better" for _, decision in duels) <= 0.05 * 150
    assert sum(bool(duel.winners_by_test()) for duel, _ in duels) <= 0.05 * 150


def test_the_better_solution_is_found_and_only_its_own_test_is_named():
    rng = random.Random(2)
    for _ in range(20):
        duel, decision = duel_of(passing(1, 0.6, 0.95), passing(1, 0.95, 0.95), rng, 1000)
        assert (decision.kind, decision.winner) == ("better", 1)
        assert duel.winners_by_test() in ({}, {"b": 1})


def test_solutions_further_apart_than_the_margin_are_seldom_called_close():
    rng = random.Random(3)
    duels = (
        duel_of(passing(1, 1, 1), passing(1, 1, 0.9), rng, 500, margin=0.1) for _ in range(100)
    )
    assert sum(decision.kind == "close" for _, decision in duels) <= 5


@pytest.mark.parametrize(("objective", "winner"), [("minimize", 0), ("maximize", 1)])
def test_a_small_steady_lead_in_score_is_found_in_the_right_direction(objective, winner):
    _, decision = duel_of(scoring(1000), scoring(1020), random.Random(4), 200, objective)
    assert (decision.kind, decision.winner) == ("better", winner)


def test_a_solution_that_is_mostly_ahead_but_often_fails_is_not_the_better():
    rng = random.Random(5)
    risky, steady = scoring(1000, failures=0.15), scoring(1020)
    winners = Counter(duel_of(risky, steady, rng, 400, "minimize")[1].winner for _ in range(20))
    assert winners[1] >= 19


@pytest.mark.parametrize("rate", [0.03, 0.5, 0.9, 0.99])
def test_a_running_interval_holds_the_rate_at_every_look_in_95_percent_of_experiments(rate):
    rng, misses = random.Random(6), 0
    for _ in range(150):
        values = Counter()
        for _ in range(200):
            values[1 if rng.random() < rate else -1] += 1
            centre = 2 * rate - 1
            if mean_exceeds(values, centre, 0.025) or mean_exceeds(negated(values), -centre, 0.025):
                low, high = running_rate_interval(values[1], values.total())
                assert not low <= rate <= high
                misses += 1
                break
    assert misses <= 0.05 * 150


def test_fishers_chance_agrees_with_the_lady_tasting_tea():
    assert fisher_chance(4, 4, 0, 4) == pytest.approx(1 / 70)
    assert fisher_chance(3, 4, 1, 4) == pytest.approx(17 / 70)


class Imagined:
    """An executor whose runs follow a formula. Batches finish in any order."""

    cores = 2

    def __init__(self, behaviour, order):
        self._behaviour, self._order, self._waiting = behaviour, random.Random(order), []

    def is_full(self, unfinished):
        return unfinished >= 4

    def submit(self, batch):
        self._waiting.append(batch)

    def next_done(self):
        batch = self._waiting.pop(self._order.randrange(len(self._waiting)))
        return Done([self._run(request) for request in batch], 0.001)

    def close(self):
        pass

    def _run(self, request):
        rng = random.Random(f"{request.seed} {request.test.name} {request.entry.settings}")
        return result_of(
            request, *self._behaviour(*(float(v) for _, v in request.entry.settings), rng)
        )


@pytest.fixture
def tune(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNEALJUDGE_HISTORY", str(tmp_path / "history"))

    def tune(behaviour, runs, seed=1, objective=None, start=(0.1, 20), order=0):
        text = "x = {}  # tune: 0..1\nsteps = {}  # tune: 10..100000\n'JUDGE_SEED'".format(*start)
        script = Script(Source((("main.py", text.encode()),), language_named("python")))
        problem = problems.Problem("p", tmp_path, tuple(TESTS), "", objective=objective)
        solution, parameters = problems.Solution("main", tmp_path), parameters_of(script, (), ())
        subject = Subject(problem, solution, script, parameters, {}, first_seed=seed * 10_000)
        with Session(Imagined(behaviour, order), Job("tune", {}), Sandbox()) as session:
            tuner = Tuner(session, subject, Budget(runs, in_runs=True), 0.1, lambda *_: None)
            tuner.run()
        assert tuner.outcome().runs <= runs
        return tuner.outcome()

    return tune


def chance(x, steps):
    """To pass one test. It rises with the steps, of which 10,000 fit the limit."""
    return 1 - math.exp(-steps / 3000 * math.exp(-12 * (x - 0.7) ** 2))


def annealer(x, steps, rng):
    return rng.random() < chance(x, steps), steps / 10_000


def test_the_search_finds_the_best_setting_beside_the_limit_and_keeps_its_headroom(tune):
    tuned = tune(annealer, 800)
    x, steps = map(float, tuned.setting)
    assert chance(x, steps) > 0.97 * chance(0.7, 9000)
    assert steps <= 9100
    assert tuned.change == "better"


def test_the_order_in_which_runs_finish_changes_nothing(tune):
    first, second = (tune(annealer, 300, order=order) for order in (1, 2))
    assert first[:-2] == second[:-2]


def test_the_intervals_of_a_tune_cover_and_luck_is_not_called_better(tune):
    """No setting is better than any other, so the search's own best is pure luck."""
    outcomes = [tune(lambda x, n, rng: (rng.random() < 0.85,), 120, seed) for seed in range(40)]
    intervals = [tuned.checks.tests.after.standing.interval for tuned in outcomes]
    assert sum(low <= 0.85**3 <= high for low, high in intervals) >= 0.95 * 40
    assert sum(tuned.improved for tuned in outcomes) <= 0.05 * 40


def test_among_equally_safe_settings_the_faster_wins(tune):
    tuned = tune(lambda x, steps, rng: (steps > 100, steps / 10_000), 600, start=(0.5, 8000))
    assert 100 < float(tuned.setting[1]) < 2000
    assert tuned.change == "faster"
    assert tuned.effects[0].importance < 0.2 < 0.8 < tuned.effects[1].importance


@pytest.mark.parametrize(("objective", "sign"), [("minimize", 1), ("maximize", -1)])
def test_scores_are_tuned_in_their_own_direction_with_overruns_counted(tune, objective, sign):
    def scored(x, steps, rng):
        shortfall = 300 * (x - 0.7) ** 2 + 2000 / steps**0.5 + 5 * rng.random()
        return True, steps / 10_000, 1000 + sign * shortfall

    tuned = tune(scored, 500, objective=objective)
    x, steps = map(float, tuned.setting)
    assert abs(x - 0.7) < 0.07
    assert 6000 < steps <= 9100
    assert tuned.change == "better"

"""Whether a tuned version is better than the old one, from runs that the search never saw."""

import math
import statistics
from collections.abc import Sequence
from typing import Literal, NamedTuple

from annealjudge.stats.duel import Lead
from annealjudge.stats.intervals import mean_interval
from annealjudge.stats.side import Side, score_lead

Change = Literal["better", "faster", "safer", "none", "mixed", "worse"]

_ERROR = 0.05
_FEWEST_SEEDS = 5  # with fewer, each test on each seed counts as a trial of the score
_SAFE_RATE = 0.9  # below it, nobody cares that the same failures come sooner
_FASTER, _SAFER = 0.7, 0.97  # shares of the old time
_NOTICEABLE = 0.02  # as a share of the limit
_SAME_SCORE = 0.0005


class Check(NamedTuple):
    before: Side
    after: Side

    @property
    def independent(self) -> bool:
        return self.before.standing.independent


def change_of(checks: Sequence[Check], headroom: float) -> Change:
    """The first check is of the problem's own tests, run as they would be submitted."""
    sampled = [check for check in checks if check.independent]
    signs = {_proven_sign(check, _ERROR / len(sampled)) for check in sampled}
    no_worse = all(lead_of(check) >= -_SAME_SCORE for check in sampled)
    if not (own := checks[0]).independent:
        # One draw of luck proves little, but it is the very draw that a submission would get.
        if own.before.standing.rate == 1 > own.after.standing.rate:
            signs.add(-1)
        elif no_worse and lead_of(own) > _SAME_SCORE:
            signs.add(1)
        no_worse &= lead_of(own) >= -_SAME_SCORE
    if -1 in signs:
        return "mixed" if 1 in signs else "worse"
    if 1 in signs:
        return "better"
    if not no_worse or own.after.standing.rate < _SAFE_RATE:
        return "none"
    old, new = map(time_taken, own)
    if old - new > _NOTICEABLE and new < _FASTER * old:
        return "faster"
    was, now = (side.standing.limit_used for side in own)
    return "safer" if now <= 1 - headroom < was and new < _SAFER * old else "none"


def time_taken(side: Side) -> float:
    """The share of its limit that the slowest test takes on average."""
    return max(t.cpu_s / t.runs / t.test.limits.seconds for t in side.standing.tests)


def fisher_chance(passed: int, trials: int, other_passed: int, other_trials: int) -> float:
    """That the first would pass as often as this or more, if the two were equal."""
    total = passed + other_passed
    ways = (
        math.comb(trials, count) * math.comb(other_trials, total - count)
        for count in range(passed, min(trials, total) + 1)
    )
    return sum(ways) / math.comb(trials + other_trials, total)


def _proven_sign(check: Check, error: float) -> int:
    if check.after.tally.problem.objective:
        low, high = mean_interval(_score_leads(check), 1 - error) or (-1, 1)
        return (low > 0) - (high < 0)
    old, new = ((side.tally.passed, side.tally.trials) for side in check)
    return (fisher_chance(*new, *old) <= error / 2) - (fisher_chance(*old, *new) <= error / 2)


def lead_of(check: Check) -> float:
    """Of the new over the old, as it was seen."""
    if check.after.tally.problem.objective:
        return statistics.fmean(_score_leads(check))
    old, new = (side.standing.rate if check.independent else tests_passed(side) for side in check)
    return new - old


def score_gain(check: Check) -> Lead:
    """Of the new over the old, as a share of the score."""
    interval = mean_interval(_score_leads(check)) if check.independent else None
    return Lead("mean score", lead_of(check), interval)


def tests_passed(side: Side) -> int:
    return sum(not test.failures for test in side.standing.tests)


def _score_leads(check: Check) -> list[float]:
    """On the trials that both have had."""
    before, after = (side.tally for side in check)
    objective = after.problem.objective
    assert objective
    by_test = [
        [
            score_lead(*pair, objective)
            for pair in zip(after.tests[name].scores, old.scores, strict=False)
        ]
        for name, old in before.tests.items()
        if name in after.tests
    ]
    if len(by_test[0]) < _FEWEST_SEEDS:
        return [lead for leads in by_test for lead in leads]
    return [statistics.fmean(seed) for seed in zip(*by_test, strict=True)]

"""What a score is worth, and what a failure costs."""

from collections.abc import Iterable

from annealjudge.problems.problem import Objective


def best_of(scores: Iterable[float], objective: Objective) -> float | None:
    return (min if objective == "minimize" else max)(scores, default=None)


def worst_of(scores: Iterable[float], objective: Objective) -> float | None:
    return (max if objective == "minimize" else min)(scores, default=None)


def failure_score(worst_valid: float, objective: Objective) -> float:
    """Worse than the worst valid score by that score's size: twice the cost, or no points."""
    penalty = abs(worst_valid) or 1.0
    return worst_valid + penalty if objective == "minimize" else worst_valid - abs(worst_valid)


def gap(score: float, best: float) -> float:
    """How far a score is from the best, as a share of the best."""
    return abs(score - best) / abs(best) if best else float("inf") if score else 0.0


def relative_score(score: float | None, best: float) -> float:
    """From 1 for the best known down to 0 for a failure: the smaller of the two over the larger."""
    if score is None:
        return 0.0
    return 1 - min(1.0, abs(score - best) / max(abs(score), abs(best))) if score != best else 1.0

"""Points for groups of tests. Every format's subtasks come down to one kind of tree."""

from collections.abc import Callable, Container, Iterable
from typing import Literal, NamedTuple

Combination = Literal["sum", "min", "max", "avg"]

_COMBINE: dict[Combination, Callable[[list[float]], float]] = {
    "sum": sum,
    "min": min,
    "max": max,
    "avg": lambda values: sum(values) / len(values),
}


class Group(NamedTuple):
    """Gives nothing unless all of `needs` pass; then its parts' points combined, or its own."""

    name: str
    points: float = 0.0
    needs: tuple[str, ...] = ()  # names of tests
    parts: tuple["Group", ...] = ()
    combination: Combination = "sum"


def single_test(name: str, points: float) -> Group:
    return Group(name, points, (name,))


def points(groups: Iterable[Group], passed: Container[str]) -> float:
    """What a submission earns if it passes just the tests named in `passed`."""
    return sum(_earned(group, passed.__contains__) for group in groups)


def full_points(groups: Iterable[Group]) -> float:
    return sum(_earned(group, lambda _: True) for group in groups)


def _earned(group: Group, passes: Callable[[str], bool]) -> float:
    if not all(map(passes, group.needs)):
        return 0.0
    if not group.parts:
        return group.points
    return _COMBINE[group.combination]([_earned(part, passes) for part in group.parts])

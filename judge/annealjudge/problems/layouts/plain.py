"""Tests with no settings, as oj, USACO, Luogu and AtCoder's heuristic contests hand them out."""

from pathlib import Path

from annealjudge.errors import InputError
from annealjudge.problems.checkers import checker_of, find_program, objective_of
from annealjudge.problems.files import find
from annealjudge.problems.pairing import find_pairs
from annealjudge.problems.problem import Checker, Limits, Objective, Problem, Rules

_HEURISTIC_LIMITS = Limits(2.0, 1024)  # AtCoder's usual


def read(folder: Path, checker: Checker | None, objective: Objective | None) -> Problem:
    """The user's checker and objective come in, since they decide whether answers are needed."""
    if find_program(folder, "interactor") or find(folder, "src/bin/tester.rs", "tester.exe"):
        raise InputError(f"{folder} is an interactive problem, which is not supported.")
    checker = checker or _own_checker(folder)
    objective = objective_of(checker, objective)
    heuristic = checker is not None and checker.protocol == "ahc"
    rules = Rules(_HEURISTIC_LIMITS if heuristic else Limits(), checker=checker)
    pairs = find_pairs(folder, need_answers=rules.needs_answers(objective))
    return Problem(
        folder.name,
        folder,
        tuple(rules.test(*pair) for pair in pairs),
        "the defaults",
        objective=objective,
        generator=find_program(folder, "generator"),
        solver=find_program(folder, "solver"),
        rules=rules,
    )


def _own_checker(folder: Path) -> Checker | None:
    if scorer := find_program(folder, "vis") or find(folder, "target/release/vis"):
        return checker_of(scorer, "ahc")
    if find(folder, "src/bin/vis.rs"):
        raise InputError(
            f"The scorer in {folder} is a Cargo project, which the judge does not build. "
            "Run `cargo build --release --bin vis` in the unpacked folder, and give that folder."
        )
    if find(folder, "vis.exe"):
        raise InputError(f"The scorer in {folder} is for Windows. Download the tools' source.")
    path = find_program(folder, "checker", "chk", "spj", "judge", "scorer")
    return checker_of(path) if path else None

"""From a command's arguments to its contestants and its session."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from annealjudge.building.build import require_toolchain
from annealjudge.building.source import read_source
from annealjudge.cli.options import Judging
from annealjudge.errors import InputError
from annealjudge.folders import PACKAGE
from annealjudge.history.job import Job
from annealjudge.judging.executor import LocalExecutor
from annealjudge.judging.host import usable_cores
from annealjudge.judging.request import Entry
from annealjudge.problems.problem import Problem, Solution
from annealjudge.problems.solutions import merged, solution_of
from annealjudge.running.sandbox import Sandbox
from annealjudge.running.supervisor import can_confine
from annealjudge.session import Session
from annealjudge.survey import Contestant

# These change how a job is carried out or shown, and not what it is.
_INCIDENTAL = {"jobs", "cluster", "no_sandbox", "resume", "as_json", "detail"}


def solution_named(problem: Problem, name: str) -> Solution:
    """A path, or the name of one of the problem's variants."""
    path = Path(name)
    variants = [
        solution for solution in problem.solutions if name in (solution.name, solution.path.name)
    ]
    if variants and not path.is_file():
        return variants[0]
    if path.is_file():
        known = (s for s in problem.solutions if s.path.resolve() == path.resolve())
        return next(known, None) or solution_of(path)
    names = ", ".join(solution.name for solution in problem.solutions)
    others = f", nor a variant of {problem.name} ({names})" if names else ""
    raise InputError(f"{name} is not a file{others}")


def contestants_of(problem: Problem, names: Sequence[str], judging: Judging) -> list[Contestant]:
    """With no names, all of the problem's variants."""
    solutions = merged(solution_named(problem, name) for name in names) or problem.solutions
    if not solutions:
        raise InputError(f"{problem.name} comes with no solutions; name the file to judge")
    return [Contestant(problem, each, entry_of(problem, each, judging)) for each in solutions]


def entry_of(problem: Problem, solution: Solution, judging: Judging) -> Entry:
    try:
        flags = shlex.split(judging.flags)
    except ValueError as error:
        raise InputError(f"--flags: {error}") from None
    source = read_source(solution.path, judging.language, flags)
    if judging.cluster is None:
        require_toolchain(source.language)
    entry = Entry(problem.name, solution.name, source)
    if not judging.settings:
        return entry
    from annealjudge.tuning.script import with_settings

    return with_settings(entry, judging.settings)


def open_session(
    command: str, given: Mapping[str, object], contestants: Sequence[Contestant], judging: Judging
) -> Session:
    """`given` is all of the command's arguments, by which --resume knows it again."""
    sandbox = _sandbox(contestants, judging)
    options = {name: value for name, value in given.items() if name not in _INCIDENTAL}
    sources = [contestant.entry.source.digest for contestant in contestants]
    # What a whole seed and a good score are, should the job be killed before it has an outcome.
    problems = {p.name: (len(p.tests), p.objective) for p, _, _ in contestants}
    options |= {"sources": sources, "problems": problems}
    if judging.cluster is not None:
        from annealjudge.cli.cluster import open_cluster_session

        return open_cluster_session(command, options, contestants, judging, sandbox)
    job = Job(command, options, judging.resume)
    return Session(LocalExecutor(judging.jobs or usable_cores(), sandbox), job, sandbox)


def _sandbox(contestants: Sequence[Contestant], judging: Judging) -> Sandbox:
    problems = {id(each.problem): each.problem for each in contestants}.values()
    answers = {test.answer.parent for problem in problems for test in problem.tests if test.answer}
    hidden = tuple(sorted(answers | {problem.folder for problem in problems}))
    trusted = not judging.overrides.checker and all(map(_is_bundled, contestants))
    return Sandbox(not judging.no_sandbox and (not trusted or can_confine()), hidden)


def _is_bundled(contestant: Contestant) -> bool:
    """In a checkout, users' variants lie among ours, so ours are listed."""
    solutions = (PACKAGE / "solutions").resolve()
    listed = {solutions / line for line in (solutions / "BUNDLED").read_text().split()}
    built_in = contestant.problem.folder.parent == (PACKAGE / "testdata").resolve()
    return built_in and contestant.solution.path.resolve() in listed

"""annealjudge submit"""

import os
from pathlib import Path
from typing import Any

import click

from annealjudge.building.source import Source
from annealjudge.cli import Exit
from annealjudge.cli.options import Judging, judging_options, survey_options
from annealjudge.cli.run import judge
from annealjudge.cli.setting_up import entry_of
from annealjudge.errors import InputError
from annealjudge.problems.files import is_source
from annealjudge.problems.load import load_problem
from annealjudge.problems.problem import Problem, Solution
from annealjudge.problems.saving import require_room, variant_files, write_files
from annealjudge.problems.solutions import solution_of
from annealjudge.reporting.terminal import say
from annealjudge.stats.standing import ranked
from annealjudge.survey import Contestant
from annealjudge.tuning.script import Script
from annealjudge.verdict import Verdict


@click.command("submit", short_help="Keep a file as a variant, and rank it.")
@click.argument("problem")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="The variant's name. [default: the file's]")
@click.option("--replace", is_flag=True, help="Overwrite your variant of that name.")
@survey_options
@judging_options
def command(**given: Any) -> Exit:
    """Keep FILE under solutions/PROBLEM/, judge it beside the other variants, and rank it."""
    judging, file = Judging.of(given), given["file"]
    if not is_source(file):
        raise InputError(
            f"{file} is not a source file; `annealjudge run` judges it without keeping it"
        )
    problem = load_problem(given["problem"], judging.overrides)
    solution = solution_of(file)._replace(name=given["name"] or file.stem)
    entry = entry_of(problem, solution, judging)
    content = _content(problem, solution, judging)
    files = variant_files(problem, solution.name, file, content, _companions(entry.source))
    require_room(files, given["replace"], "--name")
    kept = next(iter(files))

    unchanged = judging._replace(language=None, flags="", settings=())
    others = [
        Contestant(problem, other, entry_of(problem, other, unchanged))
        for other in problem.solutions
        if other.path.resolve() != kept.resolve()
    ]
    status, problems = judge("submit", given, [Contestant(problem, solution, entry), *others])
    if status in (Exit.INTERRUPTED, Exit.JUDGE_FAILED):
        return status
    own = [standing for standing in problems[0].standings if standing.solution is solution]
    if Verdict.CE in own[0].tally.verdicts():
        conclusion = "It does not compile, so it was not kept."
    else:
        write_files(files, given["replace"], "--name")
        rivals = ranked([s for s in problems[0].standings if s[1:3] == own[0][1:3]])
        conclusion = f"Kept as {kept}. It ranks {rivals.index(own[0]) + 1} of {len(rivals)}."
        if judging.flags or judging.language:
            conclusion += "\n--flags and --language are not kept with it."
    if not judging.as_json:
        say(f"\n{conclusion}", "bold")
    return Exit.MET if all(standing.met for standing in own) else Exit.NOT_MET


def _content(problem: Problem, solution: Solution, judging: Judging) -> bytes:
    """The file as it is judged: with the values of --set in it."""
    saved = solution.path.read_bytes()
    if not judging.settings:
        return saved
    script = Script(entry_of(problem, solution, judging._replace(settings=())).source)
    return script.as_saved(saved, script.assigned(judging.settings))


def _companions(source: Source) -> dict[str, bytes]:
    """The user's own headers and modules, without which the kept file would not build."""
    return {
        os.path.relpath(name, Path(source.name).parent): content
        for name, content in source.own_files[1:]
    }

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
from annealjudge.problems.saving import save_variant
from annealjudge.problems.solutions import solution_of
from annealjudge.reporting.terminal import say
from annealjudge.stats.standing import ranked
from annealjudge.survey import Contestant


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
    kept = save_variant(problem, solution.name, file, _companions(entry.source), given["replace"])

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
    rivals = ranked([s for s in problems[0].standings if s[1:3] == own[0][1:3]])
    if not judging.as_json:
        say(f"\nKept as {kept}. It ranks {rivals.index(own[0]) + 1} of {len(rivals)}.", "bold")
    return Exit.MET if all(standing.met for standing in own) else Exit.NOT_MET


def _companions(source: Source) -> dict[str, bytes]:
    """The user's own headers and modules, without which the kept file would not build."""
    return {
        os.path.relpath(name, Path(source.name).parent): content
        for name, content in source.own_files[1:]
    }

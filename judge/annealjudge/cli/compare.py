"""annealjudge compare"""

import json
from typing import Any

import click

from annealjudge.cli import Exit
from annealjudge.cli.budget import budget_of, budget_options, one_speed
from annealjudge.cli.options import Judging, finite, generate_option, judging_options
from annealjudge.cli.progress import progress_bar
from annealjudge.cli.run import on_fresh_inputs
from annealjudge.cli.setting_up import entry_of, open_session, solution_named
from annealjudge.comparing import Comparison, Terms
from annealjudge.problems.load import load_problem
from annealjudge.problems.problem import Problem
from annealjudge.problems.solutions import merged
from annealjudge.reporting.compare_document import comparison_document
from annealjudge.reporting.text import counted
from annealjudge.survey import Contestant

_DEFAULT_TIME = "2m"
_RATE_MARGIN, _SCORE_MARGIN = 5.0, 0.5
# The decision holds whenever it stops, so --resume may come with other values of these.
_STOPPING = ("runs", "duration", "margin")


@click.command("compare", short_help="Say which of two solutions is better.")
@click.argument("problem")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--margin",
    type=click.FloatRange(0, 100, min_open=True, max_open=True),
    callback=finite,
    metavar="PERCENT",
    help="A difference too small to matter. "
    f"[default: {_RATE_MARGIN:g} points of pass rate, or {_SCORE_MARGIN:g}% of the score]",
)
@budget_options(_DEFAULT_TIME)
@generate_option("Compare on up to N fresh inputs.")
@judging_options
def command(**given: Any) -> Exit:
    """Run A and B in turn on PROBLEM, until one is better or they differ by less than a margin.

    Each is a file, or the name of a variant. Equal solutions are called different at most 5% of the
    time, however long it runs and whenever you stop it.
    """
    judging, count = Judging.of(given), given["generate"]
    problem = load_problem(given["problem"], judging.overrides)
    pair = _pair(problem, given["first"], given["second"], judging)
    margin = given["margin"] or (_SCORE_MARGIN if problem.objective else _RATE_MARGIN)
    terms = Terms(
        budget_of(given, _DEFAULT_TIME), margin / 100, judging.first_seed, one_speed(judging),
        judging.reseed, bool(count),
    )  # fmt: skip
    identity = {name: value for name, value in given.items() if name not in _STOPPING}
    with open_session("compare", identity, pair, judging) as session, progress_bar() as show:
        if count:
            pair = on_fresh_inputs(session, pair, judging.first_seed, count, show)
        comparison, unit = Comparison(session, pair, terms), "input" if count else "seed"
        try:
            comparison.run(lambda trials, share: show(f"{counted(trials, unit)} each", share))
            finished = True
        except KeyboardInterrupt:
            session.executor.close()
            finished = False
        finding = comparison.finding()
        document = session.save(comparison_document(finding), finished)
    if judging.as_json:
        click.echo(json.dumps(document))
    else:
        from annealjudge.reporting.compare_tables import print_comparison

        print_comparison(pair[0].problem, finding, document)
    return Exit.MET if finished else Exit.INTERRUPTED


def _pair(problem: Problem, first: str, second: str, judging: Judging) -> list[Contestant]:
    solutions = [solution_named(problem, name) for name in (first, second)]
    names = {each.path.resolve(): each.name for each in merged(solutions)}
    one, other = (each._replace(name=names[each.path.resolve()]) for each in solutions)
    if one.name == other.name:
        other = other._replace(name=f"{other.name} again")
    return [Contestant(problem, each, entry_of(problem, each, judging)) for each in (one, other)]

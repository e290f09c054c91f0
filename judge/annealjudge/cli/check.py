"""annealjudge check"""

from decimal import Decimal
from pathlib import Path

import click

from annealjudge.checking.tokens import compare_files
from annealjudge.cli import Exit
from annealjudge.cli.options import tolerance_options
from annealjudge.problems.kattis_flags import kattis_comparison
from annealjudge.problems.load import Overrides
from annealjudge.problems.problem import Comparison
from annealjudge.verdict import Verdict

_file = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("check", short_help="Compare an output with an answer.")
@click.argument("answer", type=_file)
@click.argument("output", type=_file)
@tolerance_options
@click.option("--kattis-flags", metavar="TEXT", help="Compare as Kattis does with these flags.")
def command(
    answer: Path,
    output: Path,
    abs_tol: Decimal | None,
    rel_tol: Decimal | None,
    exact: bool,
    kattis_flags: str | None,
) -> Exit:
    """Compare OUTPUT with ANSWER, token by token."""
    stated = Comparison()
    if kattis_flags is not None:
        stated = kattis_comparison(kattis_flags.split(), "--kattis-flags")
    comparison = Overrides(abs_tol=abs_tol, rel_tol=rel_tol, exact=exact).comparison(stated)
    outcome = compare_files(answer, output, comparison)
    click.echo(": ".join(filter(None, (outcome.verdict, outcome.message))))
    return Exit.MET if outcome.verdict is Verdict.AC else Exit.NOT_MET

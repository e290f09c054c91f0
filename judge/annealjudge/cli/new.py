"""annealjudge new"""

import shlex
from pathlib import Path

import click

from annealjudge.problems.new import create_problem
from annealjudge.reporting.text import plain


@click.command("new", short_help="Write a small problem, to be edited.")
@click.argument("folder", type=Path)
def command(folder: Path) -> None:
    """Write a working problem into FOLDER: tests, generator, exact solver and a solution."""
    create_problem(folder)
    click.echo(plain(f"Wrote {folder}. Try: annealjudge run {shlex.quote(str(folder))}"))

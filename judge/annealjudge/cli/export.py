"""annealjudge export"""

from pathlib import Path

import click

from annealjudge.building.export import LIMIT, export


@click.command("export", short_help="Inline anneal.h, for submitting.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Print FILE with the parts of the kernel that it uses inlined, ready to be submitted."""
    program = export(file).encode(errors="surrogateescape")
    click.echo(program, nl=False)
    if len(program) >= LIMIT:
        size = f"{len(program):,} bytes, over the {LIMIT:,} that many judges take"
        click.echo(f"Warning: even without the kernel's comments it is {size}.", err=True)

"""annealjudge export"""

from pathlib import Path

import click

from annealjudge.building.export import export


@click.command("export", short_help="Inline anneal.h, for submitting.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Print FILE with the parts of the kernel that it uses inlined, ready to be submitted."""
    click.echo(export(file).encode(errors="surrogateescape"), nl=False)

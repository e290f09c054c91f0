"""annealjudge export"""

from pathlib import Path

import click

from annealjudge.building.export import LIMIT, export
from annealjudge.errors import InputError
from annealjudge.problems.saving import write_files


@click.command("export", short_help="Inline anneal.h, for submitting.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--output", type=Path, metavar="FILE", help="Write to this new file instead.")
@click.option("--replace", is_flag=True, help="Overwrite that file.")
def command(file: Path, output: Path | None, replace: bool) -> None:
    """Print FILE with the parts of the kernel that it uses inlined, ready to be submitted."""
    program = export(file).encode(errors="surrogateescape")
    if output is None:
        click.echo(program, nl=False)
    elif output.resolve() == file.resolve():
        raise InputError(f"--output: {output} is the source itself")
    else:
        write_files({output: program}, replace, "--output")
    if len(program) >= LIMIT:
        size = f"{len(program):,} bytes, over the {LIMIT:,} that many judges take"
        click.echo(f"Warning: even without the kernel's comments it is {size}.", err=True)

"""annealjudge report"""

from collections.abc import Sequence
from pathlib import Path

import click

from annealjudge.errors import InputError
from annealjudge.history.database import reading_history
from annealjudge.reporting.text import plain

_DEFAULT = Path("report.html")
_SIGNATURE = b'<meta name="generator" content="annealjudge">'


@click.command("report", short_help="Draw the results in one HTML file.")
@click.argument("job_ids", metavar="[JOB]...", nargs=-1, type=int)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help=f"[default: {_DEFAULT}]",
)
def command(job_ids: Sequence[int], output: Path | None) -> None:
    """Write one HTML file, which opens offline, of the results in this folder's history.

    It shows the JOBs that `annealjudge history` lists, by default the latest version of each
    solution and the latest tunings and comparisons.
    """
    path = output or _DEFAULT
    if not output and path.is_file() and path.stat().st_size and not _is_report(path):
        raise InputError(f"{path} is not one of annealjudge's reports; choose a file with --output")
    with reading_history() as database:
        from annealjudge.reporting.page.contents import gather
        from annealjudge.reporting.page.rendering import render_page

        contents = gather(database, job_ids)
    page = render_page(contents)
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {plain(str(path))}: {path.absolute().as_uri()}")


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE in file.read(1024)

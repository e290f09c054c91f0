"""The terminal's look. Text goes in as it is, never as markup."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from annealjudge.reporting.text import plain

Cell = str | Text


def console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def styled(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def say(text: Cell = "", style: str = "") -> None:
    """Leaves long lines whole, so that a command in one can be copied."""
    console().print(styled(text, style) if isinstance(text, str) else text, soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A heading that starts with `<` is of words: they go left, and fold if space is short."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        if heading.startswith("<"):
            table.add_column(heading[1:], overflow="fold")
        else:
            table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*(styled(cell) if isinstance(cell, str) else cell for cell in row))
    screen = console()
    for line in screen.render_lines(table, pad=False):
        text = Text.assemble(*((piece.text, piece.style or "") for piece in line))
        text.rstrip()
        screen.print(text, soft_wrap=True)

"""The terminal's look. Text goes in as it is, never as markup.

rich's tables take longer to import than a short job takes to run, so only its widths are used.
"""

import os
import shutil
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import click
from rich.cells import cell_len, chop_cells

from annealjudge.reporting.text import plain

_GAP = "  "
_NARROWEST = 8


class Styled(str):
    """Text that is safe to print: its only escape codes are our own."""

    def __add__(self, other: str) -> "Styled":
        return Styled(f"{self}{_safe(other)}")


Cell = str | Styled


def styled(text: str, style: str = "") -> Styled:
    """`style` is any of "bold", "dim" and a colour."""
    words = [] if os.environ.get("NO_COLOR") else style.split()
    colour = next((word for word in words if word not in ("bold", "dim")), None)
    bold, dim = "bold" in words or None, "dim" in words or None
    return Styled(click.style(plain(text), colour, bold=bold, dim=dim) if words else plain(text))


def say(text: Cell = "", style: str = "") -> None:
    """Leaves long lines whole, so that a command in one can be copied."""
    click.echo(_safe(text, style))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A heading that starts with `<` is of words: they go left, and fold if space is short."""
    words = [at for at, heading in enumerate(headings) if heading.startswith("<")]
    table = [[styled(heading.removeprefix("<"), "dim") for heading in headings]]
    table += [list(map(_safe, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    room = shutil.get_terminal_size().columns - len(_GAP) * (len(widths) - 1)
    while words and sum(widths) > room:
        widest = max(words, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST:
            break
        widths[widest] -= 1
    lines = (
        _GAP.join(_padded(piece, widths[at], at in words) for at, piece in enumerate(line)).rstrip()
        for row in table
        for line in zip_longest(*map(_folded, row, widths), fillvalue="")
    )
    click.echo("\n".join(lines))


def _safe(text: Cell, style: str = "") -> Styled:
    return text if isinstance(text, Styled) else styled(text, style)


def _width(text: str) -> int:
    return cell_len(click.unstyle(text))


def _folded(cell: Styled, width: int) -> list[str]:
    if "\n" not in cell and _width(cell) <= width:
        return [cell]
    return chop_cells(" ".join(click.unstyle(cell).split()), width)


def _padded(text: str, width: int, left: bool) -> str:
    padding = " " * (width - _width(text))
    return f"{text}{padding}" if left else f"{padding}{text}"

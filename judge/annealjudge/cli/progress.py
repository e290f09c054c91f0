"""A progress bar on stderr, when somebody is there to see it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from annealjudge.reporting.text import plain

# Takes a label, and the share of the work that is done.
Show = Callable[[str, float], None]


@contextmanager
def progress_bar() -> Iterator[Show]:
    if not sys.stderr.isatty():
        yield lambda label, share: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label_column = TextColumn("{task.description}", markup=False)
    columns = BarColumn(30), TaskProgressColumn(), TimeElapsedColumn(), label_column
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5)
    task, shown = bar.add_task("starting", total=100), ("", 0)

    def show(label: str, share: float) -> None:
        nonlocal shown
        if shown != (label, percent := int(100 * share)):
            shown = label, percent
            bar.update(task, description=plain(label), completed=percent)

    with bar:
        yield show

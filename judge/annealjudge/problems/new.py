"""Starts a user's own problem from a small one that works."""

import shutil
from pathlib import Path

from annealjudge.errors import InputError

_TEMPLATE = Path(__file__).with_name("template")


def create_problem(folder: Path) -> None:
    """The folder must be new or empty, so that nothing is overwritten."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} already exists and is not an empty folder.")
        # Only the contents are copied: an installed package's files may be read-only.
        for source in _TEMPLATE.rglob("*"):
            if source.is_file() and source.suffix != ".pyc":
                target = folder / source.relative_to(_TEMPLATE)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
    except OSError as error:
        raise InputError(f"Cannot create {folder}: {error.strerror}.") from None

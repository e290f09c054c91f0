"""Where the judge keeps things."""

import atexit
import os
import shutil
import tempfile
import threading
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
NATIVE = (PACKAGE / "native").resolve()
STATE = Path(".annealjudge")  # in the working folder

_creating = threading.Lock()


def cache_folder() -> Path:
    """Holds only what can be made again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "annealjudge"


def temporary_folder() -> Path:
    """One private folder for this process, removed when it ends."""
    with _creating:
        return _temporary_folder()


@cache
def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="annealjudge-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder).resolve()

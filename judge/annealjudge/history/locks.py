"""Which jobs are running. Each holds a lock on one byte of a file, which ends with its process."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

from annealjudge.errors import InputError
from annealjudge.history.database import history_path


def lock_job(job: int) -> int:
    """Returns a descriptor, which gives up the lock when it is closed."""
    descriptor = os.open(_locks_path(), os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, job)
    except OSError:
        raise InputError(f"job {job} is still running, so it cannot be resumed") from None
    return descriptor


def is_running(job: int) -> bool:
    """Only for a process that has no job of its own, whose lock it would release."""
    with suppress(FileNotFoundError), _locks_path().open("rb", buffering=0) as locks:
        locks.seek(job)
        try:
            os.lockf(locks.fileno(), os.F_TEST, 1)
        except OSError:
            return True
    return False


def _locks_path() -> Path:
    return Path(f"{history_path()}-jobs")

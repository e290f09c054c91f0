import signal

import pytest

from folder import Folder

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def folder(tmp_path):
    """An empty working folder, in which to use annealjudge as a user does."""
    return Folder(tmp_path)

import pytest

from folder import Folder


@pytest.fixture
def folder(tmp_path):
    """An empty working folder, in which to use annealjudge as a user does."""
    return Folder(tmp_path)

"""Which testlib.h a checker is built with.

It matters because DOMjudge's edition, which the `testlib` extra installs, makes a checker read the
output from stdin and exit with 42 or 43.
"""

import re
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([\w./-]*testlib\.h)[">]', re.MULTILINE)
_DOMJUDGE_EDITION = re.compile(rb"\d-DOMJUDGE|modified to run in domjudge")


class Testlib(NamedTuple):
    folders: tuple[Path, ...] = ()  # where the compiler is to look for it
    for_domjudge: bool = False
    missing: bool = False


def testlib_of(checker: Path) -> Testlib:
    return _testlib_of(checker, checker.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _testlib_of(checker: Path, _version: int) -> Testlib:
    content = checker.read_bytes().removeprefix(b"\xef\xbb\xbf")
    include = _INCLUDE.search(content)
    if not include:  # an executable, or a source with the header pasted in
        return Testlib(for_domjudge=bool(_DOMJUDGE_EDITION.search(content)))
    beside = checker.parent / include[1].decode()
    header = beside if beside.is_file() else _installed_header()
    if header is None:
        return Testlib(missing=True)
    return Testlib((header.parent,), bool(_DOMJUDGE_EDITION.search(header.read_bytes())))


def _installed_header() -> Path | None:
    package = find_spec("p2d")
    roots = package.submodule_search_locations or () if package else ()
    return next((header for root in roots for header in Path(root).rglob("testlib.h")), None)

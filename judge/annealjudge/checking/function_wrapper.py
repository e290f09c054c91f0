"""Runs in the checker's own process, and calls its Python function. It imports nothing of ours.

The arguments are the absolute and the relative tolerance. The result goes to `verdict`, as a word
and what follows it, so that the checker is free to print.
"""

import math
import sys
from decimal import Decimal
from pathlib import Path

import tool  # type: ignore[import-not-found]


def read(name: str) -> str:
    return Path(name).read_text("utf-8", errors="replace")


def call_score() -> str:
    result = tool.score(read("input"), read("output"))
    if isinstance(result, str):
        return f"wrong {result}"
    if isinstance(result, bool | None) or not math.isfinite(result):
        sys.exit(f"score() must return a finite number or a message, not {result!r}")
    return f"score {float(result)!r}"


def call_check() -> str:
    code = tool.check.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    tolerances = zip(("abs_tol", "rel_tol"), sys.argv[-2:], strict=True)
    wanted = {name: Decimal(value) for name, value in tolerances if name in parameters}
    result = tool.check(read("input"), read("output"), read("answer"), **wanted)
    if isinstance(result, str):
        return f"wrong {result}"
    if type(result).__name__ not in ("bool", "bool_"):  # numpy has its own
        sys.exit(f"check() must return True, False or a message, not {result!r}")
    return "right" if result else "wrong"


try:
    verdict = call_score() if hasattr(tool, "score") else call_check()
except AssertionError as error:
    verdict = f"wrong {error}"
Path("verdict").write_text(verdict, "utf-8", errors="replace")

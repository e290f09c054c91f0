"""Calls from the kernel into Python. An exception cannot cross C, so it waits here."""

from __future__ import annotations

from _thread import get_ident

from annealjudge.kernel._native import ffi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NAN = float("nan")

_waiting: dict[int, BaseException] = {}  # by thread


def _keep(_kind: object, error: BaseException, traceback: Any) -> None:
    _waiting.setdefault(get_ident(), error.with_traceback(traceback))


def callback(on_error: float) -> Callable[[Callable[..., object]], object]:
    """Makes a function the body of the C function of its name."""
    return ffi.def_extern(error=on_error, onerror=_keep)  # type: ignore[no-any-return]


def raise_waiting() -> None:
    if (error := _waiting.pop(get_ident(), None)) is not None:
        raise error


@callback(on_error=1)
def anneal_python_interrupted() -> bool:
    """Merely running Python code lets the handler of Ctrl-C run, and raise."""
    return get_ident() in _waiting

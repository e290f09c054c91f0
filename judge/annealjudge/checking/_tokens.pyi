"""The compiled module of native/tokens/tokens.h."""

from typing import Any

ffi: Any
lib: Any

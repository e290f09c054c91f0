"""The compiled kernel. native/kernel/build.py lists what it holds."""

from typing import Any

ffi: Any
lib: Any

"""The compiled modules. Everything else about the package is in pyproject.toml."""

from setuptools import setup

setup(
    cffi_modules=[],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

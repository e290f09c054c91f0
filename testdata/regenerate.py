"""Writes the tests of built-in problems again: regenerate.py PROBLEM..."""

import subprocess
import sys
import tomllib
from pathlib import Path


def output_of(program: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    command = [sys.executable, program, *arguments]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def generated_files(folder: Path) -> dict[str, bytes]:
    """The inputs that problem.toml lists, and the answers to those and to the ones typed in."""
    recipes = tomllib.loads((folder / "problem.toml").read_text())["generated"]
    files = {path.name: path.read_bytes() for path in folder.glob("*.in")}
    for name, arguments in recipes.items():
        files[f"{name}.in"] = output_of(folder / "generator.py", *arguments.split())
    for name, content in list(files.items()):
        output_of(folder / "validator.py", stdin=content)
        if (folder / "solver.py").exists():
            files[name.removesuffix("in") + "ans"] = output_of(folder / "solver.py", stdin=content)
    return files


if __name__ == "__main__":
    for problem in sys.argv[1:]:
        folder = Path(__file__).parent / problem
        for name, content in generated_files(folder).items():
            (folder / name).write_bytes(content)

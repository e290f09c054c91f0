"""The options that `compare` and `tune` share."""

import re
from collections.abc import Callable
from typing import Any

import click

from annealjudge.budget import Budget
from annealjudge.cli.options import Judging, all_of

_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}


def budget_options(default: str) -> Callable[[Any], Any]:
    return all_of(
        click.option(
            "--runs", type=click.IntRange(1, 10**9), metavar="N", help="Spend at most N runs."
        ),
        click.option(
            "--for",
            "duration",
            metavar="TIME",
            help=f"Spend at most this long, such as 90s, 5m or 1h. [default: {default}]",
        ),
    )


def budget_of(given: dict[str, Any], default: str) -> Budget:
    runs, duration = given["runs"], given["duration"]
    if runs and duration is not None:
        raise click.UsageError("give --runs or --for, not both")
    if runs:
        return Budget(runs, in_runs=True)
    text = default if duration is None else duration
    parts = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([a-z]*)", text.lower())
    if not parts or parts[2] not in _SECONDS or float(parts[1]) * _SECONDS[parts[2]] < 1:
        raise click.UsageError(f"--for {text}: give a second or more, such as 90s, 5m or 1h")
    return Budget(float(parts[1]) * _SECONDS[parts[2]], in_runs=False)


def one_speed(judging: Judging) -> float:
    if len(judging.speeds) > 1:
        raise click.UsageError("--speed takes several values only on `run` and `submit`")
    return judging.speeds[0]

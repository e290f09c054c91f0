"""The command line. It parses, calls the library and prints."""

import atexit
import gc
import importlib
import signal
import sys
from enum import IntEnum

import click

from annealjudge.errors import InputError, JudgeError

# Each is a module here with a `command`, imported only when it is asked for.
_COMMANDS = (
    "run",
    "submit",
    "compare",
    "tune",
    "replay",
    "report",
    "history",
    "check",
    "new",
    "export",
)


class Exit(IntEnum):
    MET = 0
    NOT_MET = 1
    BAD_INPUT = 2
    JUDGE_FAILED = 3
    INTERRUPTED = 128 + signal.SIGINT


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"annealjudge.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="annealjudge")
def annealjudge() -> None:
    """How often a randomized solution passes, why it fails, and which parameters fit the limit."""


def main() -> None:
    # Collecting the modules, as they load and again at the end, is a tenth of a short job.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(annealjudge.main(prog_name="annealjudge", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(Exit.BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(Exit.INTERRUPTED)
    except (InputError, JudgeError, OSError) as error:
        from annealjudge.reporting.text import plain

        click.echo(f"annealjudge: {plain(str(error))}", err=True)
        sys.exit(Exit.BAD_INPUT if isinstance(error, InputError) else Exit.JUDGE_FAILED)

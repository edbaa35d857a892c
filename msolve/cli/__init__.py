"""Thin commands over the library. Results go to stdout, notices to stderr; bad input is one line and exit 2."""

import atexit
import gc
import io
import os
import sys
import warnings
from importlib import import_module
from typing import Any, NoReturn

import click

from msolve.cli.outputs import OutputClash
from msolve.errors import MsolveError, StrategyError
from msolve.version import __version__
from msolve.wording import did_you_mean

# Each is the attribute `command` of the module of its name, imported only when it runs.
_COMMANDS = (
    "analyze",
    "deal",
    "simulate",
    "compare",
    "sweep",
    "perfect",
    "diagnose",
    "fit",
    "tasks",
    "grade",
    "replay",
    "review",
    "bench",
    "codingame",
    "brainfuck",
)
# On Windows, click expands * and ? into file names. Elsewhere than in these commands, they are symbols for cells.
_LISTS_OF_FILES = {"compare", "review", "brainfuck"}
_NOTES = """
Each command explains itself, as in `msolve analyze --help`. Cells are (row, column), counted from zero. A count may be
typed as 10000, 10,000 or 1e4.

Results go to stdout and notices to stderr. The exit status is 0 on success, 2 for bad input or a spent budget, 130
after Ctrl-C, and 141 if the reader of the output has gone.

Boards are coloured on a terminal. NO_COLOR=1 turns that off, and FORCE_COLOR=1 keeps it in a pipe.
"""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"msolve.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"no command {args[0]!r}{did_you_mean(args[0], _COMMANDS)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EOFError as error:  # click would take it for Ctrl-C
            raise MsolveError(f"a file or a stream ended too early: {error}") from error


@click.group(cls=_LazyGroup, epilog=_NOTES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="msolve")
def _msolve() -> None:
    """Exact Minesweeper probabilities, strong play, and win-rate experiments.

    Begin with one of these. The first waits for you to paste a board, with ? for each hidden cell.

    \b
      msolve analyze - --mines 10
      msolve simulate --level beginner
      msolve compare safest best --games 1000
    """


def _show_notice(message: Exception | str, *_: Any, **__: Any) -> None:
    click.echo(f"msolve: {message}", err=True)


def _fail(message: str, status: int = 2) -> NoReturn:
    _show_notice(message.strip().partition("\n")[0])
    sys.exit(status)


@atexit.register
def _exit_quickly() -> None:
    """Taking Numba's and pandas's objects apart one by one would delay the exit, also after Ctrl-C, by up to 0.5 s."""
    gc.collect()
    gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    """Run the `msolve` command."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show loses no result
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_notice
            expand = bool(_LISTS_OF_FILES.intersection(sys.argv[1:2]))
            _msolve.main(arguments, prog_name="msolve", standalone_mode=False, windows_expand_args=expand)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        _fail(
            " ".join(error.format_message().split()).rstrip(".")
            + (f"; see {context.command_path} --help" if context else "")
        )
    except StrategyError as error:
        _show_notice(error)  # whole, as it ends with the position
        sys.exit(2)
    except (MsolveError, OutputClash) as error:
        _fail(str(error))
    except (click.Abort, KeyboardInterrupt) as error:
        _fail(str(error.__cause__ or error) or "interrupted", 130)  # a run words what it has kept
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains again
        sys.exit(141)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))

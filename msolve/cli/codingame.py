"""msolve codingame"""

import signal
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from msolve import codingame
from msolve.cli import options, runs
from msolve.codingame.protocol import FIRST_TURN_MS, TURN_MS


@click.group("codingame")
def command() -> None:
    """CodinGame's Minesweeper puzzle: a bot, its one-file export, and a referee."""


@command.command()
def export() -> None:
    """Print the bot as one Python file, ready to submit."""
    click.echo(codingame.export(), nl=False)


@command.command()
@click.option("--strategy", "spec", help="A built-in name, module:name or file.py:name.  [default: the exported bot]")
@options.set_option
def bot(spec: str | None, settings: tuple[str, ...]) -> None:
    """Play the puzzle on stdin and stdout."""
    if spec is not None:
        from msolve.codingame.strategy_bot import play_strategy

        with redirect_stdout(sys.stderr):  # what a heuristic's file prints as it loads is no answer
            strategy = options.parse_strategy(spec, settings)
        play_strategy(strategy)
    elif settings:
        raise click.UsageError("--set needs --strategy")
    else:
        from msolve.codingame.bot import play

        play()


@command.command(context_settings={"allow_interspersed_args": False})
@click.option("--games", type=int, default=100, show_default=True, help="How many games to play.")
@options.seed_option
@click.option("--first-turn-ms", type=float, default=FIRST_TURN_MS, show_default=True, help="Time for turn 1.")
@click.option("--turn-ms", type=float, default=TURN_MS, show_default=True, help="Time for each later turn.")
@click.option("--name", help="A label for the results.  [default: the command]")
@click.option("--out", type=click.Path(path_type=Path), help="A folder that stores the games, to resume or replay.")
@runs.resume_option
@click.option("--workers", type=int, default=1, show_default=True, help="How many games run at once.")
@options.json_option
@options.progress_option
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
def referee(words: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Referee a program in any language, and report its win rate, losses and turn times."""
    for name in ("SIGTERM", "SIGHUP"):  # end as on Ctrl-C, which takes the bot along
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    runs.report(codingame.referee(words, **settings), as_json)

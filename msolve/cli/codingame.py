"""msolve codingame"""

import signal
import sys
from contextlib import redirect_stdout
from typing import Any

import click

from msolve import codingame
from msolve.cli import options, runs
from msolve.codingame.protocol import FIRST_TURN_MS, TURN_MS

_REFEREE_NOTES = """
\b
Each game ends in one of these verdicts:
  won, mine       The bot cleared the board, or opened a mine.
  timeout         It gave no whole line in time. Does it flush its output?
  crashed         It exited or closed its output before it answered.
  bad output      Its answer had fewer than two integers.
  out of range    It opened or flagged a cell off the board.
  turn limit      It used 600 turns.
  input not read  It kept answering, but its unread boards filled the pipe.
  stdout flood    It printed over 1 MB more than was asked for.
  stderr flood    It wrote over 1 MB to stderr in place of an answer.

Times are taken on the wall clock, and the first turn includes the program's start. On a busy machine raise the limits,
and keep --workers under the number of idle cores.

Each game starts the program afresh, without a shell, and ends by killing its process group. The referee is no sandbox,
and needs Linux, macOS or WSL. A program that cannot be started is a "missing bot", with exit status 2.

--json gives the keys of `msolve simulate`, and verdicts, turn_ms and forfeits. Times are not stored, so they leave out
the games that --resume takes from --out.
"""


@click.group("codingame")
def command() -> None:
    """Export or referee a bot for CodinGame's puzzle.

    \b
      msolve codingame export > bot.py
      msolve codingame referee --games 20 -- python3 bot.py
    """


@command.command()
def export() -> None:
    """Print the bot as one Python file, ready to submit.

    \b
      msolve codingame export > bot.py
    """
    click.echo(codingame.export(), nl=False)


@command.command(epilog=options.STRATEGY_NOTE)
@options.strategy_option("spec", help="Who plays; see below.  [default: the exported bot]")
@options.set_option
def bot(spec: str | None, settings: tuple[str, ...]) -> None:
    """Play the puzzle on stdin and stdout.

    It exits when the input ends. A malformed board gets one line on stderr and exit status 2. Unlike the exported bot,
    a --strategy watches no clock and is slow to load, so give the referee generous limits, such as --first-turn-ms
    60000 --turn-ms 2000.
    """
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


@command.command(epilog=_REFEREE_NOTES, context_settings={"allow_interspersed_args": False})
@options.count_option("--games", default=100, help="How many games to play.")
@options.seed_option
@click.option("--first-turn-ms", type=float, default=FIRST_TURN_MS, show_default=True, help="The limit of turn 1.")
@click.option("--turn-ms", type=float, default=TURN_MS, show_default=True, help="The limit of each later turn.")
@click.option("--name", help="A label for the results.  [default: the command]")
@runs.out_option
@runs.resume_option
@click.option("--workers", type=int, default=1, show_default=True, help="How many games run at once.")
@options.json_option
@options.progress_option
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
def referee(words: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Referee a bot in any language.

    COMMAND starts the bot, and follows all the referee's own options. The report gives the win rate, the turn times,
    and why games were lost.

    \b
      msolve codingame referee --games 20 -- python3 bot.py
      msolve codingame referee --turn-ms 200 --out runs/mine -- python3 bot.py
    """
    for name in ("SIGTERM", "SIGHUP"):  # end as on Ctrl-C, which takes the bot along
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    runs.report(codingame.referee(words, **settings), as_json)

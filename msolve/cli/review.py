"""`msolve review`: the graded moves of a replay file, or one table of several."""

import sys
import warnings
from pathlib import Path
from typing import Any

import click

from msolve.board import PLAY_BUDGET
from msolve.cli import options
from msolve.cli.runs import pictures
from msolve.errors import MsolveError
from msolve.game import Replay
from msolve.reviews.review import review
from msolve.reviews.text import Summaries

_MOST_CHARTS = 20
_NOTES = """
A guess is forced if no cell was proven safe, and needless if another cell was. Luck is the sum of the risks taken, less
1 if a mine was hit. The win chance given away is that of the best move less that of the guess. It is exact in a small
endgame, and needs --playouts elsewhere.

\b
--json gives a list with these keys for each file, and null for the unknown:
  file
  summary  result (won, lost or abandoned), width, height, mines, moves,
           three_bv, solved_three_bv, seconds, speed, forced_guesses,
           needless_guesses, ungraded, survival, luck, notice
  moves    for each: move, seconds, row, col, chord, mine, verdict, risk,
           alternative_row, alternative_col, alternative_risk, proof,
           given_away, low, high, method (exact or playouts)
"""


@click.command("review", epilog=_NOTES)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--playouts",
    type=options.CountType(),
    default=0,
    help="Estimate the win chance that each guess gave away, by playing on from it on N layouts.",
)
@click.option("--seed", default=0, show_default=True, help="The seed that draws those layouts.")
@options.count_option(
    "--budget", default=PLAY_BUDGET, help="The most steps of work for a position. Past it, a move may stay ungraded."
)
@options.workers_option
@click.option("--plot", type=options.OutputFile(), help="Save the chart of risk over time (.png, .svg, .pdf).")
@click.option("--csv", type=options.OutputFile(), help="Save the moves of one game, or the table of several.")
@options.json_option
@options.progress_option
def command(files: options.Texts, plot: Path | None, csv: Path | None, as_json: bool, **how: Any) -> None:
    """Grade each move of recorded games.

    A FILE is an AVF, EVF, MVF, RAWVF or RMV replay. Several give one table. One that cannot be read is reported and
    left out, and the exit status is 2. For a strategy's game, use `msolve replay --review`.

    \b
      msolve review game.rawvf --plot risk.png
      msolve review game.rawvf --playouts 100
    """
    if plot and len(files) > _MOST_CHARTS:
        raise click.UsageError(f"--plot draws at most {_MOST_CHARTS} games, not {len(files)}")
    if how["playouts"] and len(files) > 1 and not as_json:
        raise click.UsageError("the table of several games does not show playouts: give one file, or --json")
    replays = [(name, replay) for name in files if (replay := _read(name))]  # first, so that a bad one shows at once
    if not replays:
        sys.exit(2)
    named = [(name, review(replay, **how)) for name, replay in replays]
    report = Summaries([{"file": name} | game.summary for name, game in named]) if len(files) > 1 else named[0][1]
    try:
        click.echo(options.json_text([{"file": name} | game.to_dict() for name, game in named]) if as_json else report)
    finally:  # also if the reader of the output has gone
        if csv:
            report.to_csv(csv)
        if plot:
            from msolve.viz.review_charts import risk_charts

            pictures().save(risk_charts(named), plot)
    if len(named) < len(files):
        sys.exit(2)


def _read(name: str) -> Replay | None:
    """The game in a file, or None. Each line on stderr names the file, as there may be many."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: click.echo(f"msolve: {name}: {message}", err=True)
            return Replay.read(name)
    except MsolveError as error:
        click.echo(f"msolve: {error}", err=True)
        return None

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


@click.command("review")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--playouts", default=0, metavar="N", help="Estimate what each guess gave away, on N layouts.")
@click.option("--seed", default=0, show_default=True, help="The seed that draws those layouts.")
@click.option("--budget", default=PLAY_BUDGET, show_default=True, help="The steps of work for one position.")
@options.workers_option
@click.option("--plot", type=options.OutputFile(), help="Save the chart of risk over time (.png, .svg, .pdf).")
@click.option("--csv", type=options.OutputFile(), help="Save the moves of one game, or the table of several.")
@options.json_option
@options.progress_option
def command(files: options.Texts, plot: Path | None, csv: Path | None, as_json: bool, **how: Any) -> None:
    """Grade each move of recorded games.

    A FILE is an AVF, EVF, MVF, RAWVF or RMV replay. Several give one table. One that cannot be read is
    reported and left out, and the exit status is 2.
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

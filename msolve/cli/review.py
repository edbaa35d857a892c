"""`msolve review`: the graded moves of a replay file, or one table of several."""

from pathlib import Path
from typing import Any

import click

from msolve.board import PLAY_BUDGET
from msolve.cli import options
from msolve.cli.runs import pictures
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

    A FILE is an AVF, EVF, MVF, RAWVF or RMV replay. Several give one table.
    """
    if plot:
        pictures().check_path(plot)
    if plot and len(files) > _MOST_CHARTS:
        raise click.UsageError(f"--plot draws at most {_MOST_CHARTS} games, not {len(files)}")
    if how["playouts"] and len(files) > 1 and not as_json:
        raise click.UsageError("the table of several games does not show playouts: give one file, or --json")
    replays = list(map(Replay.read, files))  # all of them first, so that a bad one is refused at once
    named = [(name, review(replay, **how)) for name, replay in zip(files, replays, strict=True)]
    report = Summaries([{"file": name} | game.summary for name, game in named]) if len(named) > 1 else named[0][1]
    try:
        click.echo(options.json_text([{"file": name} | game.to_dict() for name, game in named]) if as_json else report)
    finally:  # also if the reader of the output has gone
        if csv:
            report.to_csv(csv)
        if plot:
            from msolve.viz.review_charts import risk_charts

            pictures().save(risk_charts(named), plot)

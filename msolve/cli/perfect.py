"""msolve perfect"""

from pathlib import Path
from typing import Any

import click

from msolve.cli import options, runs
from msolve.errors import BudgetExceeded
from msolve.lab.perfect import STEPS, perfect_play


@click.command("perfect")
@options.rules_options
@click.option("--start", type=options.CellType(), help="Find the value of this first click.  [default: the best]")
@click.option("--budget", type=options.CountType(), default=STEPS, help="Steps that it may take.  [default: 1e9]")
@options.workers_option
@click.option("--plot", type=options.OutputFile(), help="Save the board with its best starts (.png, .svg, .pdf).")
@options.json_option
@options.progress_option
def command(plot: Path | None, as_json: bool, **rest: Any) -> None:
    """Solve a small board: its exact win chance and its best first clicks.

    If the budget runs out, or after Ctrl-C, it gives the bounds that it has proved.

    \b
      msolve perfect --width 5 --height 5 --mines 4
      msolve perfect --width 5 --height 5 --mines 6 --budget 1e11
    """
    try:
        perfect = perfect_play(**rest)
    except (BudgetExceeded, KeyboardInterrupt) as stop:
        if as_json and (bounds := getattr(stop, "bounds", None)):
            click.echo(options.json_text({"is_exact": False, "bounds": [float(bound) for bound in bounds]}))
        raise
    runs.report(perfect, as_json, plot=plot)

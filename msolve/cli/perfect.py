"""msolve perfect"""

from pathlib import Path
from typing import Any

import click

from msolve.cli import options, runs
from msolve.errors import BudgetExceeded
from msolve.lab.perfect import STEPS, perfect_play

_SMALL_BOARD = "give a small board, such as --width 5 --height 5 --mines 4"
_NOTES = """
--json gives rules, is_exact, win_chance, wins, layouts, steps, start and starts. If the search stops early, it gives
only is_exact, which is then false, and bounds.
"""


@click.command("perfect", epilog=_NOTES)
@options.rules_options
@click.option("--start", type=options.CellType(), help="Find the value of this first click.  [default: the best]")
@options.count_option("--budget", default=STEPS, help="Stop the search after this many steps.")
@options.workers_option
@click.option("--plot", type=options.OutputFile(), help="Save the board with its best starts (.png, .svg, .pdf).")
@options.json_option
@options.progress_option
def command(plot: Path | None, as_json: bool, **rest: Any) -> None:
    """Solve a small board exactly.

    It gives the win chance of perfect play, and the best first clicks. Give --width, --height and --mines, for a board
    of at most 64 cells and 10,000,000 layouts. A dense one may need a larger budget, such as --budget 1e11. If the
    budget runs out, or after Ctrl-C, it gives the bounds that it has proved.

    \b
      msolve perfect --width 4 --height 4 --mines 4 --plot starts.png
      msolve perfect --width 5 --height 5 --mines 3 --start 0,0
    """
    try:
        perfect = perfect_play(**rest)
    except (BudgetExceeded, KeyboardInterrupt) as stop:
        bounds = getattr(stop, "bounds", None)
        if isinstance(stop, BudgetExceeded) and not bounds:
            raise BudgetExceeded(f"{stop}; {_SMALL_BOARD}") from None
        if as_json and bounds:
            click.echo(options.json_text({"is_exact": False, "bounds": [float(bound) for bound in bounds]}))
        raise
    runs.report(perfect, as_json, plot=plot)


for _option in command.params:
    if isinstance(_option, click.Option) and _option.name == "level":
        _option.hidden = True  # every level is too large to solve

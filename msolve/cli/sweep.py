"""msolve sweep"""

import re
from decimal import Decimal
from functools import partial
from typing import Any

import click

from msolve.cli import options, runs
from msolve.cli.options import Texts

_NUMBER = r"(-?\d{1,9}(?:\.\d{0,9})?|-?\.\d{1,9})"
_MOST_VALUES = 10_000


@click.command("sweep", epilog=options.STRATEGY_NOTE)
@options.rules_options
@click.option(
    "--over",
    multiple=True,
    required=True,
    metavar="NAME=VALUES",
    help="What to vary: density, mines, size, first-click, start, or a strategy's parameter. May be repeated.",
)
@options.strategy_option("specs", multiple=True, default=["best"], help="Who plays; see below. May be repeated.")
@options.set_option
@options.count_option("--games", default=1_000, help="How many games to play for each combination.")
@options.seed_option
@options.start_option
@click.option("--published", is_flag=True, help="Mark the published figures of the strategies in the chart.")
@runs.run_options
def command(over: Texts, specs: Texts, settings: Texts, published: bool, **rest: Any) -> None:
    """Measure the win rate at every combination of some values.

    Values are separated by commas, or given as FIRST:LAST:STEP. Starts are cells such as 0,0/3,3, or all, or quarter
    for the top left quarter of the board.

    \b
      msolve sweep --over density=0.1:0.25:0.05 --plot density.png
      msolve sweep --over size=9x9,16x16 --mines 10 --over first-click=safe,opening
      msolve sweep --level beginner --over start=quarter
      msolve sweep --over effort=0.5,1,2
    """
    from msolve.lab.sweep import sweep

    if published and not rest["plot"]:
        raise click.UsageError("--published marks the chart, so it needs --plot")
    axes = dict(map(_parse_axis, over))
    if len(axes) < len(over):
        raise click.UsageError("--over names the same thing twice; list its values together")
    board = {name: axes.pop(name) for name in ("density", "mines", "size", "first_click", "start") if name in axes}
    strategies = [options.parse_strategy(spec, settings) for spec in specs]
    runs.run(partial(sweep, strategies=strategies, parameters=axes), chart={"published": published}, **rest | board)


def _parse_axis(text: str) -> tuple[str, Any]:
    name, _, values = text.partition("=")
    name = name.replace("-", "_")
    if not name.isidentifier() or not values:
        raise click.UsageError(f"--over takes NAME=VALUES, such as density=0.1,0.2, not {text!r}")
    if name == "start":
        return name, values if values.isalpha() else [options.CellType()(cell) for cell in values.split("/")]
    if name == "size":
        return name, [options.parse_size(size) for size in values.split(",")]
    return name, [value for part in values.split(",") for value in _expand(part.strip())]


def _expand(text: str) -> list[Any]:
    """One value, or those of FIRST:LAST:STEP with both ends."""
    if not (match := re.fullmatch(f"{_NUMBER}:{_NUMBER}(?::{_NUMBER})?", text)):
        return [options.parse_value(text)]
    first, last, step = map(Decimal, match.groups("1"))
    if step <= 0 or not 0 <= (last - first) / step < _MOST_VALUES:
        raise click.UsageError(f"{text} must rise from FIRST to LAST in fewer than {_MOST_VALUES:,} steps")
    kind = float if "." in text else int
    return [kind(first + index * step) for index in range(int((last - first) / step) + 1)]

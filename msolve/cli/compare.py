"""msolve compare"""

import os
from functools import partial
from typing import Any

import click

from msolve.board import Position, Rules
from msolve.cli import options, runs
from msolve.cli.options import Texts
from msolve.lab.compare import compare
from msolve.lab.results import Results
from msolve.strategies.registry import BUILT_IN

_NOTES = f"""
{options.STRATEGY_NOTE}

--json gives games, score, sequential, decided, is_exact, notes, strategies and pairs. A strategy has its name and the
keys of `msolve simulate`. A pair has strategy, baseline, gained, lost, difference, low, high and p_value.
"""


@click.command("compare", epilog=_NOTES)
@click.argument("specs", metavar="STRATEGY...", nargs=-1)
@options.rules_options
@options.position_option
@options.strategy_option("more", multiple=True, help="Another way to name a strategy. May be repeated.")
@options.set_option
@click.option(
    "--games",
    type=options.CountType("all"),
    help="How many games each strategy plays; all plays every layout of a small board once.  [default: 10,000]",
)
@click.option("--seed", type=int, help="The seed that deals the boards.  [default: 0]")
@click.option(
    "--sequential", is_flag=True, help="Stop early once every pair is shown to differ, or to lie within --margin."
)
@click.option(
    "--margin", type=float, default=0, help="A gap in win rate that is too small to matter; 0.01 is one point."
)
@options.start_option
@runs.run_options
def command(specs: Texts, more: Texts, rules: Rules | Position, settings: Texts, **rest: Any) -> None:
    """Test which strategy wins more, on the same boards.

    Name two or more. The folder of a stored run may stand for one, and then supplies the rules, seed and games. --set
    applies to every strategy.

    \b
      msolve compare safest best --games 1000
      msolve compare best idea.py:guess --score expected --sequential
      msolve compare best best+idea.py:cautious
    """
    if len(strategies := [_contestant(spec, settings) for spec in specs + more]) < 2:
        raise click.UsageError("name at least two strategies, as in: msolve compare safest best")
    rules_typed = options.typed_options(*options.BOARD_OPTIONS, "first_click", "position")
    stored_rules = [run.position or run.rules for run in strategies if isinstance(run, Results)]
    runs.run(partial(compare, stored_rules[0] if stored_rules and not rules_typed else rules, strategies), **rest)


def _contestant(spec: str, settings: Texts) -> Any:
    if spec not in BUILT_IN and os.path.isdir(spec):
        return Results.load(spec)
    return options.parse_strategy(spec, settings)

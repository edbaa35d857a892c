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


@click.command("compare")
@click.argument("specs", metavar="STRATEGY...", nargs=-1)
@options.rules_options
@options.position_option
@click.option("--strategy", "more", multiple=True, help="Another way to name a strategy. May be repeated.")
@options.set_option
@click.option(
    "--games", type=options.CountType("all"), help="Games for each, or all: every layout once.  [default: 10000]"
)
@click.option("--seed", type=int, help="The seed that deals the boards.  [default: 0]")
@click.option("--sequential", is_flag=True, help="Stop before --games once every pair is decided.")
@click.option("--margin", type=float, default=0, help="A difference too small to matter; 0.01 is one point.")
@options.start_option
@runs.run_options
def command(specs: Texts, more: Texts, rules: Rules | Position, settings: Texts, **rest: Any) -> None:
    """Play strategies on the same boards and test their differences.

    A STRATEGY is a built-in name, module:name or file.py:name, with any settings after commas (best,effort=2). A tweak
    follows its base after a +. It may also be the folder of a stored run, which supplies the rules, seed and games.

    \b
      msolve compare safest best my_idea.py:guess
      msolve compare best best+my_idea.py:cautious --score expected
    """
    strategies = [_contestant(spec, settings) for spec in specs + more]
    rules_typed = options.typed_options(*options.BOARD_OPTIONS, "first_click", "position")
    stored_rules = [run.position or run.rules for run in strategies if isinstance(run, Results)]
    runs.run(partial(compare, stored_rules[0] if stored_rules and not rules_typed else rules, strategies), **rest)


def _contestant(spec: str, settings: Texts) -> Any:
    if spec not in BUILT_IN and os.path.isdir(spec):
        return Results.load(spec)
    return options.parse_strategy(spec, settings)

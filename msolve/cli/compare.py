"""msolve compare"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import msolve
from msolve.board import Rules
from msolve.cli import options, runs


@click.command("compare")
@click.argument("specs", metavar="STRATEGY...", nargs=-1)
@options.rules_options
@click.option("--strategy", "more_specs", multiple=True, help="Another way to name a strategy. May be repeated.")
@options.set_option
@click.option("--games", type=int, help="Games for each strategy.  [default: 10000]")
@click.option("--seed", type=int, help="The seed that deals the boards.  [default: 0]")
@click.option("--sequential", is_flag=True, help="Stop before --games once every pair is decided.")
@click.option("--margin", type=float, default=0, help="A difference too small to matter; 0.01 is one point.")
@options.start_option
@runs.run_options
def command(
    specs: tuple[str, ...],
    more_specs: tuple[str, ...],
    rules: Rules,
    settings: tuple[str, ...],
    as_json: bool,
    csv: Path | None,
    **rest: Any,
) -> None:
    """Play strategies on the same boards and test their differences.

    A STRATEGY is a built-in name, module:name or file.py:name, with any settings after commas (best,effort=2). It may
    also be the folder of a stored run, which then supplies the rules, seed and games.

    \b
      msolve compare safest best my_idea.py:guess
    """
    strategies = [_contestant(spec, settings) for spec in specs + more_specs]
    source = click.get_current_context().get_parameter_source
    rules_typed = any(
        source(name) != ParameterSource.DEFAULT for name in ("level", "width", "height", "mines", "first_click")
    )
    stored_rules = [run.rules for run in strategies if isinstance(run, msolve.Results)]
    with runs.running(**rest) as arguments:
        comparison = msolve.compare(
            stored_rules[0] if stored_rules and not rules_typed else rules, strategies, **arguments
        )
    runs.report(comparison, as_json, csv, rest["plot"])


def _contestant(spec: str, settings: tuple[str, ...]) -> Any:
    from msolve.strategies.registry import BUILT_IN

    if spec not in BUILT_IN and os.path.isdir(spec):
        return msolve.Results.load(spec)
    return options.parse_strategy(spec, settings)

"""msolve simulate"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import msolve
from msolve.cli import options, runs


@click.command("simulate")
@options.rules_options
@click.option(
    "--strategy",
    "spec",
    default="best",
    show_default=True,
    help="random, single-clue, safest, lookahead, best, module:name or file.py:name.",
)
@options.set_option
@click.option("--games", type=int, default=10_000, show_default=True, help="How many games to play.")
@options.seed_option
@options.start_option
@runs.run_options
def command(spec: str, settings: tuple[str, ...], as_json: bool, csv: Path | None, **rest: Any) -> None:
    """Play many games and report the win rate."""
    strategy = options.parse_strategy(spec, settings)
    with runs.running(**rest) as arguments:
        results = msolve.simulate(strategy=strategy, **arguments)
    runs.report(results, as_json, csv, rest["plot"])

"""msolve simulate"""

from functools import partial
from typing import Any

import click

from msolve.cli import options, runs
from msolve.lab.simulate import simulate
from msolve.strategies.registry import BUILT_IN

_STRATEGIES = f"{', '.join(BUILT_IN)}, module:name, file.py:name, or a tweak as best+file.py:name."


@click.command("simulate")
@options.rules_options
@options.position_option
@click.option("--strategy", "spec", default="best", show_default=True, help=_STRATEGIES)
@options.set_option
@click.option(
    "--games",
    type=options.CountType("all"),
    default=10_000,
    show_default=True,
    help="How many games to play, or all: every layout once.",
)
@options.seed_option
@options.start_option
@runs.run_options
def command(spec: str, settings: tuple[str, ...], **rest: Any) -> None:
    """Play many games and report the win rate."""
    runs.run(partial(simulate, strategy=options.parse_strategy(spec, settings)), **rest)

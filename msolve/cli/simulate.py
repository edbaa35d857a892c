"""msolve simulate"""

from functools import partial
from typing import Any

import click

from msolve.cli import options, runs
from msolve.lab.simulate import simulate

_NOTES = f"""
{options.STRATEGY_NOTE}

--json gives games, wins, win_rate, interval (95%), is_exact, losses, mean_guesses, fallbacks, read_exact_odds and
reused, and the setup: rules, strategy, seed, start and engine. --csv has a row for each game.
"""


@click.command("simulate", epilog=_NOTES)
@options.rules_options
@options.position_option
@options.strategy_option("spec", default="best", help="Who plays; see below.")
@options.set_option
@options.count_option(
    "--games", default=10_000, word="all", help="How many games to play; all plays every layout of a small board once."
)
@options.seed_option
@options.start_option
@runs.run_options
def command(spec: str, settings: tuple[str, ...], **rest: Any) -> None:
    """Play many games and report the win rate.

    \b
      msolve simulate --level beginner
      msolve simulate --width 20 --height 20 --mines 60 --plot chart.png
      msolve simulate --strategy safest --games 1e5 --out runs/safest
      msolve simulate --strategy idea.py:guess --set weight=0.2
    """
    runs.run(partial(simulate, strategy=options.parse_strategy(spec, settings)), **rest)

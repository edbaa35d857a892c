"""msolve diagnose"""

from typing import Any

import click

from msolve.cli import options, runs
from msolve.cli.options import Texts


@click.command("diagnose", epilog=options.STRATEGY_NOTE)
@click.argument("spec", metavar="STRATEGY")
@click.option(
    "--against", default="best", show_default=True, metavar="STRATEGY", help="The reference to measure against."
)
@options.rules_options
@options.position_option
@options.set_option
@options.count_option("--games", default=5_000, help="How many games STRATEGY plays.")
@options.count_option("--playouts", default=2, help="Where the two differ, play both moves out on this many layouts.")
@options.worst_option
@options.seed_option
@options.start_option
@runs.unstored_run_options
def command(spec: str, against: str, settings: Texts, worst: int, scheduler: str | None, **rest: Any) -> None:
    """Find the moves on which a strategy loses against another.

    The costs of those moves add up to the gap between the two win rates. --set is for STRATEGY alone. Ctrl-C prints the
    diagnosis so far.

    \b
      msolve diagnose safest --worst 3
      msolve diagnose idea.py:guess --against lookahead --plot gap.png
    """
    from msolve.lab.gaps.diagnose import diagnose

    as_json, csv, plot = (rest.pop(name) for name in ("as_json", "csv", "plot"))
    idea, reference = options.parse_strategy(spec, settings), options.parse_strategy(against)
    with runs.executor_at(scheduler) as executor:
        found = diagnose(strategy=idea, against=reference, executor=executor, **rest)
        try:
            found._examples = found.worst(worst, executor=executor) if worst and not found._was_interrupted else []
        finally:  # Ctrl-C among the examples does not lose the diagnosis
            runs.report(found, as_json, csv, plot)
    if found._was_interrupted:
        raise KeyboardInterrupt("interrupted; the diagnosis is that of the games so far")

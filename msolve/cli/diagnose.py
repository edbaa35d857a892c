"""msolve diagnose"""

from typing import Any

import click

from msolve.cli import options, runs
from msolve.cli.options import Texts


@click.command("diagnose")
@click.argument("spec", metavar="STRATEGY")
@click.option("--against", default="best", show_default=True, help="The reference, with any settings after commas.")
@options.rules_options
@options.position_option
@options.set_option
@click.option("--games", type=int, default=5_000, show_default=True, help="How many games STRATEGY plays.")
@click.option("--playouts", type=int, default=2, show_default=True, help="Layouts for each pair of moves.")
@click.option("--worst", type=click.IntRange(0), default=0, help="Also show this many of the costliest moves.")
@options.seed_option
@options.start_option
@runs.unstored_run_options
def command(spec: str, against: str, settings: Texts, worst: int, scheduler: str | None, **rest: Any) -> None:
    """Find the moves on which a strategy loses against a reference.

    STRATEGY is typed as in `msolve compare`, and --set is for it alone.

    \b
      msolve diagnose safest --worst 3
      msolve diagnose my_idea.py:guess --against tu --plot gap.png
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

"""msolve fit"""

from typing import Any

import click

from msolve.cli import options, runs
from msolve.cli.options import Texts


@click.command("fit", epilog=options.STRATEGY_NOTE)
@click.argument("spec", metavar="STRATEGY")
@click.option(
    "--over",
    multiple=True,
    required=True,
    metavar="NAME=LOW:HIGH",
    help="A parameter and its range. Only whole numbers are tried if neither the range nor the starting value has a "
    "decimal point. May be repeated.",
)
@options.rules_options
@options.position_option
@options.set_option
@options.count_option("--games", default=100_000, help="How many games to play in all, for the search and the test.")
@options.seed_option
@options.start_option
@runs.unstored_run_options
def command(spec: str, over: Texts, settings: Texts, scheduler: str | None, **rest: Any) -> None:
    """Find the values of a strategy's parameters that win most.

    The search starts from the values that STRATEGY has, and its result is tested against them on unseen boards. Ctrl-C
    prints the best so far.

    \b
      msolve fit idea.py:guess --over weight=0.0:0.3 --plot search.png
      msolve fit lookahead --over margin=0.0:0.3 --over candidates=1:20
    """
    from msolve.lab.search.fit import fit

    as_json, csv, plot = (rest.pop(name) for name in ("as_json", "csv", "plot"))
    if len(ranges := dict(map(_parse_range, over))) < len(over):
        raise click.UsageError("--over names the same parameter twice")
    with runs.executor_at(scheduler) as executor:
        fitted = fit(strategy=options.parse_strategy(spec, settings), ranges=ranges, executor=executor, **rest)
    runs.report(fitted, as_json, csv, plot)
    if fitted.comparison is None:
        raise KeyboardInterrupt("interrupted; the values are the best so far")


def _parse_range(text: str) -> tuple[str, Any]:
    name, _, ends = text.partition("=")
    if not (name := name.replace("-", "_")).isidentifier() or ends.count(":") != 1:
        raise click.UsageError(f"--over takes NAME=LOW:HIGH, such as weight=0.0:0.3, not {text!r}")
    return name, tuple(options.parse_value(end.strip()) for end in ends.split(":"))

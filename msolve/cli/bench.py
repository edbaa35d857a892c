"""`msolve bench`."""

import json

import click

from msolve.cli.options import STRATEGY_NOTE, json_option, parse_strategy
from msolve.strategies.bench import signature
from msolve.strategies.registry import BUILT_IN


@click.command(epilog=STRATEGY_NOTE)
@click.argument("strategies", metavar="[STRATEGY]...", nargs=-1)
@json_option
def command(strategies: tuple[str, ...], as_json: bool) -> None:
    """Print a signature of each strategy's play.

    It sums up the guesses in some fixed games, so it changes whenever the play does. It measures no time. Without a
    STRATEGY, all the built-in ones are listed.

    \b
      msolve bench safest lookahead
    """
    signatures = {name: signature(parse_strategy(name)) for name in strategies or BUILT_IN}
    click.echo(json.dumps(signatures) if as_json else "\n".join(f"{code}  {name}" for name, code in signatures.items()))

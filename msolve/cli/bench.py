"""`msolve bench`."""

import json

import click

from msolve.cli.options import json_option, parse_strategy
from msolve.strategies.bench import signature
from msolve.strategies.registry import BUILT_IN


@click.command()
@click.argument("strategies", nargs=-1)
@json_option
def command(strategies: tuple[str, ...], as_json: bool) -> None:
    """Print a signature that changes whenever a strategy's play does (default: all built-in ones)."""
    signatures = {name: signature(parse_strategy(name)) for name in strategies or BUILT_IN}
    click.echo(json.dumps(signatures) if as_json else "\n".join(f"{code}  {name}" for name, code in signatures.items()))

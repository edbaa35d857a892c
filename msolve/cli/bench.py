"""`msolve bench`."""

from __future__ import annotations

import json

import click

import msolve


@click.command()
@click.argument("strategies", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(strategies: tuple[str, ...], as_json: bool) -> None:
    """Print a signature that changes whenever a strategy's play does (default: all built-in ones)."""
    from msolve.strategies.bench import signature
    from msolve.strategies.registry import BUILT_IN

    signatures = {name: signature(msolve.strategy(name)) for name in strategies or BUILT_IN}
    click.echo(json.dumps(signatures) if as_json else "\n".join(f"{code}  {name}" for name, code in signatures.items()))

"""The built-in strategies, and the one way from a name or a function to a Strategy."""

from __future__ import annotations

from dataclasses import replace
from hashlib import sha256
from numbers import Real
from typing import Any

from msolve.errors import MsolveError
from msolve.strategies import network, own
from msolve.strategies.base import Deduction, Strategy, StrategyLike
from msolve.strategies.parameters import PARAMETERS


def with_network(base: Strategy, weights: bytes) -> Strategy:
    return replace(base, network=weights, code=sha256(weights).hexdigest()[:16])


def _thinker(name: str, description: str) -> Strategy:
    defaults = {key: getattr(parameter, name) for key, parameter in PARAMETERS.items()}
    return with_network(Strategy(name, "exact", "2", defaults, description), network.read())


# A version changes whenever play does; the bench signatures in the tests hold that.
BUILT_IN = {
    built_in.name: built_in
    for built_in in (
        Strategy("random", "none", "1", description="Opens hidden cells at random."),
        Strategy("single-clue", "single-clue", "1", description="Deduces from one clue at a time; guesses at random."),
        Strategy("safest", "exact", "1", description="Deduces exactly; guesses the cell least likely to be a mine."),
        _thinker("lookahead", "Tries the clues of a few guesses, and solves small endgames."),
        _thinker("best", "The strongest there is: more guesses tried, a third move, and larger endgames."),
    )
}


def strategy(
    spec: StrategyLike, *, deduction: Deduction | None = None, version: str | None = None, **parameters: Any
) -> Strategy:
    """A Strategy from a built-in name, a function `(analysis, rng) -> cell`, "module:name" or "file.py:name".

    `parameters` go to the function, or change a built-in strategy's: `strategy("best", effort=4)`. `deduction`
    ("exact", "single-clue" or "none") and `version` are for own heuristics.
    """
    if isinstance(spec, str) and ":" not in spec:
        if spec not in BUILT_IN:
            raise MsolveError(f"no strategy {spec!r}: use {', '.join(BUILT_IN)}, module:name or file.py:name")
        spec = BUILT_IN[spec]
    if not isinstance(spec, Strategy):
        return own.load(spec, deduction, version, parameters)
    if deduction is None and version is None and not parameters:
        return spec
    if spec.function:
        merged = spec.parameters | parameters
        changed = own.load(spec.function, deduction or spec.deduction, version or spec.version, merged)
        return replace(changed, name=spec.name)
    if deduction not in (None, spec.deduction) or version not in (None, spec.version):
        raise MsolveError(f"the deduction and version of the built-in strategy {spec.name} are fixed")
    if spec.network and "network" in parameters:
        spec = with_network(spec, network.read(parameters.pop("network")))
    return replace(spec, parameters=spec.parameters | {key: _checked(spec, key, parameters[key]) for key in parameters})


def _checked(base: Strategy, key: str, value: Any) -> float:
    if key not in base.parameters:
        known = f"its parameters are {', '.join(base.parameters)}" if base.parameters else "it has none"
        raise MsolveError(f"{base.name} has no parameter {key!r}; {known}")
    low, high = PARAMETERS[key].low, PARAMETERS[key].high
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise MsolveError(f"{key} must be a number from {low:g} to {high:g}, not {value!r}")
    return int(float(value)) if float(value).is_integer() else float(value)

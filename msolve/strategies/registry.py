"""The built-in strategies, the one way from a name or a function to a Strategy, and from that to its guesser."""

from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any

from msolve.board import Shape
from msolve.errors import MsolveError
from msolve.strategies.builtin import deep, network
from msolve.strategies.builtin.lookahead import LookaheadGuesser
from msolve.strategies.builtin.parameters import defaults_of
from msolve.strategies.builtin.random import RandomGuesser
from msolve.strategies.builtin.safest import SafestGuesser
from msolve.strategies.guesser import Guesser
from msolve.strategies.own import kinds as own
from msolve.strategies.own.heuristic import OwnGuesser
from msolve.strategies.own.model import ModelGuesser
from msolve.strategies.own.tweak import TweakGuesser
from msolve.strategies.published.dssp import DsspGuesser
from msolve.strategies.published.minesolve import MinesolveGuesser
from msolve.strategies.published.studholme import StudholmeGuesser
from msolve.strategies.published.tu import TuGuesser
from msolve.strategies.record import Deduction, Heuristic, Strategy, StrategyLike

BUILT_IN: dict[str, Strategy] = {}  # the latest version of each
_VERSIONS: dict[tuple[str, str | None], Strategy] = {}  # all that can be played, by name and version
_GUESSERS: dict[str, type[Guesser]] = {}


def with_network(base: Strategy, weights: bytes) -> Strategy:
    return replace(base, network=weights, code=sha256(weights).hexdigest()[:16])


def _add(name: str, guesser: type[Guesser], deduction: Deduction, version: int, about: str, **defaults: Any) -> None:
    assert defaults.keys() <= guesser.ranges.keys(), f"each parameter of {name} needs a range"
    built_in, _GUESSERS[name] = Strategy(name, deduction, str(version), defaults, about), guesser
    BUILT_IN[name] = with_network(built_in, network.read()) if issubclass(guesser, LookaheadGuesser) else built_in
    _VERSIONS[name, str(version)] = BUILT_IN[name]


# A version changes whenever play does; the bench signatures in the tests hold that.
_add("random", RandomGuesser, "none", 1, "Opens hidden cells at random.")
_add("single-clue", RandomGuesser, "single-clue", 1, "Deduces from one clue at a time; guesses at random.")
_add("safest", SafestGuesser, "exact", 1, "Deduces exactly; guesses the cell least likely to be a mine.")
_LOOKAHEAD, _BEST = "Tries a few guesses, and small endgames.", "The strongest: more guesses, and larger endgames."
_add("lookahead", LookaheadGuesser, "exact", 2, _LOOKAHEAD, **defaults_of("lookahead", 2))
_add("best", LookaheadGuesser, "exact", 2, _BEST, **defaults_of("best", 2))
_add("best", LookaheadGuesser, "exact", 3, _BEST, **defaults_of("best", 3))
OURS = tuple(BUILT_IN)  # `deep` is too slow for their charts, and the others are from the literature
_add("deep", deep.DeepGuesser, "exact", 1, "As best, with playouts on close guesses. It is slow.", **deep.DEFAULTS)
_add("dssp", DsspGuesser, "single-clue", 1, "Becerra's double set single point strategy.", random_start=1)
_add("studholme", StudholmeGuesser, "exact", 1, "Studholme's constraint solver.", least_interior_risk=0.01)
_add("tu", TuGuesser, "exact", 1, "The filter chains of Tu and others.", filters="PSEQ", endgame=0)
_add("minesolve", MinesolveGuesser, "exact", 1, "minesolve's search for the safest few clicks.", depth=1)


def strategy(
    spec: StrategyLike, *, deduction: Deduction | None = None, version: str | int | None = None, **parameters: Any
) -> Strategy:
    """A strategy with its settings, such as `strategy("best", effort=4)`.

    Args:
        spec: A built-in name, a function `(analysis, rng) -> cell`, "module:name", "file.py:name" or a Strategy.
        deduction: Which safe cells are opened for an own heuristic: "exact" (all of them), "single-clue" or "none".
        version: Of a built-in strategy, by default the latest. For an own heuristic, any text that tells its stored
            runs apart where its code hash cannot.
        parameters: Passed to the function, or changes to a built-in strategy's parameters.
    """
    if isinstance(spec, str) and ":" not in spec:
        if spec not in BUILT_IN:
            raise MsolveError(f"no strategy {spec!r}: use {', '.join(BUILT_IN)}, module:name or file.py:name")
        spec = BUILT_IN[spec]
    settings = {"deduction": deduction, "version": version, **parameters}
    if not isinstance(spec, Strategy):
        return own.load(spec, own.HEURISTIC, settings)
    if spec.function is not None:
        return spec if deduction is None and version is None and not parameters else own.changed(spec, settings)
    if deduction not in (None, spec.deduction):
        raise MsolveError(f"the deduction of the built-in strategy {spec.name} is fixed")
    return _changed(spec if version is None else _pinned(spec, str(version)), parameters)


def _pinned(spec: Strategy, version: str) -> Strategy:
    if version != spec.version and (original := original_of(spec)):
        spec = _converted(spec, original, _version(original.name, version))
    return replace(spec, is_pinned=True)


def earlier_version(spec: Strategy) -> Strategy | None:
    """The version before this built-in strategy's, if that can be played and has the parameters that were changed."""
    if original := original_of(spec):
        with suppress(MsolveError):
            return _converted(spec, original, _version(original.name, str(int(str(original.version)) - 1)))
    return None


def _converted(spec: Strategy, original: Strategy, other: Strategy) -> Strategy:
    """The `other` version, with all in which `spec` differs from its `original`."""
    kept = {key: vars(spec)[key] for key in ("name", "version", "code") if vars(spec)[key] != vars(original)[key]}
    parameters = {key: value for key, value in spec.parameters.items() if value != original.parameters[key]}
    return _changed(replace(other, network=spec.network if "code" in kept else other.network, **kept), parameters)


def _version(name: str, version: str | None) -> Strategy:
    if (name, version) not in _VERSIONS:
        known = " and ".join(str(number) for each, number in _VERSIONS if each == name)
        raise MsolveError(f"this msolve plays version {known} of {name}, not {version}")
    return _VERSIONS[name, version]


def tweak(base: StrategyLike, function: Heuristic | str, *, version: str | None = None, **parameters: Any) -> Strategy:
    """A strategy that plays as `base` does, but where a function answers with another guess.

    Args:
        base: Anything that `msolve.strategy` takes. The deduction and the first click are its own.
        function: Called as `(analysis, rng, advice)` at each guess, where `advice` is the base's Advice. It returns
            a cell, or None to keep `advice.cell`. It may be named as "module:name" or "file.py:name".
        version, parameters: As for an own heuristic in `msolve.strategy`.
    """
    played = strategy(base)
    return own.load(function, Strategy("tweak", played.deduction, base=played), {"version": version, **parameters})


def batched(
    model: Heuristic | str, deduction: Deduction = "none", *, version: str | None = None, **parameters: Any
) -> Strategy:
    """A strategy that plays many games in step, with one call of a model for each move of them all.

    Args:
        model: From an int8 array of clues [game, row, col], -1 where hidden, to scores of the same shape. The hidden
            cell with the highest score is opened. It may be named as "module:name" or "file.py:name".
        deduction: Which safe cells are opened for it: "none", "single-clue" or "exact".
        version, parameters: As for an own heuristic in `msolve.strategy`.
    """
    settings = {"deduction": deduction, "version": version, **parameters}
    return own.load(model, Strategy("model", is_batched=True), settings)


def restored(stored: Strategy, spec: StrategyLike) -> Strategy:
    """A user's function, or its name, with all else that a stored run holds of its strategy."""
    found = own.find(spec) if isinstance(spec, str) else spec
    settings = {"deduction": stored.deduction, "version": stored.version, **stored.parameters}
    if isinstance(found, Strategy) or not (stored.base or stored.is_batched):
        return strategy(found, **settings)
    return own.load(found, replace(stored, base=stored.base and strategy(stored.base)), settings)


def _changed(spec: Strategy, parameters: dict[str, Any]) -> Strategy:
    """A built-in strategy with other parameters. One from a stored run gets back the network that runs do not hold."""
    original = original_of(spec)
    if original and original.network and "network" in parameters:
        spec = with_network(spec, network.read(parameters.pop("network")))
    if not original or not (spec.network or spec.code == original.code):
        raise MsolveError(f"a stored run holds no code and no network: give {spec.name} itself as the strategy")
    if spec.name == original.name and not spec.description and spec.version is not None:
        _version(spec.name, spec.version)
    ranges = {key: _GUESSERS[original.name].ranges[key] for key in original.parameters}
    for key in sorted(parameters.keys() - ranges.keys()):
        known = f"its parameters are {', '.join(ranges)}" if ranges else "it has none"
        which = spec.name if original is BUILT_IN[original.name] else f"version {original.version} of {spec.name}"
        raise MsolveError(f"{which} has no parameter {key!r}; {known}")
    checked = {key: ranges[key].check(key, value) for key, value in parameters.items()}
    return replace(spec, parameters=spec.parameters | checked, network=spec.network or original.network)


def original_of(strategy: Strategy) -> Strategy | None:
    """The built-in strategy of which this is a variant, perhaps a renamed one. None if none, or unclear."""
    alike = [
        built_in
        for built_in in _VERSIONS.values()
        if strategy.function is None
        and not (strategy.base or strategy.is_batched)
        and (built_in.parameters.keys(), bool(built_in.code)) == (strategy.parameters.keys(), bool(strategy.code))
        and (built_in.deduction == strategy.deduction or strategy.network)
    ]
    for clue in ("name", "description", "version"):
        if matches := [built_in for built_in in alike if getattr(built_in, clue) == getattr(strategy, clue)]:
            return matches[0] if len({_GUESSERS[match.name] for match in matches}) == 1 else None
    return next(iter(alike), None)


def guesser_for(strategy: Strategy, shape: Shape) -> Guesser:
    """What plays a strategy. This is the one place that tells the kinds of strategy apart."""
    if strategy.base:
        return TweakGuesser(strategy, guesser_for(strategy.base, shape))
    if original := original_of(strategy):
        return _GUESSERS[original.name](strategy, shape)
    return (ModelGuesser if strategy.is_batched else OwnGuesser)(strategy, shape)

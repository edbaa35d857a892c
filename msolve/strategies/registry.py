"""The built-in strategies, and the one way from a name, a function or a record to a Strategy that can play."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from msolve.board import Shape
from msolve.errors import MsolveError
from msolve.strategies.builtin import network, perfect
from msolve.strategies.builtin.deep import DEEP, DeepGuesser
from msolve.strategies.builtin.lookahead import LookaheadGuesser
from msolve.strategies.builtin.parameters import BEST, LOOKAHEAD, Range
from msolve.strategies.builtin.simple import RandomGuesser, SafestGuesser
from msolve.strategies.guesser import Guesser
from msolve.strategies.own.agent import Agent, Parser, Prompter
from msolve.strategies.own.heuristic import Heuristic
from msolve.strategies.own.loading import find
from msolve.strategies.own.model import Model
from msolve.strategies.own.tweak import Tweak
from msolve.strategies.published.dssp import DsspGuesser
from msolve.strategies.published.minesolve import MinesolveGuesser
from msolve.strategies.published.studholme import StudholmeGuesser
from msolve.strategies.published.tu import TuGuesser
from msolve.strategies.record import Deduction, Function, Kind, Strategy, StrategyLike
from msolve.wording import did_you_mean


@dataclass(frozen=True)
class BuiltIn(Strategy):
    """One of msolve's strategies. Its name, version, parameters and network decide all of its play."""

    kind: Kind = field(default="built-in", init=False)
    network: bytes | None = field(default=None, kw_only=True, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", self.network and sha256(self.network).hexdigest()[:16])

    def _guesser(self, shape: Shape) -> Guesser:
        return _GUESSERS[self.name](self, shape)

    def _changed(self, deduction: Deduction | None, version: str | None, parameters: dict[str, Any]) -> BuiltIn:
        usual = built_in(self.name, self.version)
        if deduction not in (None, usual.deduction) or self.deduction != usual.deduction:
            raise MsolveError(f"the deduction of the built-in strategy {self.name} is fixed")
        if version not in (None, self.version):
            if self != usual:
                raise MsolveError(f"choose the version of {self.name} together with its other settings, not after them")
            return built_in(self.name, version)._changed(deduction, None, parameters)
        if self is usual and not parameters:
            return self
        values, ranges = usual.parameters | self.parameters | parameters, _GUESSERS[self.name].ranges
        weights = network.read(values.pop("network")) if usual.network and "network" in values else self.network
        for key in sorted(values.keys() - ranges.keys()):
            known = f"its parameters are {', '.join(ranges)}" if ranges else "it has none"
            raise MsolveError(f"{self.name} has no parameter {key!r}; {known}")
        return replace(self, parameters={key: ranges[key].check(key, values[key]) for key in values}, network=weights)


BUILT_IN: dict[str, BuiltIn] = {}  # the latest version of each
_VERSIONS: dict[tuple[str, str | None], BuiltIn] = {}
_GUESSERS: dict[str, type[Guesser]] = {}


def _add(name: str, guesser: type[Guesser], deduction: Deduction, version: int, about: str, **defaults: Any) -> None:
    checked = {key: guesser.ranges[key].check(key, value) for key, value in defaults.items()}
    weights, _GUESSERS[name] = network.read() if issubclass(guesser, LookaheadGuesser) else None, guesser
    BUILT_IN[name] = BuiltIn(name, deduction, str(version), checked, about, network=weights)
    _VERSIONS[name, str(version)] = BUILT_IN[name]


# A version changes whenever play does; the bench signatures in the tests hold that.
_add("random", RandomGuesser, "none", 1, "Opens hidden cells at random.")
_add("single-clue", RandomGuesser, "single-clue", 1, "Deduces from one clue at a time; guesses at random.")
_add("safest", SafestGuesser, "exact", 1, "Deduces exactly; guesses the cell least likely to be a mine.")
_add("lookahead", LookaheadGuesser, "exact", 2, "Tries a few guesses, and small endgames.", **LOOKAHEAD)
_add("best", LookaheadGuesser, "exact", 2, "As best, without the narrow search.", **BEST | {"narrow_layouts": 0})
_add("best", LookaheadGuesser, "exact", 3, "Tries more guesses, and larger endgames.", **BEST)
OURS = tuple(BUILT_IN)  # `deep` is too slow for their charts, and the others are from the literature
_add("deep", DeepGuesser, "exact", 1, "As best, with playouts on close guesses. It is slow.", **DEEP)
_add("dssp", DsspGuesser, "single-clue", 1, "Becerra's double set single point strategy.", random_start=1)
_add("studholme", StudholmeGuesser, "exact", 1, "Studholme's constraint solver.", least_interior_risk=0.01)
_add("tu", TuGuesser, "exact", 1, "The filter chains of Tu and others.", filters="PSEQ", endgame=0)
_add("minesolve", MinesolveGuesser, "exact", 1, "minesolve's search for the safest few clicks.", depth=1)


def built_in(name: str, version: str | None = None) -> BuiltIn:
    """A built-in strategy with its usual parameters, by default of the latest version."""
    if name == perfect.NAME:
        raise MsolveError("perfect play is found for one board at a time: use perfect_play(rules).strategy")
    if name not in BUILT_IN:
        forms = f"{', '.join(BUILT_IN)}, or your own function as file.py:name or module:name"
        raise MsolveError(f"no strategy {name!r}{did_you_mean(name, BUILT_IN)}: use {forms}")
    if version is not None and (name, version) not in _VERSIONS:
        known = " and ".join(str(number) for each, number in _VERSIONS if each == name)
        raise MsolveError(f"this msolve plays version {known} of {name}, not {version}")
    return _VERSIONS.get((name, version), BUILT_IN[name])


def takes_whole_numbers(strategy: Strategy, parameter: str) -> bool:
    """Whether it is built in, and allows that parameter no other values."""
    allowed = _GUESSERS[strategy.name].ranges[parameter] if isinstance(strategy, BuiltIn) else None
    return isinstance(allowed, Range) and (allowed.is_whole or allowed.is_switch)


def strategy(
    spec: StrategyLike, *, deduction: Deduction | None = None, version: str | int | None = None, **parameters: Any
) -> Strategy:
    """A strategy with its settings, such as `strategy("best", effort=4)`.

    An own heuristic may return None on an untouched board, for the usual first click. If an array that it reads is past
    the budget, msolve makes a cheaper guess for it, which counts under `fallbacks`. To stay at the level of a lesser
    `deduction`, it reads only `position`, `rules`, `deduced_mine_mask`, `frontier` and `components` of its Analysis.
    The rest is exact, as are `analyze`, `advise`, `count`, `deduce` and `probabilities`, and its results say when it
    has used them.

    Args:
        spec: A built-in name, a function `(analysis, rng) -> cell`, "module:name", "file.py:name" or a Strategy.
        deduction: Which safe cells are opened for an own heuristic: "exact" (all of them), "single-clue" or "none".
        version: Of a built-in strategy, by default the latest. For an own heuristic, any text for its results to show.
        parameters: Passed to the function, or changes to a built-in strategy's parameters.
    """
    found = (find if ":" in spec else built_in)(spec) if isinstance(spec, str) else spec
    if isinstance(found, list | tuple | dict):
        raise MsolveError("this takes one strategy; to play several on the same boards, use msolve.compare")
    if not isinstance(found, Strategy):
        found = Heuristic.of(found)
    elif type(found) is Strategy and (found.kind, found.name) == ("built-in", perfect.NAME):
        found = perfect.Perfect.from_record(found)
    elif type(found) is Strategy and found.kind == "built-in":  # as a stored run has it, with no network but the hash
        usual = built_in(found.name, found.version)
        if found.code == usual.code or "network" in parameters:
            found = replace(usual, parameters=found.parameters)
    return found._changed(deduction, None if version is None else str(version), parameters)


def tweak(base: StrategyLike, function: Function | str, *, version: str | None = None, **parameters: Any) -> Strategy:
    """A strategy that plays as `base` does, but where a function answers with another guess.

    Its `rng` is its own, so a tweak that always returns None plays exactly the base's games. If an array that it reads
    is past the budget, the base's move stands and counts under `fallbacks`.

    Args:
        base: Anything that `msolve.strategy` takes. The deduction and the first click are its own.
        function: Called as `(analysis, rng, advice)` at each guess, where `advice` is the base's Advice. It returns
            a cell, or None to keep `advice.cell`. It may be named as "module:name" or "file.py:name".
        version, parameters: As for an own heuristic in `msolve.strategy`.
    """
    if (played := strategy(base)).is_agent:
        raise MsolveError("an agent cannot be tweaked: change its reply in `ask`, or its move in `parse`")
    return strategy(Tweak.of(function, played.deduction, played), version=version, **parameters)


def batched(
    model: Function | str, deduction: Deduction = "none", *, version: str | None = None, **parameters: Any
) -> Strategy:
    """A strategy that plays many games in step, with one call of a model for each move of them all.

    Up to 1,000 games share a call, but as the base of a tweak and in `playouts` the model gets one board at a time. Its
    scores may be anything that `numpy.asarray` reads, such as `.detach().cpu()` of a tensor. If it raises, or gives a
    wrong shape or a NaN on a hidden cell, the run stops with a StrategyError that shows the position.

    Args:
        model: From an int8 array of clues [game, row, col], -1 where hidden, to scores of the same shape. The hidden
            cell with the highest score is opened. It may be named as "module:name" or "file.py:name".
        deduction: Which safe cells are opened for it: "none", "single-clue" or "exact".
        version, parameters: As for an own heuristic in `msolve.strategy`.
    """
    return strategy(Model.of(model), deduction=deduction, version=version, **parameters)


def agent(
    ask: Function | str,
    retries: int = 0,
    *,
    prompt: Prompter | None = None,
    parse: Parser | None = None,
    deduction: Deduction = "none",
    version: str | None = None,
    **parameters: Any,
) -> Strategy:
    """A strategy that is asked in text and answers in text, such as a language model. Its games are kept whole.

    Each call stands alone, with no earlier moves or replies in its prompt. Only the end of a reply counts, as in `3 4`,
    `(3, 4).`, `<answer>3 4</answer>` or `**row 3, column 4**`. Calls run one at a time, unless `workers` lets more
    overlap in threads.

    If `ask` raises or returns no text, no game is lost. The run stops with a StrategyError once the other games under
    way are finished. The finished games are in `out`, and in the error's `finished`. After Ctrl-C no call begins, and
    those under way in threads are waited for until a second Ctrl-C. The calls of an unfinished game are not kept.

    A run records `retries`, `version` and the parameters, but not `prompt` or `parse`, so `resume=True` vouches for
    those too. Only `simulate`, `compare`, `sweep` and `grade` take an agent. It cannot be tweaked, scored without luck
    or run with `games="all"`.

    Args:
        ask: From a prompt to a reply, which is a move if it ends in "ROW COL". It may be named as "module:name" or
            "file.py:name".
        retries: How often an illegal or unreadable reply is asked for again, before it loses the game as an
            "illegal move" or an "unreadable reply".
        prompt: From a Position to the prompt. The usual one has the rules, the total and the labelled board.
        parse: From a reply to (row, col), or to None if it is unreadable.
        deduction: Which safe cells are opened for it, without a call: "none", "single-clue" or "exact".
        version, parameters: As for an own heuristic in `msolve.strategy`.
    """
    given: dict[str, Any] = {name: it for name, it in {"prompt": prompt, "parse": parse}.items() if it is not None}
    for name in (name for name in given if not callable(given[name])):
        raise MsolveError(f"{name} must be a function, not {given[name]!r:.60}")
    return strategy(
        replace(Agent.of(ask), **given), deduction=deduction, version=version, retries=retries, **parameters
    )


def restored(record: Strategy, spec: StrategyLike) -> Strategy:
    """A user's function, or its name, with all else that a stored run holds of its strategy."""
    found = find(spec) if isinstance(spec, str) else spec
    if not isinstance(found, Strategy):
        kind = Tweak if record.base else Model if record.is_batched else Heuristic
        found = kind.of(found, record.deduction, record.base and strategy(record.base))
    return strategy(found, deduction=record.deduction, version=record.version, **record.parameters)

"""What a strategy is."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from msolve.parallel.packing import pack

Deduction = Literal["none", "single-clue", "exact"]
DEDUCTIONS: tuple[Deduction, ...] = get_args(Deduction)
Heuristic = Callable[..., Any]  # (analysis, rng, **parameters) -> cell


@dataclass(frozen=True)
class Strategy:
    """A way to play, as `msolve.strategy` returns it and as stored runs record it. Its guesser does the playing.

    Attributes:
        name, description: What it is called, and a line about it.
        deduction: Which safe cells the game loop opens for it. The strategy picks all other moves.
        version: Changes whenever a built-in strategy's play does. An own heuristic's is the user's to set.
        parameters: Its settings by name.
        function: The function of an own heuristic or a tweak, or the model of `batched`.
        network: The content of the network file of `lookahead` or `best`.
        code: The hash of the function or of the network.
        base: The strategy that a tweak changes.
        is_batched: Whether the function is a model, which scores many positions at once.
        is_pinned: Whether the version of a built-in strategy was asked for, so that no other may stand in.
    """

    name: str
    deduction: Deduction = "exact"
    version: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict, hash=False)
    description: str = ""
    function: Heuristic | None = field(default=None, compare=False, repr=False)
    code: str | None = None
    network: bytes | None = field(default=None, compare=False, repr=False)
    base: "Strategy | None" = field(default=None, repr=False)
    is_batched: bool = field(default=False, repr=False)
    is_pinned: bool = field(default=False, compare=False, repr=False)

    @property
    def identity(self) -> dict[str, Any]:
        """All that decides its play, as stored results record it."""
        usual = {key: getattr(self, key) for key in ("name", "version", "deduction", "parameters", "code")}
        kind = {"base": self.base and self.base.identity, "is_batched": self.is_batched}
        return usual | {key: value for key, value in kind.items() if value}

    _packs_itself = True  # tells `pack` not to call `__reduce__`, which calls `pack`

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain pickle sends a function by its name, which one from a file or a lambda does not have."""
        with suppress(Exception):  # then its name is the last chance
            return pickle.loads, (pack(self, ()),)
        return Strategy, tuple(vars(self).values())

    def __copy__(self) -> "Strategy":
        return replace(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Strategy":
        return replace(self, parameters=deepcopy(self.parameters, memo))


StrategyLike = str | Heuristic | Strategy


def lineage(strategy: Strategy) -> list[Strategy]:
    """The strategy and, if it is a tweak, its base, and so on."""
    return [strategy, *(lineage(strategy.base) if strategy.base else ())]


def functions_of(*strategies: Strategy) -> list[Heuristic]:
    """The user's code that they call."""
    return [each.function for strategy in strategies for each in lineage(strategy) if each.function is not None]

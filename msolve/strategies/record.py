"""What a run records of a strategy. The classes that can play build on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

from msolve.board import Shape
from msolve.errors import MsolveError

if TYPE_CHECKING:
    from msolve.strategies.guesser import Guesser

Deduction = Literal["none", "single-clue", "exact"]
DEDUCTIONS: tuple[Deduction, ...] = get_args(Deduction)
Kind = Literal["built-in", "heuristic", "tweak", "model", "agent", "program"]
Function = Callable[..., Any]


@dataclass(frozen=True)
class Strategy:
    """The record of a way to play. `strategy`, `tweak`, `batched` and `agent` return subclasses, which can play it.

    Attributes:
        name, description: What it is called, and a line about it.
        deduction: Which safe cells the game loop opens for it. The strategy picks all other moves.
        version: Changes whenever a built-in strategy's play does. An own heuristic's is the user's to set.
        parameters: Its settings by name.
        kind: "built-in", "heuristic", "tweak", "model", "agent", or "program" for one that played outside msolve.
        code: The hash of the network of `lookahead` or `best`.
        base: The strategy that a tweak changes.
        function: The function of an own heuristic, a tweak or an agent, or the model of `batched`. No record has it.
        network: The content of the network file of `lookahead` or `best`. No record has it.
    """

    name: str
    deduction: Deduction = "exact"
    version: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict, hash=False)
    description: str = ""
    kind: Kind | None = field(default=None, kw_only=True)
    code: str | None = field(default=None, kw_only=True)
    base: Strategy | None = field(default=None, kw_only=True, repr=False)
    function: Function | None = field(default=None, init=False, repr=False, hash=False)
    network: bytes | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def identity(self) -> dict[str, Any]:
        """What stored results record of it."""
        plain = {key: getattr(self, key) for key in ("name", "kind", "version", "deduction", "parameters", "code")}
        return plain | ({"base": self.base.identity} if self.base else {})

    @property
    def is_batched(self) -> bool:
        """Whether it is a model, which scores many positions at once."""
        return self.kind == "model"

    @property
    def is_agent(self) -> bool:
        """Whether it is asked in text. Its calls may cost money and need not repeat, so its moves are kept."""
        return self.kind == "agent"

    def _guesser(self, shape: Shape) -> Guesser:
        """What plays it on boards of one shape."""
        raise self._unplayable()

    def _changed(self, deduction: Deduction | None, version: str | None, parameters: dict[str, Any]) -> Strategy:
        """The same with these settings of `msolve.strategy`."""
        raise self._unplayable()

    def _unplayable(self) -> MsolveError:
        if self.kind is None:
            return MsolveError(f"Strategy({self.name!r}) is only a record, and cannot play: use msolve.strategy")
        if self.kind == "program":
            return MsolveError(f"{self.name} played outside msolve, and cannot play in it: compare its Results")
        given = f'msolve.strategy("{self.name}", network=FILE)' if self.code else f"{self.name} itself"
        return MsolveError(f"a stored run holds no code and no network: give {given} as the strategy (--strategy)")


StrategyLike = str | Function | Strategy


def lineage(strategy: Strategy) -> list[Strategy]:
    """The strategy and, if it is a tweak, its base, and so on."""
    return [strategy, *(lineage(strategy.base) if strategy.base else ())]


def functions_of(*strategies: Strategy) -> list[Function]:
    """The user's code that each run starts afresh. An agent's is left as it is: its caches may hold paid replies."""
    own = (each for strategy in strategies for each in lineage(strategy) if not each.is_agent)
    return [each.function for each in own if each.function is not None]

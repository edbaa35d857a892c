"""What heuristics, tweaks and models share: a user's function, its settings, and calling it."""

from __future__ import annotations

import inspect
import pickle
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from traceback import extract_tb
from typing import Any, ClassVar, Self

import numpy as np

from msolve.board import one_of
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.exact_use import exact_uses
from msolve.parallel.packing import pack
from msolve.strategies.guesser import Guesser
from msolve.strategies.own.loading import find
from msolve.strategies.record import DEDUCTIONS, Deduction, Function, Strategy
from msolve.strategies.turn import Turn


@dataclass(frozen=True)
class OwnStrategy(Strategy):
    """A strategy with a user's function in it. msolve cannot know what else that reads, or whether it has changed."""

    function: Function = field(kw_only=True, repr=False, hash=False)
    arguments: ClassVar[tuple[str, ...]]  # that the function is called with, before its parameters

    @classmethod
    def of(cls, spec: Any, deduction: Deduction = "exact", base: Strategy | None = None) -> Self:
        """The strategy of a function, or of its name. `msolve.strategy` adds its settings, and checks them."""
        function = find(spec) if isinstance(spec, str) else spec
        if not callable(function):
            forms = f"a function ({', '.join(cls.arguments)}), module:name or file.py:name"
            raise MsolveError(f"the {cls.kind} must be {forms}, not {function!r:.60}")
        inner = function.func if isinstance(function, partial) else function
        name = getattr(inner, "__name__", type(inner).__name__).strip("<>")
        description = (inspect.getdoc(inner) or "").partition("\n")[0]
        return cls(name, deduction, description=description, base=base, function=function)

    def _changed(self, deduction: Deduction | None, version: str | None, parameters: dict[str, Any]) -> Self:
        if self.base and deduction not in (None, self.deduction):
            raise MsolveError(f"a tweak deduces as its base does, so set the deduction of {self.base.name}")
        values = self.parameters | {
            key: it.item() if isinstance(it, np.generic) else it for key, it in parameters.items()
        }
        try:
            with suppress(ValueError):  # compiled callables may have no signature to check
                inspect.signature(self.function).bind(*self.arguments, **self._passed(values))
        except TypeError as error:
            call = f"{self.name}({', '.join([*self.arguments, *(f'{key}=...' for key in self._passed(values))])})"
            hint = "; give a tweak to msolve.tweak, or in a command as best+file.py:name" * ("'advice'" in str(error))
            hint += "; a player that answers in text is made with msolve.agent" * ("too many" in str(error))
            takes = ", ".join(inspect.signature(self.function).parameters)
            raise MsolveError(f"the {self.kind} takes ({takes}), so it cannot be called as {call}{hint}") from None
        deduction = self.deduction if deduction is None else one_of(deduction, "deduction", DEDUCTIONS)
        return replace(self, deduction=deduction, version=version or self.version, parameters=values)

    def _passed(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Those that are for the function."""
        return parameters

    _packs_itself = True  # tells `pack` not to call `__reduce__`, which calls `pack`

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain pickle sends a function by its name, which one from a file or a lambda does not have."""
        with suppress(Exception):  # then its name is the last chance
            return pickle.loads, (pack(self),)
        return object.__new__, (type(self),), vars(self)

    def __copy__(self) -> Self:
        return replace(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return replace(self, parameters=deepcopy(self.parameters, memo))


class OwnGuesser(Guesser):
    strategy: OwnStrategy

    def call(self, turn: Turn, *arguments: object) -> Any:
        """What the user's function answers. What it raises becomes a StrategyError."""
        uses = exact_uses.get()
        try:
            return self.strategy.function(*arguments, **self.strategy.parameters)
        except BudgetExceeded:
            raise
        except (Exception, SystemExit) as error:
            frames = extract_tb(error.__traceback__)[1:2]  # the user's; a command shows no traceback
            place = "".join(f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in frames)
            raise self.fault(turn, f"raised {type(error).__name__}: {error}{place}") from error
        finally:
            turn.read_odds |= exact_uses.get() != uses

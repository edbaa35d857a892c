"""A move as a strategy advises it."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell
from msolve.errors import MsolveError
from msolve.inference.analysis import Analysis
from msolve.strategies.turn import Reasoning, Turn


@dataclass(frozen=True)
class Advice:
    """A `cell` to open, its `risk` of a mine, and the game's `win_chance` if the strategy solved it exactly."""

    cell: Cell
    risk: float
    win_chance: Fraction | None = None
    _analysis = cast(Analysis | None, None)  # without annotations, as they are no fields
    _reasoning = cast(Reasoning | None, None)

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """[row, col]: what the strategy made of each cell that it weighed, larger being better; NaN elsewhere.

        For `lookahead` and `best` these are win chances: rough ones, or exact ones in an endgame. For `safest` they are
        safeties. Where a strategy weighed no rivals, there is only the safety of its `cell`.
        """
        if self._analysis is None:
            raise MsolveError("only the Advice that a strategy gave has values, not one that was made or changed")
        values = self._reasoning.values(self._analysis) if self._reasoning else None
        if values is None or np.isnan(values[self.cell]):
            values = np.full(self._analysis.position.shape, np.nan)
            values[self.cell] = 1 - self.risk
        return values

    def __getstate__(self) -> dict[str, Any]:
        has_values = self._analysis or "values" in vars(self)
        return {name: getattr(self, name) for name in ("cell", "risk", "win_chance", *["values"] * bool(has_values))}


class DeferredAdvice(Advice):
    """What a tweak is shown. A tweak that does not look at a figure is spared the work behind it."""

    _analysis: Analysis

    @classmethod
    def of(cls, turn: Turn, cell: Cell) -> Advice:
        vars(advice := object.__new__(cls))["cell"] = cell
        return with_sources(advice, turn)

    @cached_property
    def risk(self) -> float:  # type: ignore[override]
        return self._analysis.probabilities.item(self.cell)

    @cached_property
    def win_chance(self) -> Fraction | None:  # type: ignore[override]
        return self._reasoning.win_chance(self._analysis) if self._reasoning else None


def with_sources(advice: Advice, turn: Turn) -> Advice:
    """Let the advice work out its values from the turn in which a guesser gave it."""
    vars(advice).update(_analysis=turn.analysis, _reasoning=turn.reasoning)
    return advice

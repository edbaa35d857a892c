"""A move as a strategy advises it."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell
from msolve.inference.analysis import Analysis
from msolve.strategies.turn import Turn, Weigh


@dataclass(frozen=True)
class Advice:
    """A `cell` to open, its `risk` of a mine, and the game's `win_chance` if the strategy solved it exactly."""

    cell: Cell
    risk: float
    win_chance: Fraction | None = None

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """[row, col]: what the strategy made of each cell that it weighed, larger being better; NaN elsewhere.

        For `lookahead` and `best` these are win chances: rough ones, or exact ones in an endgame. For `safest` they are
        safeties. Where a strategy weighed no rivals, there is only the safety of its `cell`.
        """
        weigh: Weigh | None = self._weigh  # type: ignore[attr-defined]
        analysis: Analysis = self._analysis  # type: ignore[attr-defined]
        values = weigh(analysis) if weigh else None
        if values is None or np.isnan(values[self.cell]):
            values = np.full(analysis.position.shape, np.nan)
            values[self.cell] = 1 - self.risk
        return values

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("cell", "risk", "win_chance", "values") if hasattr(self, name)}

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> float:
            """The risk may take a count, which a tweak that does not look at it is spared."""
            if name != "risk":
                raise AttributeError(f"this Advice has no {name!r}")
            return self._analysis.probabilities.item(self.cell)


def advice_of(turn: Turn, cell: Cell, win_chance: Fraction | None = None, *, risk: float | None = None) -> Advice:
    """The advice to open a cell that a guesser has chosen in this turn."""
    advice = object.__new__(Advice)
    vars(advice).update(cell=cell, win_chance=win_chance, _analysis=turn.analysis, _weigh=turn.weigh)
    if risk is not None:
        vars(advice)["risk"] = risk
    return advice

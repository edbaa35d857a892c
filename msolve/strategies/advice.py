"""A move as a strategy advises it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Shape
from msolve.errors import MsolveError
from msolve.inference.analysis import Analysis
from msolve.strategies.turn import Reasoning, Turn

Estimate = Callable[[Analysis, Cell], tuple[float, float] | None]


@dataclass(frozen=True)
class Advice:
    """A `cell` to open, its `risk` of a mine, and the game's `win_chance` if the strategy solved it exactly."""

    cell: Cell
    risk: float
    win_chance: Fraction | None = None
    _analysis = cast(Analysis | None, None)  # without annotations, as they are no fields
    _reasoning = cast(Reasoning | None, None)
    _estimate = cast(Any, None)  # an Estimate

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

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """A 95% interval of the chance of a win after this move, or None if the strategy gives none.

        Where `win_chance` is known, both ends are that. Otherwise `deep` finds it by playouts of `lookahead`.
        """
        if self.win_chance is not None:
            return float(self.win_chance), float(self.win_chance)
        return self._estimate(self._analysis, self.cell) if self._estimate and self._analysis else None

    def __getstate__(self) -> dict[str, Any]:
        has_values = self._analysis or "values" in vars(self)
        names = "cell", "risk", "win_chance", "interval", *["values"] * bool(has_values)
        return {name: getattr(self, name) for name in names}


def _risk(advice: Any) -> float:
    """The chance of a mine on the cell."""
    return advice._analysis.probabilities.item(advice.cell)


def _win_chance(advice: Any) -> Fraction | None:
    """The chance of a win under perfect play, or None if the strategy does not solve the position."""
    return advice._reasoning.win_chance(advice._analysis) if advice._reasoning else None


# Where these two fields were not given, they are worked out on first use. In the class they would pass for defaults.
for _name, _figure in (("risk", cached_property(_risk)), ("win_chance", cached_property(_win_chance))):
    _figure.__set_name__(Advice, _name)
    setattr(Advice, _name, _figure)


def deferred_advice(turn: Turn, cell: Cell) -> Advice:
    """Whoever does not look at one of its figures, as many a tweak, is spared the work behind it."""
    vars(advice := object.__new__(Advice))["cell"] = cell
    return _with_sources(advice, turn)


def advice_on(turn: Turn, cell: Cell, win_chance: Fraction | None = None, risk: float | None = None) -> Advice:
    """The advice to open a cell. Its `risk` is by default that of the turn's analysis."""
    return _with_sources(
        Advice(cell, turn.analysis.probabilities.item(cell) if risk is None else risk, win_chance), turn
    )


def with_estimate(advice: Advice, estimate: Estimate) -> Advice:
    """Let the advice work out its interval."""
    vars(advice)["_estimate"] = estimate
    return advice


def proven_advice(cell: Cell, shape: Shape) -> Advice:
    """The advice to open a safe cell of a position that could not be counted."""
    advice = Advice(cell, 0.0)
    vars(advice)["values"] = np.full(shape, np.nan)
    advice.values[cell] = 1
    return advice


def _with_sources(advice: Advice, turn: Turn) -> Advice:
    """Let the advice work out its values from the turn in which a guesser gave it."""
    vars(advice).update(_analysis=turn.analysis, _reasoning=turn.reasoning)
    return advice

"""One guess of a game: what else could have been opened, and how much win chance the choice gave away."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import dist, nan
from typing import NamedTuple

import numpy as np

from msolve.board import Cell, cells_of, rounded
from msolve.errors import BudgetExceeded
from msolve.inference.analysis import Analysis
from msolve.inference.explanation import Explanation
from msolve.inference.features import Endgame
from msolve.lab.results import Results
from msolve.lab.statistics import MeanScore
from msolve.strategies.next_move import advise

_ENDGAME_LAYOUTS = 3_000  # as many as `best` solves; with 20,000, some expert games take over 500 calls


class GivenAway(NamedTuple):
    """The win chance of the better move less that of the guess, its 95% interval, and how it was found."""

    given_away: float
    low: float
    high: float
    method: str


@dataclass
class PlayedGuess:
    """A `cell` that the `analysis` does not prove safe. In a chord, `clicked` are all the cells that it opened."""

    analysis: Analysis
    cell: Cell
    clicked: list[Cell]

    @property
    def risk(self) -> float:
        return float(self.analysis.probabilities[self.cell])

    @property
    def is_needless(self) -> bool:
        return bool(self.analysis.safe)

    @cached_property
    def alternative(self) -> Cell | None:
        """The nearest safe cell, or else the best other guess. None if every other cell is a mine."""
        analysis = self.analysis
        if self.is_needless:
            return min(analysis.safe, key=lambda cell: (cell in self.clicked, dist(cell, self.cell), cell))
        others = [cell for cell in cells_of(analysis.position.hidden & ~analysis.mine_mask) if cell != self.cell]
        risks = rounded(analysis.probabilities)
        if endgame := self._endgame:
            return min(others, key=lambda cell: (-endgame.values[cell], risks[cell]), default=None)
        advice = advise(analysis.position, analysis=analysis)
        if advice.cell != self.cell:
            return advice.cell
        values = rounded(np.nan_to_num(advice.values, nan=-1))
        return min(others, key=lambda cell: (-values[cell], risks[cell]), default=None)

    @cached_property
    def proof(self) -> Explanation | None:
        """Why the alternative to a needless guess is safe, if the budget allows."""
        with suppress(BudgetExceeded):
            if self.is_needless and self.alternative:
                return self.analysis.explain(self.alternative)
        return None

    @property
    def given_away(self) -> GivenAway | None:
        """Exactly, if this is an endgame."""
        if not (endgame := self._endgame):
            return None
        lost = float(endgame.win_chance - endgame.values[self.cell])
        return GivenAway(lost, lost, lost, "exact")

    def estimate(self, play_on: Callable[..., Results]) -> GivenAway | None:
        """Before the endgame: by playing on from the cell and from its alternative, on the same layouts."""
        with suppress(BudgetExceeded):
            if not self._endgame and self.alternative:
                position = self.analysis.position
                other, played = (play_on(position, start=cell)._games.scores for cell in (self.alternative, self.cell))
                difference = MeanScore(other - played, -1)
                return GivenAway(difference.mean, *difference.interval(), "playouts")
        return None

    def chord_risk(self, flags: Iterable[Cell]) -> float:
        """A chord is safe just if all the `flags` around its clue are mines. Its cells' risks do not tell that."""
        analysis, safety = self.analysis, 1.0
        try:
            for flag in sorted(flags):
                if analysis.safe_mask[flag]:
                    return 1.0
                if not analysis.mine_mask[flag]:
                    safety *= analysis.probabilities.item(flag)
                    analysis = analysis.what_if(flag, "mine")
        except BudgetExceeded:
            return nan
        return 1 - safety

    @cached_property
    def _endgame(self) -> Endgame | None:
        with suppress(BudgetExceeded):
            return self.analysis.endgame(_ENDGAME_LAYOUTS)
        return None

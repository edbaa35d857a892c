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
from msolve.strategies.advice import advise

_ENDGAME_LAYOUTS = 3_000  # as many as `best` solves


class GivenAway(NamedTuple):
    """The win chance of the better move less that of the guess, its 95% interval, and how it was found."""

    given_away: float = nan
    low: float = nan
    high: float = nan
    method: str | None = None


@dataclass
class PlayedGuess:
    """A `cell` that the `analysis` does not prove safe. `clicked` are all that its click opened: more in a chord."""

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

    def given_away(self, play_on: Callable[..., Results] | None) -> GivenAway:
        """Exact in an endgame. Elsewhere `play_on(position, start=cell)` plays both cells on the same layouts."""
        if endgame := self._endgame:
            lost = float(endgame.win_chance - endgame.values[self.cell])
            return GivenAway(lost, lost, lost, "exact")
        with suppress(BudgetExceeded):
            if play_on and self.alternative:
                position = self.analysis.position
                other, played = (play_on(position, start=cell)._games.scores for cell in (self.alternative, self.cell))
                difference = MeanScore(other - played, -1)
                return GivenAway(difference.mean, *difference.interval(), "playouts")
        return GivenAway()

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

"""One guess of a game: what else could have been opened, and how much win chance the choice gave away."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from msolve.board import Cell, Position, cells_of, rounded
from msolve.errors import BudgetExceeded
from msolve.game import Click
from msolve.inference.analysis import Analysis, analyze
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
    """A `click` that the `analysis` does not prove safe."""

    analysis: Analysis
    click: Click

    @cached_property
    def alternative(self) -> Cell | None:
        """The nearest safe cell, or else the best other guess. None if every other cell is a mine."""
        analysis, cells = self.analysis, self.click.cells
        if analysis.safe:
            return self.click.nearest(analysis.safe)
        others = [cell for cell in cells_of(analysis.position.hidden & ~analysis.mine_mask) if (cell,) != cells]
        risks = rounded(analysis.probabilities)
        if endgame := self._endgame:
            return min(others, key=lambda cell: (-endgame.values[cell], risks[cell]), default=None)
        advice = advise(analysis.position, analysis=analysis)
        if (advice.cell,) != cells:
            return advice.cell
        values = rounded(np.nan_to_num(advice.values, nan=-1))
        return min(others, key=lambda cell: (-values[cell], risks[cell]), default=None)

    @cached_property
    def proof(self) -> Explanation | None:
        """Why the alternative to a needless guess is safe, if the budget allows."""
        with suppress(BudgetExceeded):
            if self.analysis.safe and self.alternative:
                return self.analysis.explain(self.alternative)
        return None

    @property
    def given_away(self) -> GivenAway | None:
        """Exactly, if this is an endgame."""
        with suppress(BudgetExceeded):
            if endgame := self._endgame:
                value = self._chord_value() if self.click.clue else endgame.values[self.click.cells[0]]
                lost = float(endgame.win_chance - value)
                return GivenAway(lost, lost, lost, "exact")
        return None

    def estimate(self, play_on: Callable[..., Results]) -> GivenAway | None:
        """Before the endgame: by playing on from a single cell and from its alternative, on the same layouts."""
        with suppress(BudgetExceeded):
            if self.alternative and not self.click.clue:
                position, starts = self.analysis.position, (self.alternative, self.click.cells[0])
                other, played = (play_on(position, start=cell)._games.scores for cell in starts)
                difference = MeanScore(other - played, -1)
                return GivenAway(difference.mean, *difference.interval(), "playouts")
        return None

    def _chord_value(self) -> Fraction:
        """A chord that survives shows that its flags are mines, and opens only cells that this proves safe."""
        analysis, seen = self.analysis, self.analysis.position
        if self.click.risk(analysis) == 1:
            return Fraction(0)
        flagged = Position(seen.clues, seen.mines, self.click.flags)
        after = analyze(flagged, trust_flags=True, budget=analysis.budget)
        return Fraction(after.layouts, analysis.layouts) * after.endgame(_ENDGAME_LAYOUTS).win_chance

    @cached_property
    def _endgame(self) -> Endgame | None:
        with suppress(BudgetExceeded):
            return self.analysis.endgame(_ENDGAME_LAYOUTS)
        return None

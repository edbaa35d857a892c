"""The guesses of `lookahead` and `best`. The search is in the kernels; codingame/guessing.py is its plain twin."""

from __future__ import annotations

import warnings
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import ceil, comb
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, Position, Rules, Shape
from msolve.errors import BudgetExceeded
from msolve.inference.analysis import Analysis, analyze
from msolve.strategies import network
from msolve.strategies.guessers.base import Guesser, usual_start
from msolve.strategies.parameters import PARAMETERS, SCALED_BY_EFFORT, Ranges
from msolve.strategies.turn import Turn

_OPENING_CELLS, _OPENINGS_KEPT = 6, 50_000


@lru_cache(maxsize=16)
def _openings(_strategy: str, _shape: Shape) -> dict[tuple[bytes, int], kernels.Choice]:
    """The first guesses of games recur, and depend on the position alone, so each is searched once."""
    return {}


class LookaheadGuesser(Guesser):
    """Solves what is small enough, and otherwise values each candidate by the positions that its clues lead to."""

    ranges: ClassVar[Ranges] = {name: parameter.range for name, parameter in PARAMETERS.items()}

    def guess(self, turn: Turn) -> Cell:
        solver = turn.solver
        key = solver.key() if solver.opened <= _OPENING_CELLS else None
        choice = (key and self._openings.get(key)) or self.searcher.guess(solver)
        if key and len(self._openings) < _OPENINGS_KEPT:
            self._openings[key] = choice
        turn.fell_back = choice.reason == "fallback"
        turn.weigh = partial(_values, choice, int(self._settings["endgame_layouts"]))
        return choice.cell

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        """The usual one, but a tiny board is solved from the start."""
        cells, most = rules.width * rules.height, self._settings["endgame_layouts"]
        is_tiny = cells <= kernels.MOST_ENDGAME_CELLS and 1 < comb(cells, rules.mines) <= most
        return self.guess(turn) if is_tiny and rules.first_click != "opening" else usual_start(rules)

    def advise(self, turn: Turn) -> tuple[Cell, Fraction | None]:
        limits = int(self._settings["endgame_layouts"]), int(self._settings["endgame_work"])
        try:
            solved = turn.solver.solve(*limits, each_cell=False)
            return self.move(turn), solved[0] if solved else None
        except BudgetExceeded:
            warnings.warn(f"the position is too hard for {self.strategy.name}; advising the safest cell", stacklevel=3)
            return turn.safest_cell(), None

    def analyse(self, position: Position) -> Analysis:
        """By the faster engine, as the kernels load anyway."""
        with suppress(BudgetExceeded):
            return analyze(position, "sweep")
        return analyze(position)

    @cached_property
    def searcher(self) -> kernels.Searcher:
        return kernels.Searcher(self.shape, self._settings, network.decode(self.strategy.network))

    @cached_property
    def _settings(self) -> dict[str, float]:
        """The parameters as the kernels read them, with the effort applied."""
        given = {name: self.strategy.parameters[name] for name in PARAMETERS}
        return given | {key: min(ceil(given[key] * given["effort"]), PARAMETERS[key].high) for key in SCALED_BY_EFFORT}

    @cached_property
    def _openings(self) -> dict[tuple[bytes, int], kernels.Choice]:
        return _openings(repr(self.strategy.identity), self.shape)


def _values(choice: kernels.Choice, endgame_layouts: int, analysis: Analysis) -> NDArray[np.float64] | None:
    """The rivals' estimates or, in a position that is small enough, every cell's exact win chance."""
    values = np.full(analysis.position.shape, np.nan)
    for square, _, value in choice.rivals.tolist():  # a rival that got no third move must not pass the one chosen
        values[kernels.cell_of(square, values.shape[1])] = min(value, choice.win_chance)
    try:
        for cell, chance in () if len(choice.rivals) else analysis.endgame(max(endgame_layouts, 1)).values.items():
            values[cell] = np.nan if analysis.mine_mask[cell] else chance
    except BudgetExceeded:
        return None
    return values

"""Studholme's strategy, from "Minesweeper as a Constraint Satisfaction Problem" (2000) and his CSPStrategy.java."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from msolve.board import PLAY_BUDGET, Cell, cells_of, count_around, rounded
from msolve.inference.counting import Oracle, spending
from msolve.inference.grids import GridConstraints
from msolve.inference.weighting import Part, count_parts
from msolve.strategies.builtin.parameters import Range, Ranges
from msolve.strategies.guesser import Guesser
from msolve.strategies.turn import Turn


class StudholmeGuesser(Guesser):
    """Takes all solutions of a component as equally likely, however many mines they leave for the interior.

    It drops only the solutions that cannot fit the total. The interior's risk is the mines that the components are
    expected to leave, over its cells, and at least `least_interior_risk`.

    It guesses at once in a component that nothing can inform. Otherwise it opens the safest frontier cell, unless the
    interior is safer. Then it draws an interior corner, or else an edge, or else one of the cells that touch the most
    of the frontier. Here it deduces exactly, so in rare endgames it finds a safe cell that the original would miss.
    """

    ranges: ClassVar[Ranges] = {"least_interior_risk": Range(0, 1)}

    def guess(self, turn: Turn) -> Cell:
        position, mines = turn.position, turn.solver.mine_mask()
        clues = GridConstraints.of_position(position, cells_of(mines))._clues
        parts = count_parts(clues, {}, Oracle, spending(PLAY_BUDGET), {})
        unknown, left = position.hidden & ~mines, position.mines - int(mines.sum())
        interior = unknown & (count_around(~position.hidden) == 0)
        spare = left - sum(part.tally.fewest for part in parts)  # mines beyond the fewest that the clues need
        room = int(interior.sum()) + sum(len(part.tally.models) - 1 for part in parts)
        risks = np.full(position.shape, np.inf)
        for part in parts:
            extras = slice(max(spare - room + len(part.tally.models) - 1, 0), spare + 1)  # those that the total allows
            own = _risks(part, extras, risks)
            inside, has_fixed_mines = own < np.inf, len(part.tally.models[extras]) == 1
            if has_fixed_mines and not count_around(unknown & ~inside)[inside].any():  # nothing can inform it
                return _safest(own)
            risks = np.minimum(risks, own)
        if interior.any():
            interior_mines = left - risks[risks < np.inf].sum()
            risk = max(interior_mines / interior.sum(), self.strategy.parameters["least_interior_risk"])
            if rounded(risk) < rounded(risks.min()):
                return turn.any_of(_preferred(interior, unknown & ~interior))
        return _safest(risks)


def _risks(part: Part, extras: slice, like: NDArray[np.float64]) -> NDArray[np.float64]:
    """The share of mines on each cell of a part, over its solutions with so many extra mines; infinite elsewhere."""
    risks, solutions = np.full_like(like, np.inf), sum(part.tally.models[extras])
    for cells, mines in zip(part.groups, part.tally.group_mines, strict=True):
        risks.put(cells, sum(mines[extras]) / (solutions * len(cells)))
    return risks


def _safest(risks: NDArray[np.float64]) -> Cell:
    return Cell(*divmod(int(rounded(risks).argmin()), risks.shape[1]))


def _preferred(interior: NDArray[np.bool_], frontier: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The interior's corners, or else its edges, or else its cells that touch the most of the frontier."""
    rows, cols = np.indices(interior.shape)
    sides = 1 * np.isin(rows, (0, rows.max())) + np.isin(cols, (0, cols.max()))
    ranks = np.where(sides, 8 + sides, count_around(frontier))
    return interior & (ranks == ranks[interior].max())

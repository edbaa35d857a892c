"""What a player knows at its own level of deduction, and under which rules it plays."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, Position, Rules, cells_of, count_around
from msolve.inference.frontier import split
from msolve.inference.grids import GridConstraints


class PlayerView:
    """The part of Analysis that depends on who is asking. Outside a game, that is someone who deduces exactly."""

    position: Position
    known_mines: frozenset[Cell]
    budget: int
    mine_mask: NDArray[np.bool_]
    rules: Rules | None = None
    _deduction = "exact"

    @cached_property
    def deduced_mine_mask(self) -> NDArray[np.bool_]:
        """True on the mines that the heuristic's own `deduction` finds. `mine_mask` is exact whatever that is."""
        if self._deduction == "exact":
            return self.mine_mask.copy()
        return kernels.Solver.of(self.position, self.known_mines, self.budget, self._deduction).mine_mask()

    @cached_property
    def frontier(self) -> NDArray[np.bool_]:
        """True on the hidden cells that touch a clue, but for those of `deduced_mine_mask`."""
        hidden = self.position.hidden
        return hidden & ~self.deduced_mine_mask & (count_around(~hidden) > 0)

    @cached_property
    def components(self) -> NDArray[np.int64]:
        """The frontier's parts that share no clue, numbered from 0 in cell order; -1 off the frontier."""
        clues = GridConstraints.of_position(self.position, cells_of(self.deduced_mine_mask))._clues
        parts = ([cell for group in component.groups for cell in group] for component in split(clues))
        numbers = np.full(self.position.shape, -1)
        for number, cells in enumerate(sorted(parts, key=min)):
            numbers.put(cells, number)
        return numbers

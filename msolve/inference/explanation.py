"""Why a cell is certain."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import dist
from typing import TYPE_CHECKING, Any

from msolve.board import Cell
from msolve.inference.budget import spending
from msolve.inference.constraints import Constraints, reasons
from msolve.inference.grids import constraints_of
from msolve.inference.proofs import minimal_core, minimal_core_with_total, outwards

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Explanation:
    """A minimal proof that a cell is certain. `str()` gives it as a sentence.

    Attributes:
        cell, is_mine: What is proved.
        clues: The clues that prove it, of which none can be spared: Cells on a grid, and else indices of sums.
        needs_total: Whether the proof also needs the mine total.
        position: The position that it is about or, after `count` and `deduce`, the Constraints.
        assumed: The trusted flags and what-if mines that it takes as given.
    """

    cell: Any
    is_mine: bool
    clues: tuple[Any, ...]
    needs_total: bool
    position: Any = field(repr=False)
    assumed: tuple[Cell, ...] = ()

    def plot(self, ax: Axes | None = None, *, key: bool = True) -> Axes:
        """Draw the board with the cell and its clues highlighted, under the sentence.

        Args:
            ax: The matplotlib Axes to draw on. By default a new figure.
            key: Whether to explain the symbols below the board.
        """
        from msolve.viz import boards, scenes

        return boards.plot(scenes.of_explanation(self), ax, key)

    def _repr_png_(self) -> bytes | None:
        from msolve.viz import boards, scenes

        return boards.png(scenes.of_explanation(self)) if constraints_of(self.position)._is_grid else None

    def __str__(self) -> str:
        problem = constraints_of(self.position)
        name = problem._name(self.cell)
        if self.cell in self.assumed:
            return f"{name} is assumed to be a mine."
        nearest = sorted(self.clues, key=lambda clue: dist(clue, self.cell)) if problem._is_grid else self.clues
        why = reasons(problem, nearest, self.needs_total, self.assumed)
        return f"{name} is {'a mine' if self.is_mine else 'safe'} because of {why}."


def explain(problem: Constraints, number: int, is_mine: bool, budget: int) -> Explanation:
    """Refute the opposite of what is certain about a cell: by clues alone if they can, else with the total."""
    (cell,), known, opposite, tick = problem._labels([number]), problem._known, {number: not is_mine}, spending(budget)
    if number in known:
        return Explanation(cell, True, (), False, problem, (cell,))
    # First comes any clue that settles the cell by itself.
    adjacent = sorted(problem._touching(number), key=lambda clue: clue[1] != is_mine * len(clue[2]))
    if (places := minimal_core(outwards(problem._touching, adjacent), opposite, tick)) is not None:
        return Explanation(cell, is_mine, problem._clue_labels(places), False, problem, problem._assumed(places))
    assert problem.mines is not None
    unknown, mines = len(problem._hidden) - len(known), problem.mines - len(known)
    places = minimal_core_with_total(problem._clues, opposite, unknown, mines, tick)
    return Explanation(cell, is_mine, problem._clue_labels(places), True, problem, problem._labels(sorted(known)))

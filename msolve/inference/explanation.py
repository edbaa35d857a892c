"""Why a cell is certain."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import dist
from typing import TYPE_CHECKING

from msolve.board import Cell, Position
from msolve.inference.budget import spending
from msolve.inference.proofs import minimal_core, minimal_core_with_total, outwards
from msolve.inference.sat import beside, clues_of, located
from msolve.inference.wording import MOST_IN_A_SENTENCE, given, list_clues
from msolve.wording import plural

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Explanation:
    """A minimal proof that a cell is certain. `str()` gives it as a sentence.

    Attributes:
        cell, is_mine: What is proved.
        clues: The clues that prove it, of which none can be spared.
        needs_total: Whether the proof also needs the mine total.
        position: The position that it is about.
        assumed: The trusted flags and what-if mines that it takes as given.
    """

    cell: Cell
    is_mine: bool
    clues: tuple[Cell, ...]
    needs_total: bool
    position: Position = field(repr=False)
    assumed: tuple[Cell, ...] = ()

    def plot(self, ax: Axes | None = None, *, key: bool = True) -> Axes:
        """Draw the board with the cell and its clues highlighted, under the sentence.

        Args:
            ax: The matplotlib Axes to draw on. By default a new figure.
            key: Whether to explain the symbols below the board.
        """
        from msolve.viz import boards, scenes

        return boards.plot(scenes.of_explanation(self), ax, key)

    def _repr_png_(self) -> bytes:
        from msolve.viz import boards, scenes

        return boards.png(scenes.of_explanation(self))

    def __str__(self) -> str:
        if self.cell in self.assumed:
            return f"{tuple(self.cell)} is assumed to be a mine."
        nearest = sorted(self.clues, key=lambda clue: dist(clue, self.cell))
        reasons = [list_clues(self.position, nearest, MOST_IN_A_SENTENCE)] if nearest else []
        if self.needs_total:
            reasons.append(f"the total of {plural(self.position.mines, 'mine')}")
        verdict = f"{tuple(self.cell)} is {'a mine' if self.is_mine else 'safe'}"
        return f"{verdict} because of {', together with '.join(reasons)}{given(self.assumed)}."


def explain(position: Position, known_mines: frozenset[Cell], cell: Cell, is_mine: bool, budget: int) -> Explanation:
    """Refute the opposite of what is certain about `cell`: by clues alone if they can, else with the total."""
    if cell in known_mines:
        return Explanation(cell, True, (), False, position, (cell,))
    number, tick = cell.row * position.width + cell.col, spending(budget)
    clues = clues_of(position, known_mines)
    adjacent = [clue for clue in clues if number in clue[2]]
    adjacent.sort(key=lambda clue: clue[1] != is_mine * len(clue[2]))  # first, any that settles the cell by itself
    places = minimal_core(outwards(clues, adjacent), {number: not is_mine}, tick)
    needs_total = places is None
    if places is None:
        unknown, mines = int(position.hidden.sum()) - len(known_mines), position.mines - len(known_mines)
        places = minimal_core_with_total(clues, {number: not is_mine}, unknown, mines, tick)
    used = located(places, position)
    assumed = known_mines if needs_total else beside(used, known_mines, position)
    return Explanation(cell, is_mine, used, needs_total, position, tuple(sorted(assumed)))

"""The `sat` engine on a Position: the count, its arrays, and the diagnosis when no layout fits."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Position, neighbours
from msolve.errors import BudgetExceeded, InconsistentPosition
from msolve.inference.budget import spending
from msolve.inference.cnf import SatOracle
from msolve.inference.frontier import Clue, Contradiction, read_clues
from msolve.inference.proofs import minimal_core, outwards, possible_totals, runs
from msolve.inference.weighting import Count
from msolve.inference.wording import given, list_clues
from msolve.wording import listing, plural

Odds = tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]  # probabilities, safe cells, mines


def numbered(cells: Iterable[Cell], position: Position) -> set[int]:
    """Cells as the counter numbers them."""
    return {row * position.width + col for row, col in cells}


def located(numbers: Iterable[int], position: Position) -> tuple[Cell, ...]:
    """The counter's numbers as cells."""
    return tuple(Cell(*divmod(number, position.width)) for number in numbers)


def clues_of(position: Position, known_mines: frozenset[Cell]) -> list[Clue]:
    return read_clues(position.clues.ravel().tolist(), position.width, numbered(known_mines, position))


def beside(clues: Iterable[Cell], known_mines: frozenset[Cell], position: Position) -> frozenset[Cell]:
    """The known mines that touch any of the clues."""
    return known_mines.intersection(cell for clue in clues for cell in neighbours(clue, position.shape))


def count_layouts(position: Position, known_mines: frozenset[Cell], budget: int) -> Count:
    """The exact count, or InconsistentPosition with the reason why nothing fits."""
    grid, mines, known = position.clues.ravel().tolist(), position.mines, numbered(known_mines, position)
    try:
        count = Count(grid, position.width, mines, known, oracle=SatOracle, tick=spending(budget))
    except Contradiction as contradiction:
        raise _clash(position, known_mines, contradiction.place, budget) from None
    except BudgetExceeded:
        hidden = int(position.hidden.sum())
        if len(known) <= mines <= hidden:
            raise
        reason = f"the mine total is {mines}, with {plural(hidden, 'hidden cell', thousands='')}{given(known_mines)}"
    else:
        if count.possible:
            return count
        totals = possible_totals(count.parts, sum(count.fixed.values()), len(count.interior))
        fitting = listing([str(low) if low == high else f"{low} to {high}" for low, high in runs(totals)], "or")
        reason = f"the mine total is {mines}, but only {fitting} would fit{given(known_mines)}"
    raise InconsistentPosition(f"no layout fits: {reason}")


def odds_of(count: Count, position: Position) -> Odds:
    """The count's chances as arrays. Certainty comes from the integers, as a float may round to 0 or 1."""
    cells: list[int] = []
    for group, _, _ in count.shares:
        cells += group
    index = np.full(position.shape, -1)  # the last of each table below is for revealed cells
    index.put(cells, np.arange(len(count.shares)).repeat([len(group) for group, _, _ in count.shares]))
    chances = np.array([mined / total for _, mined, total in count.shares] + [np.nan])
    safe = np.array([mined == 0 for _, mined, _ in count.shares] + [False])
    mines = np.array([mined == total for _, mined, total in count.shares] + [False])
    return chances[index], safe[index], mines[index]


def _clash(position: Position, known_mines: frozenset[Cell], place: int, budget: int) -> InconsistentPosition:
    clues = clues_of(position, known_mines)
    nearby = outwards(clues, [clue for clue in clues if clue[0] == place])
    try:
        core = minimal_core(nearby, {}, spending(budget))
    except BudgetExceeded:
        start = list_clues(position, located([place], position))
        return InconsistentPosition(f"no layout fits: the clues linked to {start} clash; raise the budget to see which")
    assert core is not None
    cells = located(core, position)
    verdict = "cannot be satisfied" if len(cells) == 1 else "contradict each other"
    assumed = given(beside(cells, known_mines, position))
    error = InconsistentPosition(f"no layout fits: {list_clues(position, cells)} {verdict}{assumed}")
    error.clues = cells
    return error

"""The `sat` engine on a Position: the count, its arrays, and the diagnosis when no layout fits."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Position
from msolve.errors import BudgetExceeded, InconsistentPosition
from msolve.inference.budget import spending
from msolve.inference.cnf import SatOracle
from msolve.inference.frontier import Clue, Contradiction, read_clues
from msolve.inference.proofs import Totals, minimal_core, outwards, possible_totals
from msolve.inference.weighting import Count
from msolve.inference.wording import list_clues, listing, plural

Odds = tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]  # probabilities, safe cells, mines


def numbered(cells: Iterable[Cell], position: Position) -> set[int]:
    """Cells as the counter numbers them."""
    return {row * position.width + col for row, col in cells}


def located(numbers: Iterable[int], position: Position) -> tuple[Cell, ...]:
    """The counter's numbers as cells."""
    return tuple(Cell(*divmod(number, position.width)) for number in numbers)


def clues_of(position: Position, known_mines: frozenset[Cell]) -> list[Clue]:
    return read_clues(position.clues.ravel().tolist(), position.width, numbered(known_mines, position))


def count_layouts(position: Position, known_mines: frozenset[Cell], budget: int) -> Count:
    """The exact count, or InconsistentPosition with the reason why nothing fits."""
    grid, tick = position.clues.ravel().tolist(), spending(budget)
    refusal = "no layout fits" + (f" the {plural(len(known_mines), 'assumed mine')}" if known_mines else "")
    try:
        count = Count(
            grid, position.width, position.mines, numbered(known_mines, position), oracle=SatOracle, tick=tick
        )
    except Contradiction as contradiction:
        raise InconsistentPosition(f"{refusal}: {_clash(position, known_mines, contradiction.place, budget)}") from None
    except BudgetExceeded:
        hidden = int(position.hidden.sum())
        if len(known_mines) <= position.mines <= hidden:
            raise
        raise InconsistentPosition(f"{refusal}: {plural(position.mines, 'mine')} on {hidden} hidden cells") from None
    if not count.possible:
        totals = possible_totals(count.parts, sum(count.fixed.values()), len(count.interior))
        raise InconsistentPosition(f"{refusal}: the mine total is {position.mines}, but {_describe(totals)} would fit")
    return count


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


def _clash(position: Position, known_mines: frozenset[Cell], place: int, budget: int) -> str:
    clues = clues_of(position, known_mines)
    nearby = outwards(clues, [clue for clue in clues if clue[0] == place])
    try:
        core = minimal_core(nearby, {}, spending(budget))
    except BudgetExceeded:
        start = list_clues(position, located([place], position))
        return f"the clues linked to {start} clash; raise the budget to see which"
    assert core is not None
    named = list_clues(position, located(core, position))
    return f"{named} cannot be satisfied" if len(core) == 1 else f"{named} contradict each other"


def _describe(totals: Totals) -> str:
    runs = [(run.start(), run.end() - 1) for run in re.finditer("1+", f"{totals:b}"[::-1])]
    return "only " + listing([str(low) if low == high else f"{low} to {high}" for low, high in runs], "or")

"""The `sat` engine on Constraints: the count, and its arrays."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from msolve.board import Shape
from msolve.errors import BudgetExceeded, InconsistentPosition
from msolve.inference.cnf import SatOracle
from msolve.inference.constraints import Constraints
from msolve.inference.counting import spending
from msolve.inference.exact_use import note_exact_use
from msolve.inference.explanation import given, inconsistency
from msolve.inference.frontier import Contradiction
from msolve.inference.proofs import possible_totals, runs
from msolve.inference.solvers import SolverUse
from msolve.inference.weighting import Count, Share
from msolve.wording import listing, plural

Odds = tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]  # probabilities, safe cells, mines


def count_layouts(problem: Constraints, budget: int, use: SolverUse | None = None) -> Count:
    """The exact count, or InconsistentPosition with the reason why nothing fits."""
    note_exact_use()
    hidden, mines, known = problem._hidden, problem.mines, problem._known
    clues, plain_mines = problem._reduced()
    try:
        count = Count(clues, hidden, mines, plain_mines, oracle=partial(SatOracle, use=use), tick=spending(budget))
    except Contradiction as contradiction:
        raise inconsistency(problem, contradiction.place, budget) from None
    except BudgetExceeded:
        if mines is None or len(known) <= mines <= len(hidden):
            raise
        reason = f"the mine total is {mines:,}, with {plural(len(hidden), 'hidden cell')}"
    else:
        if count.possible:
            return count
        totals = possible_totals(count.parts, sum(count.fixed.values()), len(count.interior))
        fitting = listing([str(low) if low == high else f"{low} to {high}" for low, high in runs(totals)], "or")
        reason = f"the mine total is {mines}, but only {fitting} would fit"
    raise InconsistentPosition(f"no layout fits: {reason}{given(problem._labels(known))}")


def odds_of(shares: list[Share], shape: Shape) -> Odds:
    """The chances on a grid as arrays. Certainty comes from the integers, as a float may round to 0 or 1."""
    cells: list[int] = []
    for group, _, _ in shares:
        cells += group
    index = np.full(shape, -1)  # the last of each table below is for revealed cells
    index.put(cells, np.arange(len(shares)).repeat([len(group) for group, _, _ in shares]))
    chances = np.array([mined / total for _, mined, total in shares] + [np.nan])
    safe = np.array([mined == 0 for _, mined, _ in shares] + [False])
    mines = np.array([mined == total for _, mined, total in shares] + [False])
    return chances[index], safe[index], mines[index]

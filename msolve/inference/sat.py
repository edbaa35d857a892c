"""The `sat` engine on Constraints: the count, its arrays, and the diagnosis when no layout fits."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from msolve.board import Shape
from msolve.errors import BudgetExceeded, InconsistentPosition
from msolve.inference.budget import spending
from msolve.inference.cnf import SatOracle
from msolve.inference.constraints import Constraints, given
from msolve.inference.frontier import Contradiction
from msolve.inference.proofs import minimal_core, outwards, possible_totals, runs
from msolve.inference.solvers import SolverUse
from msolve.inference.weighting import Count, Share
from msolve.wording import listing, plural

Odds = tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]  # probabilities, safe cells, mines


def count_layouts(problem: Constraints, budget: int, use: SolverUse | None = None) -> Count:
    """The exact count, or InconsistentPosition with the reason why nothing fits."""
    hidden, mines, known = problem._hidden, problem.mines, problem._known
    try:
        count = Count(problem._clues, hidden, mines, known, oracle=partial(SatOracle, use=use), tick=spending(budget))
    except Contradiction as contradiction:
        raise clash(problem, contradiction.place, budget) from None
    except BudgetExceeded:
        if mines is None or len(known) <= mines <= len(hidden):
            raise
        reason = f"the mine total is {mines}, with {plural(len(hidden), 'hidden cell', thousands='')}"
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


def clash(problem: Constraints, place: int, budget: int) -> InconsistentPosition:
    """The error that names a minimal set of clashing clues, among those linked to the one at `place`."""
    nearby = outwards(problem._touching, [clue for clue in problem._clues if clue[0] == place])
    try:
        core = minimal_core(nearby, {}, spending(budget))
    except BudgetExceeded:
        start = problem._list_clues(problem._clue_labels([place]))
        return InconsistentPosition(f"no layout fits: the clues linked to {start} clash; raise the budget to see which")
    assert core is not None
    clues = problem._clue_labels(core)
    verdict = "cannot be satisfied" if len(clues) == 1 else "contradict each other"
    reason = f"{problem._list_clues(clues, most=None)} {verdict}{given(problem._assumed(core))}"
    error = InconsistentPosition(f"no layout fits: {reason}")
    error.clues = clues
    return error

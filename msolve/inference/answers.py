"""`count` and `deduce`, and what they give."""

from __future__ import annotations

from contextlib import closing
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from msolve.board import DEFAULT_BUDGET, Drawable, Position, whole_number
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.cnf import SatOracle, clause_count
from msolve.inference.constraints import Constraints
from msolve.inference.counting import spending
from msolve.inference.exact_use import note_exact_use
from msolve.inference.explanation import Explanation, explain, inconsistency
from msolve.inference.frontier import Contradiction, settle, split
from msolve.inference.grids import constraints_of
from msolve.inference.sat import count_layouts
from msolve.inference.solvers import DEFAULT_SOLVER, SolverUse, solver_named
from msolve.inference.weighting import Share


class Stats(NamedTuple):
    """The size of a problem, and the work that it took.

    Attributes:
        variables, clauses: Those of `to_dimacs(total=False)`.
        components: The independent parts that were left to count or to solve.
        states: The states that the counter expanded. `deduce` has none.
        solver_calls, conflicts: The questions put to the SAT solver, and its conflicts in answering them.
    """

    variables: int
    clauses: int
    components: int
    states: int
    solver_calls: int
    conflicts: int


def count(problem: Constraints | Position, solver: str = DEFAULT_SOLVER, *, budget: int = DEFAULT_BUDGET) -> Counted:
    """The layouts that fit, and each cell's exact chance of a mine. It raises InconsistentPosition if none fits.

    Args:
        problem: Constraints, or a Position.
        solver: The name of a python-sat solver, such as "cadical195" or "glucose4". All give the same answers, but each
            spends the budget in its own way. Kissat, Lingeling, CryptoMiniSat and MapleCM are refused, as they ignore
            assumptions or cannot be held to a budget.
        budget: The steps of work after which it raises BudgetExceeded.
    """
    problem, use, budget = constraints_of(problem, "count"), solver_named(solver), whole_number(budget, "budget", 1)
    if problem._cut:
        raise MsolveError("odds need the whole board, and the picture may show a part; deduce gives the certain cells")
    found = count_layouts(problem, budget, use)
    certain = {cell: mined > 0 for cells, mined, total in found.shares if mined in (0, total) for cell in cells}
    counted = Counted(problem, certain, _stats(problem, len(found.parts), found.states, use), budget)
    counted.layouts, counted._shares = found.layouts(), found.shares
    return counted


def deduce(problem: Constraints | Position, solver: str = DEFAULT_SOLVER, *, budget: int = DEFAULT_BUDGET) -> Deduced:
    """The cells that the clues settle, without the mine total. It counts nothing, so it reaches further than `count`.

    Args:
        problem, solver, budget: As in `count`.
    """
    return _deduce(constraints_of(problem, "deduce"), solver_named(solver), whole_number(budget, "budget", 1))


def deduce_some(position: Position, budget: int = DEFAULT_BUDGET) -> Deduced:
    """For a position that is too hard to count: as many of the cells of `deduce` as the budget allows."""
    return _deduce(position.constraints(), SolverUse(), budget, must_finish=False)


def _deduce(problem: Constraints, use: SolverUse, budget: int, must_finish: bool = True) -> Deduced:
    """The easiest cells come first."""
    note_exact_use()
    certain, tick = dict.fromkeys(problem._known, True), spending(budget)  # cell: is it a mine?
    try:
        components = split(settle(problem._clues, certain))
        for clues, groups, formula in components:
            with closing(SatOracle(formula, tick, use)) as oracle:
                certain.update((cell, mine) for group, mine in oracle.forced().items() for cell in groups[group])
            settle(clues, certain)  # it objects if they have no model
    except Contradiction as contradiction:
        raise inconsistency(problem, contradiction.place, budget) from None
    except BudgetExceeded:
        if must_finish:
            raise
    certain = {cell: is_mine for cell, is_mine in certain.items() if problem._is_seen(cell)}
    return Deduced(problem, certain, _stats(problem, len(components), 0, use), budget)


def _stats(problem: Constraints, components: int, states: int, use: SolverUse) -> Stats:
    clauses = len(problem._known) + sum(clause_count(need, len(cells)) for _, need, cells in problem._clues)
    return Stats(len(problem._hidden), clauses, components, states, use.calls, use.conflicts)


class Deduced(Drawable):
    """The certain cells of a problem, as `deduce` returns them.

    Attributes:
        problem: The Constraints.
        stats: The size of the problem and the work that it took, as `Stats`.
    """

    _uncertain = "is not settled by the clues alone"

    def __init__(self, problem: Constraints, certain: dict[int, bool], stats: Stats, budget: int) -> None:
        self.problem, self.stats = problem, stats
        self._certain, self._budget, self._is_grid = certain, budget, problem._is_grid

    @cached_property
    def safe(self) -> frozenset[Any]:
        """The cells that are certainly safe."""
        return frozenset(self.problem._labels(cell for cell, is_mine in self._certain.items() if not is_mine))

    @cached_property
    def mines(self) -> frozenset[Any]:
        """The cells that are certainly mines."""
        return frozenset(self.problem._labels(cell for cell, is_mine in self._certain.items() if is_mine))

    def explain(self, cell: Any) -> Explanation:
        """A minimal set of clues that makes a certain `cell` safe or a mine."""
        if (number := self.problem._number(cell)) not in self._certain:
            raise MsolveError(f"{self.problem._name(*self.problem._labels([number]))} {self._uncertain}")
        return explain(self.problem, number, self._certain[number], self._budget)

    def __str__(self) -> str:
        from msolve.viz import scenes, terminal

        return terminal.render_scene(scenes.of_answer(self)) if self._is_grid else repr(self)

    def __repr__(self) -> str:
        others = self.stats.variables - len(self._certain)
        return f"<{type(self).__name__}: {len(self.safe)} safe, {len(self.mines)} mined, {others} others>"


class Counted(Deduced):
    """The layouts of a problem, as `count` returns them. Its certain cells include those that the total settles.

    It has all that `Deduced` has.

    Attributes:
        layouts: How many layouts fit. It may have more digits than `str` accepts; `math.log10` takes it.
    """

    layouts: int
    _shares: list[Share]
    _uncertain = "is not certain: some layouts have a mine there and some do not"

    def exact(self, cell: Any) -> Fraction:
        """The chance of a mine on a `cell`, as a fraction."""
        _, mined, total = self._share_by_cell[self.problem._number(cell)]
        return Fraction(mined, total)

    @cached_property
    def _share_by_cell(self) -> dict[int, Share]:
        return {cell: share for share in self._shares for cell in share[0]}

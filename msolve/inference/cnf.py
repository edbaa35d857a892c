"""Clues as CNF, and python-sat as the counter's oracle."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, combinations
from math import comb
from random import Random

from msolve.inference.counting import Oracle
from msolve.inference.frontier import Formula
from msolve.inference.solvers import SatSolver, SolverUse
from msolve.inference.work import Tick

MOST_CLAUSES_OF_A_SUM = 100_000
_LONG_COMPONENT = 256  # cells


def exactly(need: int, variables: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Clauses for "exactly `need` of the variables are true": any need + 1 hold a false one, and so on in reverse.

    Encodings with auxiliary variables are shorter, but would change the number of models.
    """
    if not 0 <= need <= len(variables):
        return iter([()])
    at_most = combinations([-variable for variable in variables], need + 1)
    return chain(at_most, combinations(variables, len(variables) - need + 1))


def clause_count(need: int, width: int) -> int:
    """How many clauses `exactly` gives for `width` variables or, if they are billions, a number that is too."""
    if not 0 <= need <= width:
        return 1
    return sum(comb(width, min(size, width - size, 20)) for size in (need + 1, need - 1) if 0 <= size <= width)


class SatOracle(Oracle):
    """Decides each question exactly, so that a search that asks enters no dead end. Assumptions are literals."""

    def __init__(self, formula: Formula, tick: Tick, use: SolverUse | None = None) -> None:
        super().__init__(formula, tick)
        self._use = use
        self._firsts = list(accumulate(formula.sizes, initial=1))  # each group's variables are consecutive
        self._solver: SatSolver | None = None

    def _loaded(self) -> SatSolver:
        if self._solver is None:
            self._solver, firsts = SatSolver(self.tick, self._use), self._firsts
            for need, groups in self.formula.sums:
                variables = [cell for group in groups for cell in range(firsts[group], firsts[group + 1])]
                self._solver.add(exactly(need, variables))
        return self._solver

    def close(self) -> None:
        if self._solver is not None:
            self._solver.close()

    def patience(self) -> float:
        """Zero, unless the component is long: each answer assigns all its cells, which costs more than many states."""
        return len(self.formula.sizes) * max(self._firsts[-1] - _LONG_COMPONENT, 0) // 64

    def assume(self, assumptions: list[int], group: int, mines: int) -> list[int]:
        # The cells are interchangeable, so the mines may as well come first.
        first, end = self._firsts[group], self._firsts[group + 1]
        return [*assumptions, *range(first, first + mines), *range(-first - mines, -end, -1)]

    def allows(self, assumptions: list[int]) -> bool:
        return self._loaded().allows(assumptions)

    def forced(self) -> dict[int, bool]:
        """The backbone: literals of one model that no other model reverses."""
        solver = self._loaded()
        group_of = {first: group for group, first in enumerate(self._firsts[:-1])}
        if not solver.allows([]):
            return dict.fromkeys(group_of.values(), False)  # true of every model, and the clues will object
        candidates = [literal for literal in solver.model() if abs(literal) in group_of]
        solver.prefer([-literal for literal in candidates])
        forced, coin = {}, Random(0).random
        while candidates:
            literal, conflicts = candidates.pop(), solver.conflicts
            if solver.allows([-literal]):
                model = solver.model()
                candidates = [other for other in candidates if model[abs(other) - 1] == other]
                if solver.conflicts == conflicts:  # then it decides in the same order again, and finds little new
                    solver.prefer([-other if coin() < 0.25 else other for other in model])
                solver.prefer([-other for other in candidates])  # so that one model clears many
            else:
                solver.add([[literal]])
                forced[group_of[abs(literal)]] = literal > 0
        return forced

"""Clues as CNF, and python-sat as the counter's oracle."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, combinations

from pysat.solvers import Minisat22

from msolve.inference.counting import Oracle, Tick
from msolve.inference.frontier import Formula

PROPAGATIONS_PER_SLICE = 100_000


def exactly(need: int, variables: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Clauses for "exactly `need` of the variables are true": any need + 1 hold a false one, and so on in reverse.

    Encodings with auxiliary variables are shorter, but would change the number of models.
    """
    if not 0 <= need <= len(variables):
        return iter([()])
    at_most = combinations([-variable for variable in variables], need + 1)
    return chain(at_most, combinations(variables, len(variables) - need + 1))


class SatSolver(Minisat22):
    """MiniSat on a budget, and safe from Ctrl-C. Free it with `delete()` or a `with` block."""

    __del__ = tuple  # does nothing, and in C: Python would swallow a Ctrl-C that came during the inherited finaliser

    def __init__(self, tick: Tick) -> None:
        super().__init__()
        self._tick = tick
        self._spent = 0

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        listed = list(clauses)
        self._tick(len(listed))
        for clause in listed:
            self.add_clause(clause)

    def allows(self, assumptions: Sequence[int]) -> bool:
        """Solve in slices, between which Python sees Ctrl-C. Plain `solve()` would leave SIGINT blocked."""
        variables = self.nof_vars()
        per_step = 6 if variables < 4000 else 3  # propagations; a large formula falls out of the processor's cache
        while True:
            self.prop_budget(PROPAGATIONS_PER_SLICE + 2 * variables)
            answer: bool | None = self.solve_limited(assumptions, expect_interrupt=True)
            done = self.accum_stats()
            spent = done["propagations"] // per_step + 8 * done["conflicts"]
            self._tick(4 + len(assumptions) // 32 + variables // 256 + spent - self._spent)
            self._spent = spent
            if answer is not None:
                return answer


class SatOracle(Oracle):
    """Decides each question exactly, so that the search enters no dead end. Assumptions are literals."""

    def __init__(self, formula: Formula, tick: Tick) -> None:
        super().__init__(formula, tick)
        self._firsts = list(accumulate(formula.sizes, initial=1))  # each group's variables are consecutive
        self._solver: SatSolver | None = None

    def _loaded(self) -> SatSolver:
        if self._solver is None:
            self._solver, firsts = SatSolver(self.tick), self._firsts
            for need, groups in self.formula.sums:
                variables = [cell for group in groups for cell in range(firsts[group], firsts[group + 1])]
                self._solver.add(exactly(need, variables))
        return self._solver

    def close(self) -> None:
        if self._solver is not None:
            self._solver.delete()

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
        candidates = [literal for literal in solver.get_model() if abs(literal) in group_of]
        solver.set_phases([-literal for literal in candidates])
        forced = {}
        while candidates:
            literal = candidates.pop()
            if solver.allows([-literal]):
                model = solver.get_model()
                self.tick(len(model) // 8)
                candidates = [other for other in candidates if model[abs(other) - 1] == other]
                solver.set_phases([-other for other in candidates])  # so that one model clears many
            else:
                solver.add([[literal]])
                forced[group_of[abs(literal)]] = literal > 0
        return forced

"""Any solver of python-sat, on a budget and safe from Ctrl-C."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import pysolvers
from pysat import solvers

from msolve.errors import MsolveError
from msolve.inference.work import Tick

DEFAULT_SOLVER = "minisat22"
_CONFLICTS_PER_SLICE = 500
_UNFIT = {
    "cryptosat": "it does not report its work, so no budget could hold it",
    "kissat404": "it ignores assumptions, so its counts would be wrong",
    "lingeling": "it cannot be paused, so neither a budget nor Ctrl-C could stop it",
    "maplecm": "it does not report the work that it does before each answer, so no budget could hold it",
}
_ALIASES = {name: aliases for name, aliases in vars(solvers.SolverNames).items() if not name.startswith("_")}
SOLVERS = [name for name in _ALIASES if name not in _UNFIT]


@dataclass
class SolverUse:
    """Which solver a job uses, and what it has done so far."""

    name: str = DEFAULT_SOLVER
    calls: int = 0
    conflicts: int = 0


def solver_named(given: str) -> SolverUse:
    """The solver that python-sat knows by this name, or the reason why it does not serve."""
    name = next((name for name, aliases in _ALIASES.items() if str(given).lower() in (name, *aliases)), None)
    if name and name not in _UNFIT:
        return SolverUse(name)
    cause = f"python-sat has no solver {given!r}" if name is None else f"{given} cannot be used: {_UNFIT[name]}"
    raise MsolveError(f"{cause}; choose one of {', '.join(SOLVERS)}")


@cache
def _class_of(name: str) -> type:
    """The solver's class with a finaliser that does nothing, and in C.

    Python would swallow a Ctrl-C during python-sat's own, which also frees a solver again if Ctrl-C cut `delete` short.
    """
    usual = next(kind for title, kind in vars(solvers).items() if title.lower() == name and isinstance(kind, type))
    return type(name, (usual,), {"__del__": tuple})


class SatSolver:
    """Clauses, and questions about them whose work is told to `tick`. Free it with `close()`."""

    def __init__(self, tick: Tick, use: SolverUse | None = None) -> None:
        self._tick, self._use = tick, use or SolverUse()
        self._solver = _class_of(self._use.name)()
        self._is_cadical = self._use.name.startswith("cadical")
        self._per_conflict = 8 if self._use.name == DEFAULT_SOLVER else 16  # the others do more to each learnt clause
        self._spent = self.conflicts = self._slices = self._variables = 0

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        listed, add_clause = list(clauses), self._solver.add_clause
        self._tick(len(listed))
        for clause in listed:
            add_clause(clause)
        self._variables = self._solver.nof_vars()

    def allows(self, assumptions: Sequence[int]) -> bool:
        """Whether a model has these literals. It is sought in slices, between which Python sees Ctrl-C."""
        self._use.calls += 1
        while True:
            answer = self._slice(assumptions)
            self._charge(len(assumptions))
            if answer is not None:
                return answer

    def model(self) -> list[int]:
        """After a yes: a literal for each variable."""
        model: list[int] = self._solver.get_model()
        self._tick(len(model) // 8)
        return model

    def core(self) -> list[int]:
        """After a no: some of the assumptions that cannot hold together."""
        return self._solver.get_core()

    def prefer(self, literals: list[int]) -> None:
        """Try these values first."""
        if self._use.name != "cadical103":  # which takes no such hints
            self._solver.set_phases(literals)

    def close(self) -> None:
        self._solver.delete()

    def _slice(self, assumptions: Sequence[int]) -> bool | None:
        """Left to itself, python-sat answers Ctrl-C by jumping out of the solver, which leaves the signal blocked."""
        solver = self._solver
        solver.conf_budget(_CONFLICTS_PER_SLICE)
        if not self._is_cadical:
            return solver.solve_limited(assumptions, expect_interrupt=True)
        # CaDiCaL's wrapper ignores `expect_interrupt`, so this calls its C function as from another thread.
        status = getattr(pysolvers, f"{self._use.name}_solve_lim")(solver.cadical, assumptions, 0)
        solver.status = status > 0 if status else None
        return solver.status

    def _charge(self, assumptions: int) -> None:
        done, variables = self._solver.accum_stats(), self._variables
        per_step = 6 if variables < 4000 else 3  # propagations; a large formula falls out of the processor's cache
        self._slices += 1
        estimate = 2 * variables * self._slices + 100 * done["conflicts"]  # for MapleSAT, which reports none
        spent = (done["propagations"] or estimate) // per_step + self._per_conflict * done["conflicts"]
        self._use.conflicts += done["conflicts"] - self.conflicts
        steps = 4 + assumptions // 32 + variables // 256 + spent - self._spent
        self._spent, self.conflicts = spent, done["conflicts"]
        self._tick(steps)

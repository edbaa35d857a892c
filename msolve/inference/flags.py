"""Why a player's flags cannot all be right."""

from __future__ import annotations

from dataclasses import dataclass

from msolve.board import Cell
from msolve.errors import BudgetExceeded
from msolve.inference.budget import spending
from msolve.inference.constraints import MOST_IN_A_SENTENCE, reasons
from msolve.inference.frontier import Clue
from msolve.inference.grids import GridConstraints
from msolve.inference.proofs import minimal_core, minimal_core_with_total, outwards
from msolve.wording import listing


@dataclass(frozen=True)
class FlagClash:
    """Flags that are not all on mines, and the clues that show it. `str()` gives it as a sentence.

    With neither clues nor the total, the budget did not suffice to find the reason.
    """

    problem: GridConstraints
    flags: tuple[Cell, ...]
    clues: tuple[Cell, ...] = ()
    needs_total: bool = False
    assumed: tuple[Cell, ...] = ()

    def __str__(self) -> str:
        count = len(self.flags)
        if count <= MOST_IN_A_SENTENCE:
            flags = f"The flag{'s' * (count > 1)} at {listing([str(tuple(flag)) for flag in self.flags])}"
        else:
            flags = (
                f"The {count} flags" if count == len(self.problem.puzzle.position.flags) else f"{count} of the flags"
            )
        verdict = f"{flags} cannot {({1: '', 2: 'both '}).get(count, 'all ')}be right"
        if not (self.clues or self.needs_total):
            return f"{verdict}; raise the budget to see why."
        return f"{verdict}, because of {reasons(self.problem, self.clues, self.needs_total, self.assumed)}."


def explain_clash(problem: GridConstraints, flags: frozenset[Cell], budget: int) -> FlagClash:
    """The plainest reason why no layout has mines on all `flags`: one clue, the total, several clues, or both."""
    located, known = problem._labels, problem._labels(problem._known)
    flagged = set(map(problem._number, flags))
    for place, need, cells in problem._clues:
        if len(near := flagged.intersection(cells)) > need:
            return FlagClash(problem, located(sorted(near)), located([place]), False, problem._assumed([place]))
    mines = problem.puzzle.position.mines - len(known)
    if len(flags) > mines:
        return FlagClash(problem, tuple(sorted(flags)), (), True, known)

    claims: list[Clue] = [(cell, 1, [cell]) for cell in sorted(flagged)]  # a flag claims one mine on one cell
    tick = spending(budget)
    try:
        places = minimal_core(outwards(problem._touching, claims), {}, tick)
        needs_total = places is None
        if places is None:
            unknown = len(problem._hidden) - len(known)
            places = minimal_core_with_total(problem._clues + claims, {}, unknown, mines, tick)
    except BudgetExceeded:
        return FlagClash(problem, tuple(sorted(flags)))
    used = [place for place in places if place not in flagged]
    assumed = known if needs_total else problem._assumed(used)
    return FlagClash(problem, located(sorted(flagged.intersection(places))), located(used), needs_total, assumed)

"""Why a player's flags cannot all be right."""

from __future__ import annotations

from dataclasses import dataclass

from msolve.board import Cell, Position
from msolve.errors import BudgetExceeded
from msolve.inference.budget import spending
from msolve.inference.frontier import Clue
from msolve.inference.proofs import minimal_core, minimal_core_with_total, outwards
from msolve.inference.sat import beside, clues_of, located, numbered
from msolve.inference.wording import MOST_IN_A_SENTENCE, given, list_clues
from msolve.wording import listing, plural


@dataclass(frozen=True)
class FlagClash:
    """Flags that are not all on mines, and the clues that show it. `str()` gives it as a sentence.

    With neither clues nor the total, the budget did not suffice to find the reason.
    """

    position: Position
    flags: tuple[Cell, ...]
    clues: tuple[Cell, ...] = ()
    needs_total: bool = False
    assumed: frozenset[Cell] = frozenset()

    def __str__(self) -> str:
        count = len(self.flags)
        if count <= MOST_IN_A_SENTENCE:
            flags = f"The flag{'s' * (count > 1)} at {listing([str(tuple(flag)) for flag in self.flags])}"
        else:
            flags = f"The {count} flags" if count == len(self.position.flags) else f"{count} of the flags"
        verdict = f"{flags} cannot {({1: '', 2: 'both '}).get(count, 'all ')}be right"
        reasons = [list_clues(self.position, self.clues, MOST_IN_A_SENTENCE)] if self.clues else []
        if self.needs_total:
            reasons.append(f"the total of {plural(self.position.mines, 'mine')}")
        if not reasons:
            return f"{verdict}; raise the budget to see why."
        return f"{verdict}, because of {', together with '.join(reasons)}{given(self.assumed)}."


def explain_clash(position: Position, known_mines: frozenset[Cell], flags: frozenset[Cell], budget: int) -> FlagClash:
    """The plainest reason why no layout has mines on all `flags`: one clue, the total, several clues, or both."""
    clues = clues_of(position, known_mines)
    flagged = numbered(flags, position)
    for place, need, cells in clues:
        if len(near := flagged.intersection(cells)) > need:
            clue = located([place], position)
            assumed = beside(clue, known_mines, position)
            return FlagClash(position, located(sorted(near), position), clue, False, assumed)
    mines = position.mines - len(known_mines)
    if len(flags) > mines:
        return FlagClash(position, tuple(sorted(flags)), (), True, known_mines)

    claims: list[Clue] = [(cell, 1, [cell]) for cell in sorted(flagged)]  # a flag claims one mine on one cell
    tick = spending(budget)
    try:
        places = minimal_core(outwards(clues, claims), {}, tick)
        needs_total = places is None
        if places is None:
            unknown = int(position.hidden.sum()) - len(known_mines)
            places = minimal_core_with_total(clues + claims, {}, unknown, mines, tick)
    except BudgetExceeded:
        return FlagClash(position, tuple(sorted(flags)))
    core = located(places, position)
    used = tuple(cell for cell in core if cell not in flags)
    assumed = known_mines if needs_total else beside(used, known_mines, position)
    return FlagClash(position, tuple(cell for cell in core if cell in flags), used, needs_total, assumed)

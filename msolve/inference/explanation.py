"""Reasons, in sentences: why a cell is certain, why flags cannot all be right, and why clues clash."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import dist
from typing import Any

from msolve.board import Cell, Drawable
from msolve.errors import BudgetExceeded, InconsistentPosition
from msolve.inference.constraints import MOST_IN_A_SENTENCE, Constraints
from msolve.inference.counting import spending
from msolve.inference.frontier import Clue
from msolve.inference.grids import GridConstraints, constraints_of
from msolve.inference.proofs import minimal_core, minimal_core_with_total, outwards
from msolve.wording import listing, plural


@dataclass(frozen=True)
class Explanation(Drawable):
    """A minimal proof that a cell is certain. `str()` gives it as a sentence, and its picture highlights the clues.

    Attributes:
        cell, is_mine: What is proved.
        clues: The clues that prove it, of which none can be spared: Cells on a grid, and else indices of sums.
        needs_total: Whether the proof also needs the mine total.
        position: The position that it is about or, after `count` and `deduce`, the Constraints.
        assumed: The trusted flags and what-if mines that it takes as given.
    """

    cell: Any
    is_mine: bool
    clues: tuple[Any, ...]
    needs_total: bool
    position: Any = field(repr=False)
    assumed: tuple[Cell, ...] = ()

    @property
    def _is_grid(self) -> bool:  # type: ignore[override]
        return self.position._is_grid

    def __str__(self) -> str:
        problem = constraints_of(self.position)
        name = problem._name(self.cell)
        if self.cell in self.assumed:
            return f"{name} is assumed to be a mine."
        nearest = sorted(self.clues, key=lambda clue: dist(clue, self.cell)) if self._is_grid else self.clues
        why = _reasons(problem, nearest, self.needs_total, self.assumed)
        return f"{name} is {'a mine' if self.is_mine else 'safe'} because of {why}."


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
            flags = f"The flag{'s' * (count > 1)} at {_list_cells(self.flags)}"
        elif count == len(self.problem.puzzle.position.flags):
            flags = f"The {count} flags"
        else:
            flags = f"{count} of the flags"
        verdict = f"{flags} cannot {({1: '', 2: 'both '}).get(count, 'all ')}be right"
        if not (self.clues or self.needs_total):
            return f"{verdict}; raise the budget to see why."
        return f"{verdict}, because of {_reasons(self.problem, self.clues, self.needs_total, self.assumed)}."


def explain(problem: Constraints, number: int, is_mine: bool, budget: int) -> Explanation:
    """Refute the opposite of what is certain about a cell."""
    (cell,) = problem._labels([number])
    if number in problem._known:
        return Explanation(cell, True, (), False, problem, (cell,))
    # First comes any clue that settles the cell by itself.
    adjacent = sorted(problem._touching(number), key=lambda clue: clue[1] != is_mine * len(clue[2]))
    places, needs_total = _refute(problem, adjacent, [], {number: not is_mine}, budget)
    assumed = problem._labels(sorted(problem._known)) if needs_total else problem._assumed(places)
    return Explanation(cell, is_mine, problem._clue_labels(places), needs_total, problem, assumed)


def explain_clash(problem: GridConstraints, flags: frozenset[Cell], budget: int) -> FlagClash:
    """The plainest reason why no layout has mines on all `flags`: one clue, the total, several clues, or both."""
    located, known = problem._labels, problem._labels(problem._known)
    flagged = set(map(problem._number, flags))
    for place, need, cells in problem._clues:
        if len(near := flagged.intersection(cells)) > need:
            return FlagClash(problem, located(sorted(near)), located([place]), False, problem._assumed([place]))
    if len(flags) + len(known) > problem.puzzle.position.mines:
        return FlagClash(problem, tuple(sorted(flags)), (), True, known)

    claims: list[Clue] = [(cell, 1, [cell]) for cell in sorted(flagged)]  # a flag claims one mine on one cell
    try:
        places, needs_total = _refute(problem, claims, claims, {}, budget)
    except BudgetExceeded:
        return FlagClash(problem, tuple(sorted(flags)))
    used = [place for place in places if place not in flagged]
    assumed = known if needs_total else problem._assumed(used)
    return FlagClash(problem, located(sorted(flagged.intersection(places))), located(used), needs_total, assumed)


def inconsistency(problem: Constraints, place: int, budget: int) -> InconsistentPosition:
    """The error that names a minimal set of clashing clues, among those linked to the one at `place`."""
    try:
        places, _ = _refute(problem, [clue for clue in problem._clues if clue[0] == place], [], {}, budget)
    except BudgetExceeded:
        start = _list_clues(problem, problem._clue_labels([place]))
        return InconsistentPosition(f"no layout fits: the clues linked to {start} clash; raise the budget to see which")
    clues = problem._clue_labels(places)
    verdict = "cannot be satisfied" if len(clues) == 1 else "contradict each other"
    reason = f"{_list_clues(problem, clues, most=None)} {verdict}{given(problem._assumed(places))}"
    error = InconsistentPosition(f"no layout fits: {reason}")
    error.clues = clues
    return error


def _refute(
    problem: Constraints, first: list[Clue], claims: list[Clue], supposed: dict[int, bool], budget: int
) -> tuple[list[int], bool]:
    """The places of a minimal set of clues and `claims` that refutes `supposed`, and whether it needs the total.

    It does only if the clues linked to the `first` ones do not suffice.
    """
    tick, known = spending(budget), len(problem._known)
    if (places := minimal_core(outwards(problem._touching, first), supposed, tick)) is not None:
        return places, False
    assert problem.mines is not None
    unknown, mines = len(problem._hidden) - known, problem.mines - known
    return minimal_core_with_total(problem._clues + claims, supposed, unknown, mines, tick), True


def _reasons(problem: Constraints, clues: Sequence[Any], needs_total: bool, assumed: Collection[Cell]) -> str:
    """Such as "the 1 at (0, 1), together with the total of 2 mines"."""
    parts = [_list_clues(problem, clues)] if clues else []
    if needs_total:
        parts.append(f"the total of {plural(problem.mines or 0, 'mine')}")
    return ", together with ".join(parts) + given(assumed)


def given(assumed: Collection[Cell]) -> str:
    """A closing clause that names the assumed mines, if there are any."""
    if len(assumed) > MOST_IN_A_SENTENCE:
        return f", given {len(assumed)} assumed mines"
    return f", given the assumed mine{'s' * (len(assumed) > 1)} at {_list_cells(assumed)}" if assumed else ""


def _list_cells(cells: Collection[Cell]) -> str:
    return listing([str(tuple(cell)) for cell in sorted(cells)])


def _list_clues(problem: Constraints, clues: Sequence[Any], most: int | None = MOST_IN_A_SENTENCE) -> str:
    """Such as "the 1 at (0, 2) and the 3 at (1, 2)", naming at most `most` of them."""
    named = [problem._name_clue(clue) for clue in clues[:most]]
    if len(named) < len(clues):
        named.append(plural(len(clues) - len(named), "more clue" if problem._is_grid else "more sum"))
    return listing(named)

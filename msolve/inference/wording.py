"""Pieces of the sentences in explanations and errors."""

from collections.abc import Collection, Sequence
from typing import Any

from msolve.board import Cell
from msolve.inference.constraints import MOST_IN_A_SENTENCE, Constraints
from msolve.wording import listing, plural


def reasons(problem: Constraints, clues: Sequence[Any], needs_total: bool, assumed: Collection[Cell]) -> str:
    """Such as "the 1 at (0, 1), together with the total of 2 mines"."""
    parts = [problem._list_clues(clues)] if clues else []
    if needs_total:
        parts.append(f"the total of {plural(problem.mines or 0, 'mine')}")
    return ", together with ".join(parts) + given(assumed)


def given(assumed: Collection[Cell]) -> str:
    """A closing clause that names the assumed mines, if there are any."""
    if len(assumed) > MOST_IN_A_SENTENCE:
        return f", given {len(assumed)} assumed mines"
    if not assumed:
        return ""
    places = listing([str(tuple(cell)) for cell in sorted(assumed)])
    return f", given the assumed mine{'s' * (len(assumed) > 1)} at {places}"

"""Pieces of the sentences in explanations and errors."""

from collections.abc import Collection, Sequence

from msolve.board import Cell, Position
from msolve.wording import listing, plural

MOST_IN_A_SENTENCE = 8


def list_clues(position: Position, cells: Sequence[Cell], most: int | None = None) -> str:
    """Such as "the 1 at (0, 2) and the 3 at (1, 2)", naming at most `most` of them."""
    named = [f"the {position.clues[cell]} at {tuple(cell)}" for cell in cells[:most]]
    if len(named) < len(cells):
        named.append(plural(len(cells) - len(named), "more clue"))
    return listing(named)


def given(assumed: Collection[Cell]) -> str:
    """A closing clause that names the assumed mines, if there are any."""
    if len(assumed) > MOST_IN_A_SENTENCE:
        return f", given {len(assumed)} assumed mines"
    if not assumed:
        return ""
    places = listing([str(tuple(cell)) for cell in sorted(assumed)])
    return f", given the assumed mine{'s' * (len(assumed) > 1)} at {places}"

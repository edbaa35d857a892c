"""Pieces of the sentences in explanations and errors."""

from collections.abc import Collection, Sequence

from msolve.board import Cell, Position

MOST_IN_A_SENTENCE = 8


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def listing(items: Sequence[str], conjunction: str = "and") -> str:
    """Such as "a, b and c"."""
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]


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

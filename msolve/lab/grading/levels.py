"""The weakest reasoning that finds a safe cell."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from msolve.inference.analysis import Analysis
from msolve.inference.answers import deduce
from msolve.inference.frontier import Clue, read_clues, settle

LEVELS = {1: "single clues", 2: "two clues", 3: "more clues", 4: "mine total", 5: "guess"}
GUESS = 5


def level_of(analysis: Analysis) -> int:
    """A level may take any number of its steps, as the mines that one step finds help the next."""
    if not analysis.safe_mask.any():
        return GUESS
    position, fixed = analysis.position, dict[int, bool]()  # cell: is it a mine?
    clues = settle(read_clues(position.clues.ravel().tolist(), position.width), fixed)
    if not all(fixed.values()):
        return 1
    while found := dict(_forced_by_pairs(clues)):
        fixed |= found
        clues = settle(clues, fixed)
        if not all(fixed.values()):
            return 2
    return 3 if deduce(position).safe else 4


def _forced_by_pairs(clues: list[Clue]) -> Iterator[tuple[int, bool]]:
    """If one clue needs as many more mines as it has cells of its own, those are mines and the other's are safe.

    Once single clues force nothing, that is all that two can force.
    """
    touching = defaultdict(list)
    for place, (_, _, cells) in enumerate(clues):
        for cell in cells:
            touching[cell].append(place)
    for pair in {pair for places in touching.values() for pair in combinations(places, 2)}:
        (_, fewer, others), (_, more, cells) = sorted((clues[place] for place in pair), key=_need_then_room)
        if len(own := set(cells).difference(others)) == more - fewer:
            yield from ((cell, cell in own) for cell in set(cells).symmetric_difference(others))


def _need_then_room(clue: Clue) -> tuple[int, int]:
    return clue[1], -len(clue[2])

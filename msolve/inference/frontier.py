"""From a grid to independent counting problems: read the clues, settle the obvious, group cells, split.

Standard library only, as the CodinGame bot carries this module. A cell is the number `row * width + col`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

Clue = tuple[int, int, list[int]]  # where it is, how many mines it needs, and the cells that can hold them
HOLE = 99  # in a grid: neither hidden nor a clue


class Contradiction(Exception):
    """The clues connected to the one at `place` cannot all hold."""

    def __init__(self, place: int) -> None:
        self.place = place


class Formula(NamedTuple):
    """A component apart from its place on the board, so that equal patterns are counted once."""

    sizes: tuple[int, ...]  # cells in each group
    sums: tuple[tuple[int, tuple[int, ...]], ...]  # for each clue, the mines it needs and the groups that hold them


class Component(NamedTuple):
    """Clues linked by shared cells. The cells of a group touch the same clues, which makes them interchangeable."""

    clues: list[Clue]
    groups: list[list[int]]
    formula: Formula


@lru_cache(maxsize=4)
def neighbour_offsets(width: int, height: int) -> list[tuple[int, ...]]:
    """For each cell, what to add to it to reach its neighbours."""

    def moves(index: int, length: int) -> range:
        return range(-(index > 0), 1 + (index < length - 1))

    @lru_cache
    def offsets(rows: range, cols: range) -> tuple[int, ...]:
        return tuple(row * width + col for row in rows for col in cols if row or col)

    columns = [moves(col, width) for col in range(width)]
    return [offsets(moves(row, height), cols) for row in range(height) for cols in columns]


def read_clues(grid: Sequence[int], width: int, known_mines: Collection[int] = ()) -> list[Clue]:
    """The clues that say something, less the known mines. `grid` holds the rows end to end, negative where hidden."""
    return clues_at(range(len(grid)), grid, neighbour_offsets(width, len(grid) // width), known_mines)


def clues_at(
    places: Iterable[int], grid: Sequence[int], around: Sequence[tuple[int, ...]], known_mines: Collection[int]
) -> list[Clue]:
    """The same for some places only, and for any offsets of the neighbours."""
    clues = []
    for place in places:
        if not 0 <= (need := grid[place]) < HOLE:
            continue
        cells = []
        for offset in around[place]:
            if grid[place + offset] < 0:
                if place + offset in known_mines:
                    need -= 1
                else:
                    cells.append(place + offset)
        if cells or need:
            clues.append((place, need, cells))
    return clues


def settle(clues: Iterable[Clue], fixed: dict[int, bool]) -> list[Clue]:
    """Add to `fixed` (cell: is it a mine?) all that single clues force, and return what is left of the clues."""
    unsettled: dict[int, Clue] = {}
    watchers: defaultdict[int, list[int]] = defaultdict(list)
    stack = sorted(clues, key=lambda clue: clue[1] - len(clue[2]))  # those that are all mines come off first
    while stack:
        place, need, cells = stack.pop()
        free = []
        for cell in cells:
            if cell in fixed:
                need -= fixed[cell]
            else:
                free.append(cell)
        if 0 < need < len(free):
            unsettled[place] = place, need, free
            for cell in free:
                watchers[cell].append(place)
        elif need in (0, len(free)):
            for cell in free:
                fixed[cell] = need > 0
                for other in watchers.pop(cell, ()):
                    if other in unsettled:
                        stack.append(unsettled.pop(other))
        else:
            raise Contradiction(place)
    return sorted(unsettled.values())


def split(clues: Sequence[Clue]) -> list[Component]:
    """The components of the clues, smallest first."""
    touching: defaultdict[int, list[int]] = defaultdict(list)
    for index, (_, _, cells) in enumerate(clues):
        for cell in cells:
            touching[cell].append(index)

    components = []
    seen = set()
    for first in range(len(clues)):
        if first in seen:
            continue
        seen.add(first)
        members = [first]
        groups: list[list[int]] = []
        groups_of: dict[int, list[int]] = {first: []}
        for member in members:  # grows as the search reaches further clues
            found: dict[tuple[int, ...], list[int]] = {}
            for cell in clues[member][2]:
                if cell in touching:
                    found.setdefault(tuple(touching.pop(cell)), []).append(cell)
            for indices, cells in found.items():
                for index in indices:
                    if index not in seen:
                        seen.add(index)
                        members.append(index)
                        groups_of[index] = []
                    groups_of[index].append(len(groups))
                groups.append(cells)
        sums = tuple(dict.fromkeys([(clues[index][1], tuple(groups_of[index])) for index in members]))
        formula = Formula(tuple(map(len, groups)), sums)
        components.append(Component([clues[index] for index in members], groups, formula))
    return sorted(components, key=lambda component: len(component.groups))

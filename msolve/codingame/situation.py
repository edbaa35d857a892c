"""What the bot knows when single clues prove nothing more, and the clock that it races."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from time import perf_counter

from msolve.codingame.protocol import HEIGHT, MINES, WIDTH
from msolve.inference.frontier import Contradiction, Formula, neighbour_offsets, read_clues
from msolve.inference.tallies import Tally
from msolve.inference.weighting import Count


class OutOfTime(Exception):
    """The turn's time for thought is spent."""


def alarm_clock(deadline: float) -> Callable[..., None]:
    """A function to call between steps of work. It raises OutOfTime after the deadline."""

    def tick(steps: int = 1) -> None:
        if perf_counter() > deadline:
            raise OutOfTime

    return tick


def mask_of(cells: Iterable[int]) -> int:
    """A set of cells as an integer with a bit for each."""
    return sum([1 << cell for cell in cells])


def cells_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


AROUND = [mask_of(cell + step for step in steps) for cell, steps in enumerate(neighbour_offsets(WIDTH, HEIGHT))]


def surroundings(region: int) -> int:
    """The cells that touch the region from outside."""
    reach = 0
    for cell in cells_in(region):
        reach |= AROUND[cell]
    return reach & ~region


class Situation:
    """A board, counted exactly. Any work on it raises OutOfTime after the deadline."""

    def __init__(self, grid: list[int], mines: set[int], cache: dict[Formula, Tally], deadline: float) -> None:
        self.grid, self.mines = grid, mines
        self._cache, self.tick = cache, alarm_clock(deadline)
        self.count = self._count(grid, mines)
        self.layouts = self.count.layouts()
        self.risk = {cell: risk for cell, risk in self.count.chances().items() if cell not in mines}
        self.unknown = mask_of(self.risk)

    def certain(self, mine: bool) -> list[int]:
        """The unknown cells that are mines in every layout, or safe in every one."""
        shares = self.count.shares
        return [cell for cells, mined, total in shares if mined == mine * total for cell in cells if cell in self.risk]

    @cached_property
    def sums(self) -> list[tuple[int, int]]:
        """For each clue, its unknown cells as a mask, and how many mines they hold."""
        return [(mask_of(cells), need) for _, need, cells in read_clues(self.grid, WIDTH, self.mines)]

    def count_after(self, cell: int, more_mines: int) -> Count | None:
        """The count if `cell` turned out to touch that many mines besides the known ones, or None if it cannot."""
        grid = self.grid.copy()
        grid[cell] = more_mines + len(self.mines.intersection(cells_in(AROUND[cell])))
        return self._suppose(grid, self.mines)

    def chance(self, mines: int, safe: int = 0) -> float:
        """The chance that the cells of one mask are all mines, and those of the other all safe."""
        if safe:
            first = safe & -safe
            either_way = self.chance(mines, safe ^ first)
            return either_way and either_way - self.chance(mines | first, safe ^ first)
        count = self._suppose(self.grid, self.mines.union(cells_in(mines)))
        return count.layouts() / self.layouts if count else 0

    def _suppose(self, grid: list[int], mines: set[int]) -> Count | None:
        try:
            count = self._count(grid, mines)
        except Contradiction:
            return None
        return count if count.possible else None

    def _count(self, grid: list[int], mines: set[int]) -> Count:
        hidden = [cell for cell, clue in enumerate(grid) if clue < 0]
        return Count(read_clues(grid, WIDTH, mines), hidden, MINES, mines, tick=self.tick, cache=self._cache)

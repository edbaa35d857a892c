"""Games that go through every layout once, in place of the boards of a seed."""

from __future__ import annotations

import math
from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, Position, Rules
from msolve.errors import BudgetExceeded, MsolveError
from msolve.strategies.outcomes import outcome_with
from msolve.strategies.player import Player
from msolve.wording import about

MOST_LAYOUTS = 10_000_000  # to play or to solve. Both keep some bytes of each in memory


def count_layouts(rules: Rules, start: Cell, purpose: str) -> int:
    """How many the rules allow after this first click. Too many for the `purpose` are refused."""
    free = rules.width * rules.height - len(rules.protected(start))
    logs = math.lgamma(free + 1) - math.lgamma(rules.mines + 1) - math.lgamma(free - rules.mines + 1)
    if (digits := logs / math.log(10)) > 15:  # the exact number may take long to find
        raise _too_many(str(rules), about(digits), purpose)
    if (layouts := math.comb(free, rules.mines)) > MOST_LAYOUTS:
        raise _too_many(str(rules), f"{layouts:,}", purpose)
    return layouts


def count_layouts_of(position: Position, purpose: str) -> int:
    """As `count_layouts`, for the games that go on from a position."""
    layouts = math.prod(len(masks) for _, masks in _regions(position)[1])
    if layouts > MOST_LAYOUTS:
        raise _too_many("the position", f"{layouts:,}", purpose)
    return layouts


def _too_many(board: str, layouts: str, purpose: str) -> BudgetExceeded:
    return BudgetExceeded(f"{board} has {layouts} layouts, and {purpose} takes at most {MOST_LAYOUTS:,}")


@lru_cache(maxsize=1)
def _regions(position: Position) -> tuple[NDArray[Any], list[tuple[NDArray[Any], NDArray[Any]]]]:
    """The certain mines, and the cells and the layouts of each part of the position that is independent of the rest."""
    solver = kernels.Solver.of(position)
    try:
        return np.flatnonzero(solver.mine_mask()), solver.regions()
    except BudgetExceeded as error:
        raise BudgetExceeded(f"the layouts of the position cannot be listed: {error}") from None


class LayoutPlayer(Player):
    """Game i is on layout i of all the `layouts` that are possible after its first click.

    The outcome adds whether the strategy drew a random number.
    """

    def __init__(self, *arguments: Any, layouts: int) -> None:
        super().__init__(*arguments)
        self._layouts, self._free_cells = layouts, dict[Cell, NDArray[Any]]()

    @property
    def outcome_dtype(self) -> np.dtype:
        return outcome_with([*["tweaked"] * self._is_tweak, "by_chance"])

    def outcome(self) -> tuple[Any, ...]:
        return *super().outcome(), self._chance.has_drawn

    def deal(self, game: int, start: Cell) -> NDArray[Any]:
        if self._position is not None:
            certain, regions = _regions(self._position)
            mines = [certain]
            for cells, masks in regions:
                game, index = divmod(game, len(masks))
                mines.append(cells[masks[index] >> np.arange(len(cells)) & 1 == 1])
            return np.concatenate(mines)
        places = []  # the combinatorial number system: each mine's place is the last whose binomial still fits
        for below, binomials in self._binomials:
            gaps = bisect_right(binomials, game) - 1
            places.append(below + gaps)
            game -= binomials[gaps]
        return self._free(start)[places]

    def _free(self, start: Cell) -> NDArray[Any]:
        """The cells that may hold a mine."""
        if start not in self._free_cells:
            if count_layouts(self.rules, start, 'games="all"') != self._layouts:
                raise MsolveError(
                    f"the first click of {self.guesser.strategy.name} varies, and the number of layouts with it: "
                    'games="all" needs a start'
                )
            protected = [row * self.rules.width + col for row, col in self.rules.protected(start)]
            self._free_cells[start] = np.delete(np.arange(self.rules.width * self.rules.height), protected)
        return self._free_cells[start]

    @cached_property
    def _binomials(self) -> list[tuple[int, list[int]]]:
        """From the last mine down: the mines below it, and the first game with 0, 1, ... free cells below it too."""
        mines, gaps = self.rules.mines, 1
        while mines and math.comb(mines + gaps - 1, mines) < self._layouts:
            gaps += 1
        return [(below, [math.comb(below + gap, below + 1) for gap in range(gaps)]) for below in range(mines)][::-1]

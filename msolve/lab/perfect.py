"""Perfect play of a whole board."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from msolve import kernels
from msolve.board import Cell, CellLike, Rules, whole_number
from msolve.errors import BudgetExceeded, MsolveError
from msolve.lab.perfect_search import Bisection
from msolve.lab.setup import check_rules
from msolve.strategies.builtin.perfect import HINTS, Perfect
from msolve.strategies.every_layout import count_layouts
from msolve.strategies.record import Strategy
from msolve.wording import bounds_range, listing, plural

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STEPS = 1_000_000_000  # the default budget
Stop = TypeVar("Stop", bound=BaseException)


class PerfectPlay:
    """The most that any strategy can win under some rules, as `perfect_play` returns it.

    Attributes:
        win_chance: The exact chance of a win, as a Fraction.
        starts: The set of all the first clicks that reach it. If a `start` was given, that is the only one.
        strategy: Plays so, from the first of the `starts`, and perfectly from any other position of the board too.
        wins, layouts: How many layouts that strategy wins, and how many there are after its first click.
        steps: The work that the search took, in the units of its budget.
        rules, start: What was solved.
    """

    def __init__(
        self, rules: Rules, start: Cell | None, chance: Fraction, starts: set[Cell], steps: int = 0, hints: Any = None
    ) -> None:
        self.rules, self.start, self.steps = rules, start, steps
        self.win_chance: Fraction = chance
        self.starts: frozenset[Cell] = frozenset(starts)
        self.strategy: Strategy = Perfect.of(rules, min(starts), hints)
        self.layouts: int = count_layouts(rules, min(starts), "perfect play")
        self.wins: int = int(chance * self.layouts)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values. The win chance is a float there, which `wins` and `layouts` give exactly."""
        figures = {name: getattr(self, name) for name in ("wins", "layouts", "steps")}
        cells = {"start": self.start and list(self.start), "starts": [list(cell) for cell in sorted(self.starts)]}
        return {"rules": asdict(self.rules), "is_exact": True, "win_chance": float(self.win_chance), **figures, **cells}

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the board with its best starts, on the matplotlib Axes `ax` or on a new figure."""
        from msolve.viz import exact

        return exact.starts_picture(self, ax)

    def _repr_png_(self) -> bytes:
        from msolve.viz import exact

        return exact.starts_png(self)

    def __repr__(self) -> str:
        cells = [str(tuple(cell)) for cell in sorted(self.starts)]
        best = (
            f"the best first click is {cells[0]}" if len(cells) == 1 else f"the best first clicks are {listing(cells)}"
        )
        if len(cells) > 8:
            best = f"{len(cells)} first clicks are best"
        board = np.full(self.rules.shape, "?")
        board[tuple(np.transpose(list(self.starts)))] = "S"
        return "\n".join(
            [
                f"perfect play of {self.rules}",
                f"win chance {self.win_chance}, or {float(self.win_chance):.4%}: "
                f"{self.wins:,} of {plural(self.layouts, 'layout')} won",
                f"{f'the given first click is {cells[0]}' if self.start else best}, marked S",
                "",
                *map(" ".join, board),
            ]
        )


def perfect_play(
    rules: Rules,
    start: CellLike | None = None,
    *,
    budget: int = STEPS,
    workers: int | None = None,
    progress: bool = True,
) -> PerfectPlay:
    """Solve a whole board exactly. It may have up to 64 cells, and 10,000,000 layouts.

    If the budget runs out, it raises BudgetExceeded. That error, and the KeyboardInterrupt of Ctrl-C, give the bounds
    so far in their message, and as two Fractions in their attribute `bounds`.

    The work depends more on the density than on the size. Memory stays under 2 GB, so large boards use fewer cores.

    Args:
        rules: The board, and what the first click is promised.
        start: A first click to find the value of, as (row, col). By default all the best ones are found.
        budget: How many steps the search may take. A step looks at one layout for one move.
        workers: How many cores to use. By default all. The result, the steps and the bounds are the same for any.
        progress: Whether a long search shows its bounds and its steps on stderr.
    """
    rules, budget = check_rules(rules), whole_number(budget, "budget", 1, 2**62)
    given = None if start is None else rules.check_start(start)
    layouts = plural(
        count_layouts(rules, given or Cell(0, 0), "perfect play"), "layout"
    )  # no start has more than a corner
    if (cells := rules.width * rules.height) > (most := kernels.MOST_BOARD_CELLS):
        raise BudgetExceeded(f"{rules} has {layouts} on {cells:,} cells, and perfect play takes at most {most} cells")
    alike = {given: {given}} if given else _starts_by_symmetry(rules)
    if not rules.safe_cells:  # the game is won before any click
        return PerfectPlay(rules, given, Fraction(1), set().union(*alike.values()))
    counts = {cell: count_layouts(rules, cell, "perfect play") for cell in alike}
    search = Bisection(rules, counts, budget, workers, progress)
    try:
        with search:
            if not search.finish():
                cause = f"perfect play of {rules} needs more than the budget of {plural(budget, 'step')}"
                raise _with_bounds(BudgetExceeded(), cause, search)
    except KeyboardInterrupt as interrupt:
        _with_bounds(interrupt, f"perfect play of {rules} was interrupted", search)
        raise
    starts = set().union(*(alike[cell] for cell in search.rivals()))
    return PerfectPlay(rules, given, search.bounds()[0], starts, search.steps, search.archive.largest(HINTS))


def _starts_by_symmetry(rules: Rules) -> dict[Cell, set[Cell]]:
    """The first clicks that leave room for the mines, each set of mirror images under the first of them."""
    numbers = np.arange(rules.width * rules.height).reshape(rules.shape)
    firsts, alike = np.min(kernels.mirror_images(numbers), axis=0), defaultdict(set)
    for cell in np.ndindex(rules.shape):
        with suppress(MsolveError):
            start = rules.check_start(cell)
            alike[Cell(*divmod(int(firsts[cell]), rules.width))].add(start)
    return dict(alike)


def _with_bounds(stop: Stop, cause: str, search: Bisection) -> Stop:
    vars(stop)["bounds"] = bounds = search.bounds()
    stop.args = (f"{cause}; the bounds of its win chance so far are {bounds_range(*bounds)}",)
    return stop

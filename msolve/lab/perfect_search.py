"""Closing in on a board's win chance from both sides, on all cores.

The first clue splits each start's layouts into branches, each with bounds of the layouts that it can win. Narrow
searches give lower bounds. Each pass of the full search then asks whether a branch wins more than the middle of its
bounds, which either lowers the upper one or gives the value. All passes cost little more than one search for the value.

The searches share their memos through an archive. They run in rounds, and the archive grows only between two rounds,
so the work that is counted and the bounds at any count are the same on any number of cores. A search that has paused
starts again in the next round, and finds in the archive what it had finished.
"""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, repeat
from queue import LifoQueue

import numpy as np

from msolve import kernels
from msolve.board import HIDDEN, Cell, Rules, neighbours
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner, count_cores
from msolve.wording import bounds_range

_FULL = 64  # guesses at each move: all there are
_FIRST_WIDTHS = 1, _FULL, 2  # of the first passes. All later ones are full
_ROUND = 16  # searches, and so the most cores that help
_LEAST_JOURNAL, _MOST_JOURNAL = 2**12, 2**17  # a search pauses once it has so many new memos for the archive
_OWN_MEMOS = 2**17
_ALL_BYTES, _BYTES_A_THREAD, _BYTES_A_LAYOUT = 250e6, 12e6, 36  # of the threads. With the archive, that is under 2 GB


@dataclass
class Branch:
    """The layouts in which a start shows one clue. Perfect play wins from `low` to `high` of them."""

    start: Cell
    clue: int
    size: int
    low: int
    high: int


class Bisection(ExitStack):
    """The search of some starts, no two of which are mirror images, each with the number of its `layouts`."""

    def __init__(
        self, rules: Rules, layouts: dict[Cell, int], budget: int, workers: int | None, progress: bool
    ) -> None:
        super().__init__()
        self._rules, self._layouts, self._budget, self.steps = rules, layouts, budget, 0
        self._branches = {start: _branches_of(rules, start) for start in layouts}
        self.archive, room = kernels.Archive(), max(branch.size for branch in chain(*self._branches.values()))
        journal = min(_LEAST_JOURNAL + room // 4, _MOST_JOURNAL)  # a search of many layouts takes long to resume
        threads = min(count_cores(workers), _ROUND, int(_ALL_BYTES / (_BYTES_A_THREAD + _BYTES_A_LAYOUT * room)) or 1)
        new_search = partial(kernels.BoardSearch, rules.shape, rules.mines, room, self.archive, _OWN_MEMOS, journal)
        self._searches, self._idle = [new_search() for _ in range(threads)], LifoQueue[kernels.BoardSearch]()
        for search in self._searches:
            self._idle.put(search)
        kernels.BoardSearch.load_kernels()
        self._pool = ThreadPoolExecutor(threads)
        self.callback(self._stop_threads)
        self._runner = self.enter_context(Runner(budget, threads, self._pool, progress, "step"))

    def bounds(self, start: Cell | None = None) -> tuple[Fraction, Fraction]:
        """Of the win chance after a start, or after the best one."""
        if start is None:
            lows, highs = zip(*map(self.bounds, self._branches), strict=True)
            return max(lows), max(highs)
        low, high = map(sum, zip(*((branch.low, branch.high) for branch in self._branches[start]), strict=True))
        return Fraction(low, self._layouts[start]), Fraction(high, self._layouts[start])

    def rivals(self) -> list[Cell]:
        """The starts that may be best. Once the search has finished, they all are."""
        least = self.bounds()[0]
        return [start for start in self._branches if self.bounds(start)[1] >= least]

    def finish(self) -> bool:
        """Search until the best starts are known. False if the budget runs out."""
        widths = chain(_FIRST_WIDTHS, repeat(_FULL))
        while branches := [it for start in self.rivals() for it in self._branches[start] if it.low < it.high]:
            width = next(widths)
            while branches and self.steps < self._budget:
                branches[:_ROUND] = self._round(branches[:_ROUND], width)
                rivals = self.rivals()
                branches = [branch for branch in branches if branch.start in rivals]
            if branches:
                return False
        return True

    def _round(self, branches: list[Branch], width: int) -> list[Branch]:
        """Search each of the branches for a while. Returns those that are not finished."""
        bars = [(branch.low + branch.high) // 2 if width == _FULL else branch.low for branch in branches]
        work = -(-(self._budget - self.steps) // len(branches))
        job = Job("perfect play", partial(self._attempt, width, work), batch_size=1)
        attempts = self._runner.map(job, list(zip(branches, bars, strict=True)), keep=self._show)
        for branch, bar, attempt in zip(branches, bars, attempts, strict=True):
            self.archive.add(attempt.memos)
            self.steps += attempt.work
            if attempt.wins is not None:
                branch.low = attempt.wins if attempt.wins > bar else branch.low
                branch.high = attempt.wins if width == _FULL else branch.high
        return [branch for branch, attempt in zip(branches, attempts, strict=True) if attempt.wins is None]

    def _attempt(self, width: int, work: int, batch: Sequence[tuple[Branch, int]]) -> kernels.Attempt:
        ((branch, bar),) = batch
        clues, search = np.full(self._rules.shape, HIDDEN), self._idle.get()
        clues[branch.start] = branch.clue
        try:
            return search.attempt(clues, bar, width, work)
        finally:
            self._idle.put(search)

    def _show(self, attempts: list[kernels.Attempt]) -> None:
        self._runner.bar.set_description_str(f"bounds {bounds_range(*self.bounds())}; budget", refresh=False)
        self._runner.count(sum(attempt.work - 1 for attempt in attempts))  # the runner counts 1 for each

    def _stop_threads(self) -> None:
        """Ctrl-C reaches only the main thread. Others do the stopping, so that a second Ctrl-C cannot cut it short."""
        closing = threading.Thread(target=partial(self._pool.shutdown, cancel_futures=True))

        def stop_searches() -> None:
            while closing.is_alive():
                for search in self._searches:
                    search.stop()
                closing.join(0.01)

        closing.start()
        threading.Thread(target=stop_searches).start()
        closing.join()


def _branches_of(rules: Rules, start: Cell) -> list[Branch]:
    """The lower bounds begin at 1, as any guess wins one layout."""
    around = len(list(neighbours(start, rules.shape)))
    beyond = rules.width * rules.height - 1 - around
    clues = range(1 if rules.first_click == "opening" else min(around, rules.mines) + 1)
    sizes = {clue: math.comb(around, clue) * math.comb(beyond, rules.mines - clue) for clue in clues}
    return [Branch(start, clue, size, 1, size) for clue, size in sizes.items() if size]

"""The search of whole boards as Python calls it."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from msolve.board import HIDDEN, Cell, Shape
from msolve.errors import MsolveError

from .compiler.structs import Array, new_record, reserve
from .counting.sweep import SUMMARY
from .guessing.endgame import ANY, BITS, MEMO, wins_above
from .guessing.whole_board import add_to_archive, list_board, new_board_tree

MOST_BOARD_CELLS = BITS
_FIRST_MEMOS, _MOST_MEMOS = 2**17, 2**25
_NO_LIMIT = 2**62


class Archive:
    """What searches have found out about the positions of one size and mine total. It grows up to a gigabyte."""

    def __init__(self) -> None:
        self.memos, self._held = reserve(_FIRST_MEMOS, MEMO), 0

    def add(self, memos: Array) -> None:
        self._held += add_to_archive(self.memos, memos)
        if len(self.memos) < min(2 * self._held, _MOST_MEMOS):
            old, self.memos = self.memos, reserve(4 * len(self.memos), MEMO)
            self._held = add_to_archive(self.memos, old)

    def largest(self, most: int) -> Array:
        """The memos of the nodes with the most layouts, which spare a later search the most."""
        firsts = self.memos[::2]
        sizes = np.ascontiguousarray(firsts["size"])
        from_the_top = np.bincount(sizes)[:0:-1].cumsum()
        return firsts[sizes > np.count_nonzero(from_the_top > most)]


class Attempt(NamedTuple):
    """What a search found within its work. Its `memos` hold even if it did not finish."""

    wins: int | None  # None if it did not finish
    work: int
    memos: Array


class BoardSearch:
    """One thread's search of positions with up to `room` layouts. Many may read one archive while none adds to it."""

    def __init__(self, shape: Shape, mines: int, room: int, archive: Archive, memos: int, journal: int = 1) -> None:
        self._tree = new_board_tree(shape, room, memos, journal)
        self.archive, self._width, self._mines = archive, shape[1], mines
        self._status, self._summary = self._tree.status, new_record(SUMMARY)
        self._status["serial"] = 1

    @classmethod
    def load_kernels(cls) -> None:
        """Load or compile them by a tiny search, in a thread that Ctrl-C can reach."""
        cls((1, 2), 1, 2, Archive(), 2).best_move(np.full((1, 2), HIDDEN))

    def attempt(self, clues: Array, bar: int, width: int, work: int) -> Attempt:
        """The layouts that are won by trying `width` guesses at each move. A result up to `bar` is only an upper bound.

        It depends on the archive, but on no earlier attempt. Only a search of all guesses leaves memos.
        """
        status = self._status
        status["serial"] += 1
        status["noted"], status["unused"], status["keeps_journal"] = 0, 0, width == BITS
        wins = self._search(clues, bar, width, work)
        spent = int(status["layouts"] + work - status["work"] - status["unused"])
        return Attempt(wins if wins >= 0 else None, spent, self._tree.journal[: status["noted"]].copy())

    def best_move(self, clues: Array) -> tuple[Cell, Fraction]:
        """A perfect guess, which is the same whatever was searched before, and the win chance."""
        self._status["keeps_journal"] = False
        if (wins := self._search(clues, -1, BITS, _NO_LIMIT)) < 0:
            self._status["serial"] += 1  # its last memos are wrong
            raise MsolveError(f"the position has too many layouts for perfect play: over {self._status['room']:,}")
        return Cell(*divmod(int(self._status["best"]), self._width)), Fraction(wins, int(self._status["layouts"]))

    def stop(self) -> None:
        """From another thread: ask the search to give up. It may miss that, so ask until it has."""
        self._status["work"] = -1

    def _search(self, clues: Array, bar: int, width: int, work: int) -> int:
        tree = replace(self._tree, archive=self.archive.memos)  # which moves as it grows
        self._status["layouts"], self._status["work"] = 0, work
        flat = clues.astype(np.int64).ravel()
        opened = (1 << np.flatnonzero(flat != HIDDEN)).sum()
        if list_board(tree, flat, opened, flat.size, 0, self._mines) > self._status["room"]:
            return -1
        return wins_above(tree, self._summary, ANY, bar, width)

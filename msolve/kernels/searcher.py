"""The search of `lookahead` and `best` as Python calls it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from msolve.board import PLAY_BUDGET, Cell, Shape

from .compiler.structs import Array, new_record, record
from .counting.sweep import new_counter
from .evaluation.network import new_network
from .guessing.endgame import memos_for, new_endgame
from .guessing.guess import LOOKAHEAD, NARROW, choose_guess
from .guessing.lookahead import Search, new_lookahead, try_candidate
from .solver import Solver, cell_of, square_of

Reason = Literal["safest", "fallback", "fifty-fifty", "sealed", "endgame", "lookahead", "narrow"]
_REASONS: tuple[Reason, ...] = get_args(Reason)  # in the order of the kernel's codes


class Choice(NamedTuple):
    """A guess. `win_chance` is the solved region's after "sealed" or "endgame".

    After "lookahead" or "narrow" it is an estimate, and `rivals` has a record of the `square` and `value` of each cell
    that was weighed, best first.
    """

    cell: Cell
    reason: Reason
    win_chance: float
    rivals: Array


class Searcher:
    """Guesses by the numbers in `settings` and a network's `layers`. Its other methods tell of the last guess."""

    def __init__(self, shape: Shape, settings: dict[str, float], layers: Sequence[Array]) -> None:
        self.shape = shape
        scratch, self._width = new_counter(shape, PLAY_BUDGET), shape[1]
        self._lookahead = new_lookahead(len(scratch.board.squares))
        numbers = new_record(record(**dict.fromkeys(settings, np.float64)), **settings)
        exact, narrow = int(settings["endgame_layouts"]), int(settings["narrow_layouts"])
        endgame = new_endgame(max(exact, narrow), memos_for(max(exact, narrow // 16)))
        self.search = Search(numbers, new_network(layers), scratch, self._lookahead, endgame)

    def guess(self, solver: Solver) -> Choice:
        """The guess in a position where nothing is left to deduce."""
        square, reason, win_chance = choose_guess(solver.counter, self.search)
        weighed = self._lookahead.status["candidates"] if reason in (LOOKAHEAD, NARROW) else 0
        rivals = self._lookahead.candidates[:weighed].copy()
        return Choice(cell_of(square, self._width), _REASONS[reason], win_chance, rivals)

    def risk(self, cell: Cell) -> float:
        """The chance of a mine on an uncertain cell, unless the reason was "fallback"."""
        return float(self._lookahead.risks[square_of(cell, self._width)])

    def leaves(self, solver: Solver, cells: Sequence[Cell]) -> tuple[Array, Array, Array] | None:
        """After "lookahead": what the network would see of these guesses, third move included. None if too hard.

        That is the features [leaf, feature], the weight of each leaf in its guess's value, and each guess's number of
        leaves.
        """
        lookahead, squares = self._lookahead, [square_of(cell, self._width) for cell in cells]
        lookahead.status["leaves"], lookahead.candidates["square"][: len(cells)] = 0, squares
        sizes = np.array([try_candidate(solver.counter, self.search, index, 3) for index in range(len(cells))])
        if sizes.min() < 1:
            return None
        branches, safeties = lookahead.branches[: sizes.sum()], 1 - lookahead.risks[squares]
        covered = np.add.reduceat(branches["chance"], sizes.cumsum() - sizes)  # rare clues go untried
        weights = branches["chance"] * branches["two_move_value"] * (safeties / covered).repeat(sizes)
        return lookahead.features[: sizes.sum()].copy(), weights, sizes

"""Boards that exact deduction clears from the first click. The schemes are frozen.

A board depends only on what is certain in each position, and never on how the counter found that out. So a limit on
work may end a search with an error, but must never skip a candidate: that would bias the boards towards those that are
easy to count, and a quicker counter would then deal other boards.

For game i of seed s, let `derive(s, i, t)` be the top 63 bits of the first state of its stream t (streams.py), and c =
`derive(s, i, 4)`. Candidate k, from 0, is the plain board of game k of seed c. The uniform board is the first candidate
that deduction clears.

Repair takes the candidates in the same order, with r = `derive(c, k, 5)`. On a board of N cells, for m from 0 to N - 1:

1. If m is 0 or the board has been cleared, play it afresh from the start. If deduction clears it, it is the result.
2. The sources are the uncertain cells with a mine that touch a clue. If there are none, they are the certain mines that
   touch an uncertain cell.
3. The targets are the uncertain cells without a mine that touch no clue. If there are none, they are all unprotected
   cells without a mine.
4. Move the mine of source number `derive(r, m, 0)` to target number `derive(r, m, 1)`. Each list runs row by row, and
   each number is taken modulo its length.
5. Deduce on from the same open cells, less the target, with their new clues.
"""

import threading
from functools import lru_cache
from itertools import combinations
from math import comb

import numpy as np

from msolve.board import HIDDEN, Cell, Position, Rules, Shape, count_around
from msolve.errors import BudgetExceeded
from msolve.wording import plural

from .compiler.structs import Array
from .game.dealing import deal_mines
from .game_loop import GameLoop, Status
from .streams import CANDIDATE_STREAM, REPAIR_STREAM, derived_seed

# Laying a board is charged as so many steps of the counter, which take about as long.
_STEPS_A_BOARD, _STEPS_A_CELL = 10_000, 5
_STEPS_TO_TRY_ALL = 3 * 10**8


@lru_cache(maxsize=4)
def _kept_loop(shape: Shape, _thread: int) -> GameLoop:
    return GameLoop(shape, "exact")


class NoGuessDealer:
    """Searches for a board within so many `steps` of work. Mines are given as row * width + col."""

    def __init__(self, rules: Rules, start: Cell, steps: int) -> None:
        self._rules, self._start = rules, start
        self._loop = _kept_loop(rules.shape, threading.get_ident())
        self._loop.work_left = steps

    def deal(self, seed: int, game: int, candidates: int, repairs: bool) -> Array:
        """The first of a game's candidates that needs no guess or, with `repairs`, can be made to need none."""
        own_seed = derived_seed(seed, game, CANDIDATE_STREAM)
        for number in range(candidates):
            mines = deal_mines(self._rules, self._start, own_seed, number)
            if repairs:
                if (repaired := self._repair(mines, derived_seed(own_seed, number, REPAIR_STREAM))) is not None:
                    return repaired
            elif self.clears(mines):
                return mines
        raise BudgetExceeded(f"{plural(candidates, 'candidate')} needed a guess; raise the budget")

    def clears(self, mines: Array) -> bool:
        """Whether deduction wins. If not, the loop is left at the first guess."""
        self._lay(mines)
        return self._is_won(self._loop.click(self._start))

    def _repair(self, mines: Array, seed: int) -> Array | None:
        """Move a mine wherever deduction is stuck, as Simon Tatham's Mines does. None after a move for each cell."""
        mask = np.zeros(self._rules.shape, bool)
        np.put(mask, mines, True)
        status: Status = "won"  # so that the first round plays from the start
        for move in range(mask.size):
            if self._is_won(status):  # the moves have changed clues that earlier deductions rested on, so start again
                mines = np.flatnonzero(mask)
                if self.clears(mines):
                    return mines
            hidden = self._loop.solver.position().hidden
            for side, cells in enumerate(self._sources_and_targets(mask, hidden)):
                mask.flat[cells[derived_seed(seed, move, side) % len(cells)]] ^= True
            self._lay(np.flatnonzero(mask))
            self._loop.reveal(Position(np.where(hidden | mask, HIDDEN, count_around(mask)), len(mines)))
            status = self._loop.play_on()
        return None

    def _sources_and_targets(self, mask: Array, hidden: Array) -> tuple[Array, Array]:
        """Where a guess is due: the mines that are in the way, and the cells that may take one."""
        known = self._loop.solver.mine_mask()
        unknown, touches_clue = hidden & ~known, count_around(~hidden) > 0
        sources, targets = mask & unknown & touches_clue, ~mask & unknown & ~touches_clue
        if not sources.any():  # known mines wall the rest off
            sources = known & (count_around(unknown) > 0)
        if not targets.any():
            targets = ~mask & _unprotected(self._rules, self._start)
        return np.flatnonzero(sources), np.flatnonzero(targets)

    def _lay(self, mines: Array) -> None:
        self._loop.work_left -= _cost_of_laying(self._rules)
        self._loop.begin(mines)

    def _is_won(self, status: Status) -> bool:
        if status == "past budget":
            if self._loop.work_left <= 0:
                raise BudgetExceeded("the search ran out of work; raise the budget")
            raise BudgetExceeded("a candidate is too hard to count; try another game")
        return status == "won"


@lru_cache(maxsize=256)
def always_needs_guess(rules: Rules, start: Cell) -> bool:
    """True if the rules have so few boards that all can be played, and each of them needs a guess."""
    room = rules.width * rules.height - len(rules.protected(start))
    choices = min(rules.mines, room - rules.mines, 20)  # 20 are far too many already, and large binomials are slow
    if comb(room, choices) * _cost_of_laying(rules) > _STEPS_TO_TRY_ALL:
        return False
    dealer = NoGuessDealer(rules, start, 10 * _STEPS_TO_TRY_ALL)
    boards = combinations(np.flatnonzero(_unprotected(rules, start)).tolist(), rules.mines)
    return not any(dealer.clears(np.array(mines, np.int64)) for mines in boards)


def _cost_of_laying(rules: Rules) -> int:
    return _STEPS_A_BOARD + _STEPS_A_CELL * rules.width * rules.height


def _unprotected(rules: Rules, start: Cell) -> Array:
    """[row, col]: where a mine may lie."""
    mask = np.ones(rules.shape, bool)
    mask[tuple(zip(*rules.protected(start), strict=True))] = False
    return mask

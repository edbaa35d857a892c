"""The game loop as Python drives it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from msolve.board import PLAY_BUDGET, Cell, Shape
from msolve.errors import BudgetExceeded

from .counting.knowledge import UNKNOWN, KnownBoard, copy_board, new_board
from .counting.sweep import Counter, new_counter
from .game import loop, redealing
from .solver import Solver, cell_of, square_of
from .structs import Array, new_record

Status = Literal["won", "guess due", "past budget", "lost"]
Snapshot = tuple[KnownBoard, Array]
_STATUSES: tuple[Status, ...] = get_args(Status)  # in the order of the kernel's codes


class GameLoop:
    """Plays the moves that `deduction` proves safe, in one game after another. Only `solver` may go to a strategy."""

    def __init__(self, shape: Shape, deduction: str) -> None:
        self._shape, self._width, counter = shape, shape[1], new_counter(shape, PLAY_BUDGET)
        progress = new_record(
            loop.PROGRESS, applies_single_clues=deduction != "none", counts_layouts=deduction == "exact"
        )
        squares = len(counter.board.squares)
        self._game = loop.GameState(progress, counter, np.empty(squares, np.uint8), np.empty(squares, np.int32))
        self.solver = Solver(counter)

    def begin(self, mines: Array) -> None:
        """Start a game with mines on these cells, each given as row * width + col."""
        loop.lay_mines(self._game, mines)

    def click(self, cell: Cell) -> Status:
        """Open a cell, and then all that follows."""
        return _STATUSES[loop.click(self._game, square_of(cell, self._width))]

    def learn(self, safe: Array, mines: Array) -> Status:
        """Take in the masks of certain cells that another engine has found, and play on."""
        loop.learn(self._game, safe, mines)
        return _STATUSES[loop.click(self._game, int(self._game.clicks[0]))]  # a click on an open cell only plays on

    @property
    def clicks(self) -> list[Cell]:
        """The cells opened so far, in order."""
        return [cell_of(square, self._width) for square in self._game.clicks[: self._game.progress["clicks"]]]

    def is_mine(self, cell: Cell) -> bool:
        return bool(self._game.field[square_of(cell, self._width)] >= loop.MINED)

    def click_safe_ones(self, cells: Iterable[Cell]) -> Status:
        """Open those of the cells that hold no mine, as a player would who had all the luck."""
        status: Status = "guess due"
        states = self._game.counter.board.squares["state"]
        for cell in cells:
            if states[square_of(cell, self._width)] == UNKNOWN and not self.is_mine(cell):
                status = self.click(cell)
        return status

    def make_safe(self, cell: Cell, seed: int, game: int) -> None:
        """If the cell holds a mine, deal some hidden mines again so that it does not."""
        square = square_of(cell, self._width)
        if self.is_mine(cell) and not redealing.redeal(self._game, *self._spare_counters, square, seed, game):
            raise BudgetExceeded(f"game {game} has a position too hard to score without luck")

    def fingerprint(self) -> int:
        """A hash of all that the rest of the game depends on."""
        return redealing.fingerprint(self._game)

    def save(self) -> Snapshot:
        """The game where a guess is due, for `restore`."""
        copy_board(self._game.counter.board, board := new_board(*self._shape))
        return board, self._game.field.copy()

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a saved point. The list of clicks starts afresh."""
        copy_board(snapshot[0], self._game.counter.board)
        self._game.field[:], self._game.progress["clicks"] = snapshot[1], 0

    @cached_property
    def _spare_counters(self) -> tuple[Counter, Counter]:
        return new_counter(self._shape, PLAY_BUDGET), new_counter(self._shape, PLAY_BUDGET)

"""The game loop as Python drives it."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from msolve.board import PLAY_BUDGET, Cell, Position, Shape
from msolve.errors import BudgetExceeded

from .compiler.structs import Array, new_record
from .counting.knowledge import KnownBoard, copy_board, new_board
from .counting.sweep import COUNTED, count, new_counter
from .game import layouts, loop, redealing
from .solver import Solver, cell_of, spare_counter, square_of

Status = Literal["won", "guess due", "past budget", "lost"]
Snapshot = tuple[KnownBoard, Array]
STATUSES: tuple[Status, ...] = get_args(Status)  # in the order of the kernel's codes
_NO_LIMIT = 2**63 - 1


class GameLoop:
    """Plays the moves that `deduction` proves safe, in one game after another. Only `solver` may go to a strategy."""

    def __init__(self, shape: Shape, deduction: str, beside: GameLoop | None = None) -> None:
        """A loop `beside` another shares its memory for counting, so a count lasts only until the other's next one."""
        self._shape, self._width = shape, shape[1]
        counter = replace(beside.solver.counter, board=new_board(*shape)) if beside else new_counter(shape, PLAY_BUDGET)
        progress = new_record(
            loop.PROGRESS, applies_single_clues=deduction != "none", counts_layouts=deduction == "exact"
        )
        progress["work_limit"] = _NO_LIMIT
        squares = len(counter.board.squares)
        self._game = loop.GameState(progress, counter, np.empty(squares, np.uint8), np.empty(squares, np.int32))
        self.solver: Solver = Solver(counter)

    def begin(self, mines: Array) -> None:
        """Start a game with mines on these cells, each given as row * width + col."""
        loop.lay_mines(self._game, mines)

    def reveal(self, position: Position) -> None:
        """Open the cells that are open in a position which the mines fit. What follows waits for `play_on`."""
        loop.reveal(self._game, position.clues)

    def play_on(self) -> Status:
        """Open all that follows from the open cells."""
        return STATUSES[loop.play_on(self._game)]

    def click(self, cell: Cell) -> Status:
        """Open a cell, and then all that follows."""
        return STATUSES[loop.click(self._game, square_of(cell, self._width))]

    def learn(self, safe: Array, mines: Array) -> Status:
        """Take in the masks of certain cells that another engine has found, and play on."""
        loop.learn(self._game, safe, mines)
        return self.play_on()

    @property
    def clicks(self) -> list[Cell]:
        """The cells opened so far, in order."""
        return [cell_of(square, self._width) for square in self._game.clicks[: self._game.progress["clicks"]]]

    @property
    def work_left(self) -> int:
        """The steps that counts may still take, in all games. Once none are left, a count is "past budget"."""
        return int(self._game.progress["work_limit"] - self._game.counter.graph.summary["work"])

    @work_left.setter
    def work_left(self, steps: int) -> None:
        self._game.progress["work_limit"] = min(int(self._game.counter.graph.summary["work"]) + steps, _NO_LIMIT)

    def is_mine(self, cell: Cell) -> bool:
        return bool(self._game.field[square_of(cell, self._width)] >= loop.MINED)

    def may_hide_a_mine(self, cell: Cell) -> bool:
        """True only if no count could prove the cell safe. It spares most of them."""
        return loop.may_hide_a_mine(self._game, square_of(cell, self._width))

    def make_safe(self, cell: Cell, seed: int, game: int) -> None:
        """If the cell holds a mine, deal some hidden mines again so that it does not."""
        if not self.is_mine(cell):
            return
        old, new = spare_counter(self._shape, 1), spare_counter(self._shape, 2)
        if not redealing.redeal(self._game, old, new, square_of(cell, self._width), seed, game):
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


def draw_layout(position: Position, seed: int, game: int) -> Array:
    """Where the mines lie in a game that starts from a position, each as row * width + col."""
    mines = np.empty(position.mines, np.int64)
    counter = Solver.of(position, deduction="single-clue").counter
    if count(counter) != COUNTED or not layouts.draw_layout(counter, mines, seed, game):
        raise BudgetExceeded(f"the position is too hard to draw the layout of game {game}")
    return mines

"""Opening the cells of a minefield, and the record of a finished game."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from msolve.board import HIDDEN, Cell, CellLike, Minefield, Position, Rules, as_cell, neighbours, whole_number
from msolve.dealing import check_seed, deal
from msolve.errors import MsolveError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Game:
    """A game in progress. `opened` counts its open cells, and `lost` tells whether a mine was hit.

    Args:
        board: A Minefield to play, or Rules by which one is dealt at the first click.
        seed, game: Which minefield the Rules deal, as in `deal`.
    """

    def __init__(self, board: Rules | Minefield, *, seed: int = 0, game: int = 0) -> None:
        if not isinstance(board, Rules | Minefield):
            raise MsolveError(f"a game needs Rules or a Minefield, not {type(board).__name__}")
        self._board = board
        self._seed, self._game = check_seed(seed), check_seed(game, "game")
        self._clues = np.full(board.shape, HIDDEN, np.int8)
        self.opened = 0
        self.lost = False

    @property
    def minefield(self) -> Minefield:
        """The mines. Under `Rules` they exist only after the first click."""
        if isinstance(self._board, Rules):
            raise MsolveError("the mines are dealt at the first click")
        return self._board

    @property
    def position(self) -> Position:
        """What the player sees."""
        return Position(self._clues, self._board.mines)

    @property
    def won(self) -> bool:
        """Whether every safe cell is open."""
        return self.opened == self._clues.size - self._board.mines

    @property
    def over(self) -> bool:
        """Whether the game is won or lost."""
        return self.won or self.lost

    def open(self, cell: CellLike) -> list[Cell]:
        """Click a `cell`. Returns the cells that this reveals: none for a mine or an open cell, many for a zero."""
        cell = as_cell(cell, self._board.shape)
        if self.over:
            raise MsolveError("the game is over")
        if isinstance(self._board, Rules):
            self._board = deal(self._board, cell, seed=self._seed, game=self._game)
        field = self._board
        self.lost = bool(field.mask[cell])
        if self.lost or self._clues[cell] != HIDDEN:
            return []
        self._clues[cell] = field.clues[cell]
        revealed = [cell]
        for centre in revealed:  # grows as zeros cascade
            if field.clues[centre] == 0:
                for near in neighbours(centre, field.shape):
                    if self._clues[near] == HIDDEN:
                        self._clues[near] = field.clues[near]
                        revealed.append(near)
        self.opened += len(revealed)
        return revealed


class Move(NamedTuple):
    """A click on `cell`. `guess` is true where the player chose it without proof that it is safe."""

    cell: Cell
    guess: bool


@dataclass(frozen=True, repr=False)
class Replay:
    """A finished game: its `minefield`, all its `moves`, whether it was `won`, and the kind of `loss` if it was not."""

    minefield: Minefield
    moves: tuple[Move, ...]
    won: bool
    loss: str | None = None

    @property
    def guesses(self) -> int:
        """How many of the moves were guesses."""
        return sum(move.guess for move in self.moves)

    def position(self, step: int | None = None) -> Position:
        """What the player saw after the first `step` moves (default: all; negative counts from the end)."""
        total = len(self.moves)
        game = Game(self.minefield)
        for move in self.moves[: total if step is None else whole_number(step, "step", -total, total)]:
            game.open(move.cell)
        return game.position

    def plot(self, ax: Axes | None = None, *, step: int | None = None, key: bool = True) -> Axes:
        """Draw the end of the game, or a moment of it.

        Args:
            ax: The matplotlib Axes to draw on. By default a new figure.
            step: Show the odds after this many moves, with the next click marked. -1 is the last click.
            key: Whether to explain the symbols below the board.
        """
        from msolve.viz import boards, scenes

        return boards.plot(scenes.of_replay(self, step), ax, key)

    def save_gif(self, path: str | os.PathLike[str], *, speed: float = 1) -> None:
        """Write the game to `path` as an animation that rests on the guesses. A `speed` of 2 plays twice as fast."""
        from msolve.viz.animation import save_gif

        save_gif(self, path, speed)

    def _repr_png_(self) -> bytes:
        from msolve.viz import boards, scenes

        return boards.png(scenes.of_replay(self))

    def __str__(self) -> str:
        from msolve.viz import scenes, terminal

        return terminal.render_scene(scenes.of_replay(self))

    def __repr__(self) -> str:
        return f"<Replay {'won' if self.won else 'lost'}: {len(self.moves)} moves, {self.guesses} guesses>"

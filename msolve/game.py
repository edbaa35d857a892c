"""Opening the cells of a minefield, and the record of a finished game."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from msolve.board import HIDDEN, Cell, CellLike, Minefield, Position, Rules, Source, as_cell, neighbours, whole_number
from msolve.dealing import check_seed, deal
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.answers import deduce_some

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ABANDONED = "abandoned"
_READING_BUDGET = 30_000  # for each position of a file. Those of real games need less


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
    """The record of a game, as `play` returns it or as `read` finds it in a file.

    Args:
        minefield: Where the mines were.
        moves: The cells that were opened, in order.
        won: Whether every safe cell was opened.
        loss: If not, the kind of loss, or "abandoned" for a game that stopped before its end.
        times: For each move, the seconds since the first one. Empty if the game was not timed.
        chords: For each chord, the clue that was clicked and the range of the moves that it made.
        flags: For each flag that was set or taken away, the number of moves made before, and its cell.
        notice: A sentence on rules of the game under which the usual odds do not hold.
        preset: How many of the first moves only rebuild the position from which the game started.
    """

    minefield: Minefield
    moves: tuple[Move, ...]
    won: bool
    loss: str | None = None
    times: tuple[float, ...] = ()
    chords: tuple[tuple[Cell, range], ...] = ()
    flags: tuple[tuple[int, Cell], ...] = ()
    notice: str | None = None
    preset: int = 0

    @staticmethod
    def read(path: Source) -> Replay:
        """The game in the AVF, EVF, MVF, RAWVF or RMV file at `path`, which may also be an open file.

        Nothing about the player is kept. A move is a guess unless a quick count of its position proves it safe.
        """
        from msolve.formats import files
        from msolve.formats.replays.playback import Playback
        from msolve.formats.replays.reading import read_recording

        with files.naming(path):
            recording = read_recording(files.read_limited(path))
            played = Playback(recording, Game(field := recording.minefield).open)
        loss = {"won": None, "lost": "hit a mine", "abandoned": _ABANDONED}[played.result]
        details = tuple(played.times), tuple(played.chords), tuple(played.flags), recording.notice
        ungraded = Replay(field, tuple(Move(cell, False) for cell in played.cells), loss is None, loss, *details)
        guesses = {step for step, _ in unproven_moves(ungraded, _READING_BUDGET)}
        if field.mask[played.cells[0]]:  # so no rule protected the first click
            guesses.add(0)
        return replace(ungraded, moves=tuple(Move(cell, step in guesses) for step, cell in enumerate(played.cells)))

    @property
    def result(self) -> str:
        """One of "won", "lost" and "abandoned"."""
        return "won" if self.won else _ABANDONED if self.loss == _ABANDONED else "lost"

    @property
    def guesses(self) -> int:
        """How many of the moves were guesses."""
        return sum(move.guess for move in self.moves)

    def position(self, step: int | None = None) -> Position:
        """What the player saw after the first `step` moves (default: all; negative counts from the end).

        It has the flags that stood at the next move. Within a chord it is the position before the chord.
        """
        total = len(self.moves)
        step = total if step is None else whole_number(step, "step", -total, total)
        step += total * (step < 0)
        step = next((steps.start for _, steps in self.chords if step in steps), step)
        game = Game(self.minefield)
        for move in self.moves[:step]:
            game.open(move.cell)
        seen, toggles = game.position, Counter(cell for made, cell in self.flags if made <= step)
        return Position(seen.clues, seen.mines, [cell for cell in toggles if toggles[cell] % 2 and seen.hidden[cell]])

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
        return f"<Replay {self.result}: {len(self.moves)} moves, {self.guesses} guesses>"


def unproven_moves(replay: Replay, budget: int) -> Iterator[tuple[int, Analysis | None]]:
    """The step of each move after the first that was not proved safe, with the odds before it: None past the budget."""
    game = Game(replay.minefield)
    proven: set[Cell] = set()
    chord_of = {step: steps for _, steps in replay.chords for step in steps}
    for step in range(len(replay.moves)):
        steps = chord_of.get(step, range(step, step + 1))
        if step != steps.start:
            continue
        cells = {each: as_cell(replay.moves[each].cell, replay.minefield.shape) for each in steps}
        if step >= max(replay.preset, 1) and not proven.issuperset(
            cells.values()
        ):  # a proof outlasts the position that gave it
            analysis, safe = _deduce(game.position, budget)
            proven |= safe
            yield from ((each, analysis) for each, cell in cells.items() if cell not in proven)
        for cell in cells.values():
            proven.update(game.open(cell))


def _deduce(position: Position, budget: int) -> tuple[Analysis | None, frozenset[Cell]]:
    """The analysis, and the safe cells. Past the budget of both engines, only those that the clues alone prove."""
    for engine in ("sweep", "sat"):
        with suppress(BudgetExceeded):
            analysis = analyze(position, engine, budget=budget)
            return analysis, analysis.safe
    return None, deduce_some(position, budget).safe

"""Opening the cells of a minefield, and the record of a finished game."""

from __future__ import annotations

import os
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import dist, nan
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from msolve.board import (
    HIDDEN,
    PLAY_BUDGET,
    Cell,
    CellLike,
    Minefield,
    Position,
    Rules,
    Source,
    as_cell,
    neighbours,
    whole_number,
)
from msolve.dealing import check_seed, deal
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.answers import deduce_some
from msolve.inference.rearranging import Rearranger
from msolve.wording import plural

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ABANDONED = "abandoned"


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

    def open(self, cell: CellLike, flags: Container[Cell] = ()) -> list[Cell]:
        """Click a `cell`. Returns the cells that this reveals: none for a mine or an open cell, many for a zero.

        An opening leaves the cells in `flags` closed, and does not spread through them.
        """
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
                    if self._clues[near] == HIDDEN and near not in flags:
                        self._clues[near] = field.clues[near]
                        revealed.append(near)
        self.opened += len(revealed)
        return revealed


class Move(NamedTuple):
    """A `cell` that was opened. It is a `guess` if neither clues nor rules made it safe; in a chord, only the last."""

    cell: Cell
    guess: bool


class Click(NamedTuple):
    """One act of a player, which makes the moves at `steps` and tries to open `cells`.

    A chord also has its `clue`, and the `flags` around that.
    """

    steps: range
    cells: tuple[Cell, ...]
    clue: Cell | None = None
    flags: tuple[Cell, ...] = ()

    def risk(self, analysis: Analysis) -> float:
        """The chance of hitting a mine, or NaN. A chord is safe just if all its flags are mines."""
        if self.clue is None:
            return analysis.probabilities.item(self.cells[0])
        if len(self.flags) != analysis.position.clues[self.clue]:  # in a Replay that was made without its flags
            return nan
        safety = 1.0
        for flag in self.flags:
            if analysis.safe_mask[flag]:
                return 1.0
            if not analysis.mine_mask[flag]:
                safety *= analysis.probabilities.item(flag)
                try:
                    analysis = analysis.what_if(flag, "mine")
                except BudgetExceeded:
                    return nan
        return 1 - safety

    def verdict(self, analysis: Analysis) -> str:
        """Whether the `analysis` proves this click safe, or else whether another one was."""
        if analysis.safe.issuperset(self.cells):
            return "proven"
        return "needless guess" if analysis.safe else "forced guess"

    def nearest(self, cells: Iterable[Cell]) -> Cell:
        """The one of the `cells` that lies closest, if possible outside the click itself."""
        return min(cells, key=lambda cell: (cell in self.cells, dist(cell, self.clue or self.cells[0]), cell))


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
        flags_stop_openings: Whether an opening leaves a flagged cell closed, as it does in most programs.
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
    flags_stop_openings: bool = False

    @staticmethod
    def read(path: Source) -> Replay:
        """The game in the AVF, EVF, MVF, RAWVF or RMV file at `path`, which may also be an open file.

        Nothing about the player is kept. A click is a guess unless its position proves it safe.

        The first click counts as protected, unless it hit a mine or the board was loaded (UPK). The mouse is read so:

        - A left release opens a cell without a flag. A right press alone sets a flag or takes it away, with a question
          mark in between if the file has those switched on.
        - Releasing the middle button, one of both buttons, or the left one with Shift is a chord. So is a left click on
          a clue, after `SuperClick: on` in RAWVF.
        - An opening leaves a flagged cell closed, unless a RAWVF file says `DestructiveOpenings: On` or comes from
          LlamaSweeper or Minesweeper Online.

        A game whose clicks neither win nor lose is abandoned, with a warning unless the file says so too, as a file
        that is cut can look the same. It refuses the recursive modes, RAWVF's `Autoflag`, `Lawnmower`,
        `ElmarTechnique`, `NonoMouse` and `SuperFlag`, several boards in one file, and over 250,000 presses and
        releases.
        """
        from msolve.formats import files
        from msolve.formats.replays.playback import Playback
        from msolve.formats.replays.reading import read_recording
        from msolve.formats.replays.recording import SEEN_BEFORE

        with files.naming(path):
            recording = read_recording(files.read_limited(path))
            played = Playback(recording, Game(field := recording.minefield).open)
        loss = {"won": None, "lost": "hit a mine", "abandoned": _ABANDONED}[played.result]
        details = tuple(played.times), tuple(played.chords), tuple(played.flags), recording.notice
        is_protected = recording.mode != SEEN_BEFORE and not field.mask[played.cells[0]]  # the first click
        moves = tuple(Move(cell, not is_protected) for cell in played.cells)
        ungraded = Replay(field, moves, loss is None, loss, *details, flags_stop_openings=recording.flags_stop_openings)
        guesses = set(_guessing_steps(ungraded))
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
        return self._before(step + total * (step < 0))[0]

    def plot(self, ax: Axes | None = None, *, step: int | None = None, key: bool = True) -> Axes:
        """Draw the end of the game, or a moment of it.

        Args:
            ax: The matplotlib Axes to draw on. By default a new figure.
            step: Show the odds after this many moves, with the next click and its verdict. -1 is the last click.
            key: Whether to explain the symbols below the board.
        """
        from msolve.viz import boards, scenes

        return boards.plot(scenes.of_replay(self, step), ax, key)

    def save_gif(self, path: str | os.PathLike[str], *, speed: float = 1) -> None:
        """Write the game to `path` as an animation that rests on the guesses. A `speed` of 2 plays twice as fast.

        A long game is thinned evenly to 40 guesses and 40 safe moves, and keeps its last click.
        """
        from msolve.viz.animation import save_gif

        save_gif(self, path, speed)

    @property
    def _given(self) -> int:
        """How many of the first moves carry no risk by the rules: those of a position, or a protected first click."""
        return self.preset or sum(not move.guess for move in self.moves[:1])

    def _clicks(self, game: Game) -> Iterator[Click]:
        """Play a new `game` on the minefield, and give each click just before it is made."""
        chords = {steps.start: (steps, Cell(*clue)) for clue, steps in self.chords}
        toggles, flags, step = deque(self.flags), set[Cell](), 0
        while step < len(self.moves):
            while toggles and toggles[0][0] <= step:
                flags ^= {toggles.popleft()[1]}
            steps, clue = chords.get(step, (range(step, step + 1), None))
            if clue is None:
                yield Click(steps, (as_cell(self.moves[step].cell, self.minefield.shape),))
            else:
                hidden = {cell for cell in neighbours(clue, self.minefield.shape) if game._clues[cell] == HIDDEN}
                yield Click(steps, tuple(sorted(hidden - flags)), clue, tuple(sorted(hidden & flags)))
            for step in steps:
                game.open(self.moves[step].cell, flags if self.flags_stop_openings else ())
            step = steps.stop

    def _before(self, step: int) -> tuple[Position, Click | None]:
        """The position before the click that makes the move at `step`, and that click. The end has none."""
        game = Game(self.minefield)
        click = next((click for click in self._clicks(game) if step in click.steps), None)
        return self._flagged(game.position, step), click

    def _flagged(self, seen: Position, step: int) -> Position:
        toggles = Counter(cell for made, cell in self.flags if made <= step)
        return Position(seen.clues, seen.mines, [cell for cell in toggles if toggles[cell] % 2 and seen.hidden[cell]])

    def _repr_png_(self) -> bytes:
        from msolve.viz import boards, scenes

        return boards.png(scenes.of_replay(self))

    def __str__(self) -> str:
        from msolve.viz import scenes, terminal

        return terminal.render_scene(scenes.of_replay(self))

    def __repr__(self) -> str:
        return f"<Replay {self.result}: {plural(len(self.moves), 'move')}, {plural(self.guesses, 'guess')}>"


def _guessing_steps(replay: Replay) -> Iterator[int]:
    """The last step of each click without proof."""
    game = Game(replay.minefield)
    rearranger, proven = Rearranger(replay.minefield, game._clues), frozenset[Cell]()
    for click in islice(replay._clicks(game), replay._given, None):
        answers = [rearranger.allows_mine(cell) for cell in click.cells if cell not in proven]
        if None in answers and not any(answers):
            proven = safe_cells(game.position, PLAY_BUDGET)[1]
            answers = [cell not in proven for cell in click.cells]
        if any(answers):
            yield click.steps[-1]


def safe_cells(position: Position, budget: int) -> tuple[Analysis | None, frozenset[Cell]]:
    """The analysis, and the safe cells. Past the budget of both engines, only those that the clues alone prove."""
    for engine in ("sweep", "sat"):
        with suppress(BudgetExceeded):
            analysis = analyze(position, engine, budget=budget)
            return analysis, analysis.safe
    return None, deduce_some(position, budget).safe

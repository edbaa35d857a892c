"""Playing a recording's gestures on its minefield, to find the moves that they made."""

import warnings
from collections.abc import Callable, Container

from msolve.board import Cell, neighbours
from msolve.errors import FormatError
from msolve.formats.replays.mouse import Gesture, gestures
from msolve.formats.replays.recording import Recording, damaged

_MOST_LATE_GESTURES = 3  # a fast player's hand runs on after a mine


class Playback:
    """A recording's game: the `cells` opened, its `result`, and `times`, `chords` and `flags` as a Replay has them.

    `open_cell` is `Game.open` on the recording's minefield.
    """

    def __init__(self, recording: Recording, open_cell: Callable[[Cell, Container[Cell]], list[Cell]]) -> None:
        self._recording, self._field, self._open_cell = recording, recording.minefield, open_cell
        self._open: set[Cell] = set()
        self._flagged: set[Cell] = set()
        self._questioned: set[Cell] = set()
        self._has_question_marks = recording.has_question_marks
        self.result = "abandoned"  # until a move ends the game
        self.cells: list[Cell] = []
        self.chords: list[tuple[Cell, range]] = []
        self.flags: list[tuple[int, Cell]] = []
        milliseconds: list[int] = []
        remaining = gestures(recording.events)
        for gesture in remaining:
            self._play(gesture)
            milliseconds += [gesture.milliseconds] * (len(self.cells) - len(milliseconds))
            if self.result != "abandoned":
                break
        self.times = [(time - milliseconds[0]) / 1000 for time in milliseconds]
        self._check(late=sum(1 for _ in remaining))

    def _play(self, gesture: Gesture) -> None:
        action, _, cell = gesture
        if action == "switch":
            self._has_question_marks ^= True
        elif cell in self._open:
            if action == "chord" or (action == "open" and self._recording.has_left_chords):
                self._chord(cell)
        elif action == "mark":
            self._mark(cell)
        elif action == "open" and cell not in self._flagged:
            self._move([cell])

    def _mark(self, cell: Cell) -> None:
        if cell in self._questioned:
            self._questioned.remove(cell)
            return
        if cell in self._flagged and self._has_question_marks:
            self._questioned.add(cell)
        self._flagged ^= {cell}
        self.flags.append((len(self.cells), cell))

    def _chord(self, clue: Cell) -> None:
        hidden = [cell for cell in neighbours(clue, self._field.shape) if cell not in self._open]
        unflagged = [cell for cell in hidden if cell not in self._flagged]
        if unflagged and len(hidden) - len(unflagged) == self._field.clues[clue]:
            first = len(self.cells)
            self._move(unflagged)
            self.chords.append((clue, range(first, len(self.cells))))

    def _move(self, cells: list[Cell]) -> None:
        """Open cells at once. Zeros come after the numbers that they would open too, and a mine comes last."""
        field, closed = self._field, self._flagged if self._recording.flags_stop_openings else ()
        mines = [cell for cell in cells if field.mask[cell]]
        for cell in sorted((cell for cell in cells if cell not in mines), key=lambda cell: field.clues[cell] == 0):
            self._open.update(self._open_cell(cell, closed))
            self.cells.append(cell)
            if len(self._open) + field.mines == field.mask.size:
                self.result = "won"
                break
        if mines:
            if self.result == "won":  # a chord that also hits a mine does not win
                self.cells.pop()
            self.cells.append(mines[0])
            self.result = "lost"

    def _check(self, late: int) -> None:
        """A damaged click is still a click. It shows only in a game that does not end as the file does."""
        stated = self._recording.results
        if not self.cells:
            raise FormatError("no click of the replay opens a cell")
        if stated and self.result not in stated:
            raise damaged(f"the game should be {' or '.join(stated)}, but by its clicks it is {self.result}")
        if self.result == "lost" and late > _MOST_LATE_GESTURES:
            raise damaged(f"move {len(self.cells)} hits a mine, but the clicks go on")
        if self.result == "abandoned" and stated != ("abandoned",):
            warnings.warn("the clicks neither win nor lose; the game was abandoned, or the file is cut", stacklevel=4)

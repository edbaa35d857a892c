"""One program on one field: its result, or a trace of its moves."""

from __future__ import annotations

import re
import threading
from bisect import bisect_left
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, Cell, CellLike, Minefield, Position, whole_number
from msolve.brainfuck.fields import check_start
from msolve.brainfuck.program import compile_source
from msolve.brainfuck.scoring import Ending, Outcome
from msolve.kernels import brainfuck as kernels
from msolve.kernels.jit import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LIMIT = 10_000_000
_SLICE = 20_000_000  # steps between chances for Ctrl-C
_ENDINGS: dict[int, Ending] = {kernels.HALTED: "halted", kernels.LIMIT: "limit", kernels.KILLED: "killed"}


@dataclass(frozen=True)
class Run(Outcome):
    """An outcome with its board. `opened_at[row, col]` is the step that opened a tile, or -1; `fatal`, the mine hit."""

    minefield: Minefield = field(repr=False)
    start: Cell = field(repr=False)
    fatal: Cell | None = field(repr=False)
    opened_at: NDArray[np.int64] = field(repr=False, compare=False)

    def position(self, step: int | None = None) -> Position:
        """The board after that many steps, or at the end."""
        last = self.steps if step is None else whole_number(step, "step")
        shown = (self.opened_at != kernels.NEVER) & (self.opened_at <= last)
        return Position(np.where(shown, self.minefield.clues, HIDDEN), self.minefield.mines)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the final board."""
        from msolve.viz import brainfuck

        return brainfuck.plot_run(self, ax)

    def __str__(self) -> str:
        ending = {"halted": "Halted", "limit": "Stopped by the limit", "killed": "Killed"}[self.ending]
        tiles = f"{self.opened:,} of {self.safe_cells:,} tiles{' (cleared)' * self.cleared}"
        return f"{ending} at step {self.steps:,} with {tiles}; score {self.score:.1f}"


class Event(NamedTuple):
    """A `.` or `,` that ran.

    `clue` is what the tile shows afterwards (None: closed, or a mine), `opened` how many tiles the command opened, and
    `tape` the cells around `pointer` as the command found them, with the current one in the middle.
    """

    step: int
    command: str
    line: int
    column: int
    cell: Cell
    clue: int | None
    opened: int
    fatal: bool
    pointer: int
    tape: tuple[int, ...]

    def __str__(self) -> str:
        if self.command == ",":
            effect = f"reads {'255 (closed)' if self.clue is None else self.clue}"
        else:
            effect = "hits a mine" if self.fatal else f"opens {self.opened}" if self.opened else "already open"
        middle = len(self.tape) // 2
        cells = "".join(f"[{value:3}]" if i == middle else f" {value:3} " for i, value in enumerate(self.tape))
        place, tile = f"{self.line}:{self.column}", f"x={self.cell.col} y={self.cell.row}"
        return f"step {self.step:<8} {place:9} {self.command} {tile:11} {effect:18} @{self.pointer:<5} {cells}".rstrip()


def check_limit(limit: int) -> int:
    return whole_number(limit, "limit", 1, 10**18)


class Machine:
    """A compiled program with its own tape and its own copy of a field."""

    def __init__(self, program: Array, minefield: Minefield, start: CellLike | None, limit: int) -> None:
        self.program = program
        self.minefield, self.start, self.limit = minefield, check_start(minefield, start), check_limit(limit)
        self.tape = np.zeros(kernels.TAPE_CELLS, np.uint8)
        height, width = minefield.shape
        self.tape[:5] = self.start.col, self.start.row, width % 256, height % 256, min(minefield.mines, 255)
        self.opened_at = np.full(minefield.shape, kernels.NEVER, np.int64)
        self._queue = np.empty(width * height, np.int32)
        self._states = np.zeros(1, kernels.MACHINE)
        self.state = self._states[0]

    def advance(self, tracing: bool = False) -> int:
        """Run for a moment, or when tracing to the next `.` or `,`. Returns the kernel's status."""
        board = self.minefield.mask, self.minefield.clues, self.opened_at, self._queue
        return kernels.execute(self.program, self._states, self.tape, *board, self.limit, _SLICE, tracing)

    def finish(self, stop: threading.Event | None = None) -> Run:
        """Play to the end. Ctrl-C reaches only the main thread, so others are given a `stop`."""
        while (status := self.advance()) == kernels.PAUSED:
            if stop and stop.is_set():
                raise CancelledError
        self.opened_at.flags.writeable = False
        return Run(
            ending=_ENDINGS[status],
            steps=int(self.state["steps"]),
            opened=int(self.state["opened"]),
            safe_cells=self.minefield.mask.size - self.minefield.mines,
            limit=self.limit,
            minefield=self.minefield,
            start=self.start,
            fatal=self.cell if status == kernels.KILLED else None,
            opened_at=self.opened_at,
        )

    @property
    def cell(self) -> Cell:
        """The tile of the last `.` or `,`."""
        return Cell(int(self.state["y"]), int(self.state["x"]))


def run(source: str, minefield: Minefield, start: CellLike | None = None, limit: int = LIMIT) -> Run:
    """Play a program until it halts, opens a mine, or has used `limit` steps.

    `start` is the (row, col) of the zero that the program is told of; by default the field's first.
    """
    return Machine(compile_source(source), minefield, start, limit).finish()


def trace(
    source: str, minefield: Minefield, start: CellLike | None = None, limit: int = LIMIT, *, reach: int = 4
) -> Iterator[Event]:
    """Every `.` and `,` of the game that `run` plays, with `reach` tape cells on each side. It plays as you iterate."""
    machine = Machine(compile_source(source), minefield, start, limit)
    return _events(machine, source, whole_number(reach, "reach", 0, kernels.TAPE_CELLS // 2 - 1))


def _events(machine: Machine, source: str, reach: int) -> Iterator[Event]:
    line_ends = [-1, *(match.start() for match in re.finditer("\n", source))]
    status, opened = kernels.PAUSED, 0
    while status not in _ENDINGS:
        if (status := machine.advance(tracing=True)) not in (kernels.TRACED, kernels.KILLED):
            continue
        state, cell = machine.state, machine.cell
        place, pointer = int(machine.program[state["next"] - 1]["place"]), int(state["pointer"])
        line = bisect_left(line_ends, place)
        tape = machine.tape.take(range(pointer - reach, pointer + reach + 1), mode="wrap").tolist()
        tape[reach] = int(state["found"])
        yield Event(
            step=int(state["steps"]),
            command=source[place],
            line=line,
            column=place - line_ends[line - 1],
            cell=cell,
            clue=None if machine.opened_at[cell] == kernels.NEVER else int(machine.minefield.clues[cell]),
            opened=int(state["opened"]) - opened,
            fatal=status == kernels.KILLED,
            pointer=pointer,
            tape=tuple(tape),
        )
        opened = int(state["opened"])

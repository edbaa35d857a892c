"""One program on one field: its result, or a trace of its moves."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import HIDDEN, Cell, CellLike, Minefield, Position, whole_number
from msolve.brainfuck.fields import check_start
from msolve.brainfuck.scoring import ENDINGS, Outcome
from msolve.brainfuck.source import Program, compile_source

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LIMIT = 10_000_000


@dataclass(frozen=True)
class Run(Outcome):
    """An Outcome with its board, as `run` returns it.

    Attributes:
        minefield, start: What was played.
        fatal: The mine that was hit, or None.
        opened_at: For each [row, col], the step that opened the tile, or -1.
    """

    minefield: Minefield = field(repr=False)
    start: Cell = field(repr=False)
    fatal: Cell | None = field(repr=False)
    opened_at: NDArray[np.int64] = field(repr=False, compare=False)

    def position(self, step: int | None = None) -> Position:
        """The board after `step` steps, or at the end."""
        last = self.steps if step is None else whole_number(step, "step")
        shown = (self.opened_at >= 0) & (self.opened_at <= last)
        return Position(np.where(shown, self.minefield.clues, HIDDEN), self.minefield.mines)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the final board, on a new figure unless `ax` is given."""
        from msolve.viz import boards, scenes

        return boards.plot(scenes.of_ending(self.position(), self.minefield, self.fatal, str(self)), ax)

    def __str__(self) -> str:
        ending = {"halted": "Halted", "limit": "Stopped by the limit", "killed": "Killed"}[self.ending]
        tiles = f"{self.opened:,} of {self.safe_cells:,} tiles{' (cleared)' * self.cleared}"
        return f"{ending} at step {self.steps:,} with {tiles}; score {self.score:.1f}"


class Event(NamedTuple):
    """A `.` or `,` that ran.

    Attributes:
        step, command, line, column: When it ran, which it was, and where it stands in the source.
        cell: The tile that it opened or read.
        clue: What the tile shows afterwards; None if it is closed or a mine.
        opened, fatal: How many tiles it opened, and whether it hit a mine.
        pointer, tape: The tape's cells around the pointer as the command found them, the current one in the
            middle.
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


def play(program: Program, minefield: Minefield, start: CellLike | None, limit: int) -> Run:
    """Play a compiled program to the end."""
    start, limit = check_start(minefield, start), check_limit(limit)
    machine = kernels.Interpreter(program, minefield, start, limit)
    while (ending := machine.advance()) not in ENDINGS:
        pass
    machine.opened_at.flags.writeable = False
    steps, opened, y, x = (int(machine.registers[name]) for name in ("steps", "opened", "y", "x"))
    fatal, safe_cells = Cell(y, x) if ending == "killed" else None, minefield.mask.size - minefield.mines
    return Run(ending, steps, opened, safe_cells, limit, minefield, start, fatal, machine.opened_at)


def run(source: str, minefield: Minefield, start: CellLike | None = None, limit: int = LIMIT) -> Run:
    """Play a program until it halts, opens a mine, or has used all its steps.

    A program that runs past its last command on the very last step has halted, and an empty one halts at step 0.
    Opening a mine costs a step, and does not count as opened. A source may have up to 16 MB.

    Args:
        source: The program's text.
        minefield: The field to play.
        start: The (row, col) of the zero that the program is told of. By default the field's first.
        limit: The most steps of the game.
    """
    return play(compile_source(source), minefield, start, limit)


def trace(
    source: str, minefield: Minefield, start: CellLike | None = None, limit: int = LIMIT, *, reach: int = 4
) -> Iterator[Event]:
    """Every `.` and `,` of the game that `run` plays. It plays as you iterate.

    Args:
        reach: How many tape cells an event shows on each side of the pointer.
        source, minefield, start, limit: As in `run`.
    """
    machine = kernels.Interpreter(compile_source(source), minefield, check_start(minefield, start), check_limit(limit))
    return _events(machine, source, minefield, whole_number(reach, "reach", 0, kernels.TAPE_CELLS // 2 - 1))


def _events(machine: kernels.Interpreter, source: str, minefield: Minefield, reach: int) -> Iterator[Event]:
    line_ends = [-1, *(match.start() for match in re.finditer("\n", source))]
    program, state, status, opened = compile_source(source), machine.registers, "paused", 0
    while status not in ENDINGS:
        if (status := machine.advance(tracing=True)) not in ("traced", "killed"):
            continue
        cell = Cell(int(state["y"]), int(state["x"]))
        place, pointer = int(program[state["next"] - 1]["place"]), int(state["pointer"])
        line = bisect_left(line_ends, place)
        tape = machine.tape.take(range(pointer - reach, pointer + reach + 1), mode="wrap").tolist()
        tape[reach] = int(state["found"])
        yield Event(
            step=int(state["steps"]),
            command=source[place],
            line=line,
            column=place - line_ends[line - 1],
            cell=cell,
            clue=None if machine.opened_at[cell] < 0 else int(minefield.clues[cell]),
            opened=int(state["opened"]) - opened,
            fatal=status == "killed",
            pointer=pointer,
            tape=tuple(tape),
        )
        opened = int(state["opened"])

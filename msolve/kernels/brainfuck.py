"""The Brainfuck Minesweeper machine: source is folded into operations, which then run against a minefield.

An operation is a run of `<` and `>` and then one action, and knows how many commands it stands for. Nothing inside a
folded run or loop touches the field, so a limit that falls inside one need only be noticed at the next `.` or `,`.
"""

from typing import Any

import numpy as np

from msolve.board import Cell, Minefield

from .compiler.jit import entry, inline, kernel
from .compiler.structs import Array, Record, new_record, record

TAPE_CELLS = 30_000
CLOSED = 255  # what `,` reads on a closed tile
NEVER = -1  # in `opened_at`

# Actions. SCAN is the `[` of a loop that only moves; REPEAT, of one that only adds and counts its own cell by one.
ADD, ENTER, AGAIN, SCAN, REPEAT, READ, OPEN, HALT = range(8)
OPERATION = record(action=np.uint8, amount=np.uint8, shift=np.uint16, cost=np.int32, partner=np.int32, place=np.int32)

# Why `_execute` returned.
PAUSED, TRACED, HALTED, LIMIT, KILLED = range(5)
_STATUSES = ("paused", "traced", "halted", "limit", "killed")
_SLICE = 20_000_000  # steps between chances for Ctrl-C
# The last `.` or `,` was for the tile (`x`, `y`), and `found` this value in the current cell.
_REGISTERS = record(**dict.fromkeys(("next", "pointer", "steps", "opened", "x", "y", "found"), np.int64))

_PLUS, _MINUS, _LEFT, _RIGHT, _ENTER, _AGAIN, _READ, _OPEN = b"+-<>[],."
_NONE = -1


@inline
def _moved(pointer: int, shift: int) -> int:
    pointer += shift
    return pointer - TAPE_CELLS if pointer >= TAPE_CELLS else pointer


@kernel
def _fold_loop(program: Array, enter: int, again: int) -> None:
    """Turn the ENTER of a finished loop into SCAN or REPEAT, if its body allows."""
    offset = change = 0
    for index in range(enter + 1, again):
        if program[index].action != ADD:
            return
        offset = _moved(offset, program[index].shift)
        if offset == 0:
            change = (change + program[index].amount) & 255
    if again == enter + 1:
        program[enter].action = SCAN
    elif _moved(offset, program[again].shift) == 0 and (change == 1 or change == 255):
        program[enter].action = REPEAT
        program[enter].amount = 256 - change  # times the cell's value, this is the number of rounds


@inline
def _action_of(symbol: int) -> int:
    if symbol in (_PLUS, _MINUS):
        return ADD
    if symbol in (_ENTER, _AGAIN):
        return ENTER if symbol == _ENTER else AGAIN
    if symbol in (_READ, _OPEN):
        return READ if symbol == _READ else OPEN
    return _NONE


@entry
def _fold(source: Array, program: Array) -> tuple[int, int]:
    """Fill the zeroed `program`. Returns its length, and the place of an unmatched bracket or -1."""
    length = 0
    innermost = _NONE  # the unclosed loops form a stack, linked through `partner`
    for place, symbol in enumerate(source):
        operation, action = program[length], _action_of(symbol)
        if symbol in (_LEFT, _RIGHT):
            operation.shift = _moved(operation.shift, 1 if symbol == _RIGHT else TAPE_CELLS - 1)
            operation.cost += 1
        if action == _NONE:
            continue
        if action == ADD and operation.cost == 0 and length > 0 and program[length - 1].action == ADD:
            length -= 1
            operation = program[length]
        operation.action, operation.place = action, place
        operation.cost += 1
        if action == ADD:
            operation.amount += 1 if symbol == _PLUS else 255
        elif action == ENTER:
            operation.partner, innermost = innermost, length
        elif action == AGAIN:
            if innermost == _NONE:
                return length, place
            enter, innermost = innermost, program[innermost].partner
            operation.partner, program[enter].partner = enter, length
            _fold_loop(program, enter, length)
        length += 1
    program[length].action = HALT
    return length + 1, _NONE if innermost == _NONE else program[innermost].place


@inline
def _cascade(machine: Record, clues: Array, opened_at: Array, queue: Array, step: int) -> None:
    """Open the machine's tile, which is safe and closed, and all that its zeros lead to."""
    height, width = clues.shape
    opened_at[machine.y, machine.x] = step
    queue[0] = machine.y * width + machine.x
    done, queued = 0, 1
    while done < queued:
        row, col = divmod(queue[done], width)
        done += 1
        if clues[row, col] != 0:
            continue
        for r in range(max(row - 1, 0), min(row + 2, height)):
            for c in range(max(col - 1, 0), min(col + 2, width)):
                if opened_at[r, c] == NEVER:
                    opened_at[r, c] = step
                    queue[queued] = r * width + c
                    queued += 1
    machine.opened += queued


@entry
def _execute(machine: Record, program: Array, tape: Array, field: Any, limit: int, pause: int, tracing: bool) -> int:
    """Run on until the game ends, or about `pause` steps have passed, or, when tracing, a `.` or `,` is done."""
    mines, clues, opened_at, queue = field
    index, pointer, steps = machine.next, machine.pointer, machine.steps
    status, pause = PAUSED, min(steps + pause, limit)
    while steps <= pause and status == PAUSED:
        operation = program[index]
        pointer = _moved(pointer, operation.shift)
        value = tape[pointer]
        steps += operation.cost
        action = operation.action
        if action == ADD:
            tape[pointer] = value + operation.amount
        elif action == AGAIN:
            if value:
                index = operation.partner
        elif action <= REPEAT:
            if not value:
                index = operation.partner
            elif action == REPEAT:
                rounds = np.int64(value * operation.amount) & 255
                while index < operation.partner:
                    index += 1
                    inner = program[index]
                    pointer = _moved(pointer, inner.shift)
                    tape[pointer] += rounds * inner.amount
                    steps += rounds * inner.cost
            elif action == SCAN:
                again = program[index + 1]
                while tape[pointer] and steps <= pause:
                    pointer = _moved(pointer, again.shift)
                    steps += again.cost
                if not tape[pointer]:  # otherwise the AGAIN goes on after the pause
                    index += 1
        elif action == HALT:
            status = HALTED
        elif steps <= limit:
            x, y = value % clues.shape[1], tape[_moved(pointer, 1)] % clues.shape[0]
            machine.x, machine.y, machine.found = x, y, value
            if tracing:
                status = TRACED
            if action == READ:
                tape[pointer] = CLOSED if opened_at[y, x] == NEVER else clues[y, x]
            elif mines[y, x]:
                status = KILLED
            elif opened_at[y, x] == NEVER:
                _cascade(machine, clues, opened_at, queue, steps)
        index += 1
    machine.next, machine.pointer, machine.steps = index, pointer, min(steps, limit)
    return LIMIT if steps > limit else status


def fold_source(source: str) -> tuple[Array, int]:
    """A program's operations, and the place of an unmatched bracket or -1."""
    symbols = np.frombuffer(source.encode("ascii", "replace"), np.uint8)  # a byte for each character keeps the places
    program = np.zeros(sum(map(source.count, "+-[].,")) + 1, OPERATION)
    length, unmatched = _fold(symbols, program)
    return program[:length].copy(), unmatched


class Interpreter:
    """One game of a folded program."""

    def __init__(self, program: Array, minefield: Minefield, start: Cell, limit: int) -> None:
        self.registers, self.tape, self._limit = new_record(_REGISTERS), np.zeros(TAPE_CELLS, np.uint8), limit
        self.tape[:5] = start.col, start.row, minefield.width % 256, minefield.height % 256, min(minefield.mines, 255)
        self.opened_at, queue = np.full(minefield.shape, NEVER, np.int64), np.empty(minefield.mask.size, np.int32)
        self._memory = self.registers, program, self.tape, (minefield.mask, minefield.clues, self.opened_at, queue)

    def advance(self, tracing: bool = False) -> str:
        """Run for a moment ("paused"), or when tracing to the next `.` or `,` ("traced"), or to the game's ending."""
        return _STATUSES[_execute(*self._memory, self._limit, _SLICE, tracing)]

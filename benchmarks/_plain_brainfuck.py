"""Brainfuck Minesweeper one command at a time: the yardstick of the machine's tests and of its benchmark."""

from __future__ import annotations

from msolve import Cell, Minefield
from msolve.board import neighbours


def load(source: str) -> tuple[str, dict[int, int]]:
    """The commands, and each bracket's partner."""
    code = "".join(symbol for symbol in source if symbol in "+-<>[],.")
    partner, unclosed = {}, []
    for place, symbol in enumerate(code):
        if symbol == "[":
            unclosed.append(place)
        elif symbol == "]":
            partner[place] = unclosed.pop()
            partner[partner[place]] = place
    return code, partner


def play(program: tuple[str, dict[int, int]], field: Minefield, start: Cell, limit: int) -> tuple[str, int, dict]:
    """The ending, the steps, and the step at which each open tile was opened."""
    code, partner = program
    tape = [start.col, start.row, field.width % 256, field.height % 256, min(field.mines, 255)] + [0] * 29_995
    place = pointer = steps = 0
    opened: dict[Cell, int] = {}
    end = len(code)
    while place < end:
        if steps == limit:
            return "limit", steps, opened
        symbol = code[place]
        steps += 1
        if symbol == ">":
            pointer = (pointer + 1) % 30_000
        elif symbol == "<":
            pointer = (pointer - 1) % 30_000
        elif symbol == "+":
            tape[pointer] = (tape[pointer] + 1) % 256
        elif symbol == "-":
            tape[pointer] = (tape[pointer] - 1) % 256
        elif symbol == "[":
            place = place if tape[pointer] else partner[place]
        elif symbol == "]":
            place = partner[place] if tape[pointer] else place
        else:
            cell = Cell(tape[(pointer + 1) % 30_000] % field.height, tape[pointer] % field.width)
            if symbol == ",":
                tape[pointer] = int(field.clues[cell]) if cell in opened else 255
            elif field.mask[cell]:
                return "killed", steps, opened
            else:
                waiting = [cell]
                while waiting:
                    if (tile := waiting.pop()) not in opened:
                        opened[tile] = steps
                        waiting += neighbours(tile, field.shape) if field.clues[tile] == 0 else ()
        place += 1
    return "halted", steps, opened

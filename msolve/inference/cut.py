"""The constraints of a part of a board, as a cut screenshot shows it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from msolve.board import HIDDEN, Cell, Position, Puzzle, neighbours
from msolve.inference.grids import GridConstraints


class CutConstraints(GridConstraints):
    """Beyond each cut side lies a line of unknown cells, in row or column -1 or just past the last.

    They are numbered after the grid's own. They may not exist, so no answer names them.
    """

    def __init__(self, position: Position, cut: tuple[str, ...], known_mines: Iterable[Cell] = ()) -> None:
        super().__init__(Puzzle(position, has_total=False), known_mines)
        vars(self).update(_cut=cut)

    @cached_property
    def _places(self) -> list[Cell]:
        """By number."""
        height, width = self.puzzle.position.shape
        rows = range(-("top" in self._cut), height + ("bottom" in self._cut))
        cols = range(-("left" in self._cut), width + ("right" in self._cut))
        cells = [Cell(row, col) for row in rows for col in cols]
        return sorted(cells, key=lambda cell: not (0 <= cell.row < height and 0 <= cell.col < width))

    @cached_property
    def _hidden(self) -> list[int]:
        return [number for number, clue in enumerate(self._grid) if clue == HIDDEN]

    @cached_property
    def _grid(self) -> list[int]:
        clues = self.puzzle.position.clues
        return clues.ravel().tolist() + [HIDDEN] * (len(self._places) - clues.size)

    @cached_property
    def _offsets(self) -> Sequence[tuple[int, ...]]:
        numbers = {(row + 1, col + 1): number for number, (row, col) in enumerate(self._places)}
        room = self.puzzle.position.height + 2, self.puzzle.position.width + 2
        return [
            tuple(numbers[it] - at for it in neighbours(cell, room) if it in numbers) for cell, at in numbers.items()
        ]

    def _labels(self, numbers: Iterable[int]) -> tuple[Cell, ...]:
        return tuple(self._places[number] for number in numbers)

    def _is_seen(self, number: int) -> bool:
        return number < self.puzzle.position.clues.size

    def _around(self, numbers: Iterable[int]) -> list[int]:
        return list(filter(self._is_seen, super()._around(numbers)))

    def __reduce__(self) -> tuple[Any, ...]:
        return CutConstraints, (self.puzzle.position, self._cut, self._labels(self._known))

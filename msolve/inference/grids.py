"""The constraints of a position, or of a puzzle on a square, torus or hexagonal grid."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from msolve.board import Cell, Position, Puzzle, as_cell, count_around
from msolve.errors import MsolveError
from msolve.inference.constraints import Constraints, Sum
from msolve.inference.frontier import HOLE, Clue, clues_at, neighbour_offsets

_SQUARE_STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def constraints_of(problem: Position | Constraints, caller: str = "this") -> Constraints:
    if isinstance(problem, Position):
        return GridConstraints.of_position(problem)
    if not isinstance(problem, Constraints):
        raise MsolveError(f"{caller} needs Constraints or a Position, not {type(problem).__name__}; see their parse")
    return problem


class GridConstraints(Constraints):
    """Cells and clues are numbered row * width + col. Nothing is read from the grid until it is asked for."""

    puzzle: Puzzle
    _is_grid = True

    def __init__(self, puzzle: Puzzle, known_mines: Iterable[Cell] = ()) -> None:
        known = frozenset(row * puzzle.position.width + col for row, col in known_mines)
        vars(self).update(puzzle=puzzle, mines=puzzle.mines, _known=known)

    @classmethod
    def of_position(cls, position: Position, known_mines: Iterable[Cell] = ()) -> GridConstraints:
        return cls(Puzzle(position), known_mines)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:  # type: ignore[override]
        return self._labels(self._hidden)

    @cached_property
    def sums(self) -> tuple[Sum, ...]:  # type: ignore[override]
        clues = [(self._labels(cells), need) for _, need, cells in self._clues]
        return (*clues, *(((cell,), 1) for cell in self._labels(sorted(self._known))))

    @cached_property
    def _hidden(self) -> list[int]:
        return np.flatnonzero(self.puzzle.position.hidden).tolist()

    @cached_property
    def _clues(self) -> list[Clue]:
        return clues_at(range(len(self._grid)), self._grid, self._offsets, self._known)

    def _reduced(self) -> tuple[list[Clue], Collection[int]]:
        """Late in a game, nearly all clues need all their cells. Arrays settle those at once."""
        if self.puzzle.topology != "square" or self.puzzle.holes:
            return super()._reduced()
        hidden, clues = self.puzzle.position.hidden, self.puzzle.position.clues
        full = clues == count_around(hidden)
        mines = self._known.union(np.flatnonzero(hidden & (count_around(full) > 0)).tolist())
        return clues_at(np.flatnonzero(~(hidden | full)).tolist(), self._grid, self._offsets, mines), mines

    def _touching(self, number: int) -> list[Clue]:
        return clues_at(self._around([number]), self._grid, self._offsets, self._known)

    def _number(self, cell: Any) -> int:
        position = self.puzzle.position
        cell = as_cell(cell, position.shape)
        if not position.hidden[cell]:
            raise MsolveError(f"{tuple(cell)} is {'a hole' if cell in self.puzzle.holes else 'already revealed'}")
        return cell.row * position.width + cell.col

    def _labels(self, numbers: Iterable[int]) -> tuple[Cell, ...]:
        width = self.puzzle.position.width
        return tuple(Cell(*divmod(number, width)) for number in numbers)

    def _clue_labels(self, places: Iterable[int]) -> tuple[Cell, ...]:
        return self._labels(places)

    def _assumed(self, places: Iterable[int]) -> tuple[Cell, ...]:
        return self._labels(sorted(self._known.intersection(self._around(places))))

    def _name(self, cell: Cell) -> str:
        return str(tuple(cell))

    def _name_clue(self, clue: Cell) -> str:
        return f"the {self.puzzle.position.clues[clue]} at {tuple(clue)}"

    def _around(self, numbers: Iterable[int]) -> list[int]:
        """The neighbours of each, in turn."""
        return [number + offset for number in numbers for offset in self._offsets[number]]

    @cached_property
    def _grid(self) -> list[int]:
        position = self.puzzle.position
        grid = position.clues.ravel().tolist()
        for row, col in self.puzzle.holes:
            grid[row * position.width + col] = HOLE
        return grid

    @cached_property
    def _offsets(self) -> Sequence[tuple[int, ...]]:
        width, height, topology = self.puzzle.position.width, self.puzzle.position.height, self.puzzle.topology
        return neighbour_offsets(width, height) if topology == "square" else _offsets(width, height, topology)

    def __reduce__(self) -> tuple[Any, ...]:
        return GridConstraints, (self.puzzle, self._labels(self._known))


@lru_cache(maxsize=2)
def _offsets(width: int, height: int, topology: str) -> list[tuple[int, ...]]:
    """As `neighbour_offsets`, for the other grids. On a narrow torus, a cell that touches twice counts once."""

    def touching(row: int, col: int) -> set[tuple[int, int]]:
        if topology == "torus":
            return {((row + down) % height, (col + right) % width) for down, right in _SQUARE_STEPS} - {(row, col)}
        too_far = -1 if row % 2 else 1  # of the three cells above and below, the one that this row is shifted from
        near = [(row + down, col + right) for down, right in _SQUARE_STEPS if not down or right != too_far]
        return {(r, c) for r, c in near if 0 <= r < height and 0 <= c < width}

    cells = ((row, col) for row in range(height) for col in range(width))
    return [tuple(sorted((r - row) * width + c - col for r, c in touching(row, col))) for row, col in cells]

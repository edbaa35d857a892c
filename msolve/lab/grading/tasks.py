"""Positions with their answer keys, and their file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Position, cells_of
from msolve.errors import FormatError, MsolveError
from msolve.formats import json_lines
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.features import Endgame
from msolve.lab.grading.levels import GUESS, LEVELS, level_of
from msolve.output import FilePath
from msolve.strategies.own.agent import Parser
from msolve.strategies.own.prompts import prompt_for
from msolve.wording import plural

if TYPE_CHECKING:
    from msolve.lab.grading.report import Grades


@dataclass(frozen=True)
class Task:
    """A position with its answer key.

    Attributes:
        position: What the player sees.
        level: The weakest `reasoning` that finds a safe cell, from 1 to 4, or 5 if none is certainly safe.
        best_cells: The right moves: every certainly safe cell or, at level 5, those with the highest win chance.
        risks: [row, col]: the chance of a mine.
        win_chances: At level 5, the exact win chance after opening each hidden cell. Otherwise None.
    """

    position: Position
    level: int
    best_cells: list[Cell] = field(compare=False)
    risks: NDArray[np.float64] = field(compare=False, repr=False)
    win_chances: dict[Cell, Fraction] | None = field(compare=False, repr=False)

    @property
    def reasoning(self) -> str:
        """The name of its level: "single clues", "two clues", "more clues", "mine total" or "guess"."""
        return LEVELS[self.level]

    @property
    def id(self) -> str:
        """A name that depends on the position alone."""
        return sha256(f"{self.position.mines} {self.position.clues.tolist()}".encode()).hexdigest()[:16]

    @property
    def prompt(self) -> str:
        """What an agent is asked."""
        return prompt_for(self.position)

    def to_dict(self) -> dict[str, Any]:
        """Its line of a file, as JSON values.

        The keys are id, level, reasoning, prompt, board (its rows as texts), mines, best_cells as [row, col], and the
        grids risks and win_chances, which have null on open cells. The last is null itself below level 5.
        """
        cells, shape = np.ndindex(self.position.shape), self.position.shape
        chances = self.win_chances and np.reshape([self.win_chances.get(Cell(*it), np.nan) for it in cells], shape)
        return {
            "id": self.id,
            "level": self.level,
            "reasoning": self.reasoning,
            "prompt": self.prompt,
            "board": str(self.position).splitlines(),
            "mines": self.position.mines,
            "best_cells": [list(cell) for cell in self.best_cells],
            "risks": _grid(self.risks),
            "win_chances": None if self.win_chances is None else _grid(chances),
        }

    def _repr_png_(self) -> bytes | None:
        return self.position._repr_png_()


def _grid(values: Any) -> list[list[float | None]]:
    rounded = np.asarray(values, float).round(9)
    return np.where(np.isnan(rounded), None, rounded).tolist()  # type: ignore[call-overload]


def task_of(analysis: Analysis, level: int, endgame: Endgame | None = None) -> Task:
    """A guess is solved, unless its `endgame` is given."""
    endgame = endgame or (analysis.endgame() if level == GUESS else None)
    best = endgame.best_cells if endgame and level == GUESS else cells_of(analysis.safe_mask)
    return Task(analysis.position, level, best, analysis.probabilities, endgame.values if endgame else None)


def unfinished_analysis(position: Any) -> Analysis:
    if not isinstance(position, Position):
        raise MsolveError(f"a task is a Task or a Position, not {position!r:.60}")
    if (analysis := analyze(position, "sweep"))._is_won:
        raise MsolveError("the game is won: no cell is left to open")
    return analysis


class Tasks(Sequence[Task]):
    """A sequence of Tasks, as `graded_positions` and `Tasks.load` give it.

    Args:
        tasks: Tasks, or Positions whose keys are then worked out. A guess must be small enough to solve.
    """

    def __init__(self, tasks: Iterable[Task | Position]) -> None:
        if not isinstance(tasks, Iterable) or isinstance(tasks, str):
            raise MsolveError(f"tasks must be Tasks or Positions, not {tasks!r:.60}; Tasks.load reads a file")
        self._tasks = [task if isinstance(task, Task) else _solved(task) for task in tasks]

    @classmethod
    def load(cls, path: FilePath) -> Tasks:
        """The tasks that `save` wrote to `path`. Their keys are worked out again, and must agree with the file."""
        return cls(json_lines.read(path, _checked_task))

    def save(self, path: FilePath) -> None:
        """Write them to `path` as JSON Lines, each with its prompt and its answer key."""
        is_there = (old := Path(path).expanduser()).is_file() and old.suffix == ".jsonl"
        if is_there and not all(json_lines.read(old, lambda line: "board" in line, is_own=True)):
            raise MsolveError(f"{path} holds something else than tasks, such as answers: choose another file")
        json_lines.write(path, [task.to_dict() for task in self])

    def grade(
        self, answers: FilePath | Mapping[str, Any], name: str = "answers", *, parse: Parser | None = None
    ) -> Grades:
        """Grade what another harness was told.

        Args:
            answers: A file of JSON Lines, each with an `id` and either the text of a `reply` or a `move` [row, col].
                Or a dict from each id to such a text or move. Every task needs one; None counts as unreadable.
            name: What to call the player.
            parse: As in `agent`. It also reads the replies in a file that `grade` wrote, anew.
        """
        from msolve.lab.grading.grade import grade_answers

        return grade_answers(self, answers, str(name), parse)

    @overload
    def __getitem__(self, index: int) -> Task: ...
    @overload
    def __getitem__(self, index: slice) -> Tasks: ...
    def __getitem__(self, index: int | slice) -> Task | Tasks:
        return Tasks(self._tasks[index]) if isinstance(index, slice) else self._tasks[index]

    def __len__(self) -> int:
        return len(self._tasks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._tasks == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        counts = sorted(Counter(task.level for task in self).items())
        return f"<{plural(len(self), 'task')}: {', '.join(f'{LEVELS[level]} {count:,}' for level, count in counts)}>"


def _solved(position: Position) -> Task:
    analysis = unfinished_analysis(position)
    return task_of(analysis, level_of(analysis))


def _checked_task(line: dict[str, Any]) -> Task:
    rows, mines = json_lines.field(line, "board", list), json_lines.field(line, "mines", int)
    task = _solved(Position.parse("\n".join(map(str, rows)), mines))
    key = {"id": task.id, "level": task.level, "best_cells": [list(cell) for cell in task.best_cells]}
    for name in key:
        if line.get(name, key[name]) != key[name]:
            raise FormatError(f'its "{name}" is not that of its board')
    return task

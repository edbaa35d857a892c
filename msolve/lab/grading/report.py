"""What `grade` returns."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from msolve.board import whole_number
from msolve.errors import MsolveError
from msolve.lab.grading.answers import Answer
from msolve.lab.grading.levels import GUESS, LEVELS
from msolve.lab.grading.tasks import Task
from msolve.lab.reports import Report, Table
from msolve.lab.statistics import MeanScore, wilson
from msolve.lab.two_moves import Pictures, TwoMoves
from msolve.strategies.own.agent import fault_of
from msolve.wording import percent_range, plural

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

FIGURES = "correct", "excess_risk", "regret"


class Mark(NamedTuple):
    """An answer that is no move loses the game, so it has all the risk and gives away the whole win chance."""

    correct: bool
    excess_risk: float
    regret: float
    fault: str | None

    @classmethod
    def of(cls, task: Task, answer: Answer) -> Mark:
        fault, chances = fault_of(answer.cell, task.position), task.win_chances
        cell = None if fault else answer.cell
        excess = (task.risks[cell] if cell else 1) - np.nanmin(task.risks)
        regret = max(chances.values()) - (chances[cell] if cell else 0) if chances else math.nan
        return cls(cell in task.best_cells, round(float(excess), 12), float(regret), fault)


@dataclass(frozen=True, repr=False, kw_only=True)
class Blunder(TwoMoves):
    """A wrong move, as `Grades.worst` gives it. It draws itself.

    Attributes:
        position, level: Those of the task.
        cell, other: The move, and the nearest right one.
        risk, other_risk: Their chances of a mine.
        cost: The regret of a guess, and otherwise the excess risk.
    """

    level: int

    def _headline(self) -> str:
        cost = f"it gives away {100 * self.cost:.2f} points" if self.level == GUESS else "a cell was certainly safe"
        return f"Level {self.level}, {LEVELS[self.level]}: {cost}."


class Grades(Report):
    """How a player did in each task.

    Attributes:
        name: The player's.
        tasks: In the order of `frame`.
        read_exact_odds: Whether a strategy without exact deduction asked for exact answers.
    """

    def __init__(
        self, name: str, tasks: Iterable[Task], answers: Mapping[str, Answer], deduction: str = "none"
    ) -> None:
        self.name, self.tasks, self._deduction = name, list(tasks), deduction
        if not self.tasks:
            raise MsolveError("there are no tasks to grade")
        self._answers = [answers[task.id] for task in self.tasks]
        self._marks = list(map(Mark.of, self.tasks, self._answers))
        self._examples = list[Blunder]()
        self.read_exact_odds: bool = any(answer.read_odds for answer in self._answers)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row per task: level, row, col, correct, excess_risk, regret, fault, the last reply, calls and id.

        A move is correct if it is among the task's `best_cells`. Its excess risk is its chance of a mine less that of
        the safest cell. Its regret, known only at level 5, is the win chance that it gives away if play is perfect
        afterwards. An answer that is no move has a `fault` and no row and col, and counts as opening a mine.
        """
        import pandas as pd

        rows = [
            (
                task.level,
                *((None, None) if mark.fault else answer.cell or ()),
                *mark,
                (None, *answer.replies)[-1],
                len(answer.replies),
                task.id,
            )
            for task, answer, mark in zip(self.tasks, self._answers, self._marks, strict=True)
        ]
        columns = ["level", "row", "col", *Mark._fields, "reply", "calls", "id"]
        return pd.DataFrame(rows, columns=columns).astype({"row": "Int64", "col": "Int64"})

    @cached_property
    def by_level(self) -> pd.DataFrame:
        """A row per level: its `tasks`, its `faults`, and the mean of each figure with its `_low` and `_high` end."""
        import pandas as pd

        rows = []
        for level, tasks in self.frame.groupby("level"):
            row = {"level": level, "reasoning": LEVELS[level], "tasks": len(tasks), "faults": tasks["fault"].count()}
            for name in FIGURES:
                values = tasks[name].to_numpy(float)
                low, high = (
                    wilson(int(values.sum()), len(values)) if name == "correct" else MeanScore(values).interval()
                )
                ends = (math.nan, math.nan) if np.isnan(values).any() else (low, high)
                row |= dict(zip((name, f"{name}_low", f"{name}_high"), (values.mean(), *ends), strict=True))
            rows.append(row)
        return pd.DataFrame(rows).set_index("level")

    def worst(self, n: int = 3, *, level: int | None = None) -> Pictures[Blunder]:
        """A list of the `n` costliest wrong moves, each a Blunder, of one `level` or of all."""
        chosen = LEVELS if level is None else [whole_number(level, "level", 1, GUESS)]
        found = []
        for task, (cell, *_), mark in zip(self.tasks, self._answers, self._marks, strict=True):
            if cell and not (mark.correct or mark.fault) and task.level in chosen:
                other = min(task.best_cells, key=lambda best: math.dist(best, cell))
                found.append(
                    Blunder(
                        position=task.position,
                        level=task.level,
                        cell=cell,
                        other=other,
                        risk=float(task.risks[cell]),
                        other_risk=float(task.risks[other]),
                        cost=mark.regret if task.level == GUESS else mark.excess_risk,
                        _names=(self.name, "perfect play"),
                    )
                )
        return Pictures(sorted(found, key=lambda it: (-it.cost, it.level))[: whole_number(n, "n", 1)])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Chart the right moves, the excess risk and the regret by level. On an `ax`, only the first."""
        from msolve.viz.grade_charts import grades_chart

        return grades_chart(self, ax)

    def to_dict(self) -> dict[str, Any]:
        """The figures by level, as JSON values."""
        levels = self.by_level.reset_index()
        return {
            "player": self.name,
            "read_exact_odds": self.read_exact_odds,
            "levels": levels.astype(object).where(levels.notna(), None).to_dict("records"),
            **({"worst": [blunder.to_dict() for blunder in self._examples]} if self._examples else {}),
        }

    @property
    def _title(self) -> str:
        faults = sum(bool(mark.fault) for mark in self._marks)
        notes = [f"{faults:,} of its answers were illegal or unreadable, which counts as opening a mine"] * bool(faults)
        notes += ["it read the exact odds"] * self.read_exact_odds
        return "\n".join([f"{self.name} on {plural(len(self.tasks), 'task')}", *notes])

    def _blocks(self) -> list[str | Table]:
        levels = self.by_level
        has_faults = bool(levels["faults"].any())
        rows = [
            (
                f"{level} {row['reasoning']}",
                f"{row['tasks']:,}",
                *[f"{row['faults']:,}"] * has_faults,
                f"{row['correct']:.1%}",
                percent_range(row["correct_low"], row["correct_high"]),
                *(_points(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in FIGURES[1:]),
            )
            for level, row in levels.iterrows()
        ]
        header = "level", "tasks", *["no move"] * has_faults, "right", "95% interval", "excess risk", "regret"
        notes = ["Excess risk and regret are means, in points."]
        if self._deduction != "none":
            notes.append(f'Its deduction "{self._deduction}" opened a safe cell wherever it found one.')
        return [self._title, Table(header, rows, list(levels["correct"])), " ".join(notes), *map(str, self._examples)]


def _points(mean: float, low: float, high: float) -> str:
    return "" if math.isnan(mean) else f"{100 * mean:.1f} ({100 * low:.1f} to {100 * high:.1f})"

"""Grading strategies on solved endgames, where each move's cost is known exactly."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

from msolve.board import Cell, Position, Rules, whole_number
from msolve.dealing import check_seed
from msolve.lab.grading.drawing import draw
from msolve.lab.grading.grade import job_of
from msolve.lab.grading.levels import GUESS, level_of
from msolve.lab.grading.report import Mark
from msolve.lab.grading.tasks import Task, task_of, unfinished_analysis
from msolve.lab.naming import Strategies, named
from msolve.lab.setup import refuse_agent
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner

if TYPE_CHECKING:
    import pandas as pd


def regret(
    strategies: Strategies,
    positions: Iterable[Position] | Rules,
    count: int = 200,
    seed: int = 0,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The win chance that each strategy's move gives away, if play is perfect afterwards.

    The table has a row for each position and strategy, with row, col, win_chance, value and regret. `position`
    numbers the positions, and `board` holds each as a Position.

    Args:
        strategies: One strategy, a list of them, or a dict of them by name.
        positions: Positions small enough to solve. Or Rules, to take endgames in which the choice matters from games
            of `safest`.
        count: How many endgames to take, given Rules.
        seed: Deals those games, and feeds strategies that guess at random.
        workers, executor, progress: As in `simulate`.
    """
    import pandas as pd

    players, seed, rows = named(strategies), check_seed(seed), list[tuple[Any, ...]]()
    for player in players.values():
        refuse_agent(player)
    with Runner(0, workers, executor, progress, "position") as runner:
        if isinstance(positions, Rules):
            runner.bar.total = count = whole_number(count, "count", 1)
            tasks = draw(positions, count, seed, [GUESS], runner, repeats=True)
        else:
            runner.bar.total = len(given := list(positions))
            tasks = list(chain.from_iterable(runner.map(Job("the positions", _solved), given)))
        runner.bar.total += len(tasks) * len(players)
        for name, player in players.items():
            answered = chain.from_iterable(runner.map(job_of(player, seed), list(enumerate(tasks))))
            for number, (task, answer) in enumerate(answered):
                cell, chances = cast(Cell, answer.cell), task.win_chances or {}
                figures = float(max(chances.values())), float(chances[cell]), Mark.of(task, answer).regret
                rows.append((number, name, *cell, *figures, task.position))
    columns = ["position", "strategy", "row", "col", "win_chance", "value", "regret", "board"]
    return pd.DataFrame(sorted(rows, key=lambda row: row[0]), columns=columns)


def _solved(positions: Iterable[Position]) -> list[Task]:
    """With their win chances, even where a cell is safe."""
    return [task_of(it, level_of(it), it.endgame()) for it in map(unfinished_analysis, positions)]

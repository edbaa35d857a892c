"""`expected_wins`: win rates without luck, as one table."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from msolve.board import CellLike, Rules
from msolve.lab.compare import compare
from msolve.lab.naming import Strategies, named
from msolve.lab.simulate import simulate
from msolve.lab.statistics import MeanScore

if TYPE_CHECKING:
    import pandas as pd


def expected_wins(
    rules: Rules,
    strategies: Strategies,
    games: int = 10_000,
    seed: int = 0,
    *,
    start: CellLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The win rates of `compare` with the score "expected", for one strategy or more.

    The table has a row for each, with its win_rate and its paired difference from the first, and their 95% intervals.
    Unlike those of `compare`, they are not corrected for the number of pairs.

    Args:
        strategies: A strategy with exact deduction, a list of them, or a dict of them by name.
        rules, games, seed, start, workers, executor, progress: As in `simulate`.
    """
    import pandas as pd

    players = named(strategies)
    how: dict[str, Any] = {
        "score": "expected",
        "start": start,
        "workers": workers,
        "executor": executor,
        "progress": progress,
    }
    if len(players) > 1:
        runs = compare(rules, players, games, seed, **how).results
    else:
        runs = {name: simulate(rules, player, games, seed, **how) for name, player in players.items()}
    rows: list[tuple[Any, ...]] = []
    for name, run in runs.items():
        gain = MeanScore(run._games.scores - next(iter(runs.values()))._games.scores, -1)
        rows.append((name, games, seed, run.win_rate, *run.interval, gain.mean, *(gain.interval() if rows else (0, 0))))
    columns = "strategy games seed win_rate low high difference difference_low difference_high"
    return pd.DataFrame(rows, columns=columns.split())

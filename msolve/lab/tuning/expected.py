"""Win rates from games that are scored without their luck."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import TYPE_CHECKING

import numpy as np

from msolve.board import CellLike, Rules
from msolve.lab.naming import Strategies, named
from msolve.lab.runs.runner import Runner
from msolve.lab.setup import Setup, check_games
from msolve.lab.statistics import mean_interval
from msolve.lab.tuning.self_play import check_searches, scores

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
    """Win rates of variants of `lookahead` and `best`, with less noise than counting wins, and no bias.

    The table has a row for each, with its win_rate and its paired difference from the first, and their 95% intervals.

    Args:
        strategies: One such strategy, a list of them, or a dict of them by name.
        rules, games, seed, start, workers, executor, progress: As in `simulate`.
    """
    import pandas as pd

    setups = {name: Setup.checked(rules, check_searches(it), seed, start) for name, it in named(strategies).items()}
    with Runner(check_games(games) * len(setups), workers, executor, progress) as runner:
        scored = {name: np.concatenate(runner.map(setup.job(scores), range(games))) for name, setup in setups.items()}
    gains = {name: values - next(iter(scored.values())) for name, values in scored.items()}
    rows = [
        (name, games, seed, values.mean(), *mean_interval(values), gains[name].mean(), *mean_interval(gains[name]))
        for name, values in scored.items()
    ]
    columns = "strategy games seed win_rate low high difference difference_low difference_high"
    return pd.DataFrame(rows, columns=columns.split())

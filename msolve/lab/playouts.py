"""The win chance of each click in a position, by playing on from it."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from msolve.board import Cell, CellLike, cells_of, rounded
from msolve.errors import MsolveError
from msolve.inference.analysis import Analysis
from msolve.lab.setup import MOST_GAMES, Setup, check_games, sharpest_score
from msolve.lab.statistics import MeanScore, wilson
from msolve.parallel.runner import Runner
from msolve.strategies import registry
from msolve.strategies.luck_free import LuckFreePlayer
from msolve.strategies.next_move import advise
from msolve.strategies.player import Player
from msolve.strategies.record import StrategyLike

_USUAL_CELLS = 6


def playouts(
    analysis: Analysis,
    cells: Iterable[CellLike] | None,
    spec: StrategyLike,
    games: int,
    seed: int,
    workers: int | None,
    executor: Executor | None,
    progress: bool,
) -> pd.DataFrame:
    """See `Analysis.playouts`."""
    if analysis.known_mines:
        raise MsolveError("playouts draw from all the layouts of the clues, so they cannot trust flags or assume mines")
    if not isinstance(cells, Iterable | None):
        raise MsolveError(f"cells must list (row, col) pairs, not {cells!r}; the number of playouts is games=")
    strategy, games = registry.strategy(spec), check_games(games)
    score = sharpest_score(strategy)
    setup = Setup.checked(analysis.position, strategy, seed, score=score)
    clicks = _candidates(analysis) if cells is None else [analysis._hidden_cell(cell) for cell in cells]
    # No run has these game numbers, and neither have the playouts of a later position. So a strategy that asks for
    # playouts cannot find its own minefield among them.
    first = MOST_GAMES * (1 + zlib.crc32(analysis.position.clues.tobytes()) % 2**20)
    with Runner(games, workers, executor, progress, "layout") as runner:
        scores = np.concatenate(runner.map(setup.job(partial(scores_after, clicks)), range(first, first + games)))
    rows = []
    for click, column in zip(clicks, scores.T, strict=True):
        interval = MeanScore(column).interval() if score == "expected" else wilson(int(column.sum()), games)
        rows.append((*click, column.mean(), *((0.0, 0.0) if analysis.mine_mask[click] else interval)))
    table = pd.DataFrame(rows, columns=["row", "col", "win_chance", "low", "high"])
    if cells is not None:
        return table
    return table.sort_values("win_chance", ascending=False, kind="stable", ignore_index=True)


def scores_after(
    clicks: list[Cell], setup: Setup, games: Sequence[int], beside: Player | None = None
) -> NDArray[np.float64]:
    """[game, click]: the score, or for a strategy that cannot be scored without luck, whether it won."""
    if setup.score == "wins" or setup.position is None:  # on a new board, the mines depend on the click
        return np.reshape([replace(setup, start=click).play(games).scores for click in clicks], (-1, len(games))).T
    player = LuckFreePlayer(setup.rules, setup.strategy, setup.seed, position=setup.position, beside=beside)
    return np.array([player.score_each(game, clicks) for game in games])


def _candidates(analysis: Analysis) -> list[Cell]:
    """The advice of `best`, the rivals that it values most, and then the safest cells."""
    advice = advise(analysis.position, analysis=analysis)
    values, risks = rounded(np.nan_to_num(advice.values, nan=-1)), rounded(analysis.probabilities)
    cells = cells_of(analysis.position.hidden & ~analysis.mine_mask)
    return sorted(cells, key=lambda cell: (cell != advice.cell, -values[cell], risks[cell]))[:_USUAL_CELLS]

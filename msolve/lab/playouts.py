"""The win chance of each click in a position, by playing on from it."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from msolve.board import Cell, CellLike, cells_of, rounded
from msolve.errors import MsolveError
from msolve.inference.analysis import Analysis
from msolve.lab.results import Results
from msolve.lab.runs.played import PlayedGames
from msolve.lab.runs.runner import Runner
from msolve.lab.setup import Setup, check_games
from msolve.strategies import registry
from msolve.strategies.advice import advise
from msolve.strategies.base import StrategyLike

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
    """See `Analysis.playouts`. Each click is the start of a run, and one seed gives them all the same layouts."""
    if analysis.known_mines:
        raise MsolveError("playouts draw from all the layouts of the clues, so they cannot trust flags or assume mines")
    strategy, games = registry.strategy(spec), check_games(games)
    score = "expected" if strategy.deduction == "exact" else "wins"
    setup = Setup.checked(analysis.position, strategy, seed, score=score)
    clicks = _candidates(analysis) if cells is None else [analysis._hidden_cell(cell) for cell in cells]
    rows = []
    with Runner(games * len(clicks), workers, executor, progress, "playout") as runner:
        for click in clicks:
            with PlayedGames(started := replace(setup, start=click)) as played:
                run = Results(started, played.play(games, runner))
            rows.append((*click, run.win_rate, *((0.0, 0.0) if analysis.mine_mask[click] else run.interval)))
    table = pd.DataFrame(rows, columns=["row", "col", "win_chance", "low", "high"])
    return (
        table.sort_values("win_chance", ascending=False, kind="stable", ignore_index=True) if cells is None else table
    )


def _candidates(analysis: Analysis) -> list[Cell]:
    """The advice of `best`, the rivals that it values most, and then the safest cells."""
    advice = advise(analysis.position, analysis=analysis)
    values, risks = rounded(np.nan_to_num(advice.values, nan=-1)), rounded(analysis.probabilities)
    cells = cells_of(analysis.position.hidden & ~analysis.mine_mask)
    return sorted(cells, key=lambda cell: (cell != advice.cell, -values[cell], risks[cell]))[:_USUAL_CELLS]

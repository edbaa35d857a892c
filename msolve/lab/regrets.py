"""Grading strategies on solved endgames, where each move's cost is known exactly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import msolve
from msolve.board import Position, Rules, whole_number
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.analysis import Analysis
from msolve.inference.features import Endgame
from msolve.lab.naming import named
from msolve.strategies.playing import replay_game

if TYPE_CHECKING:
    import pandas as pd

_MOST_LAYOUTS = 1_000
_GAMES_PER_ENDGAME = 200  # after which the rules are taken to have none


def regret(strategies: Any, positions: Iterable[Position] | Rules, count: int = 200, seed: int = 0) -> pd.DataFrame:
    """The win chance that each strategy's move gives away, if play is perfect afterwards.

    `positions` must be small enough to solve. Given `Rules` instead, it takes `count` endgames from games of `safest`
    in which the choice matters. A row for each position and strategy: row, col, win_chance, value and regret.
    """
    import pandas as pd

    players, rows = named(strategies), []
    if isinstance(positions, Rules):
        solved = list(islice(_endgames(positions, count, seed), whole_number(count, "count", 1)))
    else:
        solved = [(analysis, analysis.endgame()) for analysis in map(msolve.analyze, positions)]
    for number, (analysis, endgame) in enumerate(solved):
        for name, strategy in players.items():
            cell = msolve.advise(analysis.position, strategy, analysis=analysis, seed=seed + number).cell
            best, value = endgame.win_chance, endgame.values[cell]
            rows.append((number, name, *cell, float(best), float(value), float(best - value)))
    return pd.DataFrame(rows, columns=["position", "strategy", "row", "col", "win_chance", "value", "regret"])


def _endgames(rules: Rules, count: int, seed: int) -> Iterator[tuple[Analysis, Endgame]]:
    """The first such position of each game that has one."""
    for game in range(count * _GAMES_PER_ENDGAME):
        replay = replay_game(rules, msolve.strategy("safest"), seed, game)
        for step in (step for step, move in enumerate(replay.moves) if move.guess and step):
            try:
                analysis = msolve.analyze(replay.position(step), "sweep")
                endgame = analysis.endgame(_MOST_LAYOUTS)
            except BudgetExceeded:
                continue
            if len(set(endgame.values.values()) - {0}) > 1:
                yield analysis, endgame
                break
    raise MsolveError(f"{count * _GAMES_PER_ENDGAME:,} games on {rules} gave fewer than {count} endgames to grade")

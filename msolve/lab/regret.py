"""Grading strategies on solved endgames, where each move's cost is known exactly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from msolve.board import Position, Rules, whole_number
from msolve.dealing import check_seed
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.features import Endgame
from msolve.lab.naming import Strategies, named
from msolve.lab.setup import Setup
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.strategies.next_move import advise
from msolve.strategies.record import Strategy, functions_of

if TYPE_CHECKING:
    import pandas as pd

_MOST_LAYOUTS = 1_000
_GAMES_PER_ENDGAME = 200  # after which the rules are taken to have none
Solved = tuple[Analysis, Endgame]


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

    players, seed = named(strategies), check_seed(seed)
    with Runner(0, workers, executor, progress, "position") as runner:
        found = _find_endgames(positions, count, seed, runner) if isinstance(positions, Rules) else list(positions)
        runner.bar.total += len(found)
        job = Job("a strategy", partial(_grade, players, seed), own_code=functions_of(*players.values()))
        rows = chain.from_iterable(runner.map(job, list(enumerate(found))))
    return pd.DataFrame(rows, columns=["position", "strategy", "row", "col", "win_chance", "value", "regret", "board"])


def _grade(players: dict[str, Strategy], seed: int, numbered: Sequence[tuple[int, Position | Solved]]) -> list[Any]:
    rows = []
    for number, given in numbered:
        analysis, endgame = given if isinstance(given, tuple) else (solved := analyze(given), solved.endgame())
        for name, strategy in players.items():
            cell = advise(analysis.position, strategy, analysis=analysis, seed=seed + number).cell
            best, value = endgame.win_chance, endgame.values[cell]
            rows.append((number, name, *cell, float(best), float(value), float(best - value), analysis.position))
    return rows


def _find_endgames(rules: Rules, count: int, seed: int, runner: Runner) -> list[Any]:
    """The endgames of the first `count` games that have one."""
    job, found = Setup.checked(rules, "safest", seed).job(_endgames_in), list[Solved]()
    for first in range(0, whole_number(count, "count", 1) * _GAMES_PER_ENDGAME, count):
        runner.bar.total += count
        found += chain.from_iterable(runner.map(job, range(first, first + count)))
        if len(found) >= count:
            return found[:count]
    raise MsolveError(f"{count * _GAMES_PER_ENDGAME:,} games on {rules} gave fewer than {count} endgames to grade")


def _endgames_in(setup: Setup, games: range) -> list[Solved]:
    """Of each game, the first guess that can be solved and in which the choice matters."""
    found = []
    for replay in map(setup.replay, games):
        for step in (step for step, move in enumerate(replay.moves) if move.guess and step):
            with suppress(BudgetExceeded):
                analysis = analyze(replay.position(step), "sweep")
                endgame = analysis.endgame(_MOST_LAYOUTS)
                if len(set(endgame.values.values()) - {0}) > 1:
                    found.append((analysis, endgame))
                    break
    return found

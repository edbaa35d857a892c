"""Positions from play with their exact probabilities, as arrays to learn from."""

import warnings
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, CellLike, Rules
from msolve.dealing import first_game
from msolve.errors import BudgetExceeded
from msolve.game import Game
from msolve.inference.analysis import analyze
from msolve.lab.setup import Setup, check_games
from msolve.parallel.runner import Runner
from msolve.strategies.record import StrategyLike
from msolve.wording import plural


class Labels(NamedTuple):
    """Arrays over positions, as `labelled_positions` returns them. The first six are [position, row, col].

    Attributes:
        clues, hidden: 0 to 8, or -1 where hidden.
        probabilities: The exact chance of a mine; NaN where revealed. Before a protected first click, it is that given
            the click.
        safe, mines: The certain cells.
        minefield: Where the mines really were.
        click: The (row, col) played next.
        game, step, won: The game's number, the moves made so far, and the game's outcome.
    """

    clues: NDArray[np.int8]
    hidden: NDArray[np.bool_]
    probabilities: NDArray[np.float64]
    safe: NDArray[np.bool_]
    mines: NDArray[np.bool_]
    minefield: NDArray[np.bool_]
    click: NDArray[np.int64]
    game: NDArray[np.int64]
    step: NDArray[np.int64]
    won: NDArray[np.bool_]


def labelled_positions(
    rules: Rules,
    strategy: StrategyLike = "safest",
    games: int = 100,
    seed: int = 0,
    *,
    every_move: bool = False,
    lab_boards: bool = False,
    start: CellLike | None = None,
    engine: str = "sweep",
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Labels:
    """The positions in which a strategy guessed, in order of play, with their exact probabilities.

    A position too hard for the engine's budget is left out, with a warning.

    Args:
        every_move: Whether to give the position before every click, not only before the guesses.
        lab_boards: Whether to play the boards of `simulate`, in place of training boards that the lab never uses.
        rules, strategy, games, seed, start, engine, workers, executor, progress: As in `simulate`.
    """
    job = Setup.checked(rules, strategy, seed, start, engine).job(
        partial(_label_games, every_move, first_game(lab_boards))
    )
    with Runner(check_games(games), workers, executor, progress) as runner:
        parts, skipped = zip(*runner.map(job, range(games)), strict=True)
    if sum(skipped):
        warnings.warn(f"left out {plural(sum(skipped), 'position')} too hard for the budget", stacklevel=2)
    return Labels(*map(np.concatenate, zip(*parts, strict=True)))


def _label_games(every_move: bool, first: int, setup: Setup, games: range) -> tuple[Labels, int]:
    """The labels of these games, and how many positions were left out."""
    rows: list[tuple[Any, ...]] = []
    skipped = 0
    for number in games:
        replay = setup.replay(first + number)
        game = Game(replay.minefield)
        for step, move in enumerate(replay.moves):
            if every_move or move.guess:
                try:
                    protected = [] if step else setup.rules.protected(move.cell)
                    rows.append((*_grids(game, setup.engine, protected), move.cell, number, step, replay.won))
                except BudgetExceeded:
                    skipped += 1
            game.open(move.cell)
    grid = setup.rules.shape
    kinds = [(np.int8, grid), (bool, grid), (float, grid), (bool, grid), (bool, grid), (bool, grid), (np.int64, 2)]
    table = np.array(rows, list(zip(Labels._fields, [*kinds, np.int64, np.int64, bool], strict=True)))
    return Labels(*(table[name] for name in Labels._fields)), skipped


def _grids(game: Game, engine: str, protected: list[Cell]) -> tuple[NDArray[Any], ...]:
    position = game.position
    if protected:
        chances = np.full(position.shape, position.mines / max(position.clues.size - len(protected), 1))
        chances[*np.transpose(protected)] = 0
        answers = chances, chances == 0, chances == 1
    else:
        analysis = analyze(position, engine)
        answers = analysis.probabilities, analysis.safe_mask, analysis.mine_mask
    return position.clues, position.hidden, *answers, game.minefield.mask

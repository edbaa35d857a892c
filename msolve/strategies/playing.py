"""Playing whole games: the kernels make the forced moves, and the strategy's guesser is asked for the rest."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import HIDDEN, PLAY_BUDGET, Cell, CellLike, Minefield, Position, Rules, as_cell
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Game, Move, Replay, check_seed, minefield_of
from msolve.inference.analysis import Analysis, analyze, check_engine
from msolve.strategies import registry
from msolve.strategies.base import Strategy, StrategyLike
from msolve.strategies.outcomes import LOSSES, OUTCOME, classify_loss
from msolve.strategies.turn import Chance, Turn


class Player:
    """A strategy with a game loop, for any number of games of one seed."""

    def __init__(self, rules: Rules, strategy: Strategy, seed: int, engine: str = "sweep") -> None:
        self.rules, self.seed, self._engine = rules, check_seed(seed), check_engine(engine)
        self._deduction = strategy.deduction
        self._sat_deduces = engine == "sat" and strategy.deduction == "exact"
        self.loop = kernels.GameLoop(rules.shape, "single-clue" if self._sat_deduces else strategy.deduction)
        self.guesser = registry.guesser_for(strategy, rules.shape)

    def begin(self, game: int, start: Cell | None = None, mines: NDArray[Any] | None = None) -> Cell:
        """Lay the mines of that game number, or else `mines`, each as row * width + col. Returns the first click."""
        self._chance, self._fallbacks = Chance(self.seed, game), 0
        turn = Turn(self._deduction, self._chance, self._untouched)
        if not self.rules.safe_cells:  # the game is won before any click, so no guesser is asked
            start = Cell(0, 0)
        start = start or self.rules.check_start(self.guesser.first_click(turn, self.rules))
        self.guesses = [start] if self.rules.first_click == "any" and self.rules.mines and self.rules.safe_cells else []
        self._mines = kernels.deal_mines(self.rules, start, self.seed, game) if mines is None else mines
        self.loop.begin(self._mines)
        return start

    def finish(self, cell: Cell) -> tuple[Any, ...]:
        """Play the game out from its first click. Returns the fields of an OUTCOME."""
        status = self.loop.click(cell)
        while status not in ("won", "lost"):
            status = self._take_turn(status)
        loss = classify_loss(self.loop.solver, self.guesses[-1]) if status == "lost" else 0
        return self._chance.game, status == "won", loss, len(self.guesses), self.loop.solver.opened, self._fallbacks

    def replay(self, game: int, start: Cell | None = None, mines: NDArray[Any] | None = None) -> Replay:
        """Play a game as `begin` lays it, and record its clicks."""
        _, won, loss, *_ = self.finish(self.begin(game, start, mines))
        minefield = minefield_of(self.rules.shape, self._mines)
        shown, guesses, moves = Game(minefield), set(self.guesses), []
        for cell in self.loop.clicks + ([] if won else self.guesses[-1:]):
            if not shown.over and (shown.open(cell) or shown.lost):  # cells that a zero has opened need no click
                moves.append(Move(cell, cell in guesses))
        return Replay(minefield, tuple(moves), won, LOSSES[loss])

    def _take_turn(self, status: kernels.Status) -> kernels.Status:
        """Let the sat engine deduce, or else guess."""
        turn, cell = Turn(self._deduction, self._chance, self._analysis, self.loop.solver), None
        with suppress(BudgetExceeded):
            if status == "guess due" and self._sat_deduces:
                status = self.loop.learn(turn.analysis.safe_mask, turn.analysis.mine_mask)
                if turn.analysis.safe_mask.any():
                    return status
            cell = self.guesser.checked_guess(turn) if status == "guess due" else None
        self._fallbacks += turn.fell_back or cell is None
        self.guesses.append(cell or self.loop.solver.locally_safest_cell())
        return self.loop.click(self.guesses[-1])

    def _analysis(self) -> Analysis:
        return analyze(self.loop.solver.position(), self._engine, budget=PLAY_BUDGET)

    def _untouched(self) -> Analysis:
        return analyze(self._untouched_position, self._engine)

    @cached_property
    def _untouched_position(self) -> Position:
        return Position(np.full(self.rules.shape, HIDDEN), self.rules.mines)


def play_games(
    rules: Rules, strategy: Strategy, seed: int, games: Sequence[int], start: Cell | None = None, engine: str = "sweep"
) -> NDArray[Any]:
    """An OUTCOME for each of these games of `seed`."""
    player = Player(rules, strategy, seed, engine)
    return np.fromiter((player.finish(player.begin(game, start)) for game in games), OUTCOME, len(games))


def replay_game(
    rules: Rules, strategy: Strategy, seed: int, game: int, start: CellLike | None = None, engine: str = "sweep"
) -> Replay:
    """One game of `play_games`, with all its moves."""
    cell = None if start is None else rules.check_start(start)
    return Player(rules, strategy, seed, engine).replay(check_seed(game, "game"), cell)


def load_kernels(strategy: Strategy, engine: str) -> None:
    """Load or compile the kernels that a strategy needs, by playing a few tiny games. A user's code is not called."""
    rehearsed = strategy if registry.original_of(strategy) else registry.BUILT_IN["safest"]
    player = Player(Rules(width=4, height=4, mines=6), rehearsed, 0, engine)
    for game in range(8):
        player.finish(player.begin(game))
    analyze(player.loop.solver.position(), engine)


def play(
    minefield: Minefield,
    strategy: StrategyLike = "best",
    start: CellLike | None = None,
    *,
    seed: int = 0,
    engine: str = "sweep",
) -> Replay:
    """Let a strategy play a given minefield. Nothing protects the first click.

    Args:
        minefield: Where the mines are. The strategy does not see it.
        strategy: Anything that `msolve.strategy` takes.
        start: The first click, as (row, col). By default the strategy chooses.
        seed: Feeds a strategy that guesses at random.
        engine: "sweep", or the far slower "sat". The moves are the same.
    """
    if not isinstance(minefield, Minefield):
        raise MsolveError(f"play needs a Minefield, not a {type(minefield).__name__}")
    cell = None if start is None else as_cell(start, minefield.shape)
    rules = Rules(width=minefield.width, height=minefield.height, mines=minefield.mines, first_click="any")
    return Player(rules, registry.strategy(strategy), seed, engine).replay(0, cell, np.flatnonzero(minefield.mask))

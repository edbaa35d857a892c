"""Playing whole games: the kernels make the forced moves, and the strategy is asked for the rest."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, Cell, CellLike, Minefield, Position, Rules, as_cell
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Game, Move, Replay, check_seed, deal
from msolve.inference.analysis import ENGINES, Analysis, analyze
from msolve.kernels import dealing, guessing, table
from msolve.kernels.solver import cell_of, square_of
from msolve.kernels.sweep import EXACT, PLAY_BUDGET, SINGLE_CLUE
from msolve.strategies import heuristic, registry
from msolve.strategies.base import DEDUCTIONS, Strategy, StrategyLike
from msolve.strategies.guesser import Guesser
from msolve.strategies.outcomes import LOSSES, OUTCOME


class Player:
    """A strategy seated at a table, for any number of games."""

    def __init__(self, rules: Rules, strategy: Strategy, seed: int, engine: str) -> None:
        if engine not in ENGINES:
            raise MsolveError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
        self._rules, self._strategy, self._seed, self._engine = rules, strategy, check_seed(seed), engine
        deduction = DEDUCTIONS.index(strategy.deduction)
        self._sat_deduces = engine == "sat" and deduction == EXACT
        radius = dealing.PROTECTED_RADIUS[rules.first_click]
        in_kernel = SINGLE_CLUE if self._sat_deduces else deduction
        self.table = table.new_table(rules.shape, mines=rules.mines, radius=radius, seed=seed, deduction=in_kernel)
        self.guesser = Guesser(strategy, rules.shape)
        self.guesses: list[int] = []  # the squares guessed in the last game
        self._game = self._fallbacks = 0

    def begin(self, game: int, start: Cell | None) -> Cell:
        """Start the strategy's random numbers afresh. Returns the first click."""
        self._game, self._fallbacks, self.guesses = game, 0, []
        self.guesser.begin(self._seed, game)
        if not self._strategy.function:
            return start or self._usual_start
        self._rng = np.random.default_rng(dealing.open_stream(self._seed, game, dealing.STRATEGY_STREAM))
        if start:
            return start
        untouched = analyze(self._untouched, self._engine)
        return self._rules.check_start(heuristic.ask(self._strategy, untouched, self._rng, game))

    def finish(self, start: Cell) -> tuple[Any, ...]:
        """Play out the game whose mines lie on the table. Returns the fields of an OUTCOME."""
        square = square_of(start, self._rules.width)
        if self._rules.first_click == "any" and self._rules.mines:
            self.guesses.append(square)
        status = table.click(self.table, square)
        while status in (table.GUESS_DUE, table.PAST_BUDGET):
            status, square = self._take_turn(status)
        opened = self.table.counter.board.tally["opened"]
        loss = table.classify_loss(self.table.counter, square) if status == table.LOST else table.NO_LOSS
        return self._game, status == table.WON, loss, len(self.guesses), opened, self._fallbacks

    def position(self) -> Position:
        clues = np.empty(self._rules.shape, np.int8)
        table.read_clues(self.table, clues)
        return Position(clues, self._rules.mines)

    def replay(self, minefield: Minefield, start: Cell) -> Replay:
        """Play out the game on this minefield, and record its clicks."""
        self.table.order[: minefield.mines] = np.flatnonzero(minefield.mask)
        table.lay_mines(self.table)
        _, won, loss, *_ = self.finish(start)
        squares = self.table.clicks[: self.table.setup["clicks"]].tolist() + ([] if won else self.guesses[-1:])
        game, moves = Game(minefield), []
        for square in squares:
            cell = cell_of(square, minefield.width)
            if not game.over and (game.open(cell) or game.lost):  # cells that a zero has opened need no click
                moves.append(Move(cell, square in self.guesses))
        return Replay(minefield, tuple(moves), won, LOSSES[loss])

    def _take_turn(self, status: int) -> tuple[int, int]:
        """Let the sat engine deduce, or else guess. Returns the new status and the square guessed."""
        square, fell_back = 0, status == table.PAST_BUDGET
        try:
            analysis = None if fell_back else self._analysis()
            if analysis and self._sat_deduces:
                status = table.learn(self.table, analysis.safe_mask, analysis.mine_mask)
                if analysis.safe_mask.any():
                    return status, square
            if not fell_back:
                square, fell_back = self._guess(analysis)
        except BudgetExceeded:
            fell_back = True
        square = square or guessing.locally_safest(self.table.counter.board)
        self._fallbacks += fell_back
        self.guesses.append(square)
        return table.click(self.table, square), square

    def _analysis(self) -> Analysis | None:
        if self._sat_deduces or self._strategy.function:
            return analyze(self.position(), self._engine, budget=PLAY_BUDGET)
        return None

    def _guess(self, analysis: Analysis | None) -> tuple[int, bool]:
        if analysis is None or self.guesser.mind:
            return self.guesser.guess(self.table.counter)
        if self._strategy.function:
            cell = heuristic.ask(self._strategy, analysis, self._rng, self._game)
        else:
            cell = heuristic.safest_cell(analysis)
        return square_of(cell, self._rules.width), False

    @cached_property
    def _usual_start(self) -> Cell:
        return self.guesser.first_click(self._rules)

    @cached_property
    def _untouched(self) -> Position:
        return Position(np.full(self._rules.shape, HIDDEN), self._rules.mines)


def play_games(
    rules: Rules, strategy: Strategy, seed: int, games: range, start: CellLike | None = None, engine: str = "sweep"
) -> NDArray[Any]:
    """An OUTCOME for each of these games of `seed`. With no games, it only checks its arguments and compiles."""
    player, given = Player(rules, strategy, seed, engine), None if start is None else rules.check_start(start)
    if not games:
        _compile(strategy, engine)
    outcomes = np.zeros(len(games), OUTCOME)
    for index, game in enumerate(games):
        cell = player.begin(check_seed(game, "game"), given)
        table.deal(player.table, game, *cell)
        outcomes[index] = player.finish(cell)
    return outcomes


def _compile(strategy: Strategy, engine: str) -> None:
    """Play a few tiny games, so that workers find their kernels in the cache. An own heuristic is not called."""
    rules = Rules(width=4, height=4, mines=6)
    play_games(rules, registry.BUILT_IN["safest"] if strategy.function else strategy, 0, range(8), engine=engine)
    if strategy.function:
        analyze(Position([[HIDDEN]], 0), engine)


def replay_game(
    rules: Rules, strategy: Strategy, seed: int, game: int, start: CellLike | None = None, engine: str = "sweep"
) -> Replay:
    """One game of `play_games`, with all its moves."""
    player = Player(rules, strategy, seed, engine)
    cell = player.begin(check_seed(game, "game"), None if start is None else rules.check_start(start))
    return player.replay(deal(rules, cell, seed=seed, game=game), cell)


def play(
    minefield: Minefield,
    strategy: StrategyLike = "best",
    start: CellLike | None = None,
    *,
    seed: int = 0,
    engine: str = "sweep",
) -> Replay:
    """Let a strategy play a given minefield. Nothing protects the first click; `seed` feeds random strategies."""
    if not isinstance(minefield, Minefield):
        raise MsolveError(f"play needs a Minefield, not a {type(minefield).__name__}")
    given = None if start is None else as_cell(start, minefield.shape)
    if minefield.mask.all():
        return Replay(minefield, (), True)
    rules = Rules(width=minefield.width, height=minefield.height, mines=minefield.mines, first_click="any")
    player = Player(rules, registry.strategy(strategy), seed, engine)
    return player.replay(minefield, player.begin(0, given))

"""One game after another: the kernels make the forced moves, and the strategy's guesser is asked for the rest."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import HIDDEN, Cell, Position, Rules
from msolve.dealing import check_seed, minefield_of
from msolve.errors import BudgetExceeded
from msolve.game import Game, Move, Replay
from msolve.inference.analysis import Analysis, analyze, check_engine
from msolve.inference.deferred import DeferredAnalysis
from msolve.inference.sat import Odds
from msolve.strategies.guesser import Guesser, NoMove
from msolve.strategies.outcomes import LOSSES, checksum_of, classify_loss, outcome_with
from msolve.strategies.record import Strategy
from msolve.strategies.turn import Chance, Turn


class Player:
    """A strategy with a game loop, for any number of games of one seed.

    The games start from `position` if there is one. Players that take turns in one thread save memory by playing
    `beside` the first of them.
    """

    def __init__(
        self,
        rules: Rules,
        strategy: Strategy,
        seed: int,
        engine: str = "sweep",
        position: Position | None = None,
        beside: Player | None = None,
    ) -> None:
        self.rules, self.seed, self._engine = rules, check_seed(seed), check_engine(engine)
        self._deduction, self._is_tweak, self._position = strategy.deduction, bool(strategy.base), position
        self._start_has_risk = (position is not None or rules.first_click == "any") and rules.safe_cells > 0
        self._sat_deduces = engine == "sat" and strategy.deduction == "exact"
        deduction = "single-clue" if self._sat_deduces else strategy.deduction
        self.loop: kernels.GameLoop = kernels.GameLoop(rules.shape, deduction, beside.loop if beside else None)
        self.guesser: Guesser = beside.guesser if beside else strategy._guesser(rules.shape)

    def begin(self, game: int, start: Cell | None = None, mines: NDArray[Any] | None = None) -> Cell | None:
        """Lay the mines of that game number, or else `mines`, each as row * width + col.

        Returns the first click. From a position with open cells, that is only the `start` that was given.
        """
        self._chance, self._fallbacks, self._tweaked = Chance(self.seed, game), 0, 0
        self.choices: list[Cell] = []  # the clicks that the strategy's deduction did not make
        self._guesses: list[Cell] = []
        self._read_odds, self._proven = False, np.zeros(self.rules.shape, bool)
        position = self._position
        if not self.rules.safe_cells:  # the game is won before any click, so no guesser is asked
            start = Cell(0, 0)
        if start is None and (position is None or position.hidden.all()):
            turn = Turn(self._deduction, self._chance, self._first_analysis)
            start = self.rules.check_start(self.guesser.first_click(turn, self.rules))
        self._mines = self.deal(game, start or Cell(0, 0)) if mines is None else mines
        self.loop.begin(self._mines)
        if position is not None:
            self.loop.reveal(position)
        return start

    def deal(self, game: int, start: Cell) -> NDArray[Any]:
        """The mines of a game with this first click."""
        if self._position is not None:
            return kernels.draw_layout(self._position, self.seed, game)
        return kernels.deal_mines(self.rules, start, self.seed, game)

    def finish(self, start: Cell | None) -> tuple[Any, ...]:
        """Play the game out from its first click. Returns its outcome."""
        self.open_first(start)
        while turn := self.next_turn():
            self._ask(turn)
        return self.outcome()

    def open_first(self, start: Cell | None) -> None:
        self._start = [start] if start else []
        if start is None:
            self._status = self.loop.play_on()
        elif self._start_has_risk and not self._first_odds[1][start]:
            self._choose(start)
        else:
            self._status = self.loop.click(start)

    def next_turn(self) -> Turn | None:
        """Play on until the guesser must be asked. None once the game is over."""
        while self._status not in ("won", "lost"):
            turn = Turn(self._deduction, self._chance, self._analysis, self.loop.solver)
            if self._status == "guess due" and not self._sat_deduces:
                return turn
            with suppress(BudgetExceeded):
                if self._status == "guess due":
                    self._status = self.loop.learn(turn.analysis.safe_mask, turn.analysis.mine_mask)
                    if turn.analysis.safe_mask.any():
                        continue
                    return turn
            self.answer(turn, None)
        return None

    def answer(self, turn: Turn, cell: Cell | None) -> None:
        """Make the turn's guess or, if a budget left it without one, a guess that needs no count."""
        turn.end()
        self._fallbacks += turn.fell_back or cell is None
        self._tweaked += turn.was_tweaked
        self._read_odds |= turn.read_odds and self._deduction != "exact"
        self._choose(cell or self.loop.solver.locally_safest_cell())

    @property
    def outcome_dtype(self) -> np.dtype:
        return outcome_with(["tweaked"] * self._is_tweak)

    def outcome(self) -> tuple[Any, ...]:
        """The fields of `outcome_dtype`, for the game that is over."""
        return *self._outcome_now(self._status == "won"), *[self._tweaked] * self._is_tweak

    def replay(self, game: int, start: Cell | None = None, mines: NDArray[Any] | None = None) -> Replay:
        """Play a game as `begin` lays it, and record its clicks. Those of a position come first."""
        has_begun = False
        try:
            start, has_begun = self.begin(game, start, mines), True
            _, won, loss, *_ = self.finish(start)
            cause, fatal = LOSSES[loss], [] if won else self.choices[-1:]
        except NoMove as no_move:
            won, cause, fatal = False, no_move.loss, []
            if not has_begun:  # it stands on the board that is dealt for the corner
                self.begin(game, Cell(0, 0), mines)
        minefield = minefield_of(self.rules.shape, self._mines)
        shown, guesses, moves = Game(minefield), set(self._guesses), []
        for cell in self.loop.clicks + fatal:
            if not shown.over and (shown.open(cell) or shown.lost):  # cells that a zero has opened need no click
                moves.append(Move(cell, cell in guesses))
        preset = sum(not self._position.hidden[move.cell] for move in moves) if self._position else 0
        return Replay(minefield, tuple(moves), won, cause, preset=preset)

    def _ask(self, turn: Turn) -> None:
        try:
            cell = self.guesser.checked_guess(turn)
        except BudgetExceeded:
            cell = None
        self.answer(turn, cell)

    def _choose(self, cell: Cell) -> None:
        self.choices.append(cell)
        if self._deduction == "exact" or not self._is_proven(cell):
            self._guesses.append(cell)
        self._open(cell)

    def _open(self, cell: Cell) -> None:
        self._status = self.loop.click(cell)

    def _is_proven(self, cell: Cell) -> bool:
        """Counted apart from the loop, which would open all that it learns. A proven cell stays so."""
        if not (self._proven[cell] or self.loop.may_hide_a_mine(cell)):
            position = self.loop.solver.position()
            if odds := kernels.quick_odds(position.clues, position.mines):
                self._proven = odds[1]
        return self._proven[cell]

    def _outcome_now(self, won: bool) -> tuple[Any, ...]:
        loss = 0 if won else classify_loss(self.loop.solver, self.choices[-1])
        counts = len(self._guesses), self.loop.solver.opened, self._fallbacks, len(self.choices) % 2**16
        return self._chance.game, won, loss, *counts, checksum_of(self._start + self.choices), self._read_odds, 0

    def _analysis(self) -> Analysis:
        live = self.loop.solver
        return DeferredAnalysis(live.position(), self._engine, self._deduction, self.rules, live)

    def _first_analysis(self) -> Analysis:
        probabilities, safe, mines = self._first_odds
        analysis = Analysis(self._first_position, self._engine, (probabilities.copy(), safe.copy(), mines.copy()))
        analysis._deduction, analysis.rules = self._deduction, self.rules
        return analysis

    @cached_property
    def _first_position(self) -> Position:
        return self._position or Position(np.full(self.rules.shape, HIDDEN), self.rules.mines)

    @cached_property
    def _first_odds(self) -> Odds:
        analysis = analyze(self._first_position, self._engine)
        return analysis.probabilities, analysis.safe_mask, analysis.mine_mask

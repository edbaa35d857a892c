"""Self-play with the luck taken out, to give the tuner its trials. kernels/game/playouts.py scores the games."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, Rules
from msolve.errors import MsolveError
from msolve.strategies.builtin.lookahead import LookaheadGuesser
from msolve.strategies.player import Player
from msolve.strategies.record import Strategy

RIVALS = 4  # guesses played out from each position, on the same minefield
_RIVAL_SPREAD = 0.015  # how far, as a share of the best value, rivals are drawn from


class Forks(NamedTuple):
    """Positions, and how the game went on after each of RIVALS guesses, given that it was safe."""

    mines: NDArray[np.int64]  # [position]
    clues: NDArray[np.int8]  # [position, row, col]
    squares: NDArray[np.int64]  # [position, rival], as `kernels.square_of` numbers cells
    scores: NDArray[np.float64]  # [position, rival]


def check_searches(strategy: Strategy) -> Strategy:
    if not isinstance(strategy._guesser((1, 1)), LookaheadGuesser):
        raise MsolveError(f"only lookahead and best have estimates to tune, not {strategy.name}")
    return strategy


class Rollouts:
    """Plays one minefield from many positions."""

    def __init__(self, rules: Rules, strategy: Strategy, seed: int) -> None:
        self._rules, self._seed, guesser = rules, seed, LookaheadGuesser(strategy, rules.shape)
        self._start = Player(rules, strategy, seed).begin(0)  # which chance has no say in
        self._searcher, self._loop = guesser.searcher, kernels.PlayoutLoop(guesser.searcher)

    def begin(self, game: int) -> kernels.Status:
        assert self._start
        self._loop.begin_game(kernels.deal_mines(self._rules, self._start, self._seed, game), self._seed, game)
        return self._loop.click(self._start)

    def forks(self, game: int, rng: np.random.Generator) -> list[tuple[Any, ...]]:
        """Play a game with its luck, and at each guess also play out the rivals. Returns rows of Forks."""
        status, stops = self.begin(game), []
        while status == "guess due" and (choice := self._searcher.guess(self._loop.solver)).reason != "endgame":
            if len(choice.rivals) >= RIVALS:
                stops.append((self._loop.save(), _rivals(choice, self._rules.width, rng)))
            status = self._loop.pass_region() if choice.reason == "sealed" else self._loop.click(choice.cell)
        return [self._fork(saved, rivals) for saved, rivals in stops]

    def _fork(self, saved: kernels.Snapshot, rivals: list[Cell]) -> tuple[Any, ...]:
        self._loop.restore(saved)
        position, scores = self._loop.solver.position(), []
        for cell in rivals:
            self._loop.restore(saved)
            scores.append(self._loop.play_out(cell))
        return position.mines, position.clues, [kernels.square_of(cell, position.width) for cell in rivals], scores


def _rivals(choice: kernels.Choice, width: int, rng: np.random.Generator) -> list[Cell]:
    """The best candidate, and others drawn from those close to it."""
    squares, values = choice.rivals["square"], choice.rivals["value"]
    appeal = values / values[0] + _RIVAL_SPREAD * rng.gumbel(size=len(squares))
    appeal[0] = np.inf
    return [kernels.cell_of(squares[index], width) for index in np.argsort(-appeal)[:RIVALS]]


def forks(rules: Rules, strategy: Strategy, seed: int, games: range) -> Forks:
    rollouts, rng = Rollouts(rules, strategy, seed), np.random.default_rng([seed, games.start])
    kinds = np.int64, (np.int8, rules.shape), (np.int64, RIVALS), (np.float64, RIVALS)
    fields = list(zip(Forks._fields, kinds, strict=True))
    rows = np.array([row for game in games for row in rollouts.forks(game, rng)], fields)
    return Forks(*(rows[field] for field in Forks._fields))

"""Self-play with the luck taken out, to give the tuner its trials.

Games are scored as in strategies/scoring.py. As the player is known to be `lookahead` or `best`, a region that it
solves counts at its exact win chance, and rival lines that meet again share the rest of their score.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, Rules
from msolve.errors import MsolveError
from msolve.strategies.base import Strategy
from msolve.strategies.guessers.lookahead import LookaheadGuesser
from msolve.strategies.playing import Player
from msolve.strategies.registry import guesser_for

RIVALS = 4  # guesses played out from each position, on the same minefield
_RIVAL_SPREAD = 0.015  # how far, as a share of the best value, rivals are drawn from
_ENDS = ("won", "lost")


class Forks(NamedTuple):
    """Positions, and how the game went on after each of RIVALS guesses, given that it was safe."""

    mines: NDArray[np.int64]  # [position]
    clues: NDArray[np.int8]  # [position, row, col]
    squares: NDArray[np.int64]  # [position, rival], as `kernels.square_of` numbers cells
    scores: NDArray[np.float64]  # [position, rival]


def check_searches(strategy: Strategy) -> Strategy:
    if not isinstance(guesser_for(strategy, (1, 1)), LookaheadGuesser):
        raise MsolveError(f"only lookahead and best have estimates to tune, not {strategy.name}")
    return strategy


class Rollouts:
    """Plays one minefield from many positions."""

    def __init__(self, rules: Rules, strategy: Strategy, seed: int) -> None:
        self._player, self._searcher = Player(rules, strategy, seed), LookaheadGuesser(strategy, rules.shape).searcher
        self._loop, self._game = self._player.loop, 0
        self._scores: dict[int, float] = {}  # of the game's positions so far, by fingerprint

    def begin(self, game: int) -> kernels.Status:
        self._game, self._scores = game, {}
        start = self._player.begin(game)
        assert start
        return self._loop.click(start)

    def score(self, status: kernels.Status) -> float:
        """Play on from the loop's position."""
        steps = []
        while status not in _ENDS and (key := self._loop.fingerprint()) not in self._scores:
            chance, status = self._step()
            steps.append((key, chance))
        score = float(status == "won") if status in _ENDS else self._scores[key]
        for key, chance in reversed(steps):
            score = self._scores[key] = chance * score
        return score

    def _step(self) -> tuple[float, kernels.Status]:
        """Make a guess. Returns the chance of getting past it, and the status then."""
        cell, reason, win_chance, _ = self._searcher.guess(self._loop.solver)
        if reason in ("endgame", "sealed"):
            return win_chance, self._pass_region()
        if reason == "fallback":  # its risk may be unknown, so it is run
            return 1.0, self._loop.click(cell)
        return 1 - self._searcher.risk(cell), self._survive(cell)

    def _survive(self, cell: Cell) -> kernels.Status:
        self._loop.make_safe(cell, self._player.seed, self._game)
        return self._loop.click(cell)

    def _pass_region(self) -> kernels.Status:
        """Nothing else depends on a solved region, so the game may go on as if it had been won."""
        return self._loop.click_safe_ones(self._searcher.solved_cells())

    def forks(self, game: int, rng: np.random.Generator) -> list[tuple[Any, ...]]:
        """Play a game with its luck, and at each guess also play out the rivals. Returns rows of Forks."""
        status, stops = self.begin(game), []
        while status == "guess due" and (choice := self._searcher.guess(self._loop.solver)).reason != "endgame":
            if len(choice.rivals) >= RIVALS:
                stops.append((self._loop.save(), _rivals(choice, self._player.rules.width, rng)))
            status = self._pass_region() if choice.reason == "sealed" else self._loop.click(choice.cell)
        return [self._fork(saved, rivals) for saved, rivals in stops]

    def _fork(self, saved: kernels.Snapshot, rivals: list[Cell]) -> tuple[Any, ...]:
        self._loop.restore(saved)
        position, scores = self._loop.solver.position(), []
        for cell in rivals:
            self._loop.restore(saved)
            scores.append(self.score(self._survive(cell)))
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

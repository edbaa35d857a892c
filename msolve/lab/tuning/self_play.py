"""Self-play with the luck taken out, to compare close strategies and to give the tuner its trials.

No guess loses: one that meets a mine is reprieved. A game's score is the product of its guesses' safeties, and of the
exact win chances of its solved endgames. The mean score is the true win rate.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import Rules
from msolve.errors import BudgetExceeded
from msolve.kernels import guessing, reprieve, table
from msolve.kernels.knowledge import UNKNOWN
from msolve.kernels.solver import square_of
from msolve.kernels.sweep import PLAY_BUDGET, new_counter
from msolve.strategies.base import Strategy
from msolve.strategies.playing import Player

RIVALS = 4  # guesses played out from each position, on the same minefield
_RIVAL_SPREAD = 0.015  # how far, as a share of the best value, rivals are drawn from
_ENDS = (table.WON, table.LOST)


class Forks(NamedTuple):
    """Positions, and how the game went on after each of RIVALS guesses, given that it was safe."""

    mines: NDArray[np.int64]  # [position]
    clues: NDArray[np.int8]  # [position, row, col]
    squares: NDArray[np.int64]  # [position, rival]
    scores: NDArray[np.float64]  # [position, rival]


class Rollouts:
    """Plays one minefield from many positions."""

    def __init__(self, rules: Rules, strategy: Strategy, seed: int) -> None:
        self._player = Player(rules, strategy, seed, "sweep")
        assert self._player.guesser.mind
        self.mind, self.table = self._player.guesser.mind, self._player.table
        self._rules, self._board, self._game = rules, self.table.counter.board, 0
        self._room = self.mind.scratch, new_counter(rules.shape, PLAY_BUDGET)
        self._scores: dict[int, float] = {}

    def begin(self, game: int) -> int:
        self._scores.clear()
        self._game, start = game, self._player.begin(game, None)
        table.deal(self.table, game, *start)
        return table.click(self.table, square_of(start, self._rules.width))

    def score(self, status: int) -> float:
        """Play on from the table's position."""
        steps = []
        while status not in _ENDS and (key := reprieve.fingerprint(self.table)) not in self._scores:
            chance, status = self._step()
            steps.append((key, chance))
        score = float(status == table.WON) if status in _ENDS else self._scores[key]
        for key, chance in reversed(steps):
            score = self._scores[key] = chance * score
        return score

    def _step(self) -> tuple[float, int]:
        """Make a guess. Returns the chance of getting past it, and the status then."""
        square = guessing.think(self.table.counter, self.mind)
        reason, win_chance = self.mind.choice.item()
        if reason in (guessing.ENDGAME, guessing.SEALED):
            return win_chance, self._pass_region()
        if reason == guessing.FALLBACK:  # its risk may be unknown, so it is run
            return 1.0, table.click(self.table, square)
        self._make_safe(square)
        return 1 - self.mind.outlook.risks[square], table.click(self.table, square)

    def _make_safe(self, square: int) -> None:
        if self.table.field[square] >= table.MINED and not reprieve.reprieve(
            self.table, *self._room, square, self._game
        ):
            raise BudgetExceeded(f"game {self._game} has a position too hard to score without luck")

    def _pass_region(self) -> int:
        """Nothing else depends on a solved region, so the game may go on as if it had been won."""
        endgame, status = self.mind.endgame, table.GUESS_DUE
        for square in endgame.places["square"][: endgame.status["places"]].tolist():
            if self._board.squares["state"][square] == UNKNOWN and self.table.field[square] < table.MINED:
                status = table.click(self.table, square)
        return status

    def forks(self, game: int, rng: np.random.Generator) -> list[tuple[Any, ...]]:
        """Play a game with its luck, and at each guess also play out the rivals. Returns rows of Forks."""
        status, stops = self.begin(game), []
        while status == table.GUESS_DUE:
            square = guessing.think(self.table.counter, self.mind)
            reason = self.mind.choice["reason"]
            if reason == guessing.ENDGAME:
                break
            if reason == guessing.LOOKAHEAD and self.mind.outlook.survey["candidates"] >= RIVALS:
                stops.append((self._save(), self._rivals(rng)))
            status = self._pass_region() if reason == guessing.SEALED else table.click(self.table, square)
        return [self._fork(saved, rivals) for saved, rivals in stops]

    def _rivals(self, rng: np.random.Generator) -> list[int]:
        """The best candidate, and others drawn from those close to it."""
        candidates = self.mind.outlook.candidates[: self.mind.outlook.survey["candidates"]]
        appeal = candidates["value"] / candidates["value"][0] + _RIVAL_SPREAD * rng.gumbel(size=len(candidates))
        appeal[0] = np.inf
        return candidates["square"][np.argsort(-appeal)[:RIVALS]].tolist()

    def _fork(self, saved: tuple[Any, ...], rivals: list[int]) -> tuple[Any, ...]:
        clues, scores = np.empty(self._rules.shape, np.int8), []
        self._restore(saved)
        table.read_clues(self.table, clues)
        for square in rivals:
            self._restore(saved)
            self._make_safe(square)
            scores.append(self.score(table.click(self.table, square)))
        return self._rules.mines, clues, rivals, scores

    def _save(self) -> tuple[Any, ...]:
        return self._board.squares.tobytes(), self._board.tally.item(), self.table.field.copy()

    def _restore(self, saved: tuple[Any, ...]) -> None:
        squares, tally, self.table.field[:] = saved
        self._board.squares.view(np.uint8)[:] = np.frombuffer(squares, np.uint8)
        for index, value in enumerate(tally):
            self._board.tally[index] = value
        self.table.setup["clicks"] = 0


def scores(rules: Rules, strategy: Strategy, seed: int, games: range) -> NDArray[np.float64]:
    """A score for each game, whose mean is the strategy's win rate."""
    rollouts = Rollouts(rules, strategy, seed)
    return np.array([rollouts.score(rollouts.begin(game)) for game in games])


def forks(rules: Rules, strategy: Strategy, seed: int, games: range) -> Forks:
    rollouts, rng = Rollouts(rules, strategy, seed), np.random.default_rng([seed, games.start])
    kinds = np.int64, (np.int8, rules.shape), (np.int64, RIVALS), (np.float64, RIVALS)
    fields = list(zip(Forks._fields, kinds, strict=True))
    rows = np.array([row for game in games for row in rollouts.forks(game, rng)], fields)
    return Forks(*(rows[field] for field in Forks._fields))

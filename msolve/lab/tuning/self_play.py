"""Self-play with the luck taken out, to compare close strategies and to give the tuner its examples.

A game is scored by what its guesses were expected to bring, corrected by how the survivors then did:

    score(position) = estimate of the guess + (if it was safe) score(next position) - estimate for the clue shown

A guess's estimate is the mean of its clues' estimates, by their exact chances. So the estimates cancel on average, and
the score's mean is the true win rate however poor they are. Solved endgames count at their exact value.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import Rules
from msolve.kernels import guessing, lookahead, table
from msolve.kernels.knowledge import UNKNOWN
from msolve.kernels.leaves import FEATURES
from msolve.kernels.solver import square_of
from msolve.strategies.base import Strategy
from msolve.strategies.playing import Player

RIVALS = 4  # guesses played out from each position, on the same minefield
_RIVAL_SPREAD = 0.015  # how far, as a share of the best value, rivals are drawn from
_ENDS = (table.WON, table.LOST)
_UNINFORMED = 0.55  # the estimate where no network gives one


class Examples(NamedTuple):
    """Positions, each with RIVALS guesses, each with a leaf for every clue that it could show."""

    features: NDArray[np.float16]  # [leaf, feature]
    chances: NDArray[np.float32]  # [leaf]
    priors: NDArray[np.float32]  # [leaf]: its two-move safety, which the network scales
    leaves: NDArray[np.int64]  # [position, rival]: how many leaves it has
    shown: NDArray[np.int64]  # [position, rival]: which of them came true; -1 if none
    scores: NDArray[np.float32]  # [position, rival]: how the game went on from there


def joined(parts: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


class Rollouts:
    """Plays one minefield from many positions. `trust` below 1 leans on the estimates: less noise, some bias."""

    def __init__(self, rules: Rules, strategy: Strategy, seed: int, trust: float = 1.0) -> None:
        self._player = Player(rules, strategy, seed, "sweep")
        assert self._player.guesser.mind
        self.mind, self.table = self._player.guesser.mind, self._player.table
        self._width, self._trust = rules.width, trust
        self._board, self._learned = self.table.counter.board, strategy.parameters["learned"]
        self._scores: dict[bytes, float] = {}

    def begin(self, game: int) -> int:
        self._scores.clear()
        start = self._player.begin(game, None)
        table.deal(self.table, game, *start)
        return table.click(self.table, square_of(start, self._width))

    def score(self, status: int) -> float:
        """Play on from the table's position."""
        steps = []  # score = offset + factor * the next position's score
        while status not in _ENDS and (key := self._board.squares.tobytes()) not in self._scores:
            offset, factor, status = self._step()
            steps.append((key, offset, factor))
        score = float(status == table.WON) if status in _ENDS else self._scores[key]
        for key, offset, factor in reversed(steps):
            score = self._scores[key] = offset + factor * score
        return score

    def _step(self) -> tuple[float, float, int]:
        square = guessing.think(self.table.counter, self.mind)
        reason, win_chance = self.mind.choice.item()
        if reason in (guessing.ENDGAME, guessing.SEALED):
            return 0.0, win_chance, self._pass_region()
        expected = after = 0.0
        trust = 1.0
        if reason == guessing.LOOKAHEAD and self._learned:
            best = self.mind.outlook.candidates[0]
            branches = self.mind.outlook.branches[best["first_leaf"] : best["end_leaf"]]
            came_true = branches["value"][branches["clue"] == self.table.field[square]]
            after = came_true[0] if len(came_true) else win_chance / (1 - self.mind.outlook.risks[square])
            expected, trust = win_chance, self._trust
        elif reason in (guessing.LOOKAHEAD, guessing.COIN_FLIP, guessing.SAFEST):
            expected, after = _UNINFORMED * (1 - self.mind.outlook.risks[square]), _UNINFORMED
        status = table.click(self.table, square)
        return (expected, 0.0, status) if status == table.LOST else (expected - trust * after, trust, status)

    def _pass_region(self) -> int:
        """Nothing else depends on a solved region, so the game may go on as if it had been won."""
        endgame, status = self.mind.endgame, table.GUESS_DUE
        for square in endgame.places["square"][: endgame.status["places"]].tolist():
            if self._board.squares["state"][square] == UNKNOWN and self.table.field[square] < table.MINED:
                status = table.click(self.table, square)
        return status

    def examples(self, game: int, rng: np.random.Generator) -> list[Examples]:
        """Play a game, and at each guess also play out its rivals."""
        status, forks = self.begin(game), []
        while status == table.GUESS_DUE:
            square = guessing.think(self.table.counter, self.mind)
            reason = self.mind.choice["reason"]
            if reason == guessing.ENDGAME:
                break
            if reason == guessing.LOOKAHEAD and self.mind.outlook.survey["candidates"] >= RIVALS:
                rivals = self._rivals(rng)
                forks.append((self._save(), self.mind.outlook.candidates["square"][rivals], self._describe(rivals)))
            status = self._pass_region() if reason == guessing.SEALED else table.click(self.table, square)
        for saved, rivals, example in forks:
            for index, square in enumerate(rivals.tolist()):
                if example.shown[0, index] >= 0:
                    self._restore(saved)
                    example.scores[0, index] = self.score(table.click(self.table, square))
        return [example for _, _, example in forks]

    def _rivals(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """The best candidate, and others drawn from those close to it."""
        outlook = self.mind.outlook
        values = outlook.candidates["value"][1 : outlook.survey["candidates"]]
        appeal = values / self.mind.choice["win_chance"] + _RIVAL_SPREAD * rng.gumbel(size=len(values))
        return np.append(0, 1 + np.argsort(-appeal)[: RIVALS - 1])

    def _describe(self, rivals: NDArray[np.int64]) -> Examples:
        outlook = self.mind.outlook
        outlook.survey["leaves"] = 0
        for index in rivals.tolist():
            lookahead.try_candidate(self.table.counter, self.mind, index, True)
        candidates, leaves = outlook.candidates[rivals], slice(outlook.survey["leaves"])
        branches, sizes = outlook.branches[leaves], candidates["end_leaf"] - candidates["first_leaf"]
        came_true = np.flatnonzero(branches["clue"] == self.table.field[candidates["square"]].repeat(sizes))
        rival, shown = np.searchsorted(candidates["end_leaf"], came_true, side="right"), np.full(RIVALS, -1)
        shown[rival] = came_true - candidates["first_leaf"][rival]
        by_leaf = (
            outlook.features[leaves].astype(np.float16),
            branches["chance"].astype(np.float32),
            branches["prior"].astype(np.float32),
        )
        return Examples(*by_leaf, sizes[None], shown[None], np.zeros((1, RIVALS), np.float32))

    def _save(self) -> tuple[Any, ...]:
        return self._board.squares.tobytes(), self._board.tally.item()

    def _restore(self, saved: tuple[Any, ...]) -> None:
        squares, tally = saved
        self._board.squares.view(np.uint8)[:] = np.frombuffer(squares, np.uint8)
        for index, value in enumerate(tally):
            self._board.tally[index] = value
        self.table.setup["clicks"] = 0


def scores(rules: Rules, strategy: Strategy, seed: int, games: range) -> NDArray[np.float64]:
    """A score for each game, whose mean is the strategy's win rate."""
    rollouts = Rollouts(rules, strategy, seed)
    return np.array([rollouts.score(rollouts.begin(game)) for game in games])


def examples(rules: Rules, strategy: Strategy, seed: int, games: range, trust: float = 0.9) -> Examples:
    rollouts, rng = Rollouts(rules, strategy, seed, trust), np.random.default_rng([seed, games.start])
    per_rival = np.empty((0, RIVALS), np.int64)
    none = Examples(
        np.empty((0, len(FEATURES)), np.float16),
        np.empty(0, np.float32),
        np.empty(0, np.float32),
        per_rival,
        per_rival,
        per_rival.astype(np.float32),
    )
    return joined([none, *(example for game in games for example in rollouts.examples(game, rng))])

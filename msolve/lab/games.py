"""The outcomes of many games, held compactly."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.errors import MsolveError
from msolve.strategies.outcomes import EXTRAS, LOSSES, OUTCOME, outcome_with

MOVE = np.dtype([("cell", np.int32), ("guess", np.bool_)])  # cells are numbered row * width + col


@dataclass(frozen=True)
class Games:
    """`outcomes["loss"]` indexes `losses`. Games that cannot be played again keep their `moves`, by game number."""

    outcomes: NDArray[Any]
    losses: tuple[str | None, ...] = LOSSES
    moves: dict[int, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def merge(cls, parts: Iterable[Games]) -> Games:
        """All the games in the order of their numbers, each once."""
        parts = sorted((part for part in parts if len(part)), key=lambda part: part.numbers[0])
        losses = name_losses(name for part in parts for name in part.losses)
        outcomes = np.concatenate([part._outcomes_with(losses) for part in parts] or [np.empty(0, OUTCOME)])
        if (outcomes["game"][1:] <= outcomes["game"][:-1]).any():
            outcomes = outcomes[np.unique(outcomes["game"], return_index=True)[1]]
        return cls(outcomes, losses, {game: moves for part in parts for game, moves in part.moves.items()})

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def numbers(self) -> NDArray[np.int64]:
        return self.outcomes["game"]

    @property
    def extras(self) -> list[str]:
        """The fields of the outcomes that not every run has."""
        return [name for name in self.outcomes.dtype.names or () if name in EXTRAS]

    @property
    def scores(self) -> NDArray[np.float64]:
        """What each game adds to the win rate."""
        return self.outcomes["score"] if "score" in self.extras else self.outcomes["won"].astype(float)

    def untweaked(self) -> Games:
        """Of a tweak's games, those in which it changed no move and met no budget. They are its base's games too."""
        kept = self.outcomes[(self.outcomes["tweaked"] == 0) & (self.outcomes["fallbacks"] == 0)]
        dtype = outcome_with(set(self.extras) - {"tweaked"})
        return Games(kept[list(dtype.names or ())].astype(dtype), self.losses)

    def select(self, which: Any) -> Games:
        """The games at a slice, mask or array of places."""
        outcomes = self.outcomes[which]
        moves = {game: self.moves[game] for game in outcomes["game"].tolist()} if self.moves else {}
        return Games(outcomes, self.losses, moves)

    def below(self, count: int) -> Games:
        """The games numbered under `count`."""
        return self.select(slice(np.searchsorted(self.numbers, count)))

    def missing(self, count: int) -> list[range]:
        """The numbers under `count` that have no game yet."""
        edges = np.concatenate([[-1], self.below(count).numbers, [count]])
        return [range(edges[gap] + 1, edges[gap + 1]) for gap in np.flatnonzero(np.diff(edges) > 1)]

    def agrees_with(self, other: Games) -> bool:
        """Whether the games that both have went the same way."""
        _, here, there = np.intersect1d(self.numbers, other.numbers, return_indices=True)
        mine, theirs = self.select(here), other.select(there)
        losses = name_losses(self.losses + other.losses)
        same_moves = all(np.array_equal(moves, theirs.moves.get(game, ())) for game, moves in mine.moves.items())
        first, second = mine._outcomes_with(losses), theirs._outcomes_with(losses)
        same_outcomes = all(np.array_equal(first[name], second[name]) for name in OUTCOME.names or ())
        return same_moves and same_outcomes and np.allclose(mine.scores, theirs.scores, rtol=0, atol=1e-9)

    def _outcomes_with(self, losses: tuple[str | None, ...]) -> NDArray[Any]:
        if losses[: len(self.losses)] == self.losses:
            return self.outcomes
        outcomes = self.outcomes.copy()
        outcomes["loss"] = np.array([losses.index(name) for name in self.losses])[outcomes["loss"]]
        return outcomes


def name_losses(names: Iterable[str | None]) -> tuple[str | None, ...]:
    """The standard kinds of loss, followed by the others among `names`, such as a referee's verdicts."""
    losses = tuple(dict.fromkeys([*LOSSES, *names]))
    if len(losses) > 256:
        raise MsolveError(f"results can tell at most {256 - len(LOSSES)} further kinds of loss apart")
    return losses

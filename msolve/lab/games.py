"""The outcomes of many games, held compactly."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.errors import MsolveError
from msolve.strategies.outcomes import LOSSES, OUTCOME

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
        outcomes = np.concatenate([np.empty(0, OUTCOME), *(part._outcomes_with(losses) for part in parts)])
        if (outcomes["game"][1:] <= outcomes["game"][:-1]).any():
            outcomes = outcomes[np.unique(outcomes["game"], return_index=True)[1]]
        return cls(outcomes, losses, {game: moves for part in parts for game, moves in part.moves.items()})

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def numbers(self) -> NDArray[np.int64]:
        return self.outcomes["game"]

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
        return same_moves and np.array_equal(mine._outcomes_with(losses), theirs._outcomes_with(losses))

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

"""The outcomes of many games, held compactly."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.errors import MsolveError
from msolve.strategies.outcomes import EXTRAS, LOSSES, ORIGINS, OUTCOME, outcome_with
from msolve.wording import plural

MOVE = np.dtype([("cell", np.int32), ("guess", np.bool_)])  # cells are numbered row * width + col
_GROUNDS = {
    "same_code": "reused on msolve's word, as the code is the very same",
    "played_again": "played again, with the same result",
    "vouched_for": "reused on your word that the code is unchanged",
}


@dataclass(frozen=True)
class Games:
    """`outcomes["loss"]` indexes `losses`. Games that cannot be played again keep their `moves`, by game number."""

    outcomes: NDArray[Any]
    losses: tuple[str | None, ...] = LOSSES
    moves: dict[int, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def merge(cls, parts: Iterable[Games]) -> Games:
        """All the games in the order of their numbers, each once, from the first part that has it."""
        parts = [part for part in parts if len(part)]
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

    @property
    def is_known(self) -> NDArray[np.bool_]:
        """For each game, whether it is known to be as this msolve plays it."""
        return self.outcomes["origin"] < ORIGINS.index("vouched_for")

    @property
    def spans(self) -> list[range]:
        """Their numbers, as ranges."""
        runs = np.split(self.numbers, np.flatnonzero(np.diff(self.numbers) > 1) + 1)
        return [range(run[0], run[-1] + 1) for run in runs if len(run)]

    @property
    def reused(self) -> dict[str, int]:
        """How many of them were in a run's folder, by the grounds on which they count."""
        return {name: int((self.outcomes["origin"] == ORIGINS.index(name)).sum()) for name in _GROUNDS}

    def with_origin(self, origin: str) -> Games:
        outcomes = self.outcomes.copy()
        outcomes["origin"] = ORIGINS.index(origin)
        return replace(self, outcomes=outcomes)

    def untweaked(self) -> Games:
        """Of a tweak's games, those in which it is known to have changed no move and met no budget."""
        kept = self.outcomes[(self.outcomes["tweaked"] == 0) & (self.outcomes["fallbacks"] == 0) & self.is_known]
        kept = kept[~kept["by_chance"]] if "by_chance" in self.extras else kept  # that may be the tweak's own
        dtype, kept["read_odds"] = outcome_with(set(self.extras) - {"tweaked"}), False
        return Games(kept[list(dtype.names or ())].astype(dtype), self.losses).with_origin("played")

    def without(self, other: Games) -> Games:
        """The games whose numbers `other` lacks."""
        return self.select(~np.isin(self.numbers, other.numbers))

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

    def first_difference(self, other: Games) -> int | None:
        """The number of the first of these games that went another way in `other`. It is quick for a few games."""
        places = np.searchsorted(other.numbers, self.numbers).clip(max=len(other) - 1)
        shared = other.numbers[places] == self.numbers if len(other) else np.zeros(len(self), bool)
        mine, theirs = self.select(shared), other.select(places[shared])
        losses = name_losses(self.losses + other.losses)
        first, second = mine._outcomes_with(losses), theirs._outcomes_with(losses)
        differs = (first["checksum"] != second["checksum"]) & (first["checksum"] > 0) & (second["checksum"] > 0)
        for name in ("won", "loss", "choices", "opened", "fallbacks", *(set(mine.extras) & set(theirs.extras))):
            differs |= ~np.isclose(first[name], second[name], rtol=0, atol=1e-9)
        moved = [game for game, moves in mine.moves.items() if not np.array_equal(moves, theirs.moves.get(game, ()))]
        return min([*mine.numbers[differs].tolist(), *moved], default=None)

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


def describe_reuse(reused: Mapping[str, int], noun: str = "stored game") -> list[str]:
    """Such as ["20 stored games played again, with the same result"]."""
    return [f"{plural(count, noun)} {_GROUNDS[name]}" for name, count in reused.items() if count]

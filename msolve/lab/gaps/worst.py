"""Finding the costliest moves among noisy estimates, and confirming them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from msolve.lab.gaps.moves import Difference, Rivalry
from msolve.lab.statistics import Interval, MeanScore
from msolve.lab.two_moves import Pictures, TwoMoves
from msolve.parallel.runner import Runner
from msolve.wording import points_and_range

_HEATS = (30, 12), (8, 48), (2, 128)  # candidates for each move that is wanted, and the layouts that each then gets
_CONFIRMING = 400


@dataclass(frozen=True, repr=False, kw_only=True)
class Mistake(TwoMoves):
    """A real move of the idea, as `Diagnosis.worst` gives it. It draws itself.

    Attributes:
        position: What the idea saw.
        cell, other: Its move, and that of the reference.
        risk, other_risk: Their chances of a mine.
        cost, interval: The win chance that the move gives away, from playouts that had no part in choosing it.
        phase, kind: Its groups.
        game, step: Where it is in the games of `simulate`: `replay(game).position(step)`.
    """

    game: int
    step: int
    phase: str
    kind: str
    interval: Interval

    def _headline(self) -> str:
        cost = points_and_range(self.cost, *self.interval).replace(" (", " points (").replace("+", "")
        return f"Game {self.game}, {self.kind}: it costs {cost}{', which may be nothing' * (self.interval[0] <= 0)}."


def confirm_worst(
    rivalry: Rivalry, moves: Sequence[Difference], count: int, names: tuple[str, str], runner: Runner
) -> Pictures[Mistake]:
    """The largest estimates are mostly luck, so ever fewer candidates get ever more playouts."""
    alike = defaultdict(list)
    for move in moves:
        alike[move.position, move.cell, move.other].append(move)
    pooled = [same[0]._replace(cost=float(np.mean([move.cost for move in same]))) for same in alike.values()]
    heats = [(min(share * count, len(pooled)), layouts) for share, layouts in (*_HEATS, (1, _CONFIRMING))]
    runner.bar.total = sum(size * layouts for size, layouts in heats)
    for heat, (size, layouts) in enumerate(heats):
        leaders = sorted(pooled, key=lambda move: -move.cost)[:size]
        job = rivalry.job(_costs, leaders, f"heat {heat}", layouts)
        costs = np.concatenate([[], *runner.map(job, range(size * layouts))]).reshape(size, layouts)
        pooled = [move._replace(cost=float(row.mean())) for move, row in zip(leaders, costs, strict=True)]
    confirmed = (
        Mistake(**move._asdict(), interval=MeanScore(row, -1).interval(), _names=names)
        for move, row in zip(pooled, costs, strict=True)
    )
    return Pictures(sorted((it for it in confirmed if it.cost > 0), key=lambda mistake: -mistake.cost))


def _costs(rivalry: Rivalry, moves: list[Difference], purpose: str, layouts: int, items: range) -> NDArray[np.float64]:
    """The items number the layouts of one move after another."""
    parts = []
    for place, same in groupby(items, lambda item: item // layouts):
        parts.append(rivalry.costs(moves[place], purpose, [item % layouts for item in same]))
    return np.concatenate(parts)

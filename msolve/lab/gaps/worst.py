"""Finding the costliest moves among noisy estimates, and confirming them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Position
from msolve.lab.gaps.moves import Difference, Rivalry
from msolve.lab.statistics import Interval, MeanScore
from msolve.parallel.runner import Runner
from msolve.wording import percent, points_and_range

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HEATS = (30, 12), (8, 48), (2, 128)  # candidates for each move that is wanted, and the layouts that each then gets
_CONFIRMING = 400


@dataclass(frozen=True, repr=False)
class Mistake:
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
    position: Position
    cell: Cell
    other: Cell
    phase: str
    kind: str
    risk: float
    other_risk: float
    cost: float
    interval: Interval
    _names: tuple[str, str] = field(compare=False)

    def plot(self, ax: Axes | None = None, *, key: bool = True) -> Axes:
        """Draw the odds around the two moves, on `ax` or a new figure. `key` explains the symbols."""
        from msolve.viz import boards, mistakes

        return boards.plot(mistakes.scene_of(self), ax, key)

    def to_dict(self) -> dict[str, Any]:
        """The move as JSON values. `Position.parse` reads the text of its position."""
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return public | {"position": str(self.position), "mines": self.position.mines}

    def _repr_png_(self) -> bytes:
        from msolve.viz import boards, mistakes

        return boards.png(mistakes.scene_of(self))

    def __str__(self) -> str:
        from msolve.viz import mistakes, terminal

        return terminal.render_scene(mistakes.scene_of(self))

    def _lines(self) -> list[str]:
        moves = zip(self._names, (self.cell, self.other), (self.risk, self.other_risk), strict=True)
        cost = points_and_range(self.cost, *self.interval).replace(" (", " points (").replace("+", "")
        return [
            f"Game {self.game}, {self.kind}: it costs {cost}{', which may be nothing' * (self.interval[0] <= 0)}.",
            *(f"{name} opens {tuple(cell)}, at {percent(risk, risk in (0, 1))} risk." for name, cell, risk in moves),
        ]

    def __repr__(self) -> str:
        return " ".join(self._lines())


class Mistakes(list[Mistake]):
    """A list of which a notebook shows each picture."""

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(*self or [[]])


def confirm_worst(
    rivalry: Rivalry, moves: Sequence[Difference], count: int, names: tuple[str, str], runner: Runner
) -> Mistakes:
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
    confirmed = (Mistake(*move, MeanScore(row, -1).interval(), names) for move, row in zip(pooled, costs, strict=True))
    return Mistakes(sorted((it for it in confirmed if it.cost > 0), key=lambda mistake: -mistake.cost))


def _costs(rivalry: Rivalry, moves: list[Difference], purpose: str, layouts: int, items: range) -> NDArray[np.float64]:
    """The items number the layouts of one move after another."""
    parts = []
    for place, same in groupby(items, lambda item: item // layouts):
        parts.append(rivalry.costs(moves[place], purpose, [item % layouts for item in same]))
    return np.concatenate(parts)

"""What `diagnose` returns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from msolve.board import Position, one_of, whole_number
from msolve.errors import MsolveError
from msolve.lab.gaps.kinds import PHASES, REMEDIES
from msolve.lab.gaps.moves import Difference, Findings, Rivalry
from msolve.lab.gaps.worst import Mistake, confirm_worst
from msolve.lab.reports import Report, Table
from msolve.lab.setup import describe_board
from msolve.lab.statistics import Interval, MeanScore
from msolve.lab.two_moves import Pictures
from msolve.parallel.runner import Runner
from msolve.wording import listing, plural, points_and_range

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Grouping = str | Callable[[Position], Hashable]
GROUPINGS = ("kind", "phase")
_MOST_REMEDIES = 3


class Diagnosis(Report):
    """The gap between an idea and a reference, as the costs of the moves on which they differ.

    Attributes:
        gap, interval: The reference's win rate less that of the idea, and its 95% interval.
        rules, seed, games: The games of the idea, which are those of `simulate`.
    """

    def __init__(
        self,
        rivalry: Rivalry,
        names: tuple[str, str],
        asked_games: int,
        parts: list[Findings],
        workers: int | None,
        progress: bool,
    ) -> None:
        self._rivalry, self._names, self._moves = rivalry, names, [move for part in parts for move in part.moves]
        self._readers = [name for side, name in enumerate(names) if any(part.read_odds[side] for part in parts)]
        self._workers, self._progress, self._examples = workers, progress, list[Mistake]()
        self.rules, self.seed, self.games = rivalry.idea.rules, rivalry.idea.seed, parts[-1].games.stop
        self._was_interrupted = self.games < asked_games
        total = self._cost(self._moves)
        self.gap: float = total.mean
        self.interval: Interval = total.interval()

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row per move on which they differ, with the `position`, both cells, their risks, and a rough `cost`.

        `game` and `step` find it again in the Results of `simulate`, as `replay(game).position(step)`.
        """
        import pandas as pd

        rows = [
            (game, step, phase, kind, *cell, *other, risk, other_risk, cost, position, position.mines)
            for game, step, position, cell, other, phase, kind, risk, other_risk, cost in self._moves
        ]
        cells = "row", "col", "other_row", "other_col"
        return pd.DataFrame(
            rows, columns=["game", "step", "phase", "kind", *cells, "risk", "other_risk", "cost", "position", "mines"]
        )

    def by(self, grouping: Grouping) -> pd.DataFrame:
        """A row per group, with its moves, and its cost with the 95% interval. The costs add up to `gap`.

        The phases are the opening, until a tenth of the safe cells are open, the middle game, and the endgame from four
        fifths on. A move is of the first kind that fits:

        - "first click": the idea started elsewhere.
        - "certain mine": it opened one.
        - "missed safe cell": it guessed, where the reference opened a certainly safe cell.
        - "50/50 put off": it passed over a 50/50 that no clue can settle.
        - "dead cell": it opened a cell that can show only one clue.
        - "solvable endgame": it chose otherwise with at most 3,000 layouts left.
        - "too risky", "too timid" and "tie broken badly": its cell was riskier, safer, or equally safe.

        If the reference draws by chance, its draw has a part in the kind. Lucky and unlucky draws then show as kinds
        whose costs offset each other. Phases are free of that.

        Args:
            grouping: "phase", "kind", or a function from a Position to the name of its group.
        """
        import pandas as pd

        groups = self._groups(grouping)
        rows = [(len(moves), (cost := self._cost(moves)).mean, *cost.interval()) for moves in groups.values()]
        index = pd.Index(list(groups), name=grouping if isinstance(grouping, str) else "group", tupleize_cols=False)
        table = pd.DataFrame(rows, index, ["moves", "cost", "low", "high"])
        return table.sort_values("cost", ascending=False, kind="stable") if grouping == "kind" else table

    def worst(self, n: int = 3, *, executor: Executor | None = None) -> Pictures[Mistake]:
        """A list of the `n` costliest moves that it can find, each a Mistake with a cost from fresh playouts.

        It is shorter if fewer turn out to cost anything. That takes about 2,000 playouts a move, on `executor` or
        else on as many cores as `diagnose` used.
        """
        count = whole_number(n, "n", 1)
        with Runner(0, self._workers, executor, self._progress, "layout", "the diagnosis is kept") as runner:
            return confirm_worst(self._rivalry, self._moves, count, self._names, runner)

    def plot(self, ax: Axes | None = None, *, by: Grouping | None = None) -> Axes:
        """Chart the costs `by` one grouping. By default that is kind and phase, or only the kind on `ax`."""
        from msolve.viz import gap_charts

        return gap_charts.diagnosis_chart(self, ax, by)

    def to_dict(self) -> dict[str, Any]:
        """The diagnosis as JSON values."""
        return {
            "rules": self._rivalry.idea.describe()["rules"],
            "strategy": self._names[0],
            "against": self._names[1],
            "seed": self.seed,
            "games": self.games,
            "moves": len(self._moves),
            "read_exact_odds": self._readers,
            "gap": self.gap,
            "interval": list(self.interval),
            **{f"by_{name}": self.by(name).reset_index().to_dict("records") for name in GROUPINGS},
            **({"worst": [mistake.to_dict() for mistake in self._examples]} if self._examples else {}),
        }

    def _cost(self, moves: Sequence[Difference]) -> MeanScore:
        """Games are independent, and the moves of one game are not."""
        games = np.array([move.game for move in moves], int)
        return MeanScore(np.bincount(games, [move.cost for move in moves], self.games).astype(float), -1)

    def _groups(self, grouping: Grouping) -> dict[Any, list[Difference]]:
        name = None if callable(grouping) else one_of(grouping, "a grouping that is no function", GROUPINGS)
        groups: dict[Any, list[Difference]] = defaultdict(list)
        for move in self._moves:
            key = grouping(move.position) if callable(grouping) else getattr(move, str(name))
            if not isinstance(key, Hashable):
                raise MsolveError(f"a group's name must be a number, a text or the like, not {type(key).__name__}")
            groups[key if key == key else None].append(move)  # or each NaN would be a group of its own
        with suppress(TypeError):  # names that have no order stay as they came
            return {key: groups[key] for key in (PHASES if name == "phase" else sorted(groups)) if key in groups}
        return groups

    @property
    def _title(self) -> str:
        board = describe_board(self._rivalry.idea.board)
        title = f"{' against '.join(self._names)}: {board}, seed {self.seed}, {plural(self.games, 'game')}"
        title += ", then interrupted" * self._was_interrupted
        return f"{title}\n{listing(self._readers)} read the exact odds" if self._readers else title

    @property
    def _verdict(self) -> str:
        (idea, reference), (low, high) = self._names, self.interval
        if not self._moves:
            return "They made the same moves in every game."
        if low > 0:
            return f"{idea} is {100 * self.gap:.2f} points behind ({100 * low:.2f} to {100 * high:.2f})."
        if high < 0:
            return f"{idea} is {-100 * self.gap:.2f} points ahead ({-100 * high:.2f} to {-100 * low:.2f})."
        return f"No gap is shown: {reference} less {idea} is {points_and_range(self.gap, low, high)} points."

    def _blocks(self) -> list[str | Table]:
        if not self._moves:
            return [self._title, self._verdict]
        kinds = self.by("kind")
        remedies = [
            f"{kind.capitalize()}: {REMEDIES[kind].format(reference=self._names[1])}."
            for kind in kinds.index[kinds["low"] > 0][:_MOST_REMEDIES]
        ]
        if gains := list(kinds.index[kinds["high"] < 0]):
            remedies.append(f"{self._names[0]} makes the better moves of these kinds: {', '.join(gains)}.")
        return [
            self._title,
            f"{self._verdict} They differ on {plural(len(self._moves), 'move')}.",
            _table(kinds),
            _table(self.by("phase")),
            "\n".join(remedies) or "No kind of move is shown to cost anything; more games would narrow the intervals.",
            *map(str, self._examples),
        ]


def _table(groups: pd.DataFrame) -> Table:
    rows = [
        (name, f"{moves:,}", f"{100 * cost:z.2f}", f"{100 * low:z.2f} to {100 * high:z.2f}")
        for name, moves, cost, low, high in groups.itertuples()
    ]
    costs = groups["cost"].clip(lower=0)
    return Table((groups.index.name, "moves", "points lost", "95% interval"), rows, list(costs / (costs.sum() or 1)))

"""What `fit` returns."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from msolve.lab import naming
from msolve.lab.paired_results import Comparison
from msolve.lab.reports import Report, Table
from msolve.lab.search.evolution import Generation, Plan
from msolve.lab.search.influence import Influence, influences
from msolve.lab.search.ranges import Axis, strategy_at
from msolve.lab.setup import Setup, describe_board
from msolve.strategies.record import Strategy
from msolve.wording import distinct, percent_range, plural, points_and_range

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Fit(Report):
    """The values that a search found, and whether they gain anything.

    Attributes:
        parameters: The fitted values by name.
        strategy: The strategy with those values.
        comparison: The Comparison of "start" and "fitted" on boards that the search never saw. None after Ctrl-C.
    """

    def __init__(
        self, setup: Setup, axes: list[Axis], plan: Plan, course: list[Generation], comparison: Comparison | None
    ) -> None:
        self._setup, self._axes, self._plan, self._course = setup, axes, plan, course
        self.parameters: dict[str, float] = {
            it.name: value for it, value in zip(axes, course[-1].estimate, strict=True)
        }
        self.strategy: Strategy = strategy_at(setup.strategy, axes, course[-1].estimate)
        self.comparison = comparison

    @property
    def gained(self) -> bool:
        """Whether the unseen boards show that the fitted values win more than the start."""
        return self.comparison is not None and self.comparison._pairs[0].low > 0

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row per candidate: its parameters, its `generation`, and its `win_rate` on that generation's boards."""
        import pandas as pd

        rows = [
            (*values, number, score)
            for number, generation in enumerate(self._course, 1)
            for values, score in zip(generation.candidates, generation.scores, strict=True)
        ]
        return pd.DataFrame(rows, columns=distinct([*self.parameters, "generation", "win_rate"]))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Chart each parameter's course and its effect on the win rate. On an `ax`, only which parameters matter."""
        from msolve.viz.fit_charts import fit_chart

        return fit_chart(self, ax)

    def to_dict(self) -> dict[str, Any]:
        """The fit as JSON values."""
        return {
            "rules": self._setup.describe()["rules"],
            "strategy": self.strategy.name,
            "seed": self._setup.seed,
            "score": self._setup.score,
            "generations": len(self._course),
            "search_games": self._games,
            "parameters": self.parameters,
            "matters": {name: it.matters for name, it in zip(self.parameters, self._influences, strict=True)},
            "gained": self.gained,
            "verdict": self._verdict,
            "comparison": self.comparison and self.comparison.to_dict(),
        }

    @cached_property
    def _influences(self) -> list[Influence]:
        return influences(self._course, [axis.is_whole for axis in self._axes])

    @property
    def _games(self) -> int:
        return sum(len(set(generation.candidates)) for generation in self._course) * self._plan.games_each

    @property
    def _title(self) -> str:
        board, search = describe_board(self._setup.board), plural(self._games, "training game")
        return f"{self.strategy.name} fitted on {board}, seed {self._setup.seed}, {search}"

    @property
    def _verdict(self) -> str:
        if self.comparison is None:
            done = f"{len(self._course)} of {plural(self._plan.generations, 'generation')}"
            return f"Interrupted after {done}. These are the best values so far, and no test has confirmed them."
        pair = self.comparison._pairs[0]
        figures = f"{points_and_range(pair.difference, pair.low, pair.high)} points"
        figures += f" on {plural(self.comparison.games, 'unseen board')}"
        if self.gained:
            return f"The fitted values gain {figures}."
        return f"No gain was found: {figures}." + " Keep the start, which is better." * (pair.high < 0)

    def _blocks(self) -> list[str | Table]:
        rows = [
            (axis.name, str(axis), naming.short(axis.start), str(self.parameters[axis.name]), _effect(influence))
            for axis, influence in zip(self._axes, self._influences, strict=True)
        ]
        rates = [
            (rate.strategy, f"{rate.win_rate:.2%}", percent_range(rate.low, rate.high))
            for rate in (self.comparison._rates if self.comparison else ())
        ]
        return [
            self._title,
            Table(("parameter", "range", "start", "fitted", "does it matter?"), rows),
            *[Table(("values", "win rate", "95% interval"), rates)] * bool(rates),
            self._verdict,
        ]


def _effect(influence: Influence) -> str:
    if not influence.matters:
        return "not shown"
    return (
        f"yes: {influence.values[influence.worst]:g} loses about {-100 * influence.change[influence.worst]:.2g} points"
    )

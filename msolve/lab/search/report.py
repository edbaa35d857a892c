"""What `fit` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msolve.lab import naming
from msolve.lab.paired_results import Comparison
from msolve.lab.reports import Report, Table
from msolve.lab.search.evolution import Generation
from msolve.lab.search.influence import End, better_end
from msolve.lab.search.ranges import Axis, strategy_at
from msolve.lab.setup import Setup, describe_board
from msolve.strategies.record import Strategy
from msolve.wording import distinct, percent_range, plural, points_and_range

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass
class ParameterSearch:
    """What has been found so far."""

    axes: list[Axis]
    generations: int  # that are planned
    course: list[Generation] = field(default_factory=list)
    ends: list[End] = field(default_factory=list)

    @property
    def best(self) -> dict[str, float]:
        values = {axis.name: value for axis, value in zip(self.axes, self.course[-1].estimate, strict=True)}
        return values | ({end.parameter: end.value} if (end := better_end(self.ends)) else {})

    @property
    def games(self) -> int:
        return sum(generation.games for generation in self.course)


class Fit(Report):
    """The values that a search found, and whether they gain anything.

    Attributes:
        parameters: The fitted values by name.
        strategy: The strategy with those values.
        comparison: The Comparison of "start" and "fitted" on boards that the search never saw. None after Ctrl-C.
    """

    def __init__(self, setup: Setup, search: ParameterSearch, comparison: Comparison | None) -> None:
        self._setup, self._search = setup, search
        self.parameters: dict[str, float] = search.best
        self.strategy: Strategy = strategy_at(setup.strategy, search.axes, list(search.best.values()))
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
            for number, generation in enumerate(self._search.course, 1)
            for values, score in zip(generation.candidates, generation.scores, strict=True)
        ]
        return pd.DataFrame(rows, columns=distinct([*self.parameters, "generation", "win_rate"]))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Chart each parameter's course, and the win rate at the ends of its range. On an `ax`, only the latter."""
        from msolve.viz.fit_charts import fit_chart

        return fit_chart(self, ax)

    def to_dict(self) -> dict[str, Any]:
        """The fit as JSON values."""
        return {
            "rules": self._setup.describe()["rules"],
            "strategy": self.strategy.name,
            "seed": self._setup.seed,
            "score": self._setup.score,
            "generations": len(self._search.course),
            "search_games": self._search.games,
            "parameters": self.parameters,
            "ends": [end._asdict() for end in self._search.ends],
            "gained": self.gained,
            "verdict": self._verdict,
            "comparison": self.comparison and self.comparison.to_dict(),
        }

    @property
    def _title(self) -> str:
        board, search = describe_board(self._setup.board), plural(self._search.games, "training game")
        title = f"{self.strategy.name} fitted on {board}, seed {self._setup.seed}, {search}"
        is_read = self.comparison and self.comparison.results["fitted"].read_exact_odds
        return title + " without luck" * (self._setup.score == "expected") + "\nit read the exact odds" * bool(is_read)

    @property
    def _verdict(self) -> str:
        if self.comparison is None:
            done = f"{len(self._search.course)} of {plural(self._search.generations, 'generation')}"
            return f"Interrupted after {done}. These are the best values so far, and no test has confirmed them."
        pair = self.comparison._pairs[0]
        figures = f"{points_and_range(pair.difference, pair.low, pair.high)} points"
        figures += f" on {plural(self.comparison.games, 'unseen board')}"
        if self.gained:
            return f"The fitted values gain {figures}."
        return f"No gain was found: {figures}." + " Keep the start, which is better." * (pair.high < 0)

    def _blocks(self) -> list[str | Table]:
        rows = [
            (axis.name, str(axis), self._start_of(axis), str(self.parameters[axis.name]), self._effect_of(axis))
            for axis in self._search.axes
        ]
        rates = [
            (rate.strategy, f"{rate.win_rate:.2%}", percent_range(rate.low, rate.high))
            for rate in (self.comparison._rates if self.comparison else ())
        ]
        end = better_end(self._search.ends)
        return [
            self._title,
            Table(("parameter", "range", "start", "fitted", "does it matter?"), rows),
            *([f"{end.parameter}={end.value} beat the search's value, and took its place."] if end else []),
            *[Table(("values", "win rate", "95% interval"), rates)] * bool(rates),
            self._verdict,
        ]

    def _start_of(self, axis: Axis) -> str:
        if axis.start is None and self._setup.strategy.parameters.get(axis.name) is not None:
            return f"{axis.value(0.5)}, the middle"
        return "none" if axis.start is None else naming.short(axis.start)

    def _effect_of(self, axis: Axis) -> str:
        if shown := [end for end in self._search.ends if end.parameter == axis.name and end.is_shown]:
            return "yes: " + ", ".join(f"{100 * end.change:+.2f} points at {end.value:.12g}" for end in shown)
        return "no effect found" if self._search.ends else "not tried"

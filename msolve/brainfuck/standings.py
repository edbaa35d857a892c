"""A finished tournament: its games, its leaderboard, and any of its rounds played again."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from msolve.board import Rules, whole_number
from msolve.brainfuck.fields import deal
from msolve.brainfuck.machine import Run, play
from msolve.brainfuck.scoring import ENDINGS, Outcome, Scoring, apply_scoring, check_scoring
from msolve.brainfuck.source import Program
from msolve.lab.reports import Report, Table
from msolve.lab.statistics import mean_interval, wilson
from msolve.wording import plural

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

GAME = np.dtype([("ending", np.uint8), ("steps", np.int64), ("opened", np.int32)])


@dataclass(frozen=True)
class Round:
    """Round `number` of a tournament: the `runs` of all players on one field, by name."""

    number: int
    runs: dict[str, Run]

    def plot(self, step: int | None = None) -> Figure:
        """Everyone's board after `step` steps, or at the end."""
        from msolve.viz import brainfuck

        return brainfuck.plot_round(self, None if step is None else whole_number(step, "step"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write to `path` a .gif of the players in step, or a picture of the end (.png, .svg, .pdf)."""
        from msolve.viz import brainfuck

        brainfuck.save_round(self, path)


@dataclass(frozen=True, eq=False, repr=False)
class Tournament(Report):
    """The games of several programs on the same fields, as `tournament` returns them.

    Attributes:
        refused: The reason why a program did not play, by its name.
        rules, seed, limit, scoring: What was played, and how it is scored.
    """

    _players: dict[str, Program]
    refused: dict[str, str]
    rules: Rules
    seed: int
    limit: int
    scoring: Scoring
    _games: np.ndarray  # of GAME, [round, player]

    @property
    def rounds(self) -> int:
        """How many fields were played."""
        return len(self._games)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row for each game: round, program, ending, steps, opened, cleared, score."""
        games, safe_cells = self._games.ravel(), self.rules.safe_cells
        outcomes = (
            Outcome(ENDINGS[end], steps, opened, safe_cells, self.limit) for end, steps, opened in games.tolist()
        )
        return pd.DataFrame(
            {
                "round": np.repeat(np.arange(self.rounds), len(self._players)),
                "program": list(self._players) * self.rounds,
                "ending": np.array(ENDINGS)[games["ending"]],
                "steps": games["steps"],
                "opened": games["opened"],
                "cleared": games["opened"] == safe_cells,
                "score": [apply_scoring(self.scoring, outcome) for outcome in outcomes],
            }
        )

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """A row for each program, best first. Intervals are 95%; `clears` and the endings are counts of rounds."""
        table = pd.DataFrame([_standing(name, games) for name, games in self.frame.groupby("program", sort=False)])
        table.insert(0, "rank", table["score"].rank(method="min", ascending=False).astype(int))
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def rescore(self, scoring: Scoring) -> Tournament:
        """The same games under another `scoring`, a function from an Outcome to a number."""
        check_scoring(scoring)
        return replace(self, scoring=scoring)

    def round(self, number: int = 0) -> Round:
        """Play round `number` again, this time keeping the boards."""
        number = whole_number(number, "round", 0, self.rounds - 1)
        field = deal(self.rules, seed=self.seed, game=number)
        runs = {name: play(program, *field, self.limit) for name, program in self._players.items()}
        return Round(number, runs)

    def to_dict(self) -> dict[str, Any]:
        """The settings and the leaderboard, ready for `json.dumps`."""
        table = self.leaderboard.astype(object)
        return {
            **{name: getattr(self.rules, name) for name in ("width", "height", "mines")},
            **{name: getattr(self, name) for name in ("rounds", "seed", "limit")},
            "scoring": getattr(self.scoring, "__name__", type(self.scoring).__name__),
            "leaderboard": table.where(table.notna(), None).to_dict("records"),
            "refused": dict(self.refused),
        }

    def plot(self, ax: Axes | None = None) -> Axes:
        """Chart the mean scores with their intervals and, unless `ax` is given, the endings."""
        from msolve.viz import brainfuck

        return brainfuck.plot_leaderboard(self.leaderboard, self._title(), ax)

    def _title(self) -> str:
        field = f"{self.rules.width}x{self.rules.height}/{self.rules.mines}"
        return f"{plural(self.rounds, 'round')} on {field}, seed {self.seed}, up to {plural(self.limit, 'step')}"

    def _blocks(self) -> list[str | Table]:
        header = ["program", "rank", "score", "95% interval", "clears", *ENDINGS, "mean tiles", "mean steps"]
        digits = ".1f" if 100 <= self.leaderboard["score"].abs().max() < 1e9 else ".4g"
        rows = [
            [
                row.program,
                str(row.rank),
                f"{row.score:{digits}}",
                f"{row.score_low:{digits}} to {row.score_high:{digits}}" if self.rounds > 1 else "-",
                f"{row.clears:,} ({row.clear_rate:.1%})",
                *(f"{getattr(row, ending):,}" for ending in ENDINGS),
                f"{row.opened:,.1f}",
                f"{row.steps:,.0f}",
            ]
            for row in self.leaderboard.itertuples()
        ]
        refusals = [f"{name} did not play: {reason}" for name, reason in self.refused.items()]
        return [self._title(), Table(header, rows), *refusals]


def _standing(name: str, games: pd.DataFrame) -> dict[str, Any]:
    clears = int(games["cleared"].sum())
    score_low, score_high = mean_interval(games["score"])
    clear_low, clear_high = wilson(clears, len(games))
    return {
        "program": name,
        "score": games["score"].mean(),
        "score_low": score_low,
        "score_high": score_high,
        "clears": clears,
        "clear_rate": clears / len(games),
        "clear_low": clear_low,
        "clear_high": clear_high,
        **{ending: int((games["ending"] == ending).sum()) for ending in ENDINGS},
        "opened": games["opened"].mean(),
        "steps": games["steps"].mean(),
    }

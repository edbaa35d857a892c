"""Win rates over a grid of boards, first clicks and strategy parameters."""

from __future__ import annotations

import math
import numbers
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from msolve.board import CellLike, FirstClick, Rules, whole_number
from msolve.errors import MsolveError
from msolve.lab import naming
from msolve.lab.games import describe_reuse
from msolve.lab.paired_results import Comparison
from msolve.lab.published import published_for
from msolve.lab.reports import Report, Table
from msolve.lab.results import Results
from msolve.lab.setup import Score, Setup, check_games, check_rules
from msolve.lab.statistics import ALPHA
from msolve.lab.store.played import PlayedGames, what_is_kept
from msolve.lab.store.subfolders import run_folders
from msolve.lab.together import play_together
from msolve.output import FilePath
from msolve.parallel.runner import Runner
from msolve.strategies import registry
from msolve.strategies.record import Strategy
from msolve.wording import percent_range, plural, points_and_range

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIGURES = ("seed", "games", "wins", "win_rate", "low", "high", "mean_guesses", "fallbacks", "read_exact_odds")
_DIFFERENCE = ("difference", "difference_low", "difference_high")
_BOARD = ("width", "height", "mines", "density", "first_click", "start_row", "start_col")
_SHOWN_ROWS = 60
_POINTS_AT_ONCE = 8  # each holds a lock, and a copy of its strategy on every worker
_MARKED_GAP = 0.1  # a figure further from a point would squeeze the chart


class Sweep(Report):
    """What `sweep` returns.

    Attributes:
        frame: A row per point, with all its settings, its win rate, and its paired `difference` from the best point of
            the same rules. As the games chose that point, the interval is corrected for all pairs of those points.
        results: The Results of each point, in the order of `frame`.
        varied: The names of what was swept.
    """

    def __init__(self, frame: pd.DataFrame, varied: tuple[str, ...], results: Sequence[Results]) -> None:
        self.frame: pd.DataFrame = frame
        self.varied, self.results = varied, list(results)
        self._reused = {key: sum(run.reused[key] for run in results) for key in results[0].reused}
        self._published = [published_for(run._setup) for run in results]
        self._score = results[0].score

    def plot(self, ax: Axes | None = None, *, x: str | None = None, published: bool | Literal["all"] = False) -> Axes:
        """Chart the win rate against one setting, with a curve for each mix of the others.

        Args:
            ax: The matplotlib Axes to draw on. By default a new figure.
            x: One of `varied`, by default the first, or "strategy". "start" gives a heat map of the board.
            published: Whether to mark the figures that have been published for the swept strategies on these boards.
                "all" marks those of the other strategies from the literature too, if they lie within ten points.
        """
        from msolve.viz.sweep_charts import sweep_chart

        if published not in (False, True, "all"):
            raise MsolveError(f'published must be True, False or "all", not {published!r}')
        marks = [
            (row, figure, is_own)
            for row, figures in enumerate(self._published if published else ())
            for figure, is_own in figures
            if is_own or (published == "all" and abs(figure.win_rate - self.frame["win_rate"][row]) < _MARKED_GAP)
        ]
        if published and not marks:
            warnings.warn("no figure has been published for any point of this sweep", stacklevel=2)
        return sweep_chart(self, ax, x, marks)

    def to_dict(self) -> dict[str, Any]:
        """The sweep as JSON values."""
        points = self.frame.to_dict("records")
        return {"varied": list(self.varied), "score": self._score, "reused": self._reused, "points": points}

    def _blocks(self) -> list[str | Table]:
        frame, shown = self.frame, self.frame.head(_SHOWN_ROWS)
        parameters = [name for name in frame if name not in ("strategy", *_BOARD, *_FIGURES, *_DIFFERENCE)]
        has_rivals = len({run.rules for run in self.results}) < len(frame)
        rows = [
            (
                point["strategy"],
                f"{point['width']}x{point['height']}/{point['mines']}",
                point["first_click"],
                "own" if point["start_row"] is None else f"{point['start_row']},{point['start_col']}",
                *(naming.short(point[name]) for name in parameters),
                f"{point['win_rate']:.2%}",
                percent_range(point["low"], point["high"]),
                *[_behind(*(point[name] for name in _DIFFERENCE))] * has_rivals,
            )
            for point in shown.to_dict("records")
        ]
        header: tuple[str, ...] = ("strategy", "board", "first click", "start", *parameters, "win rate", "95% interval")
        header += ("points from the best",) * has_rivals
        title = f"{plural(len(frame), 'point')} of {plural(frame['games'][0], 'game')} each, seed {frame['seed'][0]}"
        title += ", scored without luck" * (self._score == "expected")
        more = [f"and {len(frame) - len(shown):,} more in the full table"] if len(frame) > len(shown) else []
        notes = [*more, *naming.odds_note(frame), *describe_reuse(self._reused)]
        return [title, Table(header, rows, list(shown["win_rate"])), *notes]


def sweep(
    rules: Rules,
    strategies: naming.Strategies = "best",
    games: int = 1_000,
    seed: int = 0,
    *,
    density: Iterable[float] | None = None,
    mines: Iterable[int] | None = None,
    size: Iterable[tuple[int, int]] | None = None,
    first_click: Iterable[FirstClick] | None = None,
    start: CellLike | Iterable[CellLike] | str | None = None,
    parameters: Mapping[str, Iterable[Any]] | None = None,
    score: Score = "wins",
    engine: str = "sweep",
    workers: int | None = None,
    executor: Executor | None = None,
    out: FilePath | None = None,
    resume: bool = False,
    progress: bool = True,
) -> Sweep:
    """Play `games` games at every combination of the listed values; what is not listed stays as in `rules`.

    Args:
        rules: The board that the listed values change.
        strategies: One strategy, a list of them, or a dict of them by name. Each plays every point.
        games: How many games to play at each point.
        density: Shares of the cells that are mines, each rounded to a whole number of mines.
        mines: Mine totals, in place of `density`.
        size: (width, height) pairs. They keep the density of `rules`, unless `density` or `mines` is given.
        first_click: What the first click is promised: some of "safe", "opening" and "any".
        start: First clicks, as (row, col), or "all", or "quarter" for the top left one.
        parameters: Lists of values by the name of a parameter, which every strategy must have.
        out: A folder, inside which each point's games are stored in a folder of their own.
        seed, score, engine, workers, executor, resume, progress: As in `simulate`.
    """
    games = check_games(games)
    values = {name: _listed(name, listed) for name, listed in (parameters or {}).items()}
    if clash := {"strategy", "size", "start", *_BOARD, *_FIGURES, *_DIFFERENCE}.intersection(values):
        raise MsolveError(f"a swept parameter cannot be called {min(clash)!r}, as the table has such a column")
    boards = _boards(check_rules(rules), density, mines, size, first_click)
    starts = start if start is None or isinstance(start, str) else _listed("start", start)
    points = [
        (name, settings, Setup.checked(board, player, seed, cell, engine, score, keeps_games=True))
        for name, settings, player in _players(strategies, values)
        for board in boards
        for cell in _starts(board, starts)
    ]
    folders = run_folders(out, [(_title(*point), point[-1]) for point in points], resume)
    setups = [setup for *_, setup in points]
    with Runner(games * len(points), workers, executor, progress, kept=what_is_kept(out, setups)) as runner:
        results = _play(setups, folders, games, runner, resume)
    rows = [_row(name, settings, run) for (name, settings, _), run in zip(points, results, strict=True)]
    frame = pd.DataFrame(rows).astype({"start_row": "Int64", "start_col": "Int64"})
    frame = frame.join(pd.DataFrame(_differences(results), columns=_DIFFERENCE))
    frame = frame if frame["read_exact_odds"].any() else frame.drop(columns="read_exact_odds")
    swept_starts = start if len(_starts(boards[0], starts)) > 1 else None
    axes: dict[str, Any] = {"start": swept_starts, "density": density, "mines": mines, "size": size}
    axes |= {**values, "first_click": first_click}
    varied = tuple(name for name, listed in axes.items() if listed is not None)
    return Sweep(frame, varied, results)


def _play(setups: list[Setup], folders: list[Path | None], games: int, runner: Runner, resume: bool) -> list[Results]:
    """In groups that each sample the whole grid, so that the pace of the first tells the time left."""
    results: dict[int, Results] = {}
    groups = math.ceil(len(setups) / _POINTS_AT_ONCE)
    for group in (range(first, len(setups), groups) for first in range(groups)):
        with ExitStack() as stack:
            runs = [stack.enter_context(PlayedGames(setups[at], runner, games, folders[at], resume)) for at in group]
            results.update(zip(group, *play_together(runs, runner, [games]), strict=True))
    return [results[at] for at in range(len(setups))]


def _differences(results: list[Results]) -> Iterator[tuple[float, float, float]]:
    """Of each point from the best of those that have its rules, with the interval."""
    rivals = defaultdict(list)
    for run in results:
        rivals[run.rules].append(run)
    leaders = {rules: max(runs, key=lambda run: run.win_rate) for rules, runs in rivals.items()}
    for run in results:
        if run is leaders[run.rules]:
            yield 0.0, 0.0, 0.0
        else:
            test = Comparison({"best": leaders[run.rules], "point": run})._test("point", "best")
            yield test.mean, *test.interval(ALPHA / math.comb(len(rivals[run.rules]), 2))


def _behind(difference: float, low: float, high: float) -> str:
    return "best" if low == high else points_and_range(difference, low, high)


def _listed(name: str, values: Any) -> list[Any]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise MsolveError(f"{name} lists no values")
    return listed


def _players(strategies: Any, values: dict[str, list[Any]]) -> list[tuple[str, dict[str, Any], Strategy]]:
    named = naming.named(strategies)
    if not named or not all(isinstance(strategy, Strategy) for strategy in named.values()):
        raise MsolveError("a sweep needs one or more strategies to play")
    grid = [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]
    return [
        (name, settings, registry.strategy(player, **settings)) for name, player in named.items() for settings in grid
    ]


def _boards(rules: Rules, density: Any, mines: Any, size: Any, first_click: Any) -> list[Rules]:
    if density is not None and mines is not None:
        raise MsolveError("give density or mines, not both")
    sizes = [(rules.width, rules.height)] if size is None else list(map(_check_size, _listed("size", size)))
    clicks = [rules.first_click] if first_click is None else _listed("first_click", first_click)
    usual = rules.mines / (rules.width * rules.height)
    densities = [usual] if density is None else list(map(_check_density, _listed("density", density)))
    totals = None if mines is None else _listed("mines", mines)
    boards = (
        Rules(width=width, height=height, mines=total, first_click=click)
        for click, (width, height) in product(clicks, sizes)
        for total in totals or [round(share * width * height) for share in densities]
    )
    return list(dict.fromkeys(boards))  # close densities can round to the same total


def _check_size(size: Any) -> tuple[int, int]:
    sides = _listed("size", size)
    if len(sides) != 2:
        raise MsolveError(f"size lists (width, height) pairs, such as [(9, 9), (30, 16)], not {size!r}")
    return whole_number(sides[0], "width"), whole_number(sides[1], "height")


def _check_density(density: Any) -> float:
    if not isinstance(density, numbers.Real) or not 0 <= float(density) <= 1:
        raise MsolveError(f"a density is mines per cell, from 0 to 1, not {density!r}")
    return float(density)


def _starts(rules: Rules, starts: list[Any] | str | None) -> list[Any]:
    if not isinstance(starts, str):
        return [starts] if starts is None or isinstance(starts[0], numbers.Integral) else starts
    if starts not in ("all", "quarter"):
        raise MsolveError(f'start lists cells, or is "all" or "quarter", not {starts!r}')
    return list(product(*(range(side if starts == "all" else (side + 1) // 2) for side in rules.shape)))


def _title(name: str, settings: dict[str, Any], setup: Setup) -> str:
    board = f"{setup.rules.width}x{setup.rules.height} {setup.rules.mines} {setup.rules.first_click}"
    return " ".join(
        [name, board, str(tuple(setup.start or ())), *(f"{key} {naming.short(it)}" for key, it in settings.items())]
    )


def _row(name: str, settings: dict[str, Any], results: Results) -> dict[str, Any]:
    rules, summary = results.rules, results.to_dict()
    density = rules.mines / (rules.width * rules.height)
    board = (rules.width, rules.height, rules.mines, density, rules.first_click, *(results.start or (None, None)))
    summary["low"], summary["high"] = results.interval
    figures = {key: summary[key] for key in _FIGURES}
    return {"strategy": name, **dict(zip(_BOARD, board, strict=True)), **settings, **figures}

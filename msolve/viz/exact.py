"""Pictures of what covers every layout: perfect play, and the runs of `games="all"`.

The order of such games means nothing, and only a strategy that draws by chance has an interval.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from msolve.board import HIDDEN
from msolve.errors import MsolveError
from msolve.lab.naming import odds_note
from msolve.lab.setup import describe_board
from msolve.viz import boards, charts
from msolve.viz.faces import CLUES
from msolve.viz.scenes import Scene
from msolve.viz.style import wrapped

if TYPE_CHECKING:
    from msolve.lab.paired_results import Comparison
    from msolve.lab.perfect import PerfectPlay
    from msolve.lab.results import Results


def starts_picture(perfect: PerfectPlay, ax: Axes | None) -> Axes:
    return boards.plot(_starts(perfect), ax)


def starts_png(perfect: PerfectPlay) -> bytes:
    return boards.png(_starts(perfect))


def _starts(perfect: PerfectPlay) -> Scene:
    faces = CLUES[np.full(perfect.rules.shape, HIDDEN)]
    title = f"{perfect.rules}\nPerfect play wins {float(perfect.win_chance):.2%}"
    meaning = "given first click" if perfect.start else "best first click"
    return Scene(faces, title, {"advised": perfect.starts}, meanings={"advised": meaning})


def results_chart(results: Results, ax: Axes | None, kind: str | None) -> Axes:
    if results._is_unfinished:
        raise MsolveError("the run has not finished, and its first layouts are no fair sample to chart")
    panels: charts.Panels = {
        "win rate": lambda ax: _rates({results.name: results}, ax),
        "losses": lambda ax: _losses({results.name: results}, ax),
        "guesses": lambda ax: charts._guesses(results, ax),
        "opened": lambda ax: charts._opened(results, ax),
    }
    title = f"{results.name} on {describe_board(results._setup.board)}: {results._setup.dealing}"
    title += "\nit read the exact odds" * results.read_exact_odds
    return charts._draw(panels, ax, kind, title, (2, 2), (5.5, 3.5))


def comparison_chart(comparison: Comparison, ax: Axes | None, kind: str | None) -> Axes:
    panels: charts.Panels = {
        "win rate": lambda ax: _rates(comparison.results, ax),
        "difference": lambda ax: _differences(comparison, ax),
        "losses": lambda ax: _losses(comparison.results, ax),
    }
    title = "\n".join([comparison._title, *odds_note(comparison.frame)])
    width, height = charts.names_size(comparison.results)
    return charts._draw(panels, ax, kind, title, (1, 2), (5 + width, 2 + height))


def _grounds(low: float, high: float) -> str:
    return "exact" if low == high else "not exact"


def _rates(runs: Mapping[str, Results], ax: Axes) -> None:
    lows, highs = zip(*(run.interval for run in runs.values()), strict=True)
    texts = [f"{run.win_rate:.2%}, {_grounds(*run.interval)}" for run in runs.values()]
    charts.interval_rows(ax, list(runs), [run.win_rate for run in runs.values()], lows, highs, texts)
    charts.finish(ax, "x", "x", title="Win rate", xlabel="share of all layouts")


def _differences(comparison: Comparison, ax: Axes) -> None:
    baseline, others = comparison.frame["strategy"][0], comparison.frame[1:]
    points, low, high = (100 * others[name] for name in ("difference", "difference_low", "difference_high"))
    texts = [f"{difference:+.2f}, {_grounds(*ends)}" for difference, *ends in zip(points, low, high, strict=True)]
    ax.axvline(0, color="0.5", linewidth=1)
    charts.interval_rows(ax, list(others["strategy"]), points, low, high, texts)
    charts.finish(ax, "x", title=wrapped(f"Difference from {baseline}", 40), xlabel="percentage points")


def _losses(runs: Mapping[str, Results], ax: Axes) -> None:
    """The usual chart, less the intervals of the exact runs."""
    known = len(ax.collections)
    charts.losses_chart(runs, ax)
    for run, intervals in zip(runs.values(), ax.collections[known:], strict=True):
        intervals.set_visible(not run.is_exact)
    if all(run.is_exact for run in runs.values()):
        ax.set_xlabel("share of all layouts")

"""Charts of results and comparisons. Every bar and band is a 95% interval."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, StrMethodFormatter

from msolve.board import Shape, one_of
from msolve.errors import MsolveError
from msolve.lab.naming import odds_note
from msolve.lab.setup import describe_board
from msolve.lab.statistics import MeanScore, wilson_band
from msolve.strategies.outcomes import LOSSES
from msolve.viz.style import PALETTE, plain, wrapped
from msolve.wording import percent_range, plural

if TYPE_CHECKING:
    from msolve.lab.paired_results import Comparison
    from msolve.lab.results import Results

MARKERS = "osD^vPX*<"  # one more than the palette has colours, so that pairs do not repeat
_CURVE_POINTS = 400
TITLE_WIDTH = 70  # characters above a single chart
Inches = tuple[float, float]
Panels = dict[str, Callable[[Axes], Any]]


def series_style(index: int) -> dict[str, Any]:
    """A colour and a marker, so that a series is told apart by more than colour."""
    return {"color": PALETTE[index % len(PALETTE)], "marker": MARKERS[index % len(MARKERS)]}


def percent_ticks() -> FuncFormatter:
    return FuncFormatter(lambda share, _: f"{round(100 * share, 6) + 0:g}%")


def whole_ticks(most: int = 9) -> MaxNLocator:
    return MaxNLocator(most, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)


def new_axes(ax: Axes | None, size: Inches = (7.5, 4.5)) -> Axes:
    return plt.subplots(figsize=size, layout="constrained")[1] if ax is None else ax


def names_size(names: Iterable[Any]) -> Inches:
    """The room that these names take, with a row for each."""
    labels = [wrapped(name).split("\n") for name in names]
    width = 0.085 * max(len(line) for lines in labels for line in lines)
    return width, len(labels) * max(0.5, 0.2 * max(map(len, labels)))


def side_legend(ax: Axes, handles: Mapping[str, Any]) -> None:
    """A legend of these names, to the right of the chart."""
    names = [wrapped(name, 40) for name in handles]
    ax.legend(handles.values(), names, frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))


def finish(ax: Axes, grid: Any, percent: str = "", **labels: str) -> Axes:
    """Label the axes, rule the direction `grid`, and number those in `percent` as percentages."""
    ax.set(**labels)
    ax.title.set_fontsize("medium")
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis=grid, alpha=0.3)
    ax.set_axisbelow(True)
    for name in percent:
        axis = getattr(ax, f"{name}axis")
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        axis.set_major_formatter(percent_ticks())
    return ax


def interval_rows(ax: Axes, names: Sequence[Any], values: Any, low: Any, high: Any, texts: Sequence[str]) -> None:
    """A row for each name, from the top: a point, its interval, and a text above it."""
    for row, (value, left, right, text) in enumerate(zip(values, low, high, texts, strict=True)):
        ax.plot([left, right], [row, row], color=PALETTE[0], marker="|", markersize=9)
        ax.plot(value, row, "o", color=PALETTE[0])
        ax.annotate(text, (value, row), (0, 8), textcoords="offset points", ha="center", fontsize="small")
    ax.set_yticks(range(len(names)), [wrapped(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.7)
    ax.margins(x=0.15)


def results_chart(results: Results, ax: Axes | None, kind: str | None) -> Axes:
    if not results.games:
        raise MsolveError("there are no games to chart yet")
    panels: Panels = {
        "win rate": lambda ax: _running_rate(results, ax),
        "losses": lambda ax: losses_chart({results.name: results}, ax),
        "guesses": lambda ax: _guesses(results, ax),
        "opened": lambda ax: _opened(results, ax),
    }
    board = describe_board(results._setup.board)
    title = f"{results.name} on {board}: {plural(results.games, 'game')}, seed {results.seed}"
    title += "\nit read the exact odds" * results.read_exact_odds
    return _draw(panels, ax, kind, title, (2, 2), (5.5, 3.5))


def comparison_chart(comparison: Comparison, ax: Axes | None, kind: str | None) -> Axes:
    panels: Panels = {
        "win rate": lambda ax: _rates(comparison, ax),
        "difference": lambda ax: _differences(comparison, ax),
        "losses": lambda ax: losses_chart(comparison.results, ax),
    }
    title = f"{comparison._board}: {plural(comparison.games, 'game')} each on the same boards, seed {comparison.seed}"
    title += ", scored without luck" * (comparison.score == "expected")
    title = "\n".join([title, *odds_note(comparison.frame)])
    width, height = names_size(comparison.results)
    return _draw(panels, ax, kind, title, (1, 2), (5 + width, 2 + height))


def _draw(panels: Panels, ax: Axes | None, kind: str | None, title: str, grid: Shape, size: Inches) -> Axes:
    """One panel if a kind or axes are given, or else a grid of the first few. Each needs this `size`."""
    if ax is None and kind is None:
        figure, axes = plt.subplots(
            *grid, figsize=(size[0] * grid[1], size[1] * grid[0]), layout="constrained", squeeze=False
        )
        for draw, place in zip(panels.values(), axes.flat, strict=False):
            draw(place)
        figure.suptitle(wrapped(title, 100))
        return axes[0, 0]
    draw, ax = panels[one_of(kind or "win rate", "kind", panels)], new_axes(ax, (size[0] + 2, max(size[1], 4.5)))
    draw(ax)
    ax.set_title(f"{wrapped(title, TITLE_WIDTH)}\n{ax.get_title()}", fontsize="medium")
    return ax


def _running_rate(results: Results, ax: Axes) -> None:
    played = np.unique(np.linspace(max(results.games // 50, 1), results.games, _CURVE_POINTS).astype(int))
    scores = results._games.scores
    wins = scores.cumsum()[played - 1]
    is_count = results.score == "wins"
    if is_count:
        band: Any = wilson_band(wins, played)
    else:
        band = np.transpose([MeanScore(scores[:end]).interval() for end in played])
    ax.plot(played, wins / played, color=PALETTE[0], marker="o", markevery=[-1], clip_on=False)
    ax.fill_between(played, *band, color=PALETTE[0], alpha=0.2, linewidth=0)
    ax.xaxis.set(major_locator=whole_ticks(6), major_formatter=StrMethodFormatter("{x:,.0f}"))
    title = f"Win rate {results.win_rate:.2%} (95% interval {percent_range(*results.interval)})"
    title += ", without luck" * (not is_count)
    finish(ax, "y", "y", title=title, xlabel="games played", ylabel="win rate so far")


def losses_chart(runs: Mapping[str, Results], ax: Axes) -> Axes:
    """The share of each run's games that was lost in each way."""
    kinds = list(dict.fromkeys([*filter(None, LOSSES[:-1]), *(kind for run in runs.values() for kind in run.losses)]))
    thickness, bars = 0.8 / len(runs), {}
    for index, (name, run) in enumerate(runs.items()):
        counts = np.array([run.losses.get(kind, 0) for kind in kinds])
        shares, (low, high) = counts / run.games, wilson_band(counts, run.games)
        rows = np.arange(len(kinds)) + (index + 0.5) * thickness - 0.4
        colour, errors = series_style(index)["color"], [shares - low, high - shares]
        bars[name] = ax.barh(rows, shares, 0.85 * thickness, xerr=errors, color=colour, ecolor="0.3")
        for row, share, end in zip(rows, shares, high, strict=True):
            ax.annotate(f"{share:.1%}", (end, row), (4, 0), textcoords="offset points", va="center", fontsize="small")
    if len(runs) > 1:
        side_legend(ax, bars)
    ax.set_yticks(range(len(kinds)), [plain(kind).replace(", ", ",\n") for kind in kinds])
    ax.set(ylim=(len(kinds) - 0.5, -0.5), xlim=(0, 1.2 * ax.get_xlim()[1]))
    finish(ax, "x", "x", title="Why games are lost", xlabel="share of all games, with 95% interval")
    return ax


def _guesses(results: Results, ax: Axes) -> None:
    guesses, won = results.frame["guesses"], results.frame["won"]
    last = max(int(guesses.quantile(0.995)), 1)
    edges = np.arange(0, last + (step := last // 40 + 1) + 1, step) - 0.5
    parts = [guesses[won].clip(upper=last), guesses[~won].clip(upper=last)]
    *_, bars = ax.hist(parts, edges.tolist(), stacked=True, color=PALETTE[:2], label=["won", "lost"], rwidth=0.85)
    plt.setp(bars[1], hatch="//", edgecolor="white", linewidth=0)  # type: ignore[index]
    ax.legend(frameon=False)
    ax.xaxis.set_major_locator(whole_ticks())
    ax.yaxis.set_major_locator(whole_ticks())
    beyond = " (the last bar includes more)" if guesses.max() > last else ""
    finish(ax, "y", title=f"{guesses.mean():.2f} guesses a game", xlabel=f"guesses{beyond}", ylabel="games")


def _opened(results: Results, ax: Axes) -> None:
    shares = results.frame["share_opened"][~results.frame["won"]]
    ax.hist(shares, 20, range=(0, 1), color=PALETTE[1], rwidth=0.85)
    ax.yaxis.set_major_locator(whole_ticks())
    finish(ax, "y", "x", title="How far lost games got", xlabel="share of the safe cells opened", ylabel="lost games")


def _rates(comparison: Comparison, ax: Axes) -> None:
    frame = comparison.frame
    texts = [f"{rate:.2%}" for rate in frame["win_rate"]]
    interval_rows(ax, list(frame["strategy"]), frame["win_rate"], frame["low"], frame["high"], texts)
    finish(ax, "x", "x", title="Win rate", xlabel="win rate, with 95% interval")


def _differences(comparison: Comparison, ax: Axes) -> None:
    baseline, others = comparison.frame["strategy"][0], comparison.frame[1:]
    points, low, high = (100 * others[name] for name in ("difference", "difference_low", "difference_high"))
    chances = ["p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}" for p_value in others["p_value"]]
    texts = [f"{difference:+.2f}, {chance}" for difference, chance in zip(points, chances, strict=True)]
    title = wrapped(f"Paired difference from {baseline}", 40)
    ax.axvline(0, color="0.5", linewidth=1)
    interval_rows(ax, list(others["strategy"]), points, low, high, texts)
    finish(ax, "x", title=title, xlabel="percentage points, with 95% interval")

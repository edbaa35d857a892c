"""Charts of a sweep: curves with 95% bands, and a heat map of first clicks."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from msolve.errors import MsolveError
from msolve.lab.naming import label, odds_note
from msolve.lab.published import Published
from msolve.lab.sweep import Sweep
from msolve.viz.charts import TITLE_WIDTH, finish, new_axes, percent_ticks, series_style, side_legend, whole_ticks
from msolve.viz.style import plain, wrapped
from msolve.wording import plural

_AXIS_LABELS = {
    "density": "mine density (share of the cells)",
    "size": "board size (width x height)",
    "first_click": "first-click rule",
}
Mark = tuple[int, Published, bool]  # a row of the frame, a figure for its board, and whether that is its strategy's
_PUBLISHED_MARKERS = "Ds^v<>opPX*h8d"
_MOST_MAPS = 12
_MOST_NUMBERED = 30  # cells along a side, beyond which their numbers would not fit


def sweep_chart(sweep: Sweep, ax: Axes | None, x: str | None, marks: Sequence[Mark]) -> Axes:
    axes = (*sweep.varied, "strategy")
    frame = sweep.frame.assign(
        size=[f"{width}x{height}" for width, height in zip(sweep.frame["width"], sweep.frame["height"], strict=True)],
        start=[f"{row},{col}" for row, col in zip(sweep.frame["start_row"], sweep.frame["start_col"], strict=True)],
    )
    keys = {name: _key(frame, name, sweep.varied) for name in axes}
    changing = [name for name in axes if keys[name].nunique() > 1]
    x = x or (changing or axes)[0]
    if x not in axes:
        raise MsolveError(f"x must be one of {', '.join(axes)}, not {x!r}")
    others = [name for name in changing if name != x]
    series = [", ".join(_name(name, keys[name][row]) for name in others) for row in frame.index]
    groups = {str(name): points for name, points in frame.groupby(np.array(series), sort=False)}
    title = _title(frame, changing) + ", scored without luck" * (sweep._score == "expected")
    title = "\n".join([title, *odds_note(frame)])
    if x == "start":
        return _maps(groups, ax, title)
    return _curves(groups, x, keys[x], new_axes(ax, (8.5, 4.5)), title, marks)


def _key(frame: pd.DataFrame, name: str, varied: tuple[str, ...]) -> pd.Series:
    """What tells a setting's values apart."""
    if name != "density":
        return frame[name].map(str)
    return (_shared_densities(frame) if "size" in varied else frame[name]).map("{:.1%}".format)


def _shared_densities(frame: pd.DataFrame) -> pd.Series:
    """One asked density rounds differently on each size, so the n-th points of all sizes share their mean.

    A small board can round two densities to one point. So they share it only if one density rounds to them all.
    """
    density, slack = frame["density"], 0.501 / (frame["width"] * frame["height"])
    place = density.groupby(frame["size"]).rank(method="dense")
    are_one = (density - slack).groupby(place).transform("max") <= (density + slack).groupby(place).transform("min")
    return density.groupby(place).transform("mean").where(are_one, density)


def _name(setting: str, value: str) -> str:
    return value if setting in ("strategy", "size") else f"{setting.replace('_', ' ')} {value}"


def _title(frame: pd.DataFrame, changing: list[str]) -> str:
    """What all the points share."""
    point = frame.iloc[0]
    shared = {
        "strategy": point["strategy"],
        "size": point["size"],
        "mines": plural(point["mines"], "mine"),
        "first_click": f"first click: {point['first_click']}",
    }
    texts = [text for name, text in shared.items() if frame[name].nunique() == 1]
    if "start" not in changing and pd.notna(point["start_row"]):
        texts.append(f"start {point['start']}")
    return f"{', '.join(texts)}\n{plural(point['games'], 'game')} a point, seed {point['seed']}".strip()


def _curves(
    groups: dict[str, pd.DataFrame], x: str, keys: pd.Series, ax: Axes, title: str, marks: Sequence[Mark]
) -> Axes:
    """Curves with bands along a number; points with bars along anything else."""
    values = next(iter(groups.values()))[x]
    numeric = values.dtype.kind in "iuf"
    places = {key: place for place, key in enumerate(keys.unique())}
    lines, across = [], dict[int, float]()
    for index, points in enumerate(groups.values()):
        style = series_style(index)
        if numeric:
            points = points.sort_values(x)
            at = points[x]
            lines += ax.plot(points[x], points["win_rate"], markersize=4, **style)
            ax.fill_between(points[x], points["low"], points["high"], color=style["color"], alpha=0.2, linewidth=0)
        else:
            at = keys[points.index].map(places) + 0.5 * ((index + 0.5) / len(groups) - 0.5)
            lines += ax.plot(at, points["win_rate"], linestyle="none", **style)
            ax.vlines(at, points["low"], points["high"], color=style["color"])
        across |= dict(at.items())
    if not numeric:
        ax.set_xticks(list(places.values()), [wrapped(key, max(80 // len(places), 10)) for key in places])
        ax.set_xlim(-0.5, len(places) - 0.5)
    elif values.dtype.kind != "f":
        ax.xaxis.set_major_locator(whole_ticks())
    keyed = dict(zip(groups, lines, strict=True)) if len(groups) > 1 else {}
    if keyed := keyed | _mark_published(marks, across, ax):
        side_legend(ax, keyed)
    title = wrapped(title, TITLE_WIDTH)
    labels = {"title": title, "xlabel": _AXIS_LABELS.get(x, plain(x)), "ylabel": "win rate, with 95% interval"}
    return finish(ax, "y", "xy" if x == "density" else "y", **labels)


def _mark_published(marks: Sequence[Mark], across: dict[int, float], ax: Axes) -> dict[str, Any]:
    """A hollow mark for each figure: on its own strategy's point, or else to the right of its board's last."""
    placed = {figure: (row, is_own) for row, figure, is_own in sorted(marks, key=lambda mark: mark[2])}
    keyed: dict[str, Any] = {}
    beside = Counter[int]()
    for figure, (row, is_own) in sorted(placed.items(), key=lambda item: -item[0].win_rate):
        name = f"{label(figure.strategy)}, published{' (second hand)' * figure.is_second_hand}"
        marker = keyed[name].get_marker() if name in keyed else _PUBLISHED_MARKERS[len(keyed)]
        (keyed[name],) = ax.plot(across[row], figure.win_rate, marker, color="0.15", fillstyle="none", markersize=8)
        beside[row] += not is_own
        keyed[name].set_transform(
            offset_copy(ax.transData, ax.get_figure(root=True), 10 * beside[row] * (not is_own), units="points")
        )
    if beside.total():
        left, right = ax.get_xlim()
        ax.set_xlim(left, right + 0.04 * max(beside.values()) * (right - left))
    return keyed


def _maps(groups: dict[str, pd.DataFrame], ax: Axes | None, title: str) -> Axes:
    if len(groups) > (most := _MOST_MAPS if ax is None else 1):
        raise MsolveError(f"this sweep has {len(groups)} maps of first clicks, and there is room for {most}; choose x")
    first = next(iter(groups.values()))
    rows, columns = (first[name].max() + 1 for name in ("start_row", "start_col"))
    cell = min(0.6, 12 / max(rows, columns))
    size = max(cell * columns + 2, 6), (max(cell * rows, 2) + 1.5) * len(groups)
    axes = [ax] if ax else plt.subplots(len(groups), figsize=size, layout="constrained", squeeze=False)[1][:, 0]
    for place, (name, points) in zip(axes, groups.items(), strict=True):
        _start_map(points, place, wrapped(f"{name}\n{title}".strip(), TITLE_WIDTH))
    return axes[0]


def _start_map(points: pd.DataFrame, ax: Any, title: str) -> None:
    rows, columns = points["start_row"].to_numpy(int), points["start_col"].to_numpy(int)
    rates = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    rates[rows, columns] = points["win_rate"]
    image = ax.imshow(rates, cmap="cividis")
    bar = ax.figure.colorbar(image, ax=ax, label="win rate", shrink=0.85)
    bar.formatter = percent_ticks()
    if max(rates.shape) <= _MOST_NUMBERED:
        size = "small" if max(rates.shape) <= 20 else "x-small"
        for row, col, rate in zip(rows, columns, points["win_rate"], strict=True):
            ink = "black" if image.norm(rate) > 0.55 else "white"
            ax.text(col, row, f"{100 * rate:.1f}", ha="center", va="center", color=ink, fontsize=size)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(whole_ticks(16))
    reach = np.maximum(points["high"] - points["win_rate"], points["win_rate"] - points["low"]).max()
    ax.set_title(f"{title}; 95% intervals within ±{100 * reach:.1f} points", fontsize="medium")
    ax.set(xlabel="column of the first click", ylabel="row of the first click")

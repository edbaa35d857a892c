"""The chart of a diagnosis."""

from textwrap import shorten

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from msolve.lab.gaps.report import GROUPINGS, Diagnosis, Grouping
from msolve.viz.charts import finish, new_axes
from msolve.viz.style import PALETTE, plain
from msolve.wording import plural


def diagnosis_chart(diagnosis: Diagnosis, ax: Axes | None, by: Grouping | None) -> Axes:
    title = plain(f"{diagnosis._title}\n{diagnosis._verdict}")
    if ax is None and by is None:
        tables = [diagnosis.by(name) for name in GROUPINGS]
        heights = [max(len(table), 1) for table in tables]
        size = 8, 1.9 + 0.36 * sum(heights)
        figure, axes = plt.subplots(2, figsize=size, layout="constrained", sharex=True, height_ratios=heights)
        for table, place in zip(tables, axes, strict=True):
            cost_bars(table, place)
        axes[0].set_xlabel("")
        figure.suptitle(title, fontsize="medium")
        return axes[0]
    table = diagnosis.by(by or "kind")
    ax = cost_bars(table, new_axes(ax, (8, min(1.8 + 0.36 * len(table), 16))))
    ax.set_title(title, fontsize="medium")
    return ax


def cost_bars(groups: pd.DataFrame, ax: Axes) -> Axes:
    """A bar for each group of `Diagnosis.by`, pale unless its interval leaves zero out."""
    cost, low, high = (100 * groups[name].to_numpy(float) for name in ("cost", "low", "high"))
    rows = np.arange(len(groups))
    ax.barh(rows, cost, 0.7, color=[(PALETTE[0], 1 if is_shown else 0.35) for is_shown in low * high > 0] or None)
    ax.hlines(rows, low, high, color="0.15")
    for row, points, end, moves in zip(rows, cost, np.maximum(high, 0), groups["moves"], strict=True):
        text = f"{points:z.2f} in {plural(moves, 'move')}"
        ax.annotate(text, (end, row), (5, 0), textcoords="offset points", va="center", fontsize="small")
    ax.axvline(0, color="0.5", linewidth=1)
    ax.set_yticks(rows, [plain(shorten(str(name), 40, placeholder="...")) for name in groups.index])
    ax.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    ax.update_datalim([(high.max(initial=0) + 0.3 * (high.max(initial=0) - low.min(initial=0)), 0)])
    ax.autoscale_view(scaley=False)
    return finish(
        ax,
        "x",
        xlabel="points of win rate lost, with 95% interval; pale if that includes zero",
        ylabel=f"by {groups.index.name}",
    )

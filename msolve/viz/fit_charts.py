"""The chart of a fit: the course of the search, and which parameters matter."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from msolve.lab.search.report import Fit
from msolve.viz.charts import finish, interval_rows, whole_ticks
from msolve.viz.style import PALETTE, plain


def fit_chart(fit: Fit, ax: Axes | None) -> Axes:
    title = plain(f"{fit._title}\n{fit._verdict}")
    if ax is not None:
        return finish(_ends(fit, ax), "x", title=title)
    layout: Any = [[str(at), "ends"] for at in range(len(fit._search.axes))]
    figure, panels = plt.subplot_mosaic(layout, figsize=(10, 1.6 + 1.6 * len(layout)), layout="constrained")
    for at, (name, _) in enumerate(layout):
        _course(fit, at, panels[name])
    panels["0"].set_title("The candidates, and the best estimate so far", fontsize="medium")
    panels[name].set_xlabel("generation")
    finish(_ends(fit, panels["ends"]), "x", title="One parameter at an end of its range")
    figure.suptitle(title, fontsize="medium")
    return panels["0"]


def _course(fit: Fit, at: int, ax: Axes) -> None:
    axis, numbers = fit._search.axes[at], np.arange(len(fit._search.course) + 1)
    tried = np.array([generation.candidates for generation in fit._search.course])[:, :, at]
    ax.scatter(numbers[1:].repeat(tried.shape[1]), tried, 8, "0.6", linewidths=0)
    estimates = [axis.value(axis.share(axis.start)), *(generation.estimate[at] for generation in fit._search.course)]
    ax.plot(numbers, estimates, color=PALETTE[0], marker="o", markevery=[0, -1])
    ax.update_datalim([(0, axis.low), (0, axis.high)])
    ax.autoscale_view()
    ax.xaxis.set_major_locator(whole_ticks())
    if axis.is_whole:
        ax.yaxis.set_major_locator(whole_ticks(5))
    finish(ax, "y", ylabel=plain(axis.name))


def _ends(fit: Fit, ax: Axes) -> Axes:
    if ends := fit._search.ends:
        names = [f"{end.parameter} = {end.value:.12g}" for end in ends]
        change, low, high = 100 * np.transpose([(end.change, end.low, end.high) for end in ends])
        ax.axvline(0, color="0.5", linewidth=1)
        interval_rows(ax, names, change, low, high, [f"{points:+z.2f}" for points in change])
    else:
        ax.set(xticks=[], yticks=[])
        ax.text(0.5, 0.5, "not tried", ha="center", transform=ax.transAxes)
    ax.set_xlabel("points against the search's values, with 95% interval")
    return ax

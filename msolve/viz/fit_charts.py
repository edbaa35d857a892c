"""The chart of a fit: the course of the search, and which parameters matter."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from msolve.lab.search.influence import Influence
from msolve.lab.search.report import Fit
from msolve.viz.charts import finish, interval_rows, whole_ticks
from msolve.viz.style import PALETTE, plain


def fit_chart(fit: Fit, ax: Axes | None) -> Axes:
    title = plain(f"{fit._title}\n{fit._verdict}")
    if ax is not None:
        return _worst_ends(fit, ax, title)
    size = 10, 1.1 + 2 * len(fit._axes)
    figure, panels = plt.subplots(len(fit._axes), 2, figsize=size, layout="constrained", squeeze=False)
    for at, (course, effect) in enumerate(panels):
        _course(fit, at, course)
        _effect(fit, at, effect)
    for effect in panels[1:, 1]:
        effect.sharey(panels[0, 1])
    panels[0, 1].autoscale(axis="y")
    panels[0, 0].set_title("The candidates, and the best estimate so far", fontsize="medium")
    panels[0, 1].set_title("The win rate against that at the fitted value, as a parabola", fontsize="medium")
    panels[-1, 0].set_xlabel("generation")
    figure.suptitle(title, fontsize="medium")
    return panels[0, 0]


def _course(fit: Fit, at: int, ax: Axes) -> None:
    axis, numbers = fit._axes[at], np.arange(len(fit._course) + 1)
    tried = np.array([generation.candidates for generation in fit._course])[:, :, at]
    ax.scatter(numbers[1:].repeat(tried.shape[1]), tried, 8, "0.6", linewidths=0)
    estimates = [axis.value(axis.share(axis.start)), *(generation.estimate[at] for generation in fit._course)]
    ax.plot(numbers, estimates, color=PALETTE[0], marker="o", markevery=[0, -1])
    ax.update_datalim([(0, axis.low), (0, axis.high)])
    ax.autoscale_view()
    ax.xaxis.set_major_locator(whole_ticks())
    if axis.is_whole:
        ax.yaxis.set_major_locator(whole_ticks(5))
    finish(ax, "y", ylabel=plain(axis.name))


def _effect(fit: Fit, at: int, ax: Axes) -> None:
    axis, influence = fit._axes[at], fit._influences[at]
    change, reach = 100 * influence.change, 100 * _shown_reach(influence)
    ax.plot(influence.values, change, color=PALETTE[0])
    ax.fill_between(influence.values, change - reach, change + reach, color=PALETTE[0], alpha=0.2, linewidth=0)
    ax.plot(fit.parameters[axis.name], 0, "o", color=PALETTE[0])
    ax.update_datalim([(axis.low, 0), (axis.high, 0)])
    ax.autoscale_view()
    if axis.is_whole:
        ax.xaxis.set_major_locator(whole_ticks())
    verdict = "matters" if influence.matters else "no effect shown"
    finish(ax, "y", xlabel=f"{plain(axis.name)}: {verdict}", ylabel="points")


def _worst_ends(fit: Fit, ax: Axes, title: str) -> Axes:
    ends = [
        (it.values[it.worst], 100 * it.change[it.worst], 100 * _shown_reach(it)[it.worst]) for it in fit._influences
    ]
    values, change, reach = np.transpose(ends)
    ax.axvline(0, color="0.5", linewidth=1)
    interval_rows(ax, list(fit.parameters), change, change - reach, change + reach, [f"at {it:g}" for it in values])
    return finish(ax, "x", title=title, xlabel="points against the fitted value, at the worse end of those tried")


def _shown_reach(influence: Influence) -> np.ndarray:
    return np.minimum(influence.reach, 1)

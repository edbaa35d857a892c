"""The risk of a game's moves over time."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from msolve.reviews.text import headline
from msolve.viz.charts import TITLE_WIDTH, finish, new_axes, whole_ticks
from msolve.viz.style import PALETTE, plain, wrapped

if TYPE_CHECKING:
    from msolve.reviews.review import Review

_WIDTH, _HEIGHT = 8.5, 3.4  # inches, for one game
_STYLES = {
    "proven": ("|", "0.55"),
    "first click": ("s", PALETTE[2]),
    "forced guess": ("o", PALETTE[0]),
    "needless guess": ("D", PALETTE[1]),
}


def risk_chart(review: Review, ax: Axes | None) -> Axes:
    """A stem for each move, over the seconds of a timed game and else over the moves."""
    ax, frame = new_axes(ax, (_WIDTH, _HEIGHT)), review.frame
    is_timed = review.summary["seconds"] > 0
    top = min(1.15 * max([0.1, *frame["risk"].dropna()]), 1)
    when, risk = frame["seconds" if is_timed else "move"], frame["risk"].fillna(top)  # an unknown one above all others
    for verdict, (marker, colour) in _STYLES.items():
        if (chosen := frame["verdict"] == verdict).any():
            ax.vlines(when[chosen], 0, risk[chosen], color=colour, linewidth=1.2)
            ax.plot(when[chosen], risk[chosen], marker, color=colour, label=verdict, clip_on=False, zorder=3)
    if (unknown := frame["verdict"].isna()).any():
        ax.vlines(when[unknown], 0, top, "0.8", ":", label="not graded")
    if (fatal := frame["mine"]).any():
        ax.plot(when[fatal], risk[fatal], "kx", markersize=13, label="hit a mine", clip_on=False, zorder=4)
    ax.set_ylim(0, top * (1.1 if review.replay.notice else 1))
    if not is_timed:
        ax.xaxis.set_major_locator(whole_ticks())
    if len(frame):
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    title = "\n".join(filter(None, [headline(review.summary), fill(review.replay.notice or "", 80)]))
    finish(ax, "y", "y", title=plain(title), xlabel="seconds" if is_timed else "move", ylabel="risk of a mine")
    ax.yaxis.set_visible(not review.replay.notice)
    return ax


def risk_charts(named: Sequence[tuple[str, Review]]) -> Figure:
    """The charts of several games, one below the other, each under its name."""
    figure, axes = plt.subplots(len(named), figsize=(_WIDTH, _HEIGHT * len(named)), layout="constrained", squeeze=False)
    for (name, review), ax in zip(named, axes.flat, strict=True):
        risk_chart(review, ax)
        ax.set_title(f"{wrapped(name, TITLE_WIDTH)}\n{ax.get_title()}", fontsize="medium")
    return figure

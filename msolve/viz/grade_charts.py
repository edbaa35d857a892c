"""The chart of a player's grades."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from msolve.lab.grading.report import FIGURES, Grades
from msolve.viz.charts import finish, interval_rows
from msolve.viz.style import plain

_LABELS = "right moves, in percent", "excess risk, in points", "regret, in points"


def grades_chart(grades: Grades, ax: Axes | None) -> Axes:
    levels, title = grades.by_level, plain(grades._title)
    shown = [(name, label) for name, label in zip(FIGURES, _LABELS, strict=True) if levels[name].notna().any()]
    if ax is None:
        size = 1.5 + 2.8 * len(shown), 1.4 + 0.5 * len(levels)
        figure, [axes] = plt.subplots(1, len(shown), figsize=size, layout="constrained", sharey=True, squeeze=False)
        figure.suptitle(title, fontsize="medium")
    else:
        axes = [ax]
        ax.set_title(title)
    names = [f"{level} {reasoning}" for level, reasoning in levels["reasoning"].items()]
    for panel, (name, label) in zip(axes, shown, strict=False):
        mean, low, high = (100 * levels[name + end] for end in ("", "_low", "_high"))
        interval_rows(panel, names, mean, low, high, [f"{value:.1f}" for value in mean])
        widest = 100 if name == "correct" else high.max()
        finish(panel, "x", xlabel=f"{label},\nwith 95% interval").set_xlim(-0.08 * widest, 1.08 * widest)
    return axes[0]

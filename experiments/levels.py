"""Which share of the moves needs each level of reasoning, as the mines grow denser? `--games` is for each density."""

import numpy as np
import pandas as pd
from _common import arguments, save

import msolve
from msolve.lab.grading.drawing import stepwise, watched
from msolve.lab.grading.levels import LEVELS, level_of
from msolve.parallel.runner import Runner
from msolve.viz.charts import finish, new_axes
from msolve.viz.style import PALETTE


def moves_by_level(setup, games):
    """[game, level - 1], for the moves after the first click."""
    counts = []
    for _, replay, stuck in watched(setup, games):
        levels = [level_of(msolve.analyze(choice.position, "sweep")) for choice in stuck]
        counts.append(np.bincount(levels + [1] * (len(replay.moves) - 1 - len(stuck)), minlength=6)[1:])
    return counts


args = arguments(__doc__, games=500, seed=5300)
rows, totals = [], range(48, 180, 12)
with Runner(args.games * len(totals), args.workers, None, True) as runner:
    for mines in totals:
        job = stepwise(msolve.Rules(width=30, height=16, mines=mines, first_click="opening"), args.seed).job(
            moves_by_level
        )
        counts = np.vstack(runner.map(job, range(args.games)))
        moves = counts.sum(axis=1)
        for level, of_level in zip(LEVELS, counts.T, strict=True):
            share = of_level.sum() / moves.sum()
            reach = 1.96 * np.linalg.norm(of_level - share * moves) / moves.sum()  # of a ratio, over games
            rows.append(
                (mines / 480, level, args.games, args.seed, of_level.sum(), share, share - reach, share + reach)
            )
table = pd.DataFrame(rows, columns=["density", "level", "games", "seed", "moves", "share", "low", "high"])

ax = new_axes(None)
for (level, curve), colour in zip(table[table["moves"] > 0].groupby("level"), PALETTE, strict=False):
    ax.plot("density", "share", "o-", data=curve, color=colour, label=f"{level} {LEVELS[level]}")
    ax.fill_between("density", "low", "high", data=curve, color=colour, alpha=0.2, linewidth=0)
ax.set(
    yscale="log",
    ylim=(1e-4, 1.5),
    title=f"The weakest reasoning for each move: 30x16 with an opening, seed {args.seed}",
)
ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
save(
    "levels",
    args.out,
    table,
    finish(ax, "y", "x", xlabel="mine density", ylabel="share of the moves, with 95% interval"),
)

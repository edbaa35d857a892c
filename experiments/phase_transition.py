"""How far does deduction alone get as the mines grow denser, and how hard does the SAT solver work for it?

Each game opens an area in the middle of a square board. It then opens all that `deduce` proves safe, round after round,
until a guess would be due. The question is that of Dempsey and Guinn, "A Phase Transition in Minesweeper" (2020).
"""

import matplotlib.pyplot as plt
import pandas as pd
from _common import arguments, save
from joblib import Parallel, delayed
from scipy.stats import t

import msolve
from msolve.viz.charts import finish, series_style

SIDES = (16, 32, 64)
DENSITIES = [percent / 100 for percent in range(10, 36, 2)]
MEASURES = {
    "share_deduced": "Safe cells opened before the first guess",
    "solver_calls": "Solver calls in a game, for each cell",
    "conflicts": "Conflicts in a game, for each cell",
}


def play_by_deduction(side, density, seed, number):
    rules = msolve.Rules(width=side, height=side, mines=round(density * side**2), first_click="opening")
    game, safe, calls, conflicts = msolve.Game(rules, seed=seed, game=number), [(side // 2, side // 2)], 0, 0
    while safe:
        for cell in safe:
            if not game.over:
                game.open(cell)
        deduced = msolve.deduce(game.position)
        safe, calls, conflicts = deduced.safe, calls + deduced.stats.solver_calls, conflicts + deduced.stats.conflicts
    return side, density, game.opened / rules.safe_cells, calls / side**2, conflicts / side**2


args = arguments(__doc__, games=100, largest=64, seed=3300)
jobs = [(side, density) for side in SIDES if side <= args.largest for density in DENSITIES]
played = Parallel(args.workers or -1)(
    delayed(play_by_deduction)(*job, args.seed, number) for job in jobs for number in range(args.games)
)
games = pd.DataFrame(played, columns=["side", "density", *MEASURES]).groupby(["side", "density"])
margins = (t.ppf(0.975, args.games - 1) * games.sem()).add_suffix("_margin")
table = games.mean().join(margins).reset_index().assign(games=args.games, seed=args.seed)

figure, axes = plt.subplots(1, 3, figsize=(12, 4), layout="constrained")
for ax, (measure, title) in zip(axes, MEASURES.items(), strict=True):
    for index, (side, rows) in enumerate(table.groupby("side")):
        style, mean, margin = series_style(index), rows[measure], rows[f"{measure}_margin"]
        ax.plot(rows.density, mean, label=f"{side}x{side}", markersize=4, **style)
        ax.fill_between(rows.density, mean - margin, mean + margin, color=style["color"], alpha=0.2, linewidth=0)
    finish(ax, "y", "xy" if ax is axes[0] else "x", title=title, xlabel="mine density").set_ylim(0)
axes[0].legend(frameon=False)
figure.suptitle(f"Deduction from an opening in the middle: {args.games} games a point, seed {args.seed}, 95% intervals")
save("phase_transition", args.out, table, figure)

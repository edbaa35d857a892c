"""How often does each built-in strategy win, on each level and under each first-click rule?"""

import matplotlib.pyplot as plt
import pandas as pd
from _common import arguments, save

import msolve
from msolve.board import FIRST_CLICKS, LEVELS
from msolve.strategies.registry import OURS
from msolve.viz.charts import finish, interval_rows

args = arguments(__doc__, games=5_000, seed=2101)
tables = []
for level in LEVELS:
    rules = msolve.Rules.level(level)
    swept = msolve.sweep(rules, list(OURS), args.games, args.seed, first_click=FIRST_CLICKS, workers=args.workers)
    tables.append(swept.frame.assign(level=level))
columns = ["level", "first_click", "strategy", "seed", "games", "wins", "win_rate", "low", "high", "mean_guesses"]
table = pd.concat(tables)[columns]

figure, axes = plt.subplots(3, 3, figsize=(12, 9), sharex=True, sharey=True, layout="constrained")
for ax, ((level, rule), rows) in zip(axes.flat, table.groupby(["level", "first_click"], sort=False), strict=True):
    texts = [
        f"{row.win_rate:.1%} ± {100 * max(row.high - row.win_rate, row.win_rate - row.low):.1f}"
        for row in rows.itertuples()
    ]
    interval_rows(ax, list(rows.strategy), rows.win_rate, rows.low, rows.high, texts)
    finish(ax, "x", "x", title=str(msolve.Rules.level(level, rule)), xlabel="win rate, with 95% interval")
    ax.set(xlim=(-0.16, 1.16), xticks=[0, 0.2, 0.4, 0.6, 0.8, 1])
    ax.label_outer()
figure.suptitle(f"Win rate by level and first-click rule: {args.games:,} games a point, seed {args.seed}")
save("strategies_by_level", args.out, table, figure)

"""Do the strategies from the literature win as often here as their sources say? `--store DIR` resumes.

`--games` is for a first-hand figure on expert, where it gives ± 0.15 points. Smaller boards need fewer for that.
"""

from pathlib import Path

import pandas as pd
from _common import arguments, save

import msolve
from msolve.lab.published import PUBLISHED
from msolve.viz.charts import finish, interval_rows, new_axes

args = arguments(__doc__, games=180_000, seed=3100, store="")
rows = []
for number, figure in enumerate(PUBLISHED):
    rules, score = figure.rules, "expected" if figure.strategy.deduction == "exact" else "wins"
    share = 2.5 if score == "wins" else 0.4 if figure.is_second_hand else 1 if rules.width == 30 else 0.6
    how = {"score": score, "workers": args.workers, "out": Path(args.store, str(number)) if args.store else None}
    run = msolve.simulate(rules, figure.strategy, max(round(share * args.games), 1), args.seed, **how)
    reach = figure.reach or 0  # the interval of the difference takes in the source's own, where that is known
    below, above = ((end - run.win_rate) ** 2 + reach**2 for end in run.interval)
    difference = run.win_rate - figure.win_rate
    rows.append(
        {"strategy": run.name, "rules": str(rules), "score": score, "games": run.games, "seed": args.seed}
        | {"win_rate": run.win_rate, "low": run.interval[0], "high": run.interval[1], "fallbacks": run.fallbacks}
        | {"published": figure.win_rate, "source": figure.source, "second_hand": figure.is_second_hand}
        | {
            "difference": difference,
            "difference_low": difference - below**0.5,
            "difference_high": difference + above**0.5,
        }
    )
table = pd.DataFrame(rows)
table["differs"] = table["difference_low"] * table["difference_high"] > 0

names = [f"{row.strategy}, {row.rules}{', second hand' * row.second_hand}" for row in table.itertuples()]
texts = [f"{row.win_rate:.2%} against {row.published:.2%}" for row in table.itertuples()]
points, low, high = (100 * table[column] for column in ("difference", "difference_low", "difference_high"))
ax = new_axes(None, (10, 11))
ax.axvline(0, color="0.5", linewidth=1)
interval_rows(ax, names, points, low, high, texts)
title = f"The win rate here less the published one, seed {args.seed}"
finish(ax, "x", title=title, xlabel="percentage points, with 95% interval")
save("literature", args.out, table, ax)

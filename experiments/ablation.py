"""What does each part of `best` add on expert? Each is switched off in turn, on the same boards."""

from _common import arguments, save

import msolve
from msolve.viz.charts import finish, interval_rows, new_axes

args = arguments(__doc__, games=30_000, seed=2701)
changes = {
    "best": {},
    "no lookahead": {"candidates": 0},
    "no endgame search": {"endgame_layouts": 0, "narrow_layouts": 0},
    "no narrow search": {"narrow_layouts": 0},
    "no network, no third move": {"learned": 0},
    "no third move": {"third_move": 0},
    "no 50/50 detection": {"coin_flips": 0},
    "dead cells not skipped": {"skip_dead": 0},
    "sealed regions not solved apart": {"sealed": 0},
}
rules = msolve.Rules.expert()
variants = {name: msolve.strategy("best", **change) for name, change in changes.items()}
table = msolve.expected_wins(rules, variants, args.games, args.seed, workers=args.workers)

parts = table[1:].sort_values("difference")
points, low, high = (100 * parts[column] for column in ("difference", "difference_low", "difference_high"))
ax = new_axes(None)
ax.axvline(0, color="0.5", linewidth=1)
interval_rows(ax, list(parts["strategy"]), points, low, high, [f"{change:+z.2f}" for change in points])
title = f"best with one part switched off: {rules}\n{args.games:,} games each on the same boards, seed {args.seed}"
finish(ax, "x", title=title, xlabel="change of win rate in percentage points, with 95% interval")
save("ablation", args.out, table, ax)

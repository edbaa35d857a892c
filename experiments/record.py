"""How often do the strategies win? `--headline` sizes the run of `best` on expert, and `--store DIR` resumes."""

from pathlib import Path

import pandas as pd
from _common import arguments, save

import msolve
from msolve import Rules

args = arguments(__doc__, games=500_000, headline=2_000_000, seed=7000, store="")
dense, large = Rules(width=30, height=16, mines=130), Rules(width=50, height=50, mines=500)
runs = [
    ("best", Rules.expert(), args.headline / args.games),
    ("lookahead", Rules.expert(), 1),
    ("safest", Rules.expert(), 1),
    *(("best", rules, 1) for rules in (Rules.expert("opening"), Rules.intermediate(), Rules.beginner())),
    *((name, *run) for run in ((dense, 0.06), (large, 0.02)) for name in ("best", "safest")),
]
rows, seed = [], args.seed
for name, rules, share in runs:
    out = Path(args.store, f"{name}-{rules.width}-{rules.mines}-{rules.first_click}-{seed}") if args.store else None
    run = msolve.simulate(rules, name, max(round(share * args.games), 1), seed, workers=args.workers, out=out)
    fallbacks = run.frame["fallbacks"].sum()
    rows.append((run.name, str(rules), seed, run.games, run.wins, run.win_rate, *run.interval, fallbacks))
columns = ["strategy", "rules", "seed", "games", "wins", "win_rate", "low", "high", "fallbacks"]
save("record", args.out, pd.DataFrame(rows, columns=columns))

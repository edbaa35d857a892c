"""What does version 3 of `best` gain over version 2, on the same boards and without luck? `--store DIR` resumes."""

from pathlib import Path

import pandas as pd
from _common import arguments, save

import msolve
from msolve import Rules

args = arguments(__doc__, games=150_000, seed=4300, store="")
shares = {
    Rules.expert(): 1,
    Rules.expert("opening"): 0.2,
    Rules.intermediate(): 0.3,
    Rules.beginner(): 0.3,
    Rules(width=30, height=16, mines=130): 0.02,
}
players, rows = [msolve.strategy("best", version=version) for version in (2, 3)], []
for rules, share in shares.items():
    out = Path(args.store, f"{rules.width}-{rules.mines}-{rules.first_click}") if args.store else None
    games = max(round(share * args.games), 2)
    comparison = msolve.compare(rules, players, games, args.seed, score="expected", workers=args.workers, out=out)
    points = {name: 100 * comparison.pairs[name][0] for name in ("difference", "low", "high")}
    rows.append({"rules": str(rules), "seed": args.seed, "games": games, **points})
save("version_gain", args.out, pd.DataFrame(rows).round(3))

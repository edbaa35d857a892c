"""What does `deep` gain over `best`, and on which kinds of move?

Counting wins would take weeks, and so would playouts by `deep`. So `deep` is diagnosed with `best` as the reference,
and the signs are turned: each move that `best` would not have made is played out against its move, by `best`.
"""

import pandas as pd
from _common import arguments, save

import msolve
from msolve import Rules

SHARES = {  # of --games
    Rules.expert(): 1,
    Rules.expert("opening"): 0.1,
    Rules.intermediate(): 0.15,
    Rules.beginner(): 0.3,
}

args = arguments(__doc__, games=6_000, playouts=200, seed=6100)
tables = []
for rules, share in SHARES.items():
    games = max(round(share * args.games), 2)
    found = msolve.diagnose(rules, "deep", "best", games, args.seed, playouts=args.playouts, workers=args.workers)
    for by, grouping in {"nothing": lambda position: "all", "kind": "kind", "phase": "phase"}.items():
        groups = found.by(grouping).rename_axis("group").reset_index()
        gains = {"gain": -groups["cost"], "low": -groups["high"], "high": -groups["low"]}
        tables.append(groups.assign(rules=str(rules), games=games, seed=args.seed, by=by, **gains))
columns = ["rules", "games", "seed", "by", "group", "moves", "gain", "low", "high"]
save("deep", args.out, pd.concat(tables)[columns])

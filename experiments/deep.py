"""What does `deep` gain over `best`, and on which kinds of move? It takes about 90 CPU-minutes.

Counting wins would take weeks, and so would playouts by `deep`. So `deep` is diagnosed with `best` as the reference,
and the signs are turned: each move that `best` would not have made is played out against its move, by `best`.
"""

import numpy as np
import pandas as pd
from _common import arguments, save
from scipy.stats import t

import msolve
from msolve import Rules

SHARES = {Rules.expert(): 1, Rules.expert("opening"): 0.1, Rules.intermediate(): 0.15, Rules.beginner(): 0.3}


def gain_of(moves, games):
    """With Student's interval. That of `diagnose` allows for an unseen move worth a whole game, so it is wider."""
    gains = np.bincount(moves["game"].astype(int), -moves["cost"].astype(float), games)
    reach = t.ppf(0.975, games - 1) * gains.std(ddof=1) / games**0.5
    return {"moves": len(moves), "gain": gains.mean(), "low": gains.mean() - reach, "high": gains.mean() + reach}


args = arguments(__doc__, games=6_000, playouts=200, seed=6100)
rows = []
for rules, share in SHARES.items():
    games = max(round(share * args.games), 2)
    moves = msolve.diagnose(rules, "deep", "best", games, args.seed, playouts=args.playouts, workers=args.workers).frame
    for group, some in [("all", moves), *moves.groupby("kind"), *moves.groupby("phase")]:
        rows.append({"rules": str(rules), "games": games, "seed": args.seed, "group": group, **gain_of(some, games)})
save("deep", args.out, pd.DataFrame(rows))

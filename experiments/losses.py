"""Why does each built-in strategy lose on expert?"""

import matplotlib.pyplot as plt
import pandas as pd
from _common import arguments, save

import msolve
from msolve.lab.statistics import wilson
from msolve.strategies.registry import OURS

args = arguments(__doc__, games=20_000, seed=2104)
rules = msolve.Rules.expert()
comparison = msolve.compare(rules, list(OURS), args.games, args.seed, workers=args.workers)

rows = [
    (str(rules), name, args.seed, args.games, loss, count, count / args.games, *wilson(count, args.games))
    for name, results in comparison.results.items()
    for loss, count in results.losses.items()
]
table = pd.DataFrame(rows, columns=["rules", "strategy", "seed", "games", "loss", "lost", "share", "low", "high"])
ax = plt.subplots(figsize=(9, 6), layout="constrained")[1]
save("losses", args.out, table, comparison.plot(ax, kind="losses"))

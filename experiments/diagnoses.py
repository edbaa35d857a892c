"""Where does each published strategy lose expert games against `best`?"""

import matplotlib.pyplot as plt
import pandas as pd
from _common import arguments, save

import msolve

SHARES = {"tu": 1, "minesolve": 1, "studholme": 0.5, "dssp": 0.125}  # of --games; a wide gap needs fewer

args = arguments(__doc__, games=16_000, seed=5200)
figure, axes = plt.subplots(len(SHARES), figsize=(8, 12), layout="constrained")
tables = []
for (name, share), ax in zip(SHARES.items(), axes, strict=True):
    games = max(round(share * args.games), 1)
    found = msolve.diagnose(msolve.Rules.expert(), name, "best", games, args.seed, workers=args.workers)
    found.plot(ax)
    for by, grouping in {"nothing": lambda position: "all", "kind": "kind", "phase": "phase"}.items():
        groups = found.by(grouping).rename_axis("group").reset_index()
        tables.append(groups.assign(strategy=name, games=games, seed=args.seed, by=by))
columns = ["strategy", "games", "seed", "by", "group", "moves", "cost", "low", "high"]
save("diagnoses", args.out, pd.concat(tables)[columns], figure)

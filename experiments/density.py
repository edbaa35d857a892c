"""How does the win rate fall as a 30x16 board fills with mines?"""

from _common import arguments, save

import msolve
from msolve.strategies.registry import OURS

args = arguments(__doc__, games=1_500, seed=2102)
rules = msolve.Rules.expert()
densities = [percent / 100 for percent in range(2, 30, 2)]
swept = msolve.sweep(rules, list(OURS), args.games, args.seed, density=densities, workers=args.workers)

ax = swept.plot()
expert = rules.mines / (rules.width * rules.height)
ax.axvline(expert, color="0.5", linestyle=":", linewidth=1)
ax.annotate("expert", (expert, 0.1), (-4, 0), textcoords="offset points", ha="right", color="0.3")
save("density", args.out, swept.frame.drop(columns=["start_row", "start_col"]), ax)

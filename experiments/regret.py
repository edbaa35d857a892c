"""How much win chance does each strategy give away in a move, on `--games` solved expert endgames?"""

from _common import arguments, save

import msolve

args = arguments(__doc__, games=300, seed=2702)
players = {name: name for name in ("random", "safest", "lookahead", "best")}
players["best without endgame search"] = msolve.strategy("best", endgame_layouts=0, narrow_layouts=0)
moves = msolve.regret(players, msolve.Rules.expert(), args.games, args.seed)
table = moves.groupby("strategy", sort=False)["regret"].agg(
    endgames="size", mean_regret="mean", perfect_moves=lambda regrets: (regrets == 0).mean()
)
save("regret", args.out, table.assign(seed=args.seed).reset_index())

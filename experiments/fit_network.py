"""Fit the network that msolve ships, on self-play of the one that it ships now, in about 100 CPU-minutes and 8 GB.

Each seed plays `--games` expert games, and other boards in proportion. Earlier rounds' positions stay in the store.
The shipped network has seen the lab's boards of seeds 300 to 419, so measure it on others.
"""

from _common import arguments

import msolve
from msolve import Rules

args = arguments(__doc__, games=4_000, first_seed=300, seeds=120)
shares = {
    Rules.expert(): 1,
    Rules.expert("opening"): 0.1,
    Rules.intermediate(): 0.2,
    Rules.beginner(): 0.2,
    Rules(width=30, height=16, mines=130): 0.01,
    Rules(width=50, height=50, mines=500): 0.0025,
}
boards = {rules: max(round(share * args.games), 1) for rules, share in shares.items()}
seeds = range(args.first_seed, args.first_seed + args.seeds)
path = args.out / "msolve" / "strategies" / "builtin" / "network.json"
path.parent.mkdir(parents=True, exist_ok=True)
msolve.tune(boards, seeds=seeds, store=args.out / "runs" / "self-play", resume=True, out=path, workers=args.workers)
print(f"wrote {path}")

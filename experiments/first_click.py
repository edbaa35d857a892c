"""Where should the first click go on expert? The board is symmetric, so its top left quarter answers."""

from _common import arguments, save

import msolve

args = arguments(__doc__, games=10_000, seed=2103)
swept = msolve.sweep(
    msolve.Rules.expert(),
    "safest",
    args.games,
    args.seed,
    start="quarter",
    first_click=["safe", "opening"],
    workers=args.workers,
)
save("first_click", args.out, swept.frame.drop(columns=["density", "fallbacks"]), swept.plot())

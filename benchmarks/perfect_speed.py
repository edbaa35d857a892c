"""What does perfect play of a board cost on one core, in calls? Needs the extra `bench`.

The first click is safe. Each figure is the median of the rounds, and each round has its own measure of a call.
"""

from functools import partial

import numpy as np
import pandas as pd
from _common import arguments, save
from _timing import call_seconds, seconds

import msolve

BOARDS = [(4, 4, 4), (4, 4, 8), (10, 2, 4), (6, 6, 4), (5, 5, 4), (5, 5, 5)]
solve = partial(msolve.perfect_play, workers=1, progress=False)


def measure(width, height, mines):
    perfect = solve(rules := msolve.Rules(width=width, height=height, mines=mines))  # which also loads the kernels
    times = np.array([(seconds(solve, rules), call_seconds()) for _ in range(args.rounds)])
    figures = {"seconds": np.median(times[:, 0]).round(2), "calls": round(np.median(times[:, 0] / times[:, 1]))}
    counts = {name: getattr(perfect, name) for name in ("wins", "layouts", "steps")}
    return {"board": f"{width}x{height}/{mines}", **counts, **figures}


args = arguments(__doc__, boards=len(BOARDS), rounds=3)
save("perfect_speed", args.out, pd.DataFrame(measure(*board) for board in BOARDS[: args.boards]))

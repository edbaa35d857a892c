"""How does `msolve simulate` use time and memory? Needs two idle cores, and Linux.

Every figure is of a whole command in a fresh process, start-up included, with the kernels already compiled.
"""

import numpy as np
import pandas as pd
from _common import arguments, save
from _launch import launch

import msolve


def least_likely(analysis, rng):
    """The one-line NumPy heuristic that is timed."""
    return divmod(np.nanargmin(analysis.probabilities), analysis.position.width)


def measure(run, strategy, games, workers, level="expert"):
    options = f"--level {level} --games {games} --workers {workers} --seed {args.seed} --no-progress"
    figures = launch(["simulate", "--strategy", strategy, *options.split()])
    del figures["refused"]
    return {"run": run, "level": level, "games": games, "workers": workers} | figures


if __name__ == "__main__":
    args = arguments(__doc__, games=100_000, seed=2106)
    msolve.simulate(msolve.Rules.beginner(), "safest", 1)
    own = f"{__file__}:least_likely"
    runs = [
        *(measure("safest", "safest", args.games, workers) for workers in (1, 2)),
        measure("own heuristic", own, args.games // 10 + 1, 1),
        *(measure("memory", "safest", games, 2, "beginner") for games in (args.games, 10 * args.games)),
    ]
    save("scaling", args.out, pd.DataFrame(runs).round(2))

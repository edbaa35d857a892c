"""How does `msolve simulate` use time and memory? Needs two idle cores, and Linux or macOS.

Every figure is of a whole command in a fresh process, start-up included, with the kernels already compiled.
"""

import os
import subprocess
import sys
import time

import numpy as np
import pandas as pd
from _common import arguments, save

import msolve


def least_likely(analysis, rng):
    """The one-line NumPy heuristic that is timed."""
    return divmod(np.nanargmin(analysis.probabilities), analysis.position.width)


def measure(run, strategy, games, workers, level="expert"):
    options = f"--level {level} --games {games} --workers {workers} --seed {args.seed} --no-progress"
    command = [sys.executable, "-m", "msolve", "simulate", "--strategy", strategy, *options.split()]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{run} failed")
    seconds, cpu_seconds = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    figures = {
        "seconds": seconds,
        "cpu_seconds": cpu_seconds,
        "games_per_second": games / seconds,
        "peak_mb": megabytes,
    }
    return {"run": run, "level": level, "games": games, "workers": workers} | figures


if __name__ == "__main__":
    args = arguments(__doc__, games=200_000, seed=2106)
    msolve.simulate(msolve.Rules.beginner(), "safest", 1)
    own = f"{__file__}:least_likely"
    runs = [
        measure("warm start", "safest", 10, 2),
        *(measure("safest", "safest", args.games, workers) for workers in (1, 2)),
        *(measure("own heuristic", own, args.games // 2, workers) for workers in (1, 2)),
        *(measure("memory", "safest", games, 2, "beginner") for games in (args.games // 2, 5 * args.games)),
    ]
    save("scaling", args.out, pd.DataFrame(runs).round(2))

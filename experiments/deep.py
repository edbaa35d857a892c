"""What does `deep` gain over version 2 of `best`, and what does it cost? `--store DIR` resumes.

Counting wins would take weeks. But a strategy's gain over a base is the mean, over its own games, of what its
differing moves add if the base plays on. Each such term comes from fresh playouts of the base, paired and without luck.
"""

import runpy
import time

import numpy as np
import pandas as pd
from _common import ROOT, arguments, save
from joblib import Memory, Parallel, delayed
from scipy.stats import t

import msolve
from msolve import Rules, kernels
from msolve.strategies.player import Player

RUNS = {  # and their shares of --games
    Rules.expert(): 1,
    Rules.expert("opening"): 0.25,
    Rules.intermediate(): 0.5,
    Rules.beginner(): 1,
    Rules(width=30, height=16, mines=130): 0.05,
}
BASE, BATCH = msolve.strategy("best", version=2), 20


def play_batch(rules, seed, games, layouts):
    """For each game: its differing moves, their gain in points, and its cost in calls."""
    deep, base = Player(rules, msolve.strategy("deep"), seed), BASE._guesser(rules.shape)
    timing = runpy.run_path(str(ROOT / "benchmarks" / "_timing.py"))
    loop, call, rows = kernels.PlayoutLoop(base.searcher), timing["call_seconds"](timing["POSITIONS"][:100]), []
    for game in games:
        began = time.process_time()
        replay = deep.replay(game)
        calls, gains = (time.process_time() - began) / call, []
        for step in (step for step, move in enumerate(replay.moves) if move.guess):
            position, cell = replay.position(step), replay.moves[step].cell
            if (usual := msolve.advise(position, BASE).cell) != cell:
                first = (1_000 * game + step) * layouts
                scores = loop.scores(position, [cell, usual], seed, range(first, first + layouts)).mean(axis=0)
                risks = msolve.analyze(position, "sweep").probabilities
                gains.append(100 * (scores[0] * (1 - risks[cell]) - scores[1] * (1 - risks[usual])))
        rows.append((len(gains), sum(gains), calls))
    return rows


def summary(rules, games):
    batches = [range(first, min(first + BATCH, games)) for first in range(0, games, BATCH)]
    play = delayed(Memory(args.store or None, verbose=0).cache(play_batch))
    played = Parallel(args.workers or -1)(play(rules, args.seed, batch, args.layouts) for batch in batches)
    moves, gains, calls = np.concatenate(played).T
    reach = t.ppf(0.975, games - 1) * gains.std(ddof=1) / games**0.5
    figures = {
        "moves_changed": moves.mean(),
        "gain": gains.mean(),
        "low": gains.mean() - reach,
        "high": gains.mean() + reach,
    }
    return {"rules": str(rules), "seed": args.seed, "games": games, **figures, "calls": calls.mean()}


if __name__ == "__main__":
    args = arguments(__doc__, games=1_600, layouts=300, seed=4400, store="")
    rows = [summary(rules, max(round(share * args.games), 2)) for rules, share in RUNS.items()]
    save("deep", args.out, pd.DataFrame(rows).round(3))

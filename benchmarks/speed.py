"""What do an analysis and a game cost, in calls of ms-toollib on an expert position? Needs the extra `bench`.

CPU times on one core. The work takes turns over several rounds, so that a change in the machine's pace hits all alike.
"""

from functools import partial

import numpy as np
import pandas as pd
from _common import arguments, save
from _timing import POSITIONS, call_seconds, seconds

import msolve

args = arguments(__doc__, games=2_000, rounds=5, seed=2200)
positions = POSITIONS[: args.games]
stack = np.array([position.clues for position in positions])


def median_call(work, inputs, _round):
    return np.median([seconds(work, each) for each in inputs])


def probabilities(engine, position):
    return msolve.analyze(position, engine).probabilities


def mean_game(strategy, round_):
    run = partial(msolve.simulate, workers=1, progress=False)
    return seconds(run, msolve.Rules.expert(), strategy, args.games, args.seed + round_) / args.games


def least_likely(analysis, rng):
    return divmod(np.nanargmin(analysis.probabilities), analysis.position.width)


def two_moves(analysis, rng):
    return divmod(np.nanargmax(analysis.next_safety), analysis.position.width)


work = {
    "ms-toollib, median position": lambda _round: call_seconds(positions),
    "sweep, median position": partial(median_call, partial(probabilities, "sweep"), positions),
    "sat, median position": partial(median_call, partial(probabilities, "sat"), positions),
    "probabilities, a position of a stack": lambda _round: seconds(msolve.probabilities, stack, 99) / len(stack),
    **{f"{name}, a game": partial(mean_game, name) for name in ("safest", "lookahead", "best", "tu")},
    "one-line heuristic, a game": partial(mean_game, least_likely),
    "heuristic that reads next_safety, a game": partial(mean_game, two_moves),
}
rounds = pd.DataFrame([{name: time_it(index) for name, time_it in work.items()} for index in range(args.rounds + 1)])
rounds = rounds[1:]  # the first has loaded the kernels
ratios = rounds.div(rounds.iloc[:, 0], axis=0)
table = pd.DataFrame({"ms": 1000 * rounds.median(), "per_second": 1 / rounds.median(), "calls": ratios.median()})
save("speed", args.out, table.assign(least=ratios.min(), most=ratios.max()).round(3).reset_index(names="work"))

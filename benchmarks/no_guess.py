"""What does a no-guess board cost, and how does its generator shape it? Needs the extra `bench`.

CPU times on one core. Each round deals --games boards in every way and times a call, so that a change in the machine's
pace hits all alike. Uniform boards with 130 mines are rare: they get a raised budget, and a tenth of the games.
"""

import numpy as np
import pandas as pd
from _common import arguments, save
from _timing import POSITIONS, call_seconds, seconds

import msolve

args = arguments(__doc__, games=400, rounds=5, seed=2600)
GENERATORS = {"plain": False, "uniform": True, "repair": "repair"}
STARTS = [
    (msolve.Rules.intermediate("opening"), (3, 3)),
    (msolve.Rules.expert("opening"), (3, 3)),
    (msolve.Rules.expert(), (0, 0)),
    (msolve.Rules.expert(), (8, 15)),
    (msolve.Rules(width=30, height=16, mines=130, first_click="opening"), (3, 3)),
]


def measure(rules, start, generator, seed):
    """A row for each board. `far_density` is the share of mines in the third of the columns on the right."""
    games = max(args.games // 10, 1) if (rules.mines, generator) == (130, "uniform") else args.games
    how = {"seed": seed, "no_guess": GENERATORS[generator], "budget": 10**6}
    fields = []
    spent = seconds(fields.extend, (msolve.deal(rules, start, game=game, **how) for game in range(games)))
    call = call_seconds(POSITIONS[: args.games])
    return [
        {"rules": str(rules), "start": str(start), "generator": generator, "calls": spent / games / call}
        | {"three_bv": field.three_bv, "far_density": field.mask[:, -(rules.width // 3) :].mean()}
        for field in fields
    ]


msolve.deal(*STARTS[-1], no_guess="repair")  # loads the kernels
rounds = range(args.seed, args.seed + args.rounds)
ways = [(*start, generator, seed) for seed in rounds for start in STARTS for generator in GENERATORS]
boards = pd.DataFrame([row for way in ways for row in measure(*way)])
table = boards.groupby(["rules", "start", "generator"], sort=False).agg(
    games=("calls", "size"),
    calls=("calls", "median"),
    three_bv=("three_bv", "mean"),
    three_bv_margin=("three_bv", lambda values: 1.96 * values.std() / np.sqrt(len(values))),
    far_density=("far_density", "mean"),
)
save("no_guess", args.out, table.round(3).reset_index())

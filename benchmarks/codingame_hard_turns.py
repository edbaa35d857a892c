"""The CodinGame bot's time for a later turn on boards made to be hard, by the CPU clock so that load does not count."""

import gc
from time import process_time

import numpy as np
import pandas as pd
from _common import arguments, save

import msolve
from msolve.codingame import bot, situation

options = arguments(__doc__, boards=200, seed=2601)
rules, rng = msolve.Rules.expert("any"), np.random.default_rng(options.seed)
rows, cols = np.indices(rules.shape)
SHOWN = {
    "lattice": lambda: (rows % 2 == 1) & (cols % 2 == 1),
    "chequered": lambda: (rows + cols) % 2 == 0,
    "15% scattered": lambda: rng.random(rules.shape) < 0.15,
    "30% scattered": lambda: rng.random(rules.shape) < 0.3,
}


def milliseconds(player, shown, game):
    """The time to answer a board that shows these cells, but for mines and zeros."""
    field = msolve.deal(rules, (0, 0), seed=options.seed, game=game)
    board = "".join(np.where(shown & ~field.mask & (field.clues > 0), field.clues.astype(str), "?").flat)
    start = process_time()
    player.answer(board)
    return (process_time() - start) * 1000


bot.perf_counter = situation.perf_counter = process_time
gc.disable()  # as the bot does
table = []
for kind, shown in SHOWN.items():
    player = bot.Bot(first_thought_ms=bot.THOUGHT_MS)
    times = [milliseconds(player, shown(), game) for game in range(options.boards)]
    table.append((kind, options.boards, *np.percentile(times, [50, 99, 100]).round(1)))
save("codingame_hard_turns", options.out, pd.DataFrame(table, columns=["clues", "boards", "median", "p99", "worst"]))

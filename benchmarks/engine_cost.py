"""What does one analysis cost in each engine as positions grow?

Each position is taken halfway through a game of `safest` that opened at least half of a square board, at the density
of expert. Times are CPU times, the least of three runs. The sizes take turns, so that a change in the machine's pace
hits all alike.
"""

import time
import timeit
from itertools import count, islice

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from _common import arguments, save
from scipy.stats import quantile_test

import msolve
from msolve.board import count_around
from msolve.strategies.games import replay_game
from msolve.viz.charts import finish, series_style

SIDES = (8, 16, 32, 64, 128, 256)
DENSITY = 99 / 480

args = arguments(__doc__, games=50, largest=128, seed=2105)


def positions(side):
    rules = msolve.Rules(width=side, height=side, mines=round(DENSITY * side**2), first_click="opening")
    for game in count():
        replay = replay_game(rules, msolve.strategy("safest"), args.seed, game)
        if len(replay.moves) > 1 and (~replay.position().hidden).sum() >= rules.safe_cells / 2:
            yield replay.position(len(replay.moves) // 2)


def milliseconds(position, engine):
    return 1000 * min(
        timeit.repeat(lambda: msolve.analyze(position, engine), timer=time.process_time, repeat=3, number=1)
    )


def summary(rows):
    low, high = quantile_test(rows.ms).confidence_interval()
    figures = {"games": len(rows), "median_frontier": rows.frontier.median(), "median_ms": rows.ms.median()}
    return pd.Series(figures | {"low_ms": low, "high_ms": high, "worst_ms": rows.ms.max()})


boards = {side: list(islice(positions(side), args.games)) for side in SIDES if side <= args.largest}
timings = pd.DataFrame(
    [
        (engine, side, np.sum(position.hidden & (count_around(~position.hidden) > 0)), milliseconds(position, engine))
        for turn in zip(*boards.values(), strict=True)
        for side, position in zip(boards, turn, strict=True)
        for engine in ("sat", "sweep")
    ],
    columns=["engine", "side", "frontier", "ms"],
)
table = timings.groupby(["engine", "side"]).apply(summary, include_groups=False).reset_index().assign(seed=args.seed)

figure, (by_board, by_frontier) = plt.subplots(1, 2, figsize=(11, 4.5), sharey=True, layout="constrained")
for index, (engine, rows) in enumerate(table.groupby("engine")):
    style, points = series_style(index), timings[timings.engine == engine]
    by_board.plot(rows.side, rows.median_ms, label=engine, **style)
    by_board.fill_between(rows.side, rows.low_ms, rows.high_ms, color=style["color"], alpha=0.2, linewidth=0)
    by_frontier.scatter(points.frontier, points.ms, 12, alpha=0.6, **style)
finish(by_board, "y", title="Median, with 95% interval", xlabel="board", ylabel="CPU milliseconds for one analysis")
finish(by_frontier, "y", title="Every position", xlabel="hidden cells that touch a clue", xscale="log")
by_board.set(xscale="log", yscale="log")
by_board.set_xticks(table.side.unique(), [f"{side}x{side}" for side in table.side.unique()])
by_board.set_xticks([], minor=True)
by_frontier.tick_params(which="minor", labelbottom=False, labelleft=False)
by_board.yaxis.set_major_formatter("{x:g}")
by_frontier.xaxis.set_major_formatter("{x:g}")
by_board.legend(title="engine", frameon=False)
figure.suptitle(f"Mid-game positions at expert density: {args.games} games a size, seed {args.seed}")
save("engine_cost", args.out, table, figure)

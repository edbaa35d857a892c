"""The leaderboard of the example programs on the three standard levels, and an animation of the first round."""

import matplotlib.pyplot as plt
import pandas as pd
from _common import arguments, save

from msolve import Rules, brainfuck
from msolve.board import LEVELS

if __name__ == "__main__":
    given = arguments(__doc__, games=10_000, seed=2000)
    figure, axes = plt.subplots(len(LEVELS), figsize=(8, 9), sharex=True, layout="constrained")
    tables = []
    for level, ax in zip(LEVELS, axes, strict=True):
        result = brainfuck.tournament(
            brainfuck.EXAMPLES, Rules.level(level), rounds=given.games, seed=given.seed, workers=given.workers
        )
        result.plot(ax).set_title(f"{level}: {ax.get_title()}", fontsize="medium")
        ax.label_outer()
        tables.append(result.leaderboard.assign(level=level, rounds=given.games, seed=given.seed))
    save("brainfuck_leaderboard", given.out, pd.concat(tables), figure)
    players = ["runner", "one-one", "solver-no-guess", "solver"]
    first = brainfuck.tournament(players, Rules.expert(), rounds=1, seed=given.seed).round(0)
    first.save(given.out / "docs" / "img" / "brainfuck_round.gif")

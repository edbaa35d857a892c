"""How far are `safest`, `tu` and `best` from perfect play? The first click is safe.

It solves every mine count of every board with up to --cells cells. Then it works inwards from the fewest and the most
mines of the squares with these --sides, the cheapest first, and begins no board once all has taken --hours of CPU time.
It goes on from the table that is in OUT/data, so delete that to start afresh; --hours 0 only draws it.

`tu` draws by chance, so it plays --games games without luck, or ten times as many on the larger boards. Noise can take
its gap below zero.
"""

import math
import time

import matplotlib.pyplot as plt
import pandas as pd
from _common import arguments, save

import msolve
from msolve.viz.charts import finish, series_style, whole_ticks

STRATEGIES = "safest", "tu", "best"
MOST_PLAYED = 2_000_000  # layouts. Past that, a sample of games has to serve
ENDS = "", "_low", "_high"
CHARTED = [(20, 1), (10, 2), (4, 4), (5, 4), (5, 5), (6, 6), (8, 8)]

args = arguments(__doc__, cells=20, sides="5,6,8", hours=2.0, budget=60_000_000_000, games=4_000, seed=2700, workers=1)
path, quiet = args.out / "data" / "perfect_play.csv", {"workers": args.workers, "progress": False}


def gaps(rules, perfect):
    """Each gap with its 95% interval. `tu` breaks ties by chance, so playing every layout would not make it exact."""
    found, games = {}, args.games * (1 if rules.width * rules.height <= args.cells else 10)
    for name in STRATEGIES:
        if name != "tu" and perfect.layouts <= MOST_PLAYED:
            results = msolve.simulate(rules, name, "all", **quiet)
        else:
            results = msolve.simulate(rules, name, games, args.seed, score="expected", **quiet)
        rates = results.win_rate, *reversed(results.interval)
        found |= {f"gap_{name}{end}": float(perfect.win_chance) - rate for end, rate in zip(ENDS, rates, strict=True)}
    return found


def solve(width, height, mines):
    """A row of the table. Perfect play wins from `least_wins` to `most_wins`, which are equal if it was solved."""
    rules, began = msolve.Rules(width=width, height=height, mines=mines), time.process_time()
    layouts = math.comb(width * height - 1, mines)
    try:
        perfect = msolve.perfect_play(rules, budget=args.budget, **quiet)
    except msolve.BudgetExceeded as refusal:
        (least, most), solved = (int(bound * layouts) for bound in getattr(refusal, "bounds", (0, 1))), {}
    else:
        least = most = perfect.wins
        starts = " ".join(f"{row},{col}" for row, col in sorted(perfect.starts))
        solved = {"win_chance": float(perfect.win_chance), "starts": starts}
        solved |= {"search_seconds": round(time.process_time() - began, 2), **gaps(rules, perfect)}
    board = {"width": width, "height": height, "mines": mines, "layouts": layouts}
    return board | {"least_wins": least, "most_wins": most, **solved, "seconds": round(time.process_time() - began, 2)}


def next_board(rows):
    for cells in range(1, args.cells + 1):
        for height in (height for height in range(1, math.isqrt(cells) + 1) if cells % height == 0):
            for mines in range(cells):
                if (cells // height, height, mines) not in rows:
                    return cells // height, height, mines
    fronts = []
    for side in map(int, args.sides.split(",")):
        for counts in (range(1, side**2), range(side**2 - 1, 0, -1)):
            last = {"seconds": 0, "least_wins": 0, "most_wins": 0}
            for mines in counts:
                if last["least_wins"] < last["most_wins"]:
                    break
                if (side, side, mines) not in rows:
                    fronts.append((last["seconds"], (side, side, mines)))
                    break
                last = rows[side, side, mines]
    return min(fronts)[1] if fronts else None


def table_of(rows):
    return pd.DataFrame(rows[board] for board in sorted(rows, key=lambda board: (board[0] * board[1], *board[1:])))


def chart(table):
    figure, axes = plt.subplots(2, 4, figsize=(14, 7), layout="constrained")
    chances, *panels = axes.flat
    for index, ((width, height), ax) in enumerate(zip(CHARTED, panels, strict=True)):
        found = table[(table.width == width) & (table.height == height)].set_index("mines")
        found = found.reindex(range(1, width * height))  # so that no line crosses the counts that are not solved
        style, density = series_style(index), found.index / (width * height)
        chances.plot(density, found.win_chance, label=f"{width}x{height}", markersize=3, linewidth=1, **style)
        for number, name in enumerate(STRATEGIES):
            style, (gap, low, high) = series_style(number), (100 * found[f"gap_{name}{end}"] for end in ENDS)
            ax.plot(found.index, gap, label=name, markersize=4, linewidth=1, **style)
            ax.vlines(found.index, low, high, color=style["color"], linewidth=1)
        for mines in found.index[found.win_chance.isna()]:
            ax.axvspan(mines - 0.5, mines + 0.5, color="0.92", linewidth=0, zorder=0)
        ax.xaxis.set_major_locator(whole_ticks(6))
        finish(ax, "y", title=f"{width}x{height}", xlabel="mines", ylabel="points behind perfect play")
    finish(chances, "y", "xy", title="Perfect play", xlabel="mines, of all cells", ylabel="win chance")
    chances.legend(frameon=False, fontsize="small", loc="upper center", bbox_to_anchor=(0.62, 1))
    panels[0].legend(frameon=False)
    figure.suptitle(
        "Perfect play from a safe first click, and the gaps to it. Bars are 95% intervals; grey is not solved."
    )
    return figure


stored = pd.read_csv(path).to_dict("records") if path.exists() else []
rows = {(row["width"], row["height"], row["mines"]): row for row in stored}
path.parent.mkdir(parents=True, exist_ok=True)
while sum(row["seconds"] for row in rows.values()) < 3600 * args.hours and (board := next_board(rows)):
    rows[board] = solve(*board)
    table_of(rows).to_csv(unfinished := path.with_suffix(".part"), index=False)
    unfinished.replace(path)
save("perfect_play", args.out, table_of(rows), chart(table_of(rows)))

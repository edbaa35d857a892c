"""What do the lab's measurements cost, each against its yardstick? CPU times on one core. Needs the extra `bench`."""

from functools import partial

import numpy as np
import pandas as pd
from _common import arguments, save
from _timing import POSITIONS, call_seconds, seconds

import msolve

args = arguments(__doc__, games=10_000, playouts=1_000, positions=10, seed=2202)
rules, quiet = msolve.Rules.expert(), {"workers": 1, "progress": False}
weights = np.random.default_rng(0).random((480, 480), np.float32)


def cautious(analysis, rng, advice):
    """The tweak of docs/test-an-idea.md."""
    risks = analysis.probabilities.round(9)
    if advice.risk > np.nanmin(risks) + 0.03:
        return np.unravel_index(np.nanargmin(risks), risks.shape)


def linear(clues):
    """So cheap a model that the time is all the loop's."""
    return (clues.reshape(len(clues), -1) @ weights).reshape(clues.shape)


def loop_over_game(count):
    games = [msolve.Game(rules, seed=args.seed, game=number) for number in range(count)]
    while games := [game for game in games if not game.over]:
        clues = np.stack([game.position.clues for game in games])
        cells = np.where(clues < 0, linear(clues), -np.inf).reshape(len(games), -1).argmax(axis=1)
        for game, cell in zip(games, cells.tolist(), strict=True):
            game.open(divmod(cell, rules.width))


def in_turns(*work):
    """The time of each, summed over rounds in which they take turns, so that the machine's pace hits all alike."""
    for each in work:
        each(0, 10)
    size = args.games // 10 + 1
    return np.sum([[seconds(each, round_, size) for each in work] for round_ in range(1, 11)], axis=0)


def simulated(strategy, round_, size):
    msolve.simulate(rules, strategy, size, args.seed + round_, **quiet)


def compared(score, gains, round_, size):
    players = ["best", msolve.tweak("best", cautious)]
    runs = msolve.compare(rules, players, size, args.seed + round_, score=score, **quiet).results.values()
    base, idea = (1.0 * run.frame["won" if score == "wins" else "score"] for run in runs)
    gains.extend(idea - base)


wins, scores, rows = [], [], []
counting, scoring = in_turns(partial(compared, "wins", wins), partial(compared, "expected", scores))
variance = np.var(scores) / max(np.var(wins), 1e-9)
rows += [("a tweak against best without luck: variance", "counting wins", variance)]
rows += [("the same: variance times CPU time", "counting wins", variance * scoring / counting)]
for base in ("best", "lookahead", "safest"):
    plain, tweaked = in_turns(partial(simulated, base), partial(simulated, msolve.tweak(base, lambda *_: None)))
    rows.append((f"a tweak of {base} that always defers", base, tweaked / plain))
by_hand, batched = in_turns(lambda _, size: loop_over_game(size), partial(simulated, msolve.batched(linear)))
rows.append(("a batched model", "a loop over Game", batched / by_hand))

msolve.analyze(POSITIONS[0]).playouts(games=1, **quiet)
positions = POSITIONS[:: len(POSITIONS) // args.positions]
playouts = [partial(msolve.analyze(position).playouts, games=args.playouts, **quiet) for position in positions]
calls = [seconds(each) / call_seconds() for each in playouts]
work = f"6 cells by {args.playouts:,} playouts"
rows += [
    (f"{work}, median of {len(calls)} positions", "a call", np.median(calls)),
    (f"{work}, most", "a call", max(calls)),
]
games = args.games // 2 + 1
diagnosis = seconds(partial(msolve.diagnose, rules, "safest", "best", games, args.seed, **quiet))
rows.append(("diagnose of safest against best, a game", "a call", diagnosis / games / call_seconds()))
per_level = args.games // 100 or 1
drawing = seconds(partial(msolve.graded_positions, rules, per_level, args.seed, **quiet))
rows.append((f"graded_positions, {per_level} a level", "a call", drawing / call_seconds()))
save("lab_cost", args.out, pd.DataFrame(rows, columns=["work", "yardstick", "ratio"]).round(3))

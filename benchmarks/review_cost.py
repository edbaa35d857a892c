"""What does the review of an expert game cost without playouts, in calls? Needs the extra `bench`."""

import numpy as np
import pandas as pd
from _common import arguments, save
from _timing import call_seconds, seconds

import msolve
from msolve.board import cells_of

args = arguments(__doc__, games=1_000, seed=1601)
rules, start = msolve.Rules.expert(), msolve.Cell(0, 0)
fields = [msolve.deal(rules, start, seed=args.seed, game=game) for game in range(args.games)]
rng = np.random.default_rng(args.seed)


def reckless(field):
    """A game with far more guesses than a person survives: one move in twenty is a lucky click anywhere."""
    game, moves, cell = msolve.Game(field), [], start
    while game.open(cell):
        moves.append(msolve.Move(cell, False))
        if game.won:
            return msolve.Replay(field, tuple(moves), True)
        safe = cells_of(msolve.analyze(game.position, "sweep").safe_mask)
        cells = safe if safe and rng.random() > 0.05 else cells_of(game.position.hidden & ~field.mask)
        cell = cells[rng.integers(len(cells))]


def whole_review(replay):
    review = msolve.review(replay)
    return review.frame, review.summary


players = {
    "best": [msolve.play(field, "best", start) for field in fields],
    "reckless": [reckless(field) for field in fields[:: args.games // 100 or 1]],
}
whole_review(players["reckless"][0])  # loads the libraries
call, rows = call_seconds(), []
for name, replays in players.items():
    verdicts, whole = ([seconds(work, replay) / call for replay in replays] for work in (msolve.review, whole_review))
    guesses = np.mean([sum("guess" in str(verdict) for verdict in msolve.review(it).verdicts) for it in replays])
    rows.append((name, len(replays), guesses, np.median(verdicts), *np.percentile(whole, [50, 99, 100])))
columns = ["player", "games", "guesses", "verdicts_median", "median", "percentile_99", "most"]
save("review_cost", args.out, pd.DataFrame(rows, columns=columns).round(1).assign(seed=args.seed))

"""How long does a user wait, and with how much memory? Each figure is of a fresh process. Needs Linux.

`--games` games are played on a board of ten times the expert's cells. `--cold 0` skips the compile.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from _common import ROOT, arguments, save
from _launch import launch

import msolve


def measure(work, command, **options):
    return {"work": work} | launch(command, **options)


def simulation(strategy, games, board="--level expert"):
    return f"simulate {board} --strategy {strategy} --games {games} --seed {args.seed} --workers 1".split()


def lattice(side):
    """A quarter of the cells are mines, and clues stand only where row and column are both odd."""
    rng, shown = np.random.default_rng(args.seed), np.zeros((side, side), bool)
    shown[1::2, 1::2] = True
    mask = np.isin(np.arange(side**2), rng.choice(np.flatnonzero(~shown), side**2 // 4, replace=False))
    field = msolve.Minefield(mask.reshape(side, side))
    return msolve.Position(np.where(shown, field.clues, -1), field.mines)


def halfway(rules):
    """The first guess that is due with half the board open, in games of `safest`."""
    labels = msolve.labelled_positions(rules, "safest", 20, args.seed, workers=1, progress=False)
    return msolve.Position(labels.clues[(labels.hidden.mean(axis=(1, 2)) < 0.6).argmax()], rules.mines)


args = arguments(__doc__, games=300, cold=1, lattice=41, seed=2201)
for name in ("safest", "best"):
    msolve.simulate(msolve.Rules.expert(), name, 20, workers=1)
rows = []
with tempfile.TemporaryDirectory() as folder:
    if args.cold:
        rows.append(measure("first run ever: best", simulation("best", 10), XDG_CACHE_HOME=folder))
    rows += [measure(f"warm start: {name}", simulation(name, 10)) for name in ("safest", "best")]
    large = "--width 96 --height 50 --mines 990"
    for name in ("safest", "best"):
        rows.append(measure(f"96x50/990: {args.games:,} games of {name}", simulation(name, args.games, large)))
    positions = {
        "expert": msolve.Position.read(ROOT / "data" / "examples" / "expert.txt"),
        "96x50/990": halfway(msolve.Rules(width=96, height=50, mines=990)),
        f"{args.lattice}x{args.lattice} lattice": lattice(args.lattice),
    }
    for name, position in positions.items():
        position.write(path := Path(folder, "position.mine"))
        for engine in ("sat", "sweep"):
            command = ["analyze", path, "--engine", engine, "--strategy", "safest", "--json"]
            rows.append(measure(f"{name}: {engine}, to the printed probabilities", command, until="]]"))
save("startup", args.out, pd.DataFrame(rows))

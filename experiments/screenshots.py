"""How many screenshots are read right, refused or read wrong?

The pictures are those that tests/helpers/skins.py draws and, with `--real DIR`, those of real games. Each NAME.png
there has a NAME.json with its `skin`, `rows` of 0 to 8, ? and F, `mines`, and the `box` of its grid in pixels.
Every picture is scaled and compressed, and then read twice: whole, and cut at random.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from _common import ROOT, arguments, save
from PIL import Image

from msolve import Constraints, FormatError, Position

sys.path.insert(0, str(ROOT / "tests" / "helpers"))
import shots
import skins


def pictures(rng):
    for skin in skins.SKINS:
        yield from ((f"drawn: {skin}", shots.drawn(skin, rng)) for _ in range(args.per_skin))
    for path in sorted(Path(args.real).glob("*.json")) if args.real else ():
        truth = json.loads(path.read_text())
        position = Position.from_array(truth["rows"], truth["mines"], hidden="?", zero="0")
        image = Image.open(path.with_suffix(".png")).convert("RGB")
        yield f"real: {truth['skin']}", shots.Known(image, truth["box"], position)


def read_whole(data, truth):
    """As a user would: give the total, and the size if it asks."""
    for outcome, size in (("right", None), ("right_after_asking", truth.shape[::-1])):
        try:
            return outcome if Position.parse(data, truth.mines, size=size) == truth else "wrong"
        except FormatError as error:
            if "states a total" in str(error):  # a misread counter
                return "wrong"
            if "give size=" not in str(error):
                break
    return "refused"


def read_cut(data, truth):
    try:
        problem = Constraints.parse(data)
    except FormatError:
        return "cut_refused"
    return "cut_right" if problem._cut and shots.places_of(problem.puzzle.position, truth) else "cut_wrong"


args = arguments(__doc__, per_skin=30, seed=2904, real="")
rng, rows = np.random.default_rng(args.seed), []
for skin, known in pictures(rng):
    known = shots.scaled(known, rng)
    whole, cut = shots.compressed(known.image, rng), shots.compressed(shots.cut(known, rng), rng)
    began = time.process_time()
    outcome = read_whole(whole, known.position)
    seconds = (time.process_time() - began) / (1 + (outcome == "right_after_asking"))
    rows.append({"skin": skin, outcome: 1, read_cut(cut, known.position): 1, "seconds": seconds})
outcomes = ["right", "right_after_asking", "refused", "wrong", "cut_right", "cut_refused", "cut_wrong"]
by_skin = pd.DataFrame(rows, columns=["skin", *outcomes, "seconds"]).groupby("skin", sort=False)
table = by_skin[outcomes].sum().astype(int).assign(median_seconds=by_skin["seconds"].median().round(2), seed=args.seed)
save("screenshots", args.out, table.reset_index())

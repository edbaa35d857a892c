"""What do the positions of wide.jsonl cost, in calls? Each figure is the least of three CPU times."""

import json
import warnings
from contextlib import suppress

import pandas as pd
from _common import ROOT, arguments, save
from _timing import POSITIONS, call_seconds, seconds

import msolve


def analyze(position):
    with suppress(msolve.BudgetExceeded):
        return msolve.analyze(position)


def measure(record):
    position, call = msolve.Position.parse("\n".join(record["rows"]), record["mines"]), call_seconds()
    works = {"deduce": msolve.deduce, "analyze": analyze, "advise": msolve.advise}
    if is_counted := analyze(position) is not None:
        works["candidates"] = lambda position: analyze(position).candidates()
    calls = {name: min(seconds(work, position) for _ in range(3)) / call for name, work in works.items()}
    return {"kind": record["kind"], "side": position.width, "counted": is_counted, **calls}


args = arguments(__doc__, positions=10)
warnings.filterwarnings("ignore", "looking ahead")
msolve.analyze(POSITIONS[0]).candidates(), msolve.advise(POSITIONS[0])  # loads the kernels
lines = (ROOT / "data" / "positions" / "wide.jsonl").read_text().splitlines()[: args.positions]
save("wide_cost", args.out, pd.DataFrame(map(measure, map(json.loads, lines))).round(0))

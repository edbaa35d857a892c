"""What does python-sat do for the count? The search on the hard reference positions, with it and without it."""

import json
import time

import pandas as pd
from _common import ROOT, arguments, save

from msolve.inference.cnf import SatOracle
from msolve.inference.counting import Oracle
from msolve.inference.frontier import read_clues
from msolve.inference.weighting import Count


def measure(record: dict, oracle: type[Oracle]) -> dict:
    grid = [-1 if symbol == "?" else int(symbol) for symbol in "".join(record["rows"]).replace(".", "0")]
    hidden = [cell for cell, clue in enumerate(grid) if clue < 0]
    start = time.process_time()
    count = Count(read_clues(grid, len(record["rows"][0])), hidden, record["mines"], oracle=oracle)
    seconds = time.process_time() - start
    tallies = {part.tally for part in count.parts}
    dead_ends = sum(not it.below(node, state) for it in tallies for node in it.nodes for state in node.branches)
    return {"positions": 1, "states": count.states, "dead_ends": dead_ends, "cpu_ms": 1000 * seconds}


if __name__ == "__main__":
    options = arguments(__doc__, positions=57)
    lines = (ROOT / "data" / "positions" / "hard.jsonl").read_text().splitlines()[: options.positions]
    rows = [
        {"kind": record["kind"], "oracle": name, **measure(record, oracle)}
        for record in map(json.loads, lines)
        for name, oracle in (("plain", Oracle), ("python-sat", SatOracle))
    ]
    save("sat_oracle", options.out, pd.DataFrame(rows).groupby(["kind", "oracle"], as_index=False).sum().round(1))

"""How do python-sat's solvers compare as the counter's oracle, and how does the counter compare with Ganak?

Each position of hard.jsonl and wide.jsonl is counted with its mine total and without. Ganak gets `to_dimacs`, and gives
the number of layouts; msolve also gives every cell's chance. A count that takes more CPU time than --seconds is a miss.
"""

import json
import multiprocessing
import os
import signal
import time
from itertools import product

import matplotlib.pyplot as plt
import pandas as pd
import pyganak
from _common import ROOT, arguments, save
from pysat.formula import CNF

from msolve import Constraints, count
from msolve.inference.solvers import DEFAULT_SOLVER, SOLVERS
from msolve.viz.charts import finish
from msolve.viz.style import PALETTE


def send_count(counter, problem, limit, pipe):
    """Send the number of layouts, and the CPU seconds that it took."""
    if counter == "ganak":
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # it prints as it goes
        ganak = pyganak.Counter()
        ganak.set_sampling_set(range(1, len(problem.cells) + 1))
        ganak.add_clauses(CNF(from_string=problem.to_dimacs()).clauses)
    signal.setitimer(signal.ITIMER_PROF, limit)  # which ends this process
    began = time.thread_time()  # while that timer runs, the clock of the process is coarse
    layouts = ganak.count() if counter == "ganak" else count(problem, counter, budget=10**9).layouts
    signal.setitimer(signal.ITIMER_PROF, 0)
    pipe.send((layouts, time.thread_time() - began))


def measure(counter, problem, limit):
    """In a process of its own, as Ganak cannot be stopped in any other way."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=send_count, args=(counter, problem, limit, sender))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None, None
    finally:
        process.join()


def rows(args):
    for name in ("hard", "wide"):
        lines = (ROOT / "data" / "positions" / f"{name}.jsonl").read_text().splitlines()
        for record, total in product(map(json.loads, lines[: args.positions]), (True, False)):
            problem = Constraints.parse("\n".join(record["rows"]), record["mines"] if total else None, zero=".")
            found = {counter: measure(counter, problem, args.seconds) for counter in [*SOLVERS, "ganak"]}
            if len({layouts for layouts, _ in found.values()} - {None}) > 1:
                raise SystemExit(f"the counters disagree on a position of {name}.jsonl:\n{found}")
            yield from ((name, total, counter, seconds) for counter, (_, seconds) in found.items())


args = arguments(__doc__, positions=57, seconds=5.0)
times = pd.DataFrame(rows(args), columns=["file", "total", "counter", "seconds"]).astype({"seconds": float})
summary = {"positions": "size", "counted": "count", "median_seconds": "median", "all_seconds": "sum"}
table = times.groupby(["file", "total", "counter"]).seconds.agg(**summary).reset_index().assign(limit=args.seconds)

figure, axes = plt.subplots(1, 2, figsize=(11, 4.5), sharey=True, layout="constrained")
NAMED = dict(zip((DEFAULT_SOLVER, "cadical195", "ganak"), PALETTE, strict=False))
for ax, total in zip(axes, (True, False), strict=True):
    for counter, seconds in times[times.total == total].groupby("counter").seconds:
        colour, solved = NAMED.get(counter, "0.75"), seconds.dropna().sort_values()
        label = counter if counter in NAMED else "other solvers" if counter == "glucose4" else None
        ax.plot(range(1, len(solved) + 1), solved, color=colour, label=label, zorder=2 + (counter in NAMED))
    title = "With the mine total" if total else "Without a total"
    finish(ax, "y", title=title, xlabel=f"positions counted, of {len(seconds)}", yscale="log").set_xlim(0, len(seconds))
axes[0].set_ylabel("CPU seconds for a position")
axes[0].yaxis.set_major_formatter("{x:g}")
axes[1].legend(frameon=False)
figure.suptitle(f"msolve with each solver, and Ganak, on hard.jsonl and wide.jsonl: at most {args.seconds:g} s each")
save("solvers", args.out, table, figure)

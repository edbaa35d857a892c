"""The exported CodinGame bot under the puzzle's real limits: win rate, verdicts and turn times.

It runs as a `python -I -S` subprocess, one game at a time, and a timeout is a loss. `--store DIR` resumes.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _common import arguments, save

from msolve import codingame

options = arguments(__doc__, games=10_000, seed=2600, store="")

with TemporaryDirectory() as scratch:
    bot = Path(options.store or scratch) / "bot.py"  # with --store DIR the games are kept there, and the run resumes
    bot.parent.mkdir(parents=True, exist_ok=True)
    bot.write_text(codingame.export())
    command = [sys.executable, "-I", "-S", bot]
    results = codingame.referee(command, options.games, options.seed, name="exported bot", out=options.store or None)

print(results, end="\n\n")
row = {"seed": options.seed, "games": results.games, "wins": results.wins, "win_rate": results.win_rate}
row |= dict(zip(("low", "high"), results.interval, strict=True))
row |= {"mines": results.verdicts.get("mine", 0), "timeouts": results.verdicts.get("timeout", 0)}
row |= {f"{turns}_{name}_ms": ms for turns, times in results.turn_ms.items() for name, ms in times.items()}
save("codingame", options.out, pd.DataFrame([row]))

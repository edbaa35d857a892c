"""How much faster is `msolve.brainfuck.run` than a plain Python interpreter, on the solver program?

Both have loaded the program before the clock starts. Times are CPU time, for the same games.
"""

import time

import _plain_brainfuck as plain
import pandas as pd
from _common import arguments, save

from msolve import Rules, brainfuck
from msolve.board import LEVELS

REPEATS = 20  # of the machine's games, which are too quick to time once


def measure(level: str, games: int, seed: int) -> dict:
    source = brainfuck.example("solver")
    program = plain.load(source)
    fields = [brainfuck.deal(Rules.level(level), seed=seed, game=game) for game in range(games)]
    steps = [brainfuck.run(source, *field).steps for field in fields]
    began = time.process_time()
    for field in fields * REPEATS:
        brainfuck.run(source, *field)
    between = time.process_time()
    plain_steps = [plain.play(program, *field, 10_000_000)[1] for field in fields]
    machine, python = (between - began) / REPEATS, time.process_time() - between
    if steps != plain_steps:
        raise SystemExit("the two interpreters played different games")
    return {
        "level": level,
        "games": games,
        "mean_steps": sum(steps) / games,
        "plain_ms": 1000 * python / games,
        "machine_ms": 1000 * machine / games,
        "times_faster": python / machine,
    }


if __name__ == "__main__":
    given = arguments(__doc__, games=20, seed=2000)
    save("brainfuck_speed", given.out, pd.DataFrame([measure(level, given.games, given.seed) for level in LEVELS]))

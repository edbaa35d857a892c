"""Runs every entry of the kernels on blank, finished and one-row boards, with each index checked: `make test-bounds`.

It is no test of pytest's, as Numba takes its settings once for the whole process.
"""

import gc
from functools import wraps
from itertools import product

import numba
import numpy as np

import msolve
from msolve import Position, Rules, kernels
from msolve.kernels.compiler.jit import _Kernel
from msolve.strategies.builtin.lookahead import LookaheadGuesser
from msolve.strategies.games import play_games
from msolve.strategies.registry import BUILT_IN

BOARDS = [(1, 1, 0), (1, 1, 1), (2, 1, 1), (7, 1, 2), (1, 7, 2), (70, 1, 9), (3, 3, 0), (3, 3, 8), (3, 3, 9), (8, 7, 7)]
# Short searches, as the code is not optimised. They also reach the paths that give up.
LIMITS = {"endgame_work": 3_000, "narrow_work": 3_000, "candidates": 3}
STRATEGIES = {
    name: msolve.strategy(name, **{key: LIMITS[key] for key in LIMITS.keys() & strategy.parameters.keys()})
    for name, strategy in BUILT_IN.items()
    if name != "deep"  # too slow here, so its playouts are called directly
}


@wraps(np.empty)
def spoiled(shape, dtype=float, **options):
    """In place of `np.empty`: an index that was never written then lies far outside, and not by luck inside."""
    array = np.zeros(shape, dtype, **options)
    if not array.dtype.hasobject:
        array.reshape(-1, order="A").view(np.uint8)[:] = 0x7F
    return array


def play_all(rules, position=None):
    for strategy in STRATEGIES.values():
        play_games(rules, strategy, 0, range(3), position=position)
    for engine, score in product(("sweep", "sat"), ("wins", "expected")):
        play_games(rules, STRATEGIES["best"], 0, range(3), None, engine, position, score)


def solve(rules):
    perfect = msolve.perfect_play(rules, workers=1, progress=False)
    assert msolve.simulate(rules, perfect.strategy, "all", workers=1, progress=False).wins == perfect.wins


def play(rules):
    play_all(rules)
    if rules.width * rules.height < 10:
        solve(rules)
    if rules.first_click == "safe" and rules.mines < 3:
        for no_guess in (True, "repair"):
            msolve.deal(rules, (0, 0), no_guess=no_guess)


def ask_the_kernels(position):
    """Past the checks that keep a finished game away from them."""
    msolve.analyze(position, "sweep").candidates()
    msolve.probabilities(position.clues, position.mines)
    searcher, solver = LookaheadGuesser(STRATEGIES["best"], position.shape).searcher, kernels.Solver.of(position)
    solver.safest_cell()
    solver.locally_safest_cell()
    solver.random_cell(np.zeros(1, np.uint64))
    if not solver.has_safe_cell:
        solver.fresh_odds()
        solver.likeliest_survivor(3)
        if (choice := searcher.guess(solver)).reason == "lookahead":
            searcher.leaves(solver, [choice.cell])
    cells = np.argwhere(position.hidden & ~solver.mine_mask())[:2].tolist()
    kernels.PlayoutLoop(searcher).scores(position, cells, 0, range(3))


def main():
    assert numba.config.BOUNDSCHECK
    np.empty = spoiled
    for width, height, mines in BOARDS:
        size = {"width": width, "height": height, "mines": mines}
        field = msolve.deal(Rules(**size, first_click="any"), (0, 0))
        first_clue = np.where(np.cumsum(~field.mask).reshape(height, width) == 1, field.clues, -1)
        for clues in (np.full(field.shape, -1), first_clue, field.clues):
            ask_the_kernels(position := Position(np.where(field.mask, -1, clues), mines))
            if position.hidden.sum() > mines:
                play_all(Rules(**size, first_click="any"), position)
                assert all(position.hidden[msolve.advise(position, it).cell] for it in STRATEGIES.values())
        for first_click in ("any", "safe") if mines < width * height else ("any",):
            play(Rules(**size, first_click=first_click))
        if (zeros := np.argwhere((field.clues == 0) & ~field.mask)).size:
            kernels.draw_start(0, 0, len(zeros))
            for program in ("", "+[>+.,<-.+++]", msolve.brainfuck.example("runner")):
                msolve.brainfuck.run(program, field, tuple(zeros[0]), 10_000)
    for width, height, mines in (4, 3, 4), (8, 8, 1), (8, 8, 63):
        solve(Rules(width=width, height=height, mines=mines))
    entries = [it for it in gc.get_objects() if type(it) is _Kernel and "nogil" in it.targetoptions]
    assert entries
    assert not (unused := [entry.__name__ for entry in entries if not entry.signatures]), unused


if __name__ == "__main__":
    main()

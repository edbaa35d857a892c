"""Independent answers: the reference positions, and brute force."""

import json
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb
from pathlib import Path

import numpy as np

from msolve import Constraints, Game, Minefield, Position, analyze
from msolve.strategies import registry

ROOT = Path(__file__).parents[2]
BUILT_IN = {
    name: it for name, it in registry.BUILT_IN.items() if name != "deep"
}  # which is slow, and has its own tests


def position_of(rows, mines):
    return Position([[-1 if symbol == "?" else int(symbol.replace(".", "0")) for symbol in row] for row in rows], mines)


def reference_cases(name):
    """(position, record) for each line of data/positions/<name>.jsonl."""
    records = map(json.loads, (ROOT / "data" / "positions" / f"{name}.jsonl").read_text().splitlines())
    return [(position_of(record["rows"], record["mines"]), record) for record in records]


def reference_chances(record):
    """The exact chance of a mine on each hidden cell of a reference record."""
    chances = [Fraction(int(count), int(record["layouts"])) for count in record["counts"]]
    return {cell: chances[index] for cell, index in np.ndenumerate(record["count_index"]) if index >= 0}


def all_layouts(position):
    """Every minefield that fits, by trying them all."""
    layouts = []
    for chosen in combinations(np.flatnonzero(position.hidden), position.mines):
        mask = np.zeros(position.shape, bool)
        mask.flat[list(chosen)] = True
        field = Minefield(mask)
        if (field.clues == position.clues)[~position.hidden].all():
            layouts.append(field)
    return layouts


def small_position(rng, damage=0.25):
    """A position small enough for `all_layouts`; with chance `damage`, one that may well be impossible."""
    shape = rng.integers(1, 5), rng.integers(1, 6)
    field = Minefield(rng.random(shape) < rng.uniform(0.1, 0.5))
    hidden = field.mask | (rng.random(shape) < rng.uniform(0.2, 0.8))
    for index in rng.permutation(np.flatnonzero(hidden & ~field.mask))[: max(hidden.sum() - 11, 0)]:
        hidden.flat[index] = False
    clues, mines = np.where(hidden, -1, field.clues), field.mines
    if rng.random() < damage:
        mines = max(mines + rng.integers(-2, 3), 0)
        if not hidden.all() and rng.random() < 0.5:
            clues.flat[rng.choice(np.flatnonzero(~hidden))] = rng.integers(0, 5)
    return Position(clues, mines)


@cache
def guess_positions(count):
    """Small positions in which no cell is certainly safe, each with all its layouts."""
    rng, found = np.random.default_rng(13), []
    while len(found) < count:
        mask = rng.random((rng.integers(2, 5), rng.integers(3, 6))) < 0.27
        game = Game(Minefield(mask))
        for cell in rng.permutation(np.argwhere(~mask))[: rng.integers(1, 4)]:
            if not game.over:
                game.open(cell)
        position = game.position
        if not game.over and comb(position.hidden.sum(), position.mines) < 500 and not analyze(position).safe:
            found.append((position, all_layouts(position)))
    return found


def assignments(sums, cells, mines=None):
    """Every set of mined cells that fits the sums and the total, by trying them all."""
    sets = ({cell for cell, bit in zip(cells, bits, strict=True) if bit} for bits in product((0, 1), repeat=len(cells)))
    sized = (mined for mined in sets if mines in (None, len(mined)))
    return [mined for mined in sized if all(len(mined.intersection(members)) == need for members, need in sums)]


def random_constraints(rng):
    """Up to nine cells with mixed labels. About one in four is impossible."""
    cells = rng.sample(["a", "b", "c", 0, 1, (0, 1), None, 2.5, frozenset()], rng.randint(0, 9))
    mined = {cell for cell in cells if rng.random() < 0.4}
    groups = [rng.sample(cells, rng.randint(0, len(cells))) for _ in range(rng.randint(0, 5))]
    sums = [(it, len(mined.intersection(it)) if rng.random() < 0.85 else rng.randint(0, len(it))) for it in groups]
    return Constraints(sums, cells, rng.choice([None, None, len(mined), len(mined), rng.randint(0, 10)]))

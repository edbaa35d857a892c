"""The frozen dealing scheme: game i of seed s is the same board everywhere, in every release.

Numbers come from SplitMix64. docs/games.md states the scheme in full.
"""

import numpy as np

from msolve.kernels.jit import Array, entry, inline, wide

BOARD_STREAM, STRATEGY_STREAM, START_STREAM, REPRIEVE_STREAM = range(4)
PROTECTED_RADIUS = {"any": -1, "safe": 0, "opening": 1}

_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@entry
def open_stream(seed: int, game: int, purpose: int) -> np.uint64:
    """The first state of one of a game's independent streams."""
    return mix(mix(mix(np.uint64(seed) + _GAMMA) + np.uint64(game)) + np.uint64(purpose))


@inline
def draw_below(state: np.uint64, bound: int) -> tuple[np.uint64, int]:
    """The next state and a uniform number under `bound`; rejecting the uneven remainder leaves no bias."""
    accepted = (1 << 32) - (1 << 32) % bound
    while True:
        state += _GAMMA
        number = wide(mix(state) >> np.uint64(32))
        if number < accepted:
            return state, number % bound


@entry
def draw_start(seed: int, game: int, cells: int) -> int:
    """A uniform cell number, for games whose start is dealt too."""
    return draw_below(open_stream(seed, game, START_STREAM), cells)[1]


@entry
def shuffle_mines(order: Array, width: int, mines: int, start: int, radius: int, seed: int, game: int) -> None:
    """Leave the mines' cell numbers in `order[:mines]`: the first unprotected cells of a Fisher-Yates shuffle."""
    for index in range(len(order)):
        order[index] = index
    state = open_stream(seed, game, BOARD_STREAM)
    placed = 0
    for index in range(len(order)):
        if placed == mines:
            return
        state, ahead = draw_below(state, len(order) - index)
        cell = order[index + ahead]
        order[index + ahead] = order[index]
        if max(abs(cell // width - start // width), abs(cell % width - start % width)) > radius:
            order[placed] = cell
            placed += 1

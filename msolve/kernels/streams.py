"""A game's independent streams of random numbers, from SplitMix64. docs/how-it-works.md states the frozen scheme.

Stream 0 deals the board, 1 is the strategy's, 2 picks the start in Brainfuck Minesweeper, 3 redeals, and 4 and 5 serve
no-guess boards.
"""

import numpy as np

from .compiler.jit import entry, inline, wide

BOARD_STREAM, STRATEGY_STREAM, START_STREAM, REDEAL_STREAM, CANDIDATE_STREAM, REPAIR_STREAM = range(6)
_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@entry
def open_stream(seed: int, game: int, purpose: int) -> np.uint64:
    """The first state of one of a game's streams."""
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


@inline
def uniform_at(stream: np.uint64, number: int) -> float:
    """A draw from 0 to under 1 that is the same whenever it is asked for, so that rival lines of play share luck."""
    return wide(mix(stream + mix(np.uint64(number))) >> np.uint64(11)) / 2.0**53


def strategy_stream(seed: int, game: int) -> int:
    """The first state of the stream that a game's strategy draws from."""
    return int(open_stream(seed, game, STRATEGY_STREAM))


def derived_seed(seed: int, game: int, purpose: int) -> int:
    """The top 63 bits of a stream's first state: a seed whose games are independent of those of `seed`."""
    return int(open_stream(seed, game, purpose)) >> 1

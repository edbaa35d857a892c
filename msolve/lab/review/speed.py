"""How fast a game was played, as players measure it."""

from math import nan

from msolve.board import count_around
from msolve.game import Game, Replay


def speed_of(replay: Replay) -> dict[str, float]:
    """The board's 3BV, the part of it that was solved, the seconds, and the solved 3BV a second."""
    field, game = replay.minefield, Game(replay.minefield)
    zeros = (field.clues == 0) & ~field.mask
    counts = zeros | (count_around(zeros) == 0)  # a number beside an opening would have come with it
    solved = sum(bool(game.open(cell) and counts[cell]) for cell, _ in replay.moves)
    seconds = replay.times[-1] if replay.times else nan
    speed = solved / seconds if seconds else nan
    return {"three_bv": field.three_bv, "solved_three_bv": solved, "seconds": seconds, "speed": speed}

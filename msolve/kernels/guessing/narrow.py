"""Too many layouts for perfect play, but few enough to list: the best candidates are tried on every one of them.

Below the first move, only the safest few guesses are searched. That ranks the candidates almost as perfect play does.
"""

from ..compiler.jit import kernel
from ..compiler.structs import Array, Record
from .endgame import EndgameTree, wins_above


@kernel
def promote_winner(endgame: EndgameTree, summary: Record, candidates: Array, width: int) -> bool:
    """Put first the candidate that wins most of the listed layouts. If the work runs out, that is the best so far.

    The values stay those of the network, but the winner's rises to that of the leader, which it has beaten. False if
    not even the leader could be searched, as it is too hard or lies in a sealed region.
    """
    most, winner = -1, 0
    for index, candidate in enumerate(candidates):
        wins = -1
        for bit in range(endgame.status.places):
            if endgame.places[bit].square == candidate.square:
                wins = wins_above(endgame, summary, bit, most, width)
        if wins > most:
            most, winner = wins, index
        if most < 0:
            return False
    square = candidates[winner].square
    for index in range(winner, 0, -1):
        candidates[index] = candidates[index - 1]
    candidates[0].square = square
    return True

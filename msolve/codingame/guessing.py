"""The bot's guessing policy. The ideas are those of David Hill's solver, cut down to fit a turn.

The twin of kernels/guessing/guess.py, on the standard library alone.
"""

from collections.abc import Iterator

from msolve.codingame.endgame import RegionSearch
from msolve.codingame.lookahead import TwoMoveScores
from msolve.codingame.protocol import MINES
from msolve.codingame.situation import AROUND, Situation, cells_in, mask_of, surroundings
from msolve.inference.frontier import Clue

ENDGAME_LAYOUTS = 1000  # the exact search is tried up to this many
ESTIMATE_ROUNDS = 8


def better_guesses(situation: Situation) -> Iterator[int]:
    """Ever better guesses, so that the clock may stop the thinking at any point."""
    risk = situation.risk
    yield min(risk, key=risk.__getitem__)

    if sealed := next(sealed_regions(situation), None):
        region, mines = sealed
        yield (guess := min(cells_in(region), key=risk.__getitem__))
        yield from RegionSearch(situation, region, mines).better_guesses(guess)
        return

    unavoidable = next(fifty_fifties(situation), None)
    for guess in TwoMoveScores(situation).better_guesses() if unavoidable is None else [unavoidable]:
        yield guess
    if situation.layouts <= ENDGAME_LAYOUTS:
        yield from RegionSearch(situation, situation.unknown, MINES - len(situation.mines)).better_guesses(guess)


def sealed_regions(situation: Situation) -> Iterator[tuple[int, int]]:
    """Small regions, with their mine totals, that neither tell nor learn anything of the rest of the board."""
    for groups, tally in situation.count.parts:
        if len(tally.models) == 1 and tally.models[0] <= ENDGAME_LAYOUTS:
            region = sum(map(mask_of, groups))
            if not surroundings(region) & situation.unknown:
                yield region, tally.fewest


def fifty_fifties(situation: Situation) -> Iterator[int]:
    """Cells that are safe or in a 50/50 that no clue can ever settle. Waiting gains nothing, and they may help."""
    for heads, tails in rival_sides(situation.sums):
        onlookers = set(cells_in(surroundings(heads | tails))) - situation.mines
        if heads.bit_count() == tails.bit_count() and all(
            (AROUND[cell] & heads).bit_count() == (AROUND[cell] & tails).bit_count() for cell in onlookers
        ):
            yield next(cells_in(heads))


def rival_sides(sums: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Pairs of masks of which at most one holds mines: two cells of a 1, or the two colours of a chain of pairs."""
    chains: list[tuple[int, int]] = []
    for cells, need in sums:
        if need == 1:
            for cell in cells_in(cells):
                yield from ((1 << cell, 1 << other) for other in cells_in(cells & AROUND[cell]) if other > cell)
        if cells.bit_count() == 2:
            heads, tails = cells & -cells, cells & cells - 1
            for one, other in [chain for chain in chains if sum(chain) & cells]:
                chains.remove((one, other))
                if one & tails or other & heads:
                    one, other = other, one
                heads, tails = heads | one, tails | other
            chains.append((heads, tails))
    yield from chains


def estimated_safest(clues: list[Clue], unknown: list[int], mines: int) -> int:
    """For a board too tangled to count in time: scale the odds to fit one clue after another, and take the least."""
    risk = dict.fromkeys(unknown, 0.5)
    for _ in range(ESTIMATE_ROUNDS):
        for _, need, cells in [(0, mines, unknown), *clues]:
            held = sum([risk[cell] for cell in cells])
            up, down = (need + 1e-6) / (held + 1e-6), (len(cells) - need + 1e-6) / (len(cells) - held + 1e-6)
            for cell in cells:
                risk[cell] *= up / (risk[cell] * up + (1 - risk[cell]) * down)
    return min(unknown, key=risk.__getitem__)

"""Scoring a guess by the chance to survive both it and the next move.

The twin of kernels/guessing/lookahead.py, on the standard library alone.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from math import prod
from operator import xor

from msolve.codingame.protocol import HEIGHT, WIDTH
from msolve.codingame.situation import AROUND, Situation, cells_in, mask_of
from msolve.inference.weighting import Count

NEARLY_SAFEST = 0.9  # a candidate has at least this share of the best safety
INTERIOR_CANDIDATES = 16  # how many of the cells that touch no clue are looked at
REMOTE_CANDIDATES = 4  # and how many of those with no neighbour that touches one, as they are much alike
PROMISE_BONUS = 0.1  # for the order of candidates: the worth of showing a zero
PROGRESS_BONUS = 0.03  # the worth of freeing a cell, beyond the safe move that it is
RUNNER_UP_WEIGHT = 0.2  # the second-safest cell's part in the safety of the next move
FIFTY_FIFTY_WEIGHT = 0.9  # the part of a forming 50/50's risk that is not held against the cells that it involves
LEAST_FIFTY_FIFTY = 0.01  # 50/50s that look less likely than this are not counted
LEAST_OUTCOME = 0.002  # nor are clues this unlikely

LAST_COLUMN = mask_of(range(WIDTH - 1, WIDTH * HEIGHT, WIDTH))


def swappable_shapes(unknown: int) -> Iterator[tuple[int, int]]:
    """The two cells of each pair, and the two diagonals of each 2x2 box."""
    across = unknown & unknown >> 1 & ~LAST_COLUMN
    for corners, heads, tails in [
        (across, 1, 2),
        (unknown & unknown >> WIDTH, 1, 1 << WIDTH),
        (across & across >> WIDTH, 1 | 2 << WIDTH, 2 | 1 << WIDTH),
    ]:
        yield from ((heads << corner, tails << corner) for corner in cells_in(corners))


class TwoMoveScores:
    """The two-move scores of one situation."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._safety = {cell: 1 - risk for cell, risk in situation.risk.items()}
        self._dead = set(filter(self._is_plainly_dead, self._safety.keys() - situation.count.interior))
        self._bonus: defaultdict[int, float] = defaultdict(lambda: 1.0)
        for cells, risk in self._forming_fifty_fifties():
            for cell in cells_in(cells):
                self._bonus[cell] += FIFTY_FIFTY_WEIGHT * risk / self._safety[cell]

    def better_guesses(self) -> Iterator[int]:
        """Cells with ever higher scores."""
        cells = self._candidates()
        yield cells[0]
        best = 0.0
        for cell in cells if len(cells) > 1 else ():
            if (score := self._score(cell, best / self._bonus[cell]) * self._bonus[cell]) > best:
                best = score
                yield cell

    def _is_plainly_dead(self, cell: int) -> bool:
        """Whether a cell can show one number only, because clues already give the mine total of its block."""
        rest = (AROUND[cell] | 1 << cell) & self._situation.unknown
        for cells, _ in self._situation.sums:
            if cells & rest == cells:
                rest ^= cells
        return not rest & ~(1 << cell)

    def _forming_fifty_fifties(self) -> Iterator[tuple[int, float]]:
        """Shapes that are a 50/50 if the cells that could settle them are mines: all these cells, and the risk."""
        situation = self._situation
        opened = ~mask_of(situation.mines) & ~situation.unknown
        for heads, tails in swappable_shapes(situation.unknown):
            witnesses = reduce(xor, [AROUND[cell] for cell in cells_in(heads | tails)]) & ~(heads | tails)
            mines = witnesses & situation.unknown | heads
            if not witnesses & opened and prod(map(situation.risk.__getitem__, cells_in(mines))) > LEAST_FIFTY_FIFTY:
                yield mines | tails, situation.chance(mines, safe=tails)

    def _candidates(self) -> list[int]:
        """The live cells that are nearly the safest, the most promising first."""
        safety, unknown = self._safety, self._situation.unknown
        live = [cell for cell in safety if cell not in self._dead] or list(safety)
        floor = NEARLY_SAFEST * max(safety[cell] for cell in live)

        def promise(cell: int) -> float:
            zero = prod([safety[near] for near in cells_in(AROUND[cell] & unknown)])
            return safety[cell] * self._bonus[cell] * (1 + PROMISE_BONUS * zero)

        ranked = sorted((cell for cell in live if safety[cell] * self._bonus[cell] >= floor), key=promise, reverse=True)
        interior = mask_of(self._situation.count.interior)
        inland = [cell for cell in ranked if interior >> cell & 1]
        remote = [cell for cell in inland if not AROUND[cell] & unknown & ~interior]
        surplus = set(remote[REMOTE_CANDIDATES:])
        surplus.update([cell for cell in inland if cell not in surplus][INTERIOR_CANDIDATES:])
        return [cell for cell in ranked if cell not in surplus]

    def _score(self, cell: int, to_beat: float) -> float:
        """The sum, over the clues that the cell can show, of their chance times their outlook; 0 if it is no use."""
        situation = self._situation
        near = [situation.risk[other] for other in cells_in(AROUND[cell] & situation.unknown)]
        score, uncounted = 0.0, self._safety[cell]
        for mines in sorted(range(len(near) + 1), key=lambda mines: abs(mines - sum(near))):
            if score + uncounted * (1 + PROGRESS_BONUS) <= to_beat:
                return 0
            if uncounted < LEAST_OUTCOME:
                break
            if count := situation.count_after(cell, mines):
                chance = count.layouts() / situation.layouts
                if not score and uncounted - chance < 1e-12:  # dead after all
                    self._dead.add(cell)
                    return 0
                score += chance * self._outlook(count)
                uncounted -= chance
        return score + uncounted

    def _outlook(self, count: Count) -> float:
        """The safety of the next move, from the two safest live cells, with a bonus if it is no guess."""
        risks: list[float] = []
        for cells, mined, total in count.shares:
            if mined < total:
                risks += [mined / total] * min(len(cells) - len(self._dead.intersection(cells)), 2)
        if not risks:
            return 1
        risks = sorted(risks)[:2]
        return 1 - risks[0] - RUNNER_UP_WEIGHT * (risks[-1] - risks[0]) + PROGRESS_BONUS * (risks[0] == 0)

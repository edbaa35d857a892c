"""Perfect play where few layouts remain. A set of layouts is an integer with a bit for each.

The twin of kernels/guessing/endgame.py, on the standard library alone.
"""

from collections.abc import Iterator
from itertools import combinations

from msolve.codingame.situation import AROUND, Situation, cells_in

Probe = tuple[int, list[int]]  # a cell: the layouts in which it is safe, and those split by the clue that it shows


def list_layouts(situation: Situation, region: int, mines: int) -> list[int]:
    """Every way to put `mines` mines in a region that no clue straddles, as masks of cells."""
    sums = [(cells, need) for cells, need in situation.sums if cells & region] + [(region, mines)]
    layouts, decided = [0], 0
    while sums:
        cells, need = min(sums, key=lambda clue: (clue[0] & ~decided).bit_count())
        sums.remove((cells, need))
        fresh = [1 << cell for cell in cells_in(cells & ~decided)]
        decided |= cells
        extended = []
        for layout in layouts:
            situation.tick()
            missing = need - (layout & cells).bit_count()
            if 0 <= missing <= mines - layout.bit_count():
                extended += [layout + sum(chosen) for chosen in combinations(fresh, missing)]
        layouts = extended
    return layouts


class RegionSearch:
    """A search of the whole game tree of a region, in which a line of play is worth the layouts that it wins."""

    def __init__(self, situation: Situation, region: int, mines: int) -> None:
        self._tick = situation.tick
        layouts = list_layouts(situation, region, mines)
        self._probes = {cell: self._probe(cell, layouts) for cell in cells_in(region)}
        self._bounds: dict[int, int] = {}  # of a set of layouts, the most that can be won
        self._solved: set[int] = set()  # the sets whose bound is exact

    def better_guesses(self, first: int) -> Iterator[int]:
        """Cells that each win more often than `first` and the ones before. The last is a best one."""
        best = self.wins(first)
        for cell in sorted(self._probes, key=lambda cell: -self._probes[cell][0].bit_count()):
            if (wins := self.wins(cell, best)) > best:
                best = wins
                yield cell

    def wins(self, cell: int, to_beat: int = 0) -> int:
        """The layouts won by opening `cell` and playing on perfectly. Exact only if that is above `to_beat`."""
        return self._wins_after(self._probes[cell][1], list(self._probes.values()), to_beat)

    def _probe(self, cell: int, layouts: list[int]) -> Probe:
        self._tick()
        by_clue = [0] * 9
        for index, layout in enumerate(layouts):
            if not layout >> cell & 1:
                by_clue[(layout & AROUND[cell]).bit_count()] |= 1 << index
        return sum(by_clue), list(filter(None, by_clue))

    def _wins_after(self, outcomes: list[int], probes: list[Probe], to_beat: int) -> int:
        bounds = [(self._bounds.get(layouts) or layouts.bit_count(), layouts) for layouts in outcomes]
        wins = sum([bound for bound, _ in bounds])
        for bound, layouts in sorted(bounds):
            if wins <= to_beat:
                break
            if bound > 1 and layouts not in self._solved:
                wins -= bound
                wins += self._wins(layouts, probes, to_beat - wins)
        return wins

    def _wins(self, layouts: int, probes: list[Probe], to_beat: int) -> int:
        self._tick()
        live: list[Probe] = []  # a cell with one outcome teaches nothing, now or later
        for index, (safe, outcomes) in enumerate(probes):
            safe &= layouts
            outcomes = [part for outcome in outcomes if (part := outcome & layouts)]
            if len(outcomes) > 1:
                if safe == layouts:  # a free look can only help
                    best = self._wins_after(outcomes, live + probes[index + 1 :], to_beat)
                    break
                live.append((safe, outcomes))
        else:
            best = max(to_beat, 1) if live else 1
            live.sort(key=lambda probe: -probe[0].bit_count())
            for safe, outcomes in live:
                if safe.bit_count() <= best:
                    break
                best = max(best, self._wins_after(outcomes, live, best))
        self._bounds[layouts] = best
        if best > to_beat:
            self._solved.add(layouts)
        return best

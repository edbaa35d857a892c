"""Minimal sets of clues that cannot hold together, from which explanations and diagnoses are made."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import accumulate, count, islice

from msolve.inference.cnf import SatOracle, exactly
from msolve.inference.frontier import Clue, Contradiction, Formula, split
from msolve.inference.solvers import SatSolver
from msolve.inference.tallies import Tally
from msolve.inference.weighting import Part, count_parts
from msolve.inference.work import Tick

Totals = int  # a set of mine totals: bit k is set if k is in it


def outwards(touching: Callable[[int], list[Clue]], first: Iterable[Clue]) -> Iterator[Clue]:
    """The clues connected to the first ones, nearest first. `touching` gives a cell's clues, as they are needed."""
    reached = list(first)
    places = {place for place, _, _ in reached}
    seen: set[int] = set()
    yield from reached
    for _, _, cells in reached:  # grows as the search reaches further clues
        further = [clue for cell in cells if cell not in seen for clue in touching(cell)]
        seen.update(cells)
        for clue in further:
            if clue[0] not in places:
                places.add(clue[0])
                reached.append(clue)
                yield clue


def minimal_core(clues: Iterator[Clue], supposed: dict[int, bool], tick: Tick) -> list[int] | None:
    """The places of a minimal set of clues that refutes `supposed` (cell: is it a mine?), or None if they allow it.

    Each clue's clauses are switched on by a selector variable. Early clues are preferred: the solver gets ever longer
    prefixes until it finds a core, from which the latest clues are dropped first.
    """
    numbers = count(1)
    variables: defaultdict[int, int] = defaultdict(numbers.__next__)
    places: dict[int, int] = {}  # by selector
    with closing(SatSolver(tick)) as solver:
        solver.add([variables[cell] if mine else -variables[cell]] for cell, mine in supposed.items())
        while solver.allows(list(places)):
            if not (further := list(islice(clues, 1 + len(places) // 4))):
                return None
            for place, need, cells in further:
                places[selector := next(numbers)] = place
                solver.add([-selector, *clause] for clause in exactly(need, [variables[cell] for cell in cells]))
        return sorted(places[selector] for selector in _shrink_core(solver))


def _shrink_core(solver: SatSolver) -> list[int]:
    """The solver's last core, less every assumption that can be spared."""
    needed: list[int] = []
    doubtful = sorted(solver.core())
    while doubtful:
        selector = doubtful.pop()
        if solver.allows(needed + doubtful):
            needed.append(selector)
        else:
            doubtful = sorted(set(doubtful).intersection(solver.core()))
    return needed


def minimal_core_with_total(
    clues: Sequence[Clue], supposed: dict[int, bool], unknown: int, mines: int, tick: Tick
) -> list[int]:
    """The places of a minimal set of clues that refutes `supposed`, given `mines` on `unknown` cells.

    Resolution is hopeless at counting, so the model counter is the judge here. Dropping a clue changes the totals of
    its own component only.
    """
    cache: dict[Formula, Tally] = {}

    def totals_of(subset: list[Clue], cells: set[int]) -> Totals:
        tick(20 + 8 * len(subset))
        fixed = {cell: is_mine for cell, is_mine in supposed.items() if cell in cells}
        try:
            parts = count_parts(subset, fixed, SatOracle, tick, cache)
        except Contradiction:
            return 0
        free = len(cells) - len(fixed) - sum(len(group) for part in parts for group in part.groups)
        return possible_totals(parts, sum(fixed.values()), free)

    regions = [(members, set().union(*groups)) for members, groups, _ in split(_without_repeats(clues))]
    if apart := set(supposed).difference(*(cells for _, cells in regions)):
        regions.append(([], apart))
    interior = unknown - sum(len(cells) for _, cells in regions)
    later = list(accumulate([totals_of(*region) for region in reversed(regions)], _add, initial=1))
    later.pop()

    earlier = possible_totals([], 0, interior)
    places = []
    for kept, cells in regions:
        tick(mines // 64)
        others = _add(earlier, later.pop())
        for clue in sorted(kept, key=lambda clue: len(clue[2])):  # keeping the wide clues makes for fewer
            rest = [other for other in kept if other is not clue]
            if not _add(others, totals_of(rest, cells)) >> mines & 1:
                kept = rest
        earlier = _add(earlier, totals_of(kept, cells))
        places += [place for place, _, _ in kept]
    return sorted(places)


def possible_totals(parts: Iterable[Part], certain: int, free: int) -> Totals:
    """The totals that the parts can make with `certain` mines more, and any number of mines on `free` cells."""
    totals = ((2 << free) - 1) << certain
    for _, tally in parts:
        totals = _add(totals, sum(1 << extra for extra, models in enumerate(tally.models) if models)) << tally.fewest
    return totals


def _without_repeats(clues: Sequence[Clue]) -> list[Clue]:
    """Drop clues whose cells are all settled by all-mine or all-safe clues, which cuts an endgame into small pieces."""
    kept = []
    settled: set[int] = set()
    for clue in sorted(clues, key=lambda clue: (0 < clue[1] < len(clue[2]), -len(clue[2]))):
        _, need, cells = clue
        if not settled.issuperset(cells):
            kept.append(clue)
            if need in (0, len(cells)):
                settled.update(cells)
    return kept


def runs(totals: Totals) -> list[tuple[int, int]]:
    """The lowest and highest of each run of consecutive totals."""
    return [(run.start(), run.end() - 1) for run in re.finditer("1+", f"{totals:b}"[::-1])]


def _add(left: Totals, right: Totals) -> Totals:
    """Every sum of a total from each."""
    few, many = sorted((left, right))
    sums = 0
    for low, high in runs(few):
        shifted = many << low
        while low < high:  # shifts by halves, quarters and so on add up to every distance within the run
            stride = (high - low + 1) // 2
            shifted |= shifted << stride
            low += stride
        sums |= shifted
    return sums

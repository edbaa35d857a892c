"""Join the components through the mine total. Standard library only, as the CodinGame bot carries this module.

A model of the frontier with k mines stands for C(interior cells, mines left - k) layouts.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from itertools import filterfalse
from math import comb, prod
from typing import NamedTuple

from msolve.inference.counting import Oracle, tally_models
from msolve.inference.frontier import Clue, Contradiction, Formula, settle, split
from msolve.inference.polynomials import Polynomial, dot, sum_out_powers, weights_of_each
from msolve.inference.search_tree import LARGE_COMPONENT
from msolve.inference.tallies import Tally
from msolve.inference.work import Tick

Share = tuple[list[int], int, int]  # cells, and the numerator and denominator of the chance of a mine on each
OracleMaker = Callable[[Formula, Tick], Oracle]


class Part(NamedTuple):
    """A counted component."""

    groups: list[list[int]]
    tally: Tally


def count_parts(
    clues: Iterable[Clue],
    fixed: dict[int, bool],
    make_oracle: OracleMaker,
    tick: Tick,
    cache: dict[Formula, Tally],
    by_mines: bool = True,
) -> list[Part]:
    """Add forced cells to `fixed` and count the remaining components that `cache` lacks. Raises Contradiction."""
    parts = []
    pending = [(component, True) for component in reversed(split(settle(clues, fixed)))]
    while pending:
        (members, groups, formula), fresh = pending.pop()
        if formula not in cache:
            with closing(make_oracle(formula, tick)) as oracle:
                if fresh and len(groups) >= LARGE_COMPONENT and (forced := oracle.forced()):
                    fixed.update((cell, mine) for group, mine in forced.items() for cell in groups[group])
                    pending += [(piece, False) for piece in reversed(split(settle(members, fixed)))]
                    continue
                cache[formula] = tally_models(oracle, by_mines)
        if not cache[formula].models:
            raise Contradiction(members[0][0])
        parts.append(Part(groups, cache[formula]))
    return parts


class Count:
    """All layouts on the `hidden` cells that fit the clues, with `mines` mines or, if that is None, with any number.

    Raises Contradiction if the clues clash. If only the total is wrong, `possible` is false and there are no shares.
    `tick` is told of all work and may raise to stop it. A `cache` may be kept from call to call, and changes no answer.
    """

    def __init__(
        self,
        clues: Sequence[Clue],
        hidden: Sequence[int],
        mines: int | None,
        known_mines: Collection[int] = (),
        *,
        oracle: OracleMaker = Oracle,
        tick: Tick = lambda steps: None,
        cache: dict[Formula, Tally] | None = None,
    ) -> None:
        self.fixed = dict.fromkeys(known_mines, True)  # cell: is it a mine? Other cells may be certain too
        tick(len(hidden) // 8 + 4 * len(clues))
        cache = {} if cache is None or mines is None else cache  # without a total, tallies hold less
        self.parts = count_parts(clues, self.fixed, oracle, tick, cache, mines is not None)
        placed = {cell for part in self.parts for group in part.groups for cell in group}.union(self.fixed)
        self.interior = list(filterfalse(placed.__contains__, hidden))
        self.fewest = sum(self.fixed.values()) + sum(part.tally.fewest for part in self.parts)
        self.shares: list[Share] = []  # every hidden cell is in one
        self._tick, self._has_total = tick, mines is not None
        if mines is None:
            self._weigh_alike()
        else:
            self.spare = mines - self.fewest  # mines beyond the fewest that the clues need
            self._weigh()
        if self.possible:
            for mine in (False, True):
                self.shares.append(([cell for cell, value in self.fixed.items() if value is mine], int(mine), 1))

    @property
    def possible(self) -> bool:
        """Whether any layout fits."""
        return self._weight > 0

    @property
    def states(self) -> int:
        """How many states the search expanded."""
        return sum(len(node.branches) for tally in {part.tally for part in self.parts} for node in tally.nodes)

    def layouts(self) -> int:
        """How many layouts fit."""
        if not self.possible:
            return 0
        if not self._has_total:
            return self._weight << len(self.interior)
        first = max(self.spare - len(self.interior), 0)
        layouts = self._weight * comb(len(self.interior), self.spare - first) // self.weights[first]
        for _, tally in self.parts:
            if len(tally.models) == 1:
                layouts *= tally.models[0]
        return layouts

    def chances(self) -> dict[int, float]:
        """The chance of a mine on each hidden cell. For certainty, look at `shares`."""
        return {cell: mined / total for cells, mined, total in self.shares for cell in cells}

    def _weigh_alike(self) -> None:
        """Without a total, the parts and the interior cells are independent."""
        self._weight = prod(sum(tally.models) for _, tally in self.parts)
        self._share({})
        self.shares.append((self.interior, 1, 2))

    def _weigh(self) -> None:
        flexible = [tuple(tally.models) for _, tally in self.parts if len(tally.models) > 1]
        span = sum(map(len, flexible)) - len(flexible)
        self.weights = _interior_weights(len(self.interior), self.spare, span, self._tick)
        self._weight = 0
        if not any(self.weights):
            return
        # Parts with equal counts get equal weights, so all but one of each kind are summed out first.
        copies = Counter(flexible)
        kinds = list(copies)
        weights: Polynomial = self.weights
        if len(kinds) < len(flexible):
            weights = sum_out_powers(copies - Counter(kinds), weights, self._tick)
        weights_of = dict(zip(kinds, weights_of_each(kinds, weights, self._tick), strict=True))
        self._weight = dot(kinds[0], weights_of[kinds[0]]) if kinds else weights[0]
        if not self._weight:
            return
        self._share(weights_of)
        if self.interior:
            extra = 0  # the mines of the parts beyond their fewest, summed with their weights
            for kind, weights in weights_of.items():
                extra += copies[kind] * dot([index * models for index, models in enumerate(kind)], weights)
            self.shares.append((self.interior, self.spare * self._weight - extra, self._weight * len(self.interior)))

    def _share(self, weights_of: dict[tuple[int, ...], Polynomial]) -> None:
        """Record the chances of all groups. The models of a part without weights count alike."""
        chances: dict[Tally, list[tuple[int, int]]] = {}
        for groups, tally in self.parts:
            if tally not in chances:
                weights = weights_of.get(tuple(tally.models)) or [1] * len(tally.models)
                total = dot(tally.models, weights)
                totals = {size: total * size for size in set(map(len, groups))}
                mined = tally.weighted_mines(weights, self._tick)
                chances[tally] = [(mines, totals[len(cells)]) for mines, cells in zip(mined, groups, strict=True)]
            self._tick(len(groups))
            self.shares += [(cells, *chance) for cells, chance in zip(groups, chances[tally], strict=True)]


def _interior_weights(cells: int, mines: int, span: int, tick: Tick) -> list[int]:
    """Integers in proportion to C(cells, mines - k) for k from 0 to `span`, without a large board's huge factor."""
    weights = [0] * (span + 1)
    first, last = max(mines - cells, 0), min(mines, span)
    if first > last:
        return weights
    if (last - first) * cells.bit_length() < cells:
        weight = 1
        for k in range(first, last):
            weight *= cells - mines + k + 1
    else:
        weight = comb(cells, mines - first)
    for k in range(first, last + 1):
        tick(1 + (weight.bit_length() >> 10))
        weights[k] = weight
        weight = weight * (mines - k) // (cells - mines + k + 1)
    return weights

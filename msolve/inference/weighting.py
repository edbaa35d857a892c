"""Join the components through the mine total. Standard library only, as the CodinGame bot carries this module.

A model of the frontier with k mines stands for C(interior cells, mines left - k) layouts.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from math import comb, prod
from operator import mul
from typing import NamedTuple

from msolve.inference.counting import LARGE_COMPONENT, Oracle, Tally, Tick, product_steps, tally_models
from msolve.inference.frontier import Clue, Contradiction, Formula, settle, split

Share = tuple[list[int], int, int]  # cells, and the numerator and denominator of the chance of a mine on each
OracleMaker = Callable[[Formula, Tick], Oracle]


class Part(NamedTuple):
    """A counted component."""

    groups: list[list[int]]
    tally: Tally


def count_parts(
    clues: Iterable[Clue], fixed: dict[int, bool], make_oracle: OracleMaker, tick: Tick, cache: dict[Formula, Tally]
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
                cache[formula] = tally_models(oracle)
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
        self.parts = count_parts(clues, self.fixed, oracle, tick, {} if cache is None else cache)
        placed = {cell for part in self.parts for group in part.groups for cell in group}.union(self.fixed)
        self.interior = [cell for cell in hidden if cell not in placed]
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
        nodes = list({part.tally.root for part in self.parts})
        for node in nodes:  # grows as it goes down
            nodes += node.children
        return sum(len(node.branches) for node in nodes)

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
        self._weight = prod(self._share(part, [1] * len(part.tally.models)) for part in self.parts)
        self.shares.append((self.interior, 1, 2))

    def _weigh(self) -> None:
        flexible = [part for part in self.parts if len(part.tally.models) > 1]
        span = sum(len(part.tally.models) - 1 for part in flexible)
        self.weights = _interior_weights(len(self.interior), self.spare, span, self._tick)
        self._weight = self.weights[0]
        if not any(self.weights):
            return
        extra = 0  # the mines of the parts beyond their fewest, summed with their weights
        for part, weights in self._weights_of_each(flexible, self.weights):
            self._weight = self._share(part, weights)
            if not self._weight:
                self.shares.clear()
                return
            extra += sum(map(mul, [index * models for index, models in enumerate(part.tally.models)], weights))
        for part in self.parts:
            if len(part.tally.models) == 1:
                self._share(part, [1])
        if self.interior:
            self.shares.append((self.interior, self.spare * self._weight - extra, self._weight * len(self.interior)))

    def _share(self, part: Part, weights: list[int]) -> int:
        """Record the chances of a part's groups, and return the weight of all its models."""
        cost = len(weights) * product_steps(part.tally.bits, max(weights).bit_length())
        total = sum(map(mul, part.tally.models, weights))
        for cells, mines in zip(part.groups, part.tally.group_mines, strict=True):
            self._tick(2 + cost)
            self.shares.append((cells, sum(map(mul, mines, weights)), total * len(cells)))
        return total

    def _weights_of_each(self, parts: list[Part], weights: list[int]) -> Iterator[tuple[Part, list[int]]]:
        """For each part, the weights with all other parts summed out. Halving shares that work among the parts."""
        if len(parts) == 1:
            yield parts[0], weights
        elif parts:
            left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
            yield from self._weights_of_each(left, self._sum_out(right, weights))
            yield from self._weights_of_each(right, self._sum_out(left, weights))

    def _sum_out(self, parts: list[Part], weights: list[int]) -> list[int]:
        for _, tally in parts:
            models, span = tally.models, len(tally.models)
            cost = span * (max(weights).bit_length() * (max(models).bit_length() + 90) >> 17) // 8
            summed = []
            for start in range(len(weights) - span + 1):
                self._tick(1 + cost)
                summed.append(sum(map(mul, models, weights[start : start + span])))
            weights = summed
        return weights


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

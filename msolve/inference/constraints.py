"""Labelled cells, sums over them, and a total or none: what the `sat` engine works on."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from msolve.board import Drawable, Frozen, Source, Symbols, whole_number
from msolve.errors import MsolveError
from msolve.inference.cnf import MOST_CLAUSES_OF_A_SUM, clause_count
from msolve.inference.frontier import Clue
from msolve.wording import plural

MOST_IN_A_SENTENCE = 8

Sum = tuple[tuple[Any, ...], int]


class Constraints(Frozen, Drawable):
    """Cells that each hold a mine or none, and what is known of their sums. It cannot be changed.

    A sum that takes more than 100,000 clauses is refused. Any sum of up to 18 cells fits, as does one mine among 447.

    Args:
        sums: Pairs of some cells and the number of mines among them, such as `(["a", "b"], 1)`.
        cells: The labels of all cells: anything hashable. By default those that the sums name.
        mines: The total on all cells, or None if any total will do.
    """

    cells: tuple[Any, ...]
    sums: tuple[Sum, ...]
    mines: int | None

    def __init__(
        self,
        sums: Iterable[tuple[Iterable[Hashable], int]],
        cells: Iterable[Hashable] | None = None,
        mines: int | None = None,
    ) -> None:
        declared = None if cells is None else _distinct(cells, "cells")
        checked = tuple(_checked_sum(index, pair, declared) for index, pair in enumerate(_listed(sums, "sums")))
        labels = dict.fromkeys(label for labels, _ in checked for label in labels) if declared is None else declared
        total = None if mines is None else whole_number(mines, "mines")
        vars(self).update(cells=tuple(labels), sums=checked, mines=total)

    @staticmethod
    def parse(
        text: str | bytes,
        mines: int | None = None,
        topology: str = "square",
        *,
        trust_flags: bool = False,
        hidden: Symbols = None,
        flag: Symbols = None,
        zero: Symbols = None,
        size: tuple[int, int] | None = None,
    ) -> Constraints:
        """The constraints of a puzzle on a grid. Its hidden cells are labelled by their `Cell`.

        A screenshot may show a part of a board. The cells beyond it are then unknown, and there is no total.
        Only `deduce` takes such a part, and its (0, 0) is the first whole cell in the picture.

        Args:
            text: Anything that `Position.parse` takes. `_` is a hole, where the grid has no cell.
            mines: The total. By default the one that the text states, or else none.
            topology: "square", "torus" (opposite edges touch) or "hex" (odd rows are shifted right, and may be
                indented). On a narrow torus, a cell that touches twice counts once.
            trust_flags: Whether flags count as mines.
            hidden, flag, zero, size: As in `Position.parse`.
        """
        from msolve.formats import positions, symbols

        legend = symbols.chosen_legend(hidden, flag, zero)
        return positions.parse_constraints(text, mines, topology, legend, size, trust_flags)

    @staticmethod
    def read(path: Source, mines: int | None = None, topology: str = "square", **options: Any) -> Constraints:
        """The puzzle at `path`, or in an open file. `mines`, `topology` and the `options` are as in `parse`."""
        from msolve.formats import files

        with files.naming(path):
            return Constraints.parse(files.read_limited(path), mines, topology, **options)

    def to_dimacs(self, total: bool = True, *, weighted: bool = False) -> str:
        """The problem as DIMACS CNF, without counting it. Its models, on the `c p show` variables, are the layouts.

        The dialect is that of the Model Counting Competition. A true variable is a mine, and comments name the cells.
        The adders that hold the total add no models, so a counter that ignores `c p show` gets the same number. Weights
        have 30 digits and can pass 10^308, so a counter must read them with more than double precision. A formula of
        over 12 million clauses raises BudgetExceeded.

        Args:
            total: Whether the formula holds the mine total, if there is one.
            weighted: Leave out the cells that no sum names, and weight each model by the layouts that it stands for.
        """
        from msolve.inference.dimacs import weighted_dimacs, whole_dimacs

        return (weighted_dimacs if weighted else whole_dimacs)(self, self.mines if total else None)

    def __repr__(self) -> str:
        total = "any total" if self.mines is None else plural(self.mines, "mine")
        return f"<Constraints: {plural(len(self.cells), 'cell')}, {plural(len(self.sums), 'sum')}, {total}>"

    def _content(self) -> tuple[Any, ...]:
        return self.cells, self.sums, self.mines

    # The engine sees numbers. Here a cell's number and a clue's place are their indices; a grid has its own.

    _is_grid = False
    _cut: tuple[str, ...] = ()  # the sides beyond which a grid goes on
    _known: frozenset[int] = frozenset()  # cells that are assumed to be mines, and that the clues leave out

    @property
    def _hidden(self) -> Sequence[int]:
        """The numbers of `cells`."""
        return range(len(self.cells))

    @cached_property
    def _clues(self) -> list[Clue]:
        return [(place, need, [self._numbers[it] for it in cells]) for place, (cells, need) in enumerate(self.sums)]

    def _reduced(self) -> tuple[list[Clue], Collection[int]]:
        """The clues less some mines that are known or plain to see, and those mines."""
        return self._clues, self._known

    def _touching(self, number: int) -> list[Clue]:
        """The clues of one cell."""
        return self._clues_by_cell.get(number, [])

    def _number(self, cell: Any) -> int:
        try:
            return self._numbers[cell]
        except (KeyError, TypeError):
            raise MsolveError(f"there is no cell {cell!r}") from None

    def _labels(self, numbers: Iterable[int]) -> tuple[Any, ...]:
        return tuple(self.cells[number] for number in numbers)

    def _is_seen(self, number: int) -> bool:
        """Whether answers may name the cell."""
        return True

    def _clue_labels(self, places: Iterable[int]) -> tuple[Any, ...]:
        return tuple(places)

    def _assumed(self, places: Iterable[int]) -> tuple[Any, ...]:
        """The labels of the known mines that these clues leave out."""
        return ()

    def _name(self, cell: Any) -> str:
        """A cell's label in a sentence."""
        return str(cell)

    def _name_clue(self, clue: Any) -> str:
        cells, need = self.sums[clue]
        terms = [*map(str, cells[:MOST_IN_A_SENTENCE]), *["..."] * (len(cells) > MOST_IN_A_SENTENCE)]
        return f"sum {clue} ({' + '.join(terms)} = {need})"

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {label: number for number, label in enumerate(self.cells)}

    @cached_property
    def _clues_by_cell(self) -> dict[int, list[Clue]]:
        touching = defaultdict(list)
        for clue in self._clues:
            for number in clue[2]:
                touching[number].append(clue)
        return touching


def _listed(values: Any, name: str) -> list[Any]:
    if not isinstance(values, Iterable):
        raise MsolveError(f"{name} must be a list, not {values!r}")
    return list(values)


def _distinct(labels: Any, name: str) -> Counter[Any]:
    """The labels, in order, or an error if one is repeated."""
    listed = _listed(labels, name)
    try:
        uses = Counter(listed)
    except TypeError as error:
        raise MsolveError(f"{name} must be hashable, as strings and tuples are ({error})") from None
    if len(uses) < len(listed):
        raise MsolveError(f"the label {uses.most_common(1)[0][0]!r} is repeated in {name}")
    return uses


def _checked_sum(index: int, pair: Any, declared: Counter[Any] | None) -> Sum:
    try:
        cells, need = pair
    except (TypeError, ValueError):
        raise MsolveError(f'sum {index} must be a pair such as (["a", "b"], 1), not {pair!r}') from None
    if isinstance(cells, str) and declared is None:
        raise MsolveError(f"{cells!r} in sum {index} could be one label or several; write a list, or give cells=")
    if isinstance(cells, Mapping):
        raise MsolveError(f"the cells of sum {index} are a mapping, but a sum has no coefficients; give a list")
    labels = tuple(_distinct(cells, f"the cells of sum {index}"))
    if unknown := [label for label in labels if declared is not None and label not in declared]:
        raise MsolveError(f"sum {index} names {unknown[0]!r}, which is not among the cells")
    width = len(labels)
    need = whole_number(need, f"sum {index}, of {plural(width, 'cell')},", 0, width)
    if clause_count(need, width) > MOST_CLAUSES_OF_A_SUM:
        raise MsolveError(
            f"sum {index} is too wide: {plural(need, 'mine')} among {width:,} cells would take more than "
            f"{MOST_CLAUSES_OF_A_SUM:,} clauses; any sum of up to 18 cells fits, and the total goes in mines="
        )
    return labels, need

"""Constraints as DIMACS CNF, in the dialect of the Model Counting Competition. A true variable is a mine."""

import decimal
import json
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import product

from msolve.errors import BudgetExceeded
from msolve.inference.cnf import clause_count, exactly
from msolve.inference.constraints import Constraints

MOST_CLAUSES = 12_000_000  # the largest board, with a clue in every other row and column, has 11 million
_CLAUSES_TO_ADD_A_CELL = 24


def whole_dimacs(problem: Constraints, mines: int | None) -> str:
    """A variable for every cell. With a total, further variables add those up."""
    cnf = _Cnf(problem, problem._hidden, mines)
    cnf.add([cnf.variables[cell]] for cell in sorted(problem._known))
    if mines is not None:
        cnf.add([literal] for literal in cnf.spelling(mines, cnf.binary_sum(range(1, cnf.top + 1))))
    shown = " ".join(map(str, [*cnf.variables.values(), 0]))
    about = "c The models on the shown variables are the layouts; a true variable is a mine."
    return cnf.text(["c t pmc", about], [f"c p show {shown}"])


def weighted_dimacs(problem: Constraints, mines: int | None) -> str:
    """A variable for each cell of a sum, and one for each number of mines on those, which carries the weight."""
    cnf = _Cnf(problem, sorted(problem._known.union(_frontier(problem))), mines)
    cnf.add([cnf.variables[cell]] for cell in sorted(problem._known))
    frontier, weights = cnf.top, {}
    interior = len(problem._hidden) - frontier
    with decimal.localcontext(prec=40, Emax=decimal.MAX_EMAX):
        if mines is None:
            weights[cnf.all_of([])] = decimal.Decimal(2) ** interior
        else:
            bits, ways = cnf.binary_sum(range(1, frontier + 1)), decimal.Decimal(1)
            for inside in range(min(mines, interior) + 1):
                if mines - inside <= frontier:
                    weights[cnf.all_of(cnf.spelling(mines - inside, bits))] = ways
                ways = ways * (interior - inside) / (inside + 1)
        cnf.add([list(weights)])
        lines = [f"c p weight {it} {ways:.30g} 0\nc p weight -{it} 1 0" for it, ways in weights.items()]
    about = [
        "c The weighted count is the number of layouts. With a cell's variable true, it is those that mine it.",
        f"c The cells without a variable, {interior} in all, share the other mines equally.",
    ]
    return cnf.text(["c t wmc", *about], lines)


def frontier_dimacs(problem: Constraints, size: str) -> str:
    """A variable for each unknown cell of a sum and no other, so the total is left to a comment."""
    cnf, known = _Cnf(problem, sorted(_frontier(problem)), None), len(problem._known)
    interior, left = len(problem._hidden) - known - cnf.top, (problem.mines or 0) - known
    about = [
        f"c Minesweeper position {size}/{problem.mines}; a true variable is a mine.",
        f"c A model with k true variables stands for C({interior}, {left} - k) layouts.",
    ]
    return cnf.text(about, [])


def _quoted(label: object) -> str:
    """On one line, and in quotes if it is a string."""
    return json.dumps(label) if isinstance(label, str) else json.dumps(str(label))[1:-1]


def _frontier(problem: Constraints) -> set[int]:
    return {cell for _, _, cells in problem._clues for cell in cells}


class _Cnf:
    """The clauses of a problem's clues, and gates. Each gate's output follows from its inputs, so it adds no models."""

    def __init__(self, problem: Constraints, cells: Sequence[int], mines: int | None) -> None:
        size = sum(clause_count(need, len(members)) for _, need, members in problem._clues)
        if size + _CLAUSES_TO_ADD_A_CELL * len(cells) * (mines is not None) > MOST_CLAUSES:
            raise BudgetExceeded(f"the formula would pass the limit of {MOST_CLAUSES:,} clauses")
        self._problem, self._clauses = problem, StringIO()
        self.variables = {cell: variable for variable, cell in enumerate(cells, 1)}
        self.top = len(cells)
        for _, need, members in problem._clues:
            self.add(exactly(need, [self.variables[cell] for cell in members]))

    def add(self, clauses: Iterable[Iterable[int]]) -> None:
        self._clauses.writelines(" ".join(map(str, (*clause, "0\n"))) for clause in clauses)

    def all_of(self, literals: Sequence[int]) -> int:
        """A variable that is true just if all the literals are."""
        self.top += 1
        self.add([(self.top, *(-literal for literal in literals)), *((-self.top, literal) for literal in literals)])
        return self.top

    def binary_sum(self, variables: Sequence[int]) -> list[int]:
        """The bits of the number of true variables, lowest first. A tree of adders takes room in proportion."""
        if len(variables) < 2:
            return list(variables)
        middle = len(variables) // 2
        left, right = self.binary_sum(variables[:middle]), self.binary_sum(variables[middle:])
        bits: list[int] = []
        carry: list[int] = []
        for place in range(len(variables).bit_length()):
            column = left[place : place + 1] + right[place : place + 1] + carry
            bit, *carry = self._add_bits(column) if len(column) > 1 else column
            bits.append(bit)
        return bits

    def spelling(self, number: int, bits: list[int]) -> list[int]:
        """The literals that hold just if the bits spell `number`."""
        if number >> len(bits):
            return [-self.all_of([])]
        return [bit if number >> place & 1 else -bit for place, bit in enumerate(bits)]

    def _add_bits(self, column: list[int]) -> list[int]:
        """The low and the high bit of the sum of two or three."""
        low, high = self.top + 1, self.top + 2
        self.top = high
        for values in product((0, 1), repeat=len(column)):
            unless = [-bit if value else bit for bit, value in zip(column, values, strict=True)]
            self.add([(*unless, low if sum(values) % 2 else -low), (*unless, high if sum(values) > 1 else -high)])
        return [low, high]

    def text(self, above: list[str], below: list[str]) -> str:
        """The file, with these comments above and below its `p` line."""
        clauses = self._clauses.getvalue()
        header = f"p cnf {self.top} " + str(clauses.count("\n"))
        return "\n".join([*above, *self._names(), header, *below, clauses])

    def _names(self) -> Iterator[str]:
        for variable, label in enumerate(self._problem._labels(self.variables), 1):
            name = "row {} col {}".format(*label) if self._problem._is_grid else _quoted(label)
            yield f"c variable {variable} {name}"

"""A position's clues as a DIMACS CNF file."""

from msolve.board import Cell, Position
from msolve.inference.cnf import exactly
from msolve.inference.sat import clues_of, located


def to_dimacs(position: Position, known_mines: frozenset[Cell]) -> str:
    """One variable for each unknown cell that touches a clue, in cell order; true is a mine."""
    clues = clues_of(position, known_mines)
    frontier = sorted({cell for _, _, cells in clues for cell in cells})
    variables = {cell: index for index, cell in enumerate(frontier, 1)}
    interior = int(position.hidden.sum()) - len(known_mines) - len(frontier)
    clauses = [
        " ".join(map(str, (*clause, 0)))
        for _, need, cells in clues
        for clause in exactly(need, [variables[cell] for cell in cells])
    ]
    header = [
        f"c Minesweeper position {position.width}x{position.height}/{position.mines}; a true variable is a mine.",
        f"c A model with k true variables stands for C({interior}, {position.mines - len(known_mines)} - k) layouts.",
        *(f"c variable {index} row {row} col {col}" for index, (row, col) in enumerate(located(frontier, position), 1)),
        f"p cnf {len(frontier)} {len(clauses)}",
    ]
    return "\n".join([*header, *clauses, ""])

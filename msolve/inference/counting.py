"""Count a component's models by number of mines. Standard library only, as the CodinGame bot carries this module.

The search decides how many mines each group holds, along a tree in which groups on different branches share no clue
(AND/OR search). What remains to be counted below a group depends only on what its clues still need, so each such state
is expanded once. An oracle refutes branches before they are entered.
"""

from math import inf

from msolve.errors import BudgetExceeded
from msolve.inference.frontier import Formula
from msolve.inference.search_tree import Node, plan_tree
from msolve.inference.tallies import Tally, tally_tree
from msolve.inference.work import Tick


def spending(budget: int) -> Tick:
    """A tick that raises BudgetExceeded past `budget` steps. Unlike seconds, they give a position one answer."""
    left = budget

    def tick(steps: int) -> None:
        nonlocal left
        left -= steps
        if left < 0:
            raise BudgetExceeded(f"an exact answer needs more than the budget of {budget:,} steps; raise the budget")

    return tick


class Oracle:
    """Answers questions about one formula. This one adds nothing to plain propagation, clue by clue.

    A subclass that knows more saves work and never changes a count. It must refute all dead ends or none.
    """

    def __init__(self, formula: Formula, tick: Tick) -> None:
        self.formula = formula
        self.tick = tick

    def forced(self) -> dict[int, bool]:
        """Some groups that are all mines (True) or all safe (False) in every model."""
        return {}

    def patience(self) -> float:
        """How many dead ends the search may meet without asking, before it starts again and asks about every branch."""
        return inf

    def assume(self, assumptions: list[int], group: int, mines: int) -> list[int]:
        """The assumptions, and also that `group` holds `mines`."""
        return assumptions

    def allows(self, assumptions: list[int]) -> bool:
        """False only if no model agrees with the assumptions."""
        return True

    def close(self) -> None:
        """Free whatever the answers took."""


def tally_models(oracle: Oracle, by_mines: bool = True) -> Tally:
    """Count the models of the oracle's formula. Without `by_mines`, their numbers of mines are not told apart."""
    formula, tick = oracle.formula, oracle.tick
    need_mask = (1 << max(formula.sums)[0].bit_length()) - 1
    nodes = plan_tree(formula, need_mask, tick)
    if not (patience := oracle.patience()) or not _search(nodes, need_mask, tick, most_dead_ends=patience):
        _search(nodes, need_mask, tick, oracle)
    return tally_tree(nodes, by_mines, tick)


def _search(
    nodes: list[Node], need_mask: int, tick: Tick, oracle: Oracle | None = None, most_dead_ends: float = inf
) -> bool:
    """Fill in the branches of every state that can be reached. Past so many dead ends, leave none and return False."""
    nodes[-1].branches[0] = []
    stack: list[tuple[Node, int, list[int]]] = [(nodes[-1], 0, [])]
    while stack:
        node, state, assumptions = stack.pop()
        branches = node.branches[state]
        state += node.opening
        least, most = 0, node.size
        for shift, room in node.limits:
            need = state >> shift & need_mask
            if need < most:
                most = need
            if need - room > least:
                least = need - room
        tick((3 + state.bit_length() // 256) * (1 + most - least if most > least else 1))
        if most < least and (most_dead_ends := most_dead_ends - 1) < 0:
            for node in nodes:
                node.branches.clear()
            return False
        for mines in range(least, most + 1):
            after, extended = state - mines * node.unit, assumptions
            for child in node.children:
                if (below := after & child.mask) in child.branches:
                    continue
                if oracle and extended is assumptions:
                    extended = oracle.assume(assumptions, node.group, mines)
                    last_hope = mines == most and not branches  # this state was allowed, so some branch must be
                    if not last_hope and not oracle.allows(extended):
                        break
                child.branches[below] = []
                stack.append((child, below, extended))
            else:
                branches.append((mines, after))
    return True

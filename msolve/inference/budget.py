"""The work budget, counted in steps so that the same position always gets the same answer."""

from msolve.errors import BudgetExceeded
from msolve.inference.counting import Tick


def spending(budget: int) -> Tick:
    """A tick that raises BudgetExceeded once it has been told of more than `budget` steps."""
    left = budget

    def tick(steps: int) -> None:
        nonlocal left
        left -= steps
        if left < 0:
            raise BudgetExceeded(f"an exact answer needs more than the budget of {budget:,} steps; raise the budget")

    return tick

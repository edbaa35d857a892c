"""The double set single point strategy of Becerra, "Algorithmic Approaches to Playing Minesweeper" (2015)."""

from typing import ClassVar

from msolve.board import Cell, Rules
from msolve.strategies.builtin.parameters import Range, Ranges
from msolve.strategies.builtin.simple import RandomGuesser
from msolve.strategies.guesser import start_or_corner
from msolve.strategies.turn import Turn


class DsspGuesser(RandomGuesser):
    """Guesses at random among the cells that single clues have not marked as mines.

    With the switch `random_start` at 0, it plays as `single-clue` does.
    """

    ranges: ClassVar[Ranges] = {"random_start": Range(0, 1, is_switch=True)}

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        """A random cell."""
        if not self.strategy.parameters["random_start"]:
            return super().first_click(turn, rules)
        return start_or_corner(rules, Cell(*divmod(int(turn.rng.integers(rules.width * rules.height)), rules.width)))

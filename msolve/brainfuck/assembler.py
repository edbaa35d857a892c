"""Structured brainfuck over a tape of equal records.

Cells are numbered from the start of the current record, so the same code works wherever a loop has carried it.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_LINE = 120


class Assembler:
    """Collects commands. Fields `spare` and `switch` of each record are its own, and are zero between its steps."""

    def __init__(self, record_size: int, spare: int, switch: int, pointer: int = 0) -> None:
        self._size, self._spare, self._switch = record_size, spare, switch
        self._pointer = pointer
        self._lines: list[str] = []
        self._commands: list[str] = []

    def source(self) -> str:
        """The program so far."""
        self._end_line()
        return "\n".join(self._lines) + "\n"

    def comment(self, text: str) -> None:
        """A line of its own, which must hold no command."""
        self._end_line()
        self._lines.append(text)

    def _end_line(self) -> None:
        text, self._commands = "".join(self._commands), []
        self._lines += (text[start : start + _LINE] for start in range(0, len(text), _LINE))

    def at(self, cell: int, commands: str) -> None:
        """Go to a cell and do commands that leave the pointer there."""
        distance, self._pointer = cell - self._pointer, cell
        self._commands.append(">" * distance + "<" * -distance + commands)

    def shift(self, cells: int) -> None:
        """Make the record that many cells away the current one. A loop that ends next tests its cell there."""
        self._pointer -= cells

    def add(self, cell: int, amount: int = 1) -> None:
        self.at(cell, "+" * amount + "-" * -amount)

    def clear(self, *cells: int) -> None:
        for cell in cells:
            self.at(cell, "[-]")

    def move(self, source: int, *targets: int, times: int = 1) -> None:
        """Add `times` the source to each target, and leave the source zero."""
        with self.each(source):
            for target in targets:
                self.add(target, times)

    def copy(self, source: int, target: int, times: int = 1) -> None:
        """Add `times` the source to the target."""
        with self.repeat(source):
            self.add(target, times)

    def reduce(self, target: int, amount: int) -> None:
        """Subtract the cell `amount` from the target, but stop at zero."""
        with self.repeat(amount), self.when(target):
            self.add(target, -1)

    @contextmanager
    def loop(self, cell: int) -> Iterator[None]:
        """While the cell is not zero."""
        self.at(cell, "[")
        yield
        self.at(cell, "]")

    @contextmanager
    def each(self, cell: int) -> Iterator[None]:
        """As often as the cell says, counting it down."""
        with self.loop(cell):
            self.add(cell, -1)
            yield

    @contextmanager
    def repeat(self, cell: int) -> Iterator[None]:
        """As often as the cell says, keeping it. The body cannot use `unless` on the same record."""
        counter = self._beside(cell, self._switch)
        self.move(cell, counter)
        with self.each(counter):
            self.add(cell)
            yield

    @contextmanager
    def once(self, cell: int) -> Iterator[None]:
        """If the cell is not zero, clear it and go on."""
        with self.loop(cell):
            self.clear(cell)
            yield

    @contextmanager
    def when(self, cell: int, above: int = 0) -> Iterator[None]:
        """If the cell is greater than `above`. It keeps its value."""
        spare = self._beside(cell, self._spare)
        self.move(cell, spare)
        with ExitStack() as nest:
            for _ in range(above):
                nest.enter_context(self.each(spare))
                self.add(cell)
            with self.loop(spare):
                self.move(spare, cell)
                yield

    @contextmanager
    def unless(self, cell: int, above: int = 0) -> Iterator[None]:
        """The opposite of `when`."""
        switch = self._beside(cell, self._switch)
        self.add(switch)
        with self.when(cell, above):
            self.add(switch, -1)
        with self.each(switch):
            yield

    def cases(self, cell: int, most: int) -> Iterator[int]:
        """Write a body for each value from 1 to `most`. The one for the cell's value runs, and the cell is cleared.

        One long walk then delivers a number, where `move` would walk once for each unit.
        """
        switch = self._beside(cell, self._switch)
        self.add(switch)
        for _ in range(most):
            self.at(cell, "[-")
        for value in range(most, 0, -1):
            with self.each(switch):
                yield value
            self.at(cell, "]")
        self.clear(switch)

    def _beside(self, cell: int, field: int) -> int:
        return cell - cell % self._size + field

"""A move beside a better one, as one picture."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from msolve.board import Cell, Position
from msolve.wording import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, kw_only=True)
class TwoMoves:
    position: Position
    cell: Cell
    other: Cell
    risk: float
    other_risk: float
    cost: float
    _names: tuple[str, str] = field(compare=False)

    def plot(self, ax: Axes | None = None, *, key: bool = True) -> Axes:
        """Draw the odds around the two moves, on `ax` or a new figure. `key` explains the symbols."""
        from msolve.viz import boards, mistakes

        return boards.plot(mistakes.scene_of(self), ax, key)

    def to_dict(self) -> dict[str, Any]:
        """The move as JSON values. `Position.parse` reads the text of its position."""
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return public | {"position": str(self.position), "mines": self.position.mines}

    def _repr_png_(self) -> bytes:
        from msolve.viz import boards, mistakes

        return boards.png(mistakes.scene_of(self))

    def __str__(self) -> str:
        from msolve.viz import mistakes, terminal

        return terminal.render_scene(mistakes.scene_of(self))

    def _headline(self) -> str:
        raise NotImplementedError

    def _lines(self) -> list[str]:
        moves = zip(self._names, (self.cell, self.other), (self.risk, self.other_risk), strict=True)
        said = (f"{name} opens {tuple(cell)}, at {percent(risk, risk in (0, 1))} risk." for name, cell, risk in moves)
        return [self._headline(), *said]

    def __repr__(self) -> str:
        return " ".join(self._lines())


Pictured = TypeVar("Pictured", bound=TwoMoves)


class Pictures(list[Pictured]):
    """A list of which a notebook shows each picture."""

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(*self or [[]])

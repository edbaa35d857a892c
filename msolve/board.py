"""Immutable values: cells, rules, what a player sees, and what lies beneath."""

from __future__ import annotations

import operator
import os
import reprlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msolve.errors import InconsistentPosition, MsolveError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from msolve.inference.constraints import Constraints

HIDDEN = -1
MAX_SIDE = 512
DEFAULT_BUDGET = 10_000_000  # steps of work for one analysis; each engine spends it within 30 s and 2 GB
PLAY_BUDGET = 1_000_000  # the same, for one count in a game
ROUNDING_SCALE, ROUNDING_OFFSET = 2**30, 0.382  # the odd offset keeps simple fractions away from the rounding edge
LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}  # width, height, mines

FirstClick = Literal["safe", "opening", "any"]
FIRST_CLICKS: tuple[FirstClick, ...] = get_args(FirstClick)
TOPOLOGIES = ("square", "torus", "hex")
Shape = tuple[int, int]  # height, width
CellLike = tuple[int, int]
Symbols = str | float | Iterable[str | float] | None  # how a file or an array writes a kind of cell
Source = str | os.PathLike[str] | IO[Any]


class Cell(NamedTuple):
    """A place on the board, as `row` and `col` from zero. It indexes arrays: `array[cell]`."""

    row: int
    col: int


def whole_number(value: Any, name: str, low: int = 0, high: int | None = None) -> int:
    """`value` as an int, or an error that names it."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise MsolveError(f"{name} must be a whole number, not {reprlib.repr(value)}")
    if value < low or (high is not None and value > high):
        bounds = f"at least {low}" if high is None else f"from {low} to {high}"
        raise MsolveError(f"{name} must be {bounds}, not {value}")
    return int(value)


def one_of(value: Any, name: str, options: Collection[str]) -> Any:
    """`value` if it is among the options, or an error that names them."""
    if not isinstance(value, str) or value not in options:
        raise MsolveError(f"{name} must be one of {', '.join(options)}, not {reprlib.repr(value)}")
    return value


def rounded(score: Any) -> Any:
    """Scores are compared rounded, so that floats from any engine or machine tie alike. The kernels have a twin."""
    return np.floor(score * ROUNDING_SCALE + ROUNDING_OFFSET)


def as_cell(cell: Any, shape: Shape) -> Cell:
    """Any (row, col) pair as a Cell that lies on the board."""
    try:
        row, col = map(operator.index, cell)
    except (TypeError, ValueError):
        raise MsolveError(f"a cell is a (row, col) pair of whole numbers, not {reprlib.repr(cell)}") from None
    if not (0 <= row < shape[0] and 0 <= col < shape[1]):
        raise MsolveError(f"cell ({row}, {col}) is outside the board of {shape[0]} rows and {shape[1]} columns")
    return Cell(row, col)


def neighbours(cell: CellLike, shape: Shape) -> Iterator[Cell]:
    """The up to eight cells that touch `cell`, in cell order."""
    row, col = cell
    for r in range(max(row - 1, 0), min(row + 2, shape[0])):
        for c in range(max(col - 1, 0), min(col + 2, shape[1])):
            if r != row or c != col:
                yield Cell(r, c)


def cells_of(mask: NDArray[np.bool_]) -> list[Cell]:
    """The true cells of a mask, in cell order."""
    return [Cell(row, col) for row, col in np.argwhere(mask).tolist()]


def count_around(mask: NDArray[np.bool_]) -> NDArray[np.int8]:
    """For every cell, how many of its neighbours are true."""
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), np.int8)
    padded[1:-1, 1:-1] = mask
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - padded[1:-1, 1:-1]


def _frozen_grid(values: ArrayLike, name: str, low: int, high: int, dtype: type) -> NDArray[Any]:
    try:
        grid = np.asarray(values)
    except ValueError:
        raise MsolveError(f"the rows of {name} differ in length") from None
    if grid.ndim != 2:
        raise MsolveError(f"{name} must be a grid [row, col], not an array of shape {grid.shape}")
    whole_number(grid.shape[0], "height", 1, MAX_SIDE)
    whole_number(grid.shape[1], "width", 1, MAX_SIDE)
    if grid.dtype.kind not in "biuf" or not low <= grid.min() <= grid.max() <= high or _has_fractions(grid):
        raise MsolveError(f"{name} must hold whole numbers from {low} to {high}")
    frozen: NDArray[Any] = grid.astype(dtype, order="C")
    frozen.flags.writeable = False
    return frozen


def _has_fractions(grid: NDArray[Any]) -> bool:
    return grid.dtype.kind == "f" and bool((grid % 1).any())


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A board size, a mine total, and what the first click is promised.

    Args:
        width: The number of columns, up to 512.
        height: The number of rows, up to 512.
        mines: The mine total.
        first_click: "safe" (no mine under it), "opening" (none around it either) or "any" (no promise).
    """

    width: int
    height: int
    mines: int
    first_click: FirstClick = "safe"

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", whole_number(self.width, "width", 1, MAX_SIDE))
        object.__setattr__(self, "height", whole_number(self.height, "height", 1, MAX_SIDE))
        object.__setattr__(self, "mines", whole_number(self.mines, "mines"))
        one_of(self.first_click, "first_click", FIRST_CLICKS)
        room = self._room(Cell(0, 0))  # no start protects fewer cells than a corner
        if self.mines > room:
            raise MsolveError(f"{self} cannot be dealt: there is room for at most {room} mines")

    @classmethod
    def level(cls, name: str, first_click: FirstClick = "safe") -> Rules:
        """The standard level called `name`: "beginner", "intermediate" or "expert".

        `first_click` is "safe", "opening" or "any".
        """
        width, height, mines = LEVELS[one_of(name, "level", LEVELS)]
        return cls(width=width, height=height, mines=mines, first_click=first_click)

    @classmethod
    def beginner(cls, first_click: FirstClick = "safe") -> Rules:
        """9x9 with 10 mines. `first_click` is "safe", "opening" or "any"."""
        return cls.level("beginner", first_click)

    @classmethod
    def intermediate(cls, first_click: FirstClick = "safe") -> Rules:
        """16x16 with 40 mines. `first_click` is "safe", "opening" or "any"."""
        return cls.level("intermediate", first_click)

    @classmethod
    def expert(cls, first_click: FirstClick = "safe") -> Rules:
        """30x16 with 99 mines. `first_click` is "safe", "opening" or "any"."""
        return cls.level("expert", first_click)

    @property
    def shape(self) -> Shape:
        """(height, width), as arrays have it."""
        return self.height, self.width

    @property
    def safe_cells(self) -> int:
        """How many cells a win opens."""
        return self.width * self.height - self.mines

    def protected(self, start: CellLike) -> list[Cell]:
        """The cells that a first click at `start` keeps free of mines."""
        if self.first_click == "any":
            return []
        return [Cell(*start), *(neighbours(start, self.shape) if self.first_click == "opening" else ())]

    def check_start(self, start: CellLike) -> Cell:
        """`start` as a Cell, or an error if it is off the board or leaves too little room for the mines."""
        cell = as_cell(start, self.shape)
        if self.mines > (room := self._room(cell)):
            raise MsolveError(f"{self} cannot be dealt from {tuple(cell)}: there is room for at most {room} mines")
        return cell

    def _room(self, start: Cell) -> int:
        return self.width * self.height - len(self.protected(start))

    def __str__(self) -> str:
        return f"{self.width}x{self.height}/{self.mines} (first click: {self.first_click})"


class Drawable:
    """What has the picture of a board, which a notebook shows in its place."""

    _is_grid = True  # constraints that lie on none have no picture, nor has what follows from them

    def plot(self, ax: Axes | None = None, *, key: bool = True) -> Axes:
        """Draw it as a board, if it lies on a grid.

        Args:
            ax: The matplotlib Axes to draw on. By default a new figure.
            key: Whether to explain the symbols below the board.
        """
        from msolve.viz import boards

        return boards.plot(boards.scene_of(self), ax, key)

    def _repr_png_(self) -> bytes | None:
        from msolve.viz import boards

        return boards.png(boards.scene_of(self)) if self._is_grid else None


class Frozen:
    """A value that cannot be changed, and that equals any other with the same content."""

    def _content(self) -> tuple[Any, ...]:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frozen) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} object cannot be changed")


class _Grid(Frozen, Drawable):
    """What positions and minefields share: a size."""

    clues: NDArray[np.int8]

    @property
    def shape(self) -> Shape:
        """(height, width), as arrays have it."""
        return self.clues.shape[0], self.clues.shape[1]

    @property
    def height(self) -> int:
        """The number of rows."""
        return self.clues.shape[0]

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.clues.shape[1]


class Position(_Grid):
    """What a player sees. It cannot be changed.

    Args:
        clues: A grid [row, col] of 0 to 8, with -1 where a cell is hidden.
        mines: The total on the board, flagged or not.
        flags: Hidden cells that the player has marked. They are notes, not evidence.
    """

    mines: int
    flags: frozenset[Cell]

    def __init__(self, clues: ArrayLike, mines: int, flags: Iterable[CellLike] = ()) -> None:
        grid = _frozen_grid(clues, "clues", HIDDEN, 8, np.int8)
        flagged = frozenset(as_cell(cell, grid.shape) for cell in flags)
        for cell in flagged:
            if grid[cell] != HIDDEN:
                raise MsolveError(f"the flag at {tuple(cell)} is on a revealed cell")
        if isinstance(mines, int | np.integer) and mines < 0:
            raise InconsistentPosition(f"no layout has {mines} mines")
        vars(self).update(clues=grid, mines=whole_number(mines, "mines"), flags=flagged)

    @classmethod
    def _unchecked(cls, clues: NDArray[np.int8], mines: int) -> Position:
        """For the kernels' own clues, which it takes over. Checking them would be much of a guess's time."""
        position, clues.flags.writeable = object.__new__(cls), False
        vars(position).update(clues=clues, mines=mines, flags=frozenset())
        return position

    @cached_property
    def hidden(self) -> NDArray[np.bool_]:
        """True where a cell is not revealed, flagged or not."""
        hidden = self.clues == HIDDEN
        hidden.flags.writeable = False
        return hidden

    @staticmethod
    def parse(
        text: str | bytes,
        mines: int | None = None,
        *,
        hidden: Symbols = None,
        flag: Symbols = None,
        zero: Symbols = None,
        size: tuple[int, int] | None = None,
    ) -> Position:
        """The position in pasted text, or in the bytes of a screenshot.

        A line or a space that could hold cells is never dropped on a guess, so such a text is refused until you change
        it or give `size`. Code is never run, so an array followed by `.T` or the like is refused. Messages count the
        lines and cells of a text from 1. "3 mines left" is no total. In a picture, the total is the classic counter
        plus the flags, and a question mark is a hidden cell.

        Args:
            text: A grid, a printed array, a .mine file, a Discord board or a JSMinesweeper link, as text or bytes; or
                a PNG, JPEG or WebP picture of a whole board.
            mines: The total, needed unless the input states it or shows a classic counter.
            hidden: The symbol or code of a hidden cell, or several, where the input leaves that in doubt.
            flag: The same, for flags.
            zero: The same, for a revealed cell with no mine around it.
            size: The board's (width, height), where it is in doubt which lines and columns are cells, or whether a
                picture shows them all.
        """
        from msolve.formats import positions, symbols

        return positions.parse(text, mines, symbols.chosen_legend(hidden, flag, zero), size)

    @staticmethod
    def read(
        path: Source,
        mines: int | None = None,
        *,
        hidden: Symbols = None,
        flag: Symbols = None,
        zero: Symbols = None,
        size: tuple[int, int] | None = None,
    ) -> Position:
        """The position in a file: any text or screenshot that `parse` takes, or an .xlsx workbook.

        A workbook may unpack to 32 MB, and a formula counts as its stored value. Where its empty cells have several
        colours, they read as ⬜, ⬛ and so on, for `hidden` and `zero` to name.

        Args:
            path: The file's path, or an open file.
            mines, hidden, flag, zero, size: As in `parse`.
        """
        from msolve.formats import files

        with files.naming(path):
            return Position.parse(files.read_limited(path), mines, hidden=hidden, flag=flag, zero=zero, size=size)

    @staticmethod
    def from_array(
        array: Any,
        mines: int | None = None,
        *,
        hidden: Symbols = None,
        flag: Symbols = None,
        zero: Symbols = None,
        size: tuple[int, int] | None = None,
    ) -> Position:
        """The position in an array. A single code outside 0 to 8 means hidden.

        Args:
            array: A NumPy array, a DataFrame or a list of rows. Spare axes of length 1 are dropped. An RGB or RGBA
                array [y, x, channel], or a Pillow image, is a screenshot.
            mines, hidden, flag, zero, size: As in `parse`.
        """
        from msolve.formats import positions, symbols

        return positions.from_array(array, mines, symbols.chosen_legend(hidden, flag, zero), size)

    def constraints(self, *, trust_flags: bool = False) -> Constraints:
        """The hidden cells, the clues as sums over them, and the total. With `trust_flags`, flags count as mines."""
        from msolve.inference.grids import GridConstraints

        return GridConstraints.of_position(self, self.flags if trust_flags else ())

    def to_link(self) -> str:
        """A link that opens the position, with its flags and mine total, in JSMinesweeper. `parse` reads it back."""
        from msolve.formats import links

        return links.position_link(self)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save to `path` with flags and mine total: as .mine, .csv or .tsv by its suffix, or else as grid text."""
        from msolve.formats import files

        files.write(self, path)

    def _content(self) -> tuple[Any, ...]:
        return self.shape, self.clues.tobytes(), self.mines, self.flags

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, (self.clues, self.mines, self.flags)

    def __str__(self) -> str:
        symbols = np.array(list("012345678?"))[self.clues]
        for cell in self.flags:
            symbols[cell] = "F"
        return "\n".join(map("".join, symbols))

    def __repr__(self) -> str:
        return f"<Position {self.width}x{self.height}/{self.mines}, {self.hidden.sum()} hidden>"


class Puzzle(NamedTuple):
    """A position on any grid. It shows 0 on the holes and, if the puzzle has no total, has 0 mines."""

    position: Position
    topology: str = "square"
    holes: frozenset[Cell] = frozenset()
    has_total: bool = True

    @property
    def mines(self) -> int | None:
        return self.position.mines if self.has_total else None


def rules_of(board: Position | Minefield, first_click: FirstClick = "any") -> Rules:
    """The rules with a board's size and mines."""
    return Rules(width=board.width, height=board.height, mines=board.mines, first_click=first_click)


class Minefield(_Grid):
    """Where the mines are: `mask[row, col]` is true on a mine, and `clues` is what each safe cell would show."""

    mask: NDArray[np.bool_]
    mines: int
    _protected: tuple[Cell, ...] = ()  # the cells that `deal` kept free of mines. They play no part in equality
    _is_no_guess = False  # nor does this: whether `deal` made it so

    def __init__(self, mask: ArrayLike) -> None:
        grid = _frozen_grid(mask, "a mine mask", 0, 1, np.bool_)
        clues = count_around(grid)
        clues.flags.writeable = False
        vars(self).update(mask=grid, clues=clues, mines=int(grid.sum()))

    @cached_property
    def three_bv(self) -> int:
        """The fewest clicks that win without chording: one for each opening, and for each safe cell beside none."""
        return self._clicks_to_open(~self.mask)

    def _clicks_to_open(self, cells: NDArray[np.bool_]) -> int:
        """The part of the 3BV that lies on these safe cells. An opening counts while any of its zeros is among them."""
        from scipy.ndimage import label

        zeros = (self.clues == 0) & ~self.mask
        openings = np.unique(label(zeros, np.ones((3, 3)))[0][zeros & cells])
        return len(openings) + int((cells & ~zeros & (count_around(zeros) == 0)).sum())

    @staticmethod
    def parse(
        text: str | bytes, *, mine: Symbols = None, clear: Symbols = None, size: tuple[int, int] | None = None
    ) -> Minefield:
        """The minefield in pasted text.

        Args:
            text: A grid with `*` on each mine, a .mine or RAWVF file, a Discord board, a LlamaSweeper link, a
                game ID of Simon Tatham's Mines, or the bytes of an MBF file.
            mine: The symbol or code of a mine, or several, if it is not `*`.
            clear: The same for a cell without a mine, if it is not `.` or a digit.
            size: As in `Position.parse`.
        """
        from msolve.formats import minefields

        return minefields.parse(text, mine, clear, size)

    @staticmethod
    def read(
        path: Source, *, mine: Symbols = None, clear: Symbols = None, size: tuple[int, int] | None = None
    ) -> Minefield:
        """The minefield at `path`, which may also be an open file. `mine`, `clear` and `size` are as in `parse`."""
        from msolve.formats import minefields

        return minefields.read(path, mine, clear, size)

    @staticmethod
    def from_array(array: Any, *, mine: Symbols = None, clear: Symbols = None) -> Minefield:
        """The minefield in an `array`, a DataFrame or a list of rows. `mine` and `clear` are as in `parse`."""
        from msolve.formats import minefields

        return minefields.from_array(array, mine, clear)

    def to_link(self) -> str:
        """A link that opens the minefield in LlamaSweeper. `parse` reads it back."""
        from msolve.formats import links

        return links.minefield_link(self)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save to `path`: as .mbf, .abf, .mine, .csv or .tsv by its suffix, or else as text.

        MBF and ABF hold sides up to 255. A suffix that promises another format, such as .png or .rawvf, is refused.
        """
        from msolve.formats import files

        files.write(self, path)

    def _content(self) -> tuple[Any, ...]:
        return self.shape, self.mask.tobytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return Minefield, (self.mask,), {"_protected": self._protected, "_is_no_guess": self._is_no_guess}

    def __str__(self) -> str:
        return "\n".join(map("".join, np.where(self.mask, "*", ".")))

    def __repr__(self) -> str:
        return f"<Minefield {self.width}x{self.height}/{self.mines}>"

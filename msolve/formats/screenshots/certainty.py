"""From what a picture shows to cells that are certain, or to a refusal that names the cause."""

from typing import NamedTuple

import numpy as np

from msolve.errors import FormatError
from msolve.formats import symbols
from msolve.formats.screenshots.pixels import Pixels
from msolve.formats.screenshots.reading import clash, read_pixels
from msolve.inference.constraints import MOST_IN_A_SENTENCE
from msolve.wording import listing, plural

_DEDUCE = "deduce(Constraints.read(...)) or --deduce gives the cells that are certain"


class Shown(NamedTuple):
    cells: np.ndarray  # a clue, HIDDEN or FLAG for each
    total: int | None
    open_sides: tuple[str, ...]  # where the board goes on, or may


def read_certain(pixels: Pixels, size: tuple[int, int] | None, must_be_whole: bool) -> Shown:
    """A `size`, as (width, height), is the user's word that the picture shows the whole board."""
    shot = read_pixels(pixels)
    height, width = shot.clues.shape
    if shot.cut and (size or must_be_whole):
        raise FormatError(
            f"the picture is cut through the cells at its {listing(shot.cut)}, and odds need the whole board; "
            + ("without size= (--size), " * bool(size) + _DEDUCE)
        )
    if size not in (None, (width, height)):
        raise FormatError(f"the picture shows {width}x{height} cells, not the size given; if it is a part, {_DEDUCE}")
    if doubtful := shot.doubtful or (size and clash((), shot.clues)):  # a whole board has no mines beyond its sides
        named = [str(tuple(cell)) for cell in doubtful[:MOST_IN_A_SENTENCE]]
        named += [plural(len(doubtful) - len(named), "more cell")] * (len(doubtful) > len(named))
        raise FormatError(
            f"of the picture's {width}x{height} cells, {listing(named)} cannot be read with certainty; take a larger "
            "picture with nothing over the cells" + ", or paste it on a Board and correct it there" * (not shot.cut)
        )
    if shot.unframed and must_be_whole and not size:
        raise FormatError(
            f"the picture does not show whether the board goes on at its {listing(shot.unframed)}. If it is whole, "
            f"give size=({width}, {height}) (--size {width}x{height}); if not, {_DEDUCE}"
        )
    cells = shot.clues.copy()
    for flag in shot.flags:
        cells[flag] = symbols.FLAG
    return Shown(cells, shot.mines, () if size else shot.cut + shot.unframed)

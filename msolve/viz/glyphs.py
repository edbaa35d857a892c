"""The shapes of faces and marks, as filled outlines on a cell of side 1 around the origin, with y pointing down.

Outlines, digits included, scale with the cell, and matplotlib and the browser draw the very same ones.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from msolve.viz.faces import colours

GRID = "#e2e6ec"
HEX_ROW = 3**0.5 / 2  # from one row of hexagons to the next, in widths of a cell
_BLUE, _AMBER, _RED = "#0b57d0", "#e69f00", "#d7191c"
RINGS = dict.fromkeys(("advised", "alternative", "missed"), _BLUE) | dict.fromkeys(("clue", "guess"), _AMBER)
RINGS |= {"asked": "#9333ea", "clicked": "#111827", "clash": _RED, "doubtful": "#9333ea"}


class Stroke(NamedTuple):
    outline: Path
    colour: str


@cache
def strokes(symbol: str, hexagonal: bool = False) -> tuple[Stroke, ...]:
    """What to fill, in order, for a face or for a mark that lies over one."""
    box, ring = (_hexagon, _hexagonal_ring) if hexagonal else (_box, _ring)
    match symbol:
        case "hole":  # marked, as it would look like a zero
            return tuple(Stroke(_bar(0.1, 0.015, angle), "#aeb7c6") for angle in (45, 135))
        case "ground":
            return (Stroke(box(0.51), GRID),)
        case "advised" | "asked" | "doubtful" | "alternative" | "missed":
            return Stroke(ring(0.6, 0.42), "#ffffff"), Stroke(ring(0.565, 0.44), RINGS[symbol])
        case "clue" | "guess" | "clash":
            return (Stroke(ring(0.53, 0.42), RINGS[symbol]),)
        case "clicked":
            return Stroke(_corners(0.64, 0.41, 0.14), "#ffffff"), Stroke(_corners(0.59, 0.45, 0.19), RINGS[symbol])
        case "faded":
            return (Stroke(box(0.5), "#ffffffa8"),)
        case "flagged":  # along the left and the top, which leaves the chance in sight
            rim = [(-0.5, -0.54), (-0.36, -0.54), (0.56, -0.36), (-0.34, -0.12), (-0.34, 0.46), (-0.5, 0.46)]
            return Stroke(_polygon(rim), "#ffffff"), *_flag((-0.46, -0.5), (0.42, 0.43), 0.33)
        case "wrong flag":
            corner = Affine2D().scale(0.42).translate(0.3, -0.3)
            badge = [Stroke(Path.circle(radius=0.56), _RED), *(Stroke(bar, "#ffffff") for bar in _cross())]
            return tuple(Stroke(outline.transformed(corner), colour) for outline, colour in badge)
    if symbol.startswith("interior "):  # the same number on most of the board: it steps back for the frontier
        *tile, label = _face(symbol.removeprefix("interior "), hexagonal)
        return *tile, Stroke(label.outline, label.colour + "a0")
    return _face(symbol, hexagonal)


def _face(face: str, hexagonal: bool) -> tuple[Stroke, ...]:
    ground, ink = colours(face)
    if face.isdigit():
        floor = Stroke((_hexagon if hexagonal else _box)(0.48), ground)
        return (floor,) if face == "0" else (floor, Stroke(_centred(_text(face, 0.66, "bold")), ink))
    lip = to_hex(0.8 * np.array(to_rgb(ground)))
    tile = Stroke(_rounded(-0.47, -0.47, 0.94, 0.94), lip), Stroke(_rounded(-0.47, -0.47, 0.94, 0.87), ground)
    if hexagonal:
        tile = Stroke(_hexagon(0.475), lip), Stroke(_hexagon(0.44).transformed(Affine2D().translate(0, -0.02)), ground)
    match face:
        case "hidden":
            figure = []
        case "flag":
            figure = _flag((-0.27, -0.32), (0.34, 0.33), 0.44)
        case "safe":
            tick = [(-0.27, 0.03), (-0.17, -0.07), (-0.07, 0.04), (0.19, -0.23), (0.29, -0.13), (-0.07, 0.24)]
            figure = [Stroke(_polygon(tick), ink)]
        case "mine" | "blast":
            spikes = [(0.29, 0), (0.29, 90), (0.25, 45), (0.25, 135)]
            figure = [Stroke(_bar(reach, 0.028, angle), ink) for reach, angle in spikes]
            figure += [Stroke(Path.circle(radius=0.19), ink), Stroke(Path.circle((-0.06, -0.06), 0.05), ground)]
        case _:
            figure = [Stroke(_percent(face[:-1]), ink)]
    lift = Affine2D().translate(0, -0.035)  # to the middle of the tile's top, above its lip
    return *tile, *(Stroke(outline.transformed(lift), colour) for outline, colour in figure)


def _flag(top_left: tuple[float, float], bottom_right: tuple[float, float], depth: float) -> list[Stroke]:
    """It has no foot and flies to the right, or it would look like a 1. The cloth is `depth` high at the pole."""
    (left, top), (right, bottom) = top_left, bottom_right
    seam = left + 0.08
    pole = [(left, top), (seam, top), (seam, bottom), (left, bottom)]
    cloth = [(seam, top), (right, top + depth / 2), (seam, top + depth)]
    return [Stroke(_polygon(pole), "#1f2937"), Stroke(_polygon(cloth), colours("flag")[1])]


def _cross() -> list[Path]:
    return [_bar(0.38, 0.09, angle) for angle in (45, 135)]


def _polygon(points: list[tuple[float, float]]) -> Path:
    return Path([*points, points[0]], closed=True)


def _box(reach: float) -> Path:
    return _bar(reach, reach, 0)


def _hexagon(reach: float) -> Path:
    """With a corner at the top, and `reach` from the middle to each side."""
    return Path.unit_regular_polygon(6).transformed(Affine2D().scale(reach / HEX_ROW))


def _bar(reach: float, thickness: float, degrees: float) -> Path:
    corners = [(-reach, -thickness), (reach, -thickness), (reach, thickness), (-reach, thickness)]
    return _polygon(corners).transformed(Affine2D().rotate_deg(degrees))


def _rounded(left: float, top: float, width: float, height: float, radius: float = 0.13) -> Path:
    return BoxStyle.Round(pad=0, rounding_size=radius)(left, top, width, height, 1)


def _ring(outer: float, inner: float) -> Path:
    return _cut(*(_rounded(-reach, -reach, 2 * reach, 2 * reach, reach - 0.33) for reach in (outer, inner)))


def _hexagonal_ring(outer: float, inner: float) -> Path:
    return _cut(_hexagon(outer), _hexagon(inner))


def _cut(around: Path, hole: Path) -> Path:
    return Path.make_compound_path(around, hole.transformed(Affine2D().scale(-1, 1)))  # opposite winding cuts it out


def _corners(outer: float, inner: float, gap: float) -> Path:
    corner = _polygon([(gap, outer), (outer, outer), (outer, gap), (inner, gap), (inner, inner), (gap, inner)])
    return Path.make_compound_path(*(corner.transformed(Affine2D().rotate_deg(90 * turn)) for turn in range(4)))


def _text(text: str, size: float, weight: str = "normal", left: float = 0) -> Path:
    font = FontProperties(family="DejaVu Sans", weight=weight)  # ships with matplotlib
    return TextPath((0, 0), text, size=100, prop=font).transformed(
        Affine2D().scale(size / 100, -size / 100).translate(left, 0)
    )


def _ink_box(outline: Path) -> tuple[np.ndarray, np.ndarray]:
    points = np.asarray(outline.vertices)[np.asarray(outline.codes) != Path.CLOSEPOLY]
    return points.min(axis=0), points.max(axis=0)


def _centred(outline: Path, widest: float = 0.8) -> Path:
    low, high = _ink_box(outline)
    squeeze = min(1, widest / (high[0] - low[0]))
    return outline.transformed(Affine2D().translate(*-(low + high) / 2).scale(squeeze, 1))


def _percent(number: str) -> Path:
    digits = _text(number, 0.41)
    return _centred(Path.make_compound_path(digits, _text("%", 0.24, left=_ink_box(digits)[1][0] + 0.01)))

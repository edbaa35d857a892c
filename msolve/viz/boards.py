"""Scenes drawn with matplotlib."""

import re
import textwrap
from collections.abc import Iterator
from itertools import product
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea, VPacker
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, AffineDeltaTransform, offset_copy
from numpy.typing import NDArray

from msolve.board import Drawable
from msolve.errors import MsolveError
from msolve.inference.answers import Deduced
from msolve.inference.constraints import Constraints
from msolve.inference.explanation import Explanation
from msolve.viz import scenes, style
from msolve.viz.faces import colours
from msolve.viz.glyphs import GRID, HEX_ROW, RINGS, strokes
from msolve.viz.scenes import Scene, Window

SCREEN_DPI = 100
_MOST_DETAILED = 160  # on a longer side no cell could be read, so each is one patch of colour
_NARROWEST = 4.4  # inches that the title and key need
_MARGINS = {"side": 0.42, "top": 0.26, "bottom": 0.26}  # inches
_LINES = {"title": 0.18, "key": 0.32}  # inches
_BETWEEN_WINDOWS = 1  # cells
_RIM = 0.25  # cells around the board, into which rings reach
_KEY_TILE = 17  # points
_EDGE = "#4b5563"


def scene_of(value: Drawable) -> Scene:
    match value:
        case Constraints():
            return scenes.of_constraints(value)
        case Deduced():
            return scenes.of_answer(value)
        case Explanation():
            return scenes.of_explanation(value)
    return scenes.of_board(value)


def plot(scene: Scene, ax: Axes | None = None, key: bool = True) -> Axes:
    """Draw on `ax`, or on a new pyplot figure that fits the board."""
    if ax is None:
        from matplotlib import pyplot

        ax = fit_axes(pyplot.figure(), scene)
    elif not isinstance(ax, Axes):
        raise MsolveError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    draw(scene, ax, key)
    return ax


def card(scene: Scene) -> Axes:
    """Draw on a figure that pyplot knows nothing of."""
    return plot(scene, fit_axes(Figure(), scene))


def png(scene: Scene) -> bytes:
    """The scene on white, whatever the user's style, so that it reads alike on light and dark pages."""
    with mpl.style.context("default"):
        return style.encode(card(scene), dpi=SCREEN_DPI)


def _limits(scene: Scene, window: Window) -> tuple[float, float, float, float]:
    """The left, right, top and bottom of a window's axes. A torus is framed by copies of its opposite edges."""
    (rows, cols), beyond = window, _RIM + (1.5 if scene.topology == "torus" else 0.5)
    return cols[0] - beyond, cols[-1] + beyond + 0.5 * (scene.topology == "hex"), rows[0] - beyond, rows[-1] + beyond


def _row_height(scene: Scene) -> float:
    return HEX_ROW if scene.topology == "hex" else 1


def _size(scene: Scene, window: Window) -> tuple[float, float]:
    """The height and width of a window's axes, in widths of a cell."""
    left, right, top, bottom = _limits(scene, window)
    return (bottom - top) * _row_height(scene), right - left


def _extent(scene: Scene) -> tuple[float, float]:
    heights, widths = zip(*(_size(scene, window) for window in scene.panes()), strict=True)
    return max(heights), sum(widths) + _BETWEEN_WINDOWS * (len(widths) - 1)


def fit_axes(figure: Figure, scene: Scene) -> Axes:
    """Size `figure` for a board, and give it axes in which a cell is a whole number of pixels.

    The title and the key each get the room of two lines, or more if they need it.
    """
    height, width = _extent(scene)
    pixels = min(np.clip(1000 // max(width, 1.3 * height), 20, 40), 2048 // max(width, height))
    cell = pixels // 2 * 2 / SCREEN_DPI  # even, so that it stays whole at the resolution of saved files
    room = max(width * cell, _NARROWEST)
    key_lines = sum(max(len(label.splitlines()) for _, label in row) for row in _key_rows(scene, room))
    above = _MARGINS["top"] + _LINES["title"] * max(len(_title(scene, room).splitlines()), 2)
    below = _MARGINS["bottom"] + _LINES["key"] * max(key_lines, 2)
    across, down = room + 2 * _MARGINS["side"], above + height * cell + below
    figure.set_size_inches(across, down)
    figure.set_layout_engine("none")
    share = width * cell / across
    return figure.add_axes(((1 - share) / 2, below / down, share, height * cell / down))


def draw(scene: Scene, ax: Axes, key: bool = True) -> None:
    """Cell (row, col) is centred on x = col, y = row, so that users can add to the picture.

    The odd rows of a hex grid lie half a cell further right. Several windows are drawn on `ax.child_axes`.
    """
    windows = scene.panes()
    for window, pane in zip(windows, _side_by_side(scene, ax) if windows[1:] else [ax], strict=True):
        _draw_window(scene, window, pane)
    room = max(_inches_across(ax), _NARROWEST if len(ax.figure.axes) == 1 else 0)
    ax.set_title(style.plain(_title(scene, room)), fontsize=10.5, pad=5)
    if key:
        _add_key(scene, ax, room)


def _side_by_side(scene: Scene, ax: Axes) -> Iterator[Axes]:
    down, across = _extent(scene)
    ax.set(xlim=(0, across), ylim=(0, down), aspect=1)
    ax.set_axis_off()
    left = 0.0
    for window in scene.windows:
        height, width = _size(scene, window)
        yield ax.inset_axes((left, 0, width, height), transform=ax.transData)
        left += width + _BETWEEN_WINDOWS


def _draw_window(scene: Scene, window: Window, ax: Axes) -> None:
    (height, width), (left, right, top, bottom) = scene.faces.shape, _limits(scene, window)
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect=_row_height(scene))
    ax.patch.set_visible(False)
    if not _is_ragged(scene):
        ax.add_patch(Rectangle((-0.5, -0.5), width, height, facecolor=GRID, linewidth=0, zorder=0))
    if max(window.shape) <= _MOST_DETAILED:
        _draw_cells(scene, window, ax)
    else:
        _draw_overview(scene, ax)
    if scene.topology == "torus":
        ax.add_patch(Rectangle((-0.5, -0.5), width, height, fill=False, edgecolor=_EDGE, linestyle="--"))
    elif scene.windows:  # or a cut would pass for the board's edge
        ax.add_patch(Rectangle((-0.5, -0.5), width, height, fill=False, edgecolor=_EDGE, linewidth=4, zorder=-1))
    _number_sides(ax, window)


def _title(scene: Scene, inches: float) -> str:
    lines = [*scene.title.splitlines(), *scene.warning.splitlines()]
    return "\n".join(_wrapped(line, max(int(13 * inches), 20)) for line in lines)


def _wrapped(title: str, characters: int) -> str:
    """Lines never break inside short brackets, such as a cell's (row, col)."""
    glued = re.sub(r"\([^()]{,18}\)", lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), title)
    return textwrap.fill(glued, characters).replace("\N{NO-BREAK SPACE}", " ")


def _inches_across(ax: Axes) -> float:
    return ax.bbox.width / ax.figure.dpi


def _is_ragged(scene: Scene) -> bool:
    return scene.topology == "hex" or "hole" in scene.faces


def _placed_layers(scene: Scene) -> Iterator[tuple[str, NDArray[Any]]]:
    """The scene's layers, where its grid puts them."""
    layers = list(scene.layers())
    cells = np.argwhere(scene.faces != "hole")[:, ::-1]
    for symbol, places in [("ground", cells)] * _is_ragged(scene) + layers:
        if scene.topology == "hex":
            places = places + np.outer(places[:, 1] % 2, (0.5, 0))
        yield symbol, np.vstack([places, _wrapped_around(scene, places)]) if scene.topology == "torus" else places
    if scene.topology == "torus":
        yield "faded", _wrapped_around(scene, cells)


def _wrapped_around(scene: Scene, places: NDArray[Any]) -> NDArray[Any]:
    """The copies of these places that touch the board from outside."""
    size = np.array(scene.faces.shape[::-1])
    copies = np.vstack([places + size * step for step in product((-1, 0, 1), repeat=2) if any(step)])
    return copies[((copies >= -1) & (copies <= size)).all(axis=1)]


def _draw_cells(scene: Scene, window: Window, ax: Axes) -> None:
    unsquashed = Affine2D().scale(1, 1 / _row_height(scene))
    left, right, top, bottom = _limits(scene, window)
    for symbol, everywhere in _placed_layers(scene):
        places = everywhere[((everywhere + 0.5 > (left, top)) & (everywhere - 0.5 < (right, bottom))).all(axis=1)]
        for outline, colour in strokes(symbol, scene.topology == "hex") if len(places) else ():
            stamps = PathCollection(
                [outline.transformed(unsquashed)],
                offsets=places,
                offset_transform=ax.transData,
                transform=AffineDeltaTransform(ax.transData),  # type: ignore[arg-type]  # affine on linear axes
                facecolors=colour,
                linewidths=0,
                snap=False,
                in_layout=False,
                gid=symbol,
            )
            ax.add_collection(stamps, autolim=False)


def _draw_overview(scene: Scene, ax: Axes) -> None:
    faces, index = np.unique(scene.faces, return_inverse=True)
    image = np.array([to_rgb(colours(face)[0]) for face in faces])[index.reshape(scene.faces.shape)]
    ax.imshow(image, interpolation="nearest", aspect=_row_height(scene))
    for mark, cells in scene.marks.items():
        if cells and mark in RINGS:
            rows, cols = np.transpose(list(cells))
            ax.scatter(cols, rows, 200, "none", marker="s", edgecolors=RINGS[mark], linewidths=2, clip_on=False)


def _number_sides(ax: Axes, window: Window) -> None:
    every_cell = _inches_across(ax) / len(window.cols) >= 0.19 and max(window.shape) <= 50
    for axis, span in zip((ax.yaxis, ax.xaxis), window, strict=True):
        ticks = span if every_cell else MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(span.start, span.stop)
        axis.set_ticks([int(tick) for tick in ticks if tick in span])
    ax.tick_params(length=0, pad=1, labelsize=7.5, labelcolor="#7a8291")
    ax.grid(False)
    ax.spines[:].set_visible(False)


def _key_rows(scene: Scene, inches: float) -> list[list[tuple[list[tuple[str, ...]], str]]]:
    """The tiles and the label of each entry, in rows that fit this width."""
    entries = [([tile], style.wrapped(meaning, 50)) for tile, meaning in scene.key()]
    if any(symbol.endswith("%") for symbol in scene.symbols()):
        entries.insert(0, ([(f"{percent}%",) for percent in (5, 25, 50, 75, 95)], "chance of a mine"))
    rows: list[list[tuple[list[tuple[str, ...]], str]]] = []
    room = 0.0
    for tiles, label in entries:
        points = _KEY_TILE * len(tiles) + 4.8 * max(map(len, label.splitlines())) + 17
        if points > room:
            rows.append([])
            room = 72 * inches
        room -= points
        rows[-1].append((tiles, label))
    return rows


def _add_key(scene: Scene, ax: Axes, inches: float) -> None:
    rows: list[list[mpl.artist.Artist]] = [
        [
            HPacker(children=[_key_tiles(tiles), TextArea(label, textprops={"size": 9})], sep=5, align="center")
            for tiles, label in row
        ]
        for row in _key_rows(scene, inches)
    ]
    if rows:
        box = VPacker(children=[HPacker(children=row, sep=12, align="center") for row in rows], sep=6, align="center")
        below = offset_copy(ax.transAxes, ax.figure.figure, y=-17, units="points")
        ax.add_artist(
            AnchoredOffsetbox(
                "upper center",
                child=box,
                pad=0,
                borderpad=0,
                frameon=False,
                bbox_to_anchor=(0.5, 0),
                bbox_transform=below,
            )
        )


def _key_tiles(tiles: list[tuple[str, ...]]) -> DrawingArea:
    area = DrawingArea(_KEY_TILE * len(tiles), _KEY_TILE)
    for place, symbols in enumerate(tiles):
        onto = Affine2D().translate(place + 0.5, -0.5).scale(_KEY_TILE, -_KEY_TILE)
        for symbol in symbols:
            for outline, colour in strokes(symbol):
                area.add_artist(PathPatch(outline.transformed(onto), facecolor=colour, linewidth=0, snap=False))
    return area

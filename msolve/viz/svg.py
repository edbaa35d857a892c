"""Scenes as SVG outlines: in layers for the interactive board to paint, or as one picture."""

import base64
from functools import cache
from typing import Any

from msolve.board import Shape
from msolve.viz import glyphs
from msolve.viz.scenes import Scene

RIM = 0.25  # cells around the board, into which rings reach
_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}  # by matplotlib's path code; filling closes an outline anyway


def cell_side(shape: Shape) -> float:
    """The pixels that a cell takes where there is room."""
    return min(max(900 / max(shape[1], 1.3 * shape[0]), 22), 40)


def layers(scene: Scene) -> list[dict[str, Any]]:
    """Each symbol's strokes, and the (x, y) of its cells."""
    return [
        {"symbol": symbol, "strokes": _strokes(symbol), "places": places.tolist()} for symbol, places in scene.layers()
    ]


def picture(scene: Scene) -> str:
    """The URL of the board with its numbers. Unlike matplotlib's picture, it is quick enough to follow every click."""
    rows, cols = scene.faces.shape
    side = cell_side((rows, cols))
    across, down = cols + 1 + RIM, rows + 1 + RIM
    parts = [f'<rect x="-0.5" y="-0.5" width="{cols}" height="{rows}" fill="{glyphs.GRID}"/>']
    for number, layer in enumerate(layers(scene)):
        points = " ".join(f"{x},{y}" for x, y in layer["places"])
        # A marker is stamped on each inner point of a line, which takes a few bytes a cell.
        parts.append(f'<marker id="m{number}" overflow="visible">{_paths(layer["symbol"])}</marker>')
        parts.append(f'<polyline points="0,0 {points} 0,0" fill="none" marker-mid="url(#m{number})"/>')
    parts += [f'<text x="-1" y="{row}" dy="0.35em">{row}</text>' for row in range(rows)]
    parts += [f'<text x="{col}" y="-0.8">{col}</text>' for col in range(cols)]
    size = f'width="{across * side:.0f}" viewBox="-1.5 -1.5 {across} {down}"'
    font = f'font-family="sans-serif" font-size="{10 / side:.3f}" text-anchor="middle" fill="#7a8291"'
    return _url(f"{size} {font}", "".join(parts))


def key(scene: Scene) -> list[tuple[str, str]]:
    """The meaning of each symbol, and the URL of its tile."""
    size = 'width="22" height="22" viewBox="-0.65 -0.65 1.3 1.3"'
    return [(meaning, _url(size, "".join(map(_paths, tile)))) for tile, meaning in scene.key()]


def _url(attributes: str, content: str) -> str:
    image = f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{content}</svg>'
    return f"data:image/svg+xml;base64,{base64.b64encode(image.encode()).decode()}"


def _paths(symbol: str) -> str:
    return "".join(f'<path d="{outline}" fill="{colour}"/>' for outline, colour in _strokes(symbol))


@cache
def _strokes(symbol: str) -> list[tuple[str, str]]:
    """The strokes of a symbol as SVG path data, with their colours."""
    return [
        (
            "".join(
                _COMMANDS[int(code)] + " ".join(f"{value:.3f}" for value in points)
                for points, code in outline.iter_segments(simplify=False)
                if code in _COMMANDS
            ),
            colour,
        )
        for outline, colour in glyphs.strokes(symbol)
    ]

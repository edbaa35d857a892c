"""The picture of a move beside a better one."""

from dataclasses import replace

import numpy as np

from msolve.board import Cell, Shape
from msolve.inference.analysis import analyze
from msolve.lab.two_moves import TwoMoves
from msolve.viz import scenes
from msolve.viz.scenes import Scene, Window

_MARGIN = 3  # cells around a move
_SMALL = 9  # cells a side


def scene_of(mistake: TwoMoves) -> Scene:
    """The odds around both moves. A first click has none, as the rules may protect it."""
    position, moves = mistake.position, {"clicked": mistake.cell, "alternative": mistake.other}
    scene = scenes.of_board(position) if position.hidden.all() else scenes.of_analysis(analyze(position, "sweep"), None)
    faint = np.full(position.shape, scene.interior)
    faint[mistake.cell] = faint[mistake.other] = False
    return replace(
        scene,
        title="\n".join(mistake._lines()),
        marks={mark: [cell] for mark, cell in moves.items()},
        meanings={mark: f"move of {name}" for mark, name in zip(moves, mistake._names, strict=True)},
        interior=faint,
        windows=_windows(list(moves.values()), position.shape),
    )


def _windows(cells: list[Cell], shape: Shape) -> tuple[Window, ...]:
    """One for both cells, unless it would be longer than one for each. A small board gains nothing by a cut."""
    if max(shape) <= _SMALL:
        return ()
    shared = Window.around(cells, _MARGIN, shape)
    if max(shared.shape) <= 2 * (2 * _MARGIN + 1):
        return (shared,)
    return tuple(Window.around([cell], _MARGIN, shape) for cell in sorted(cells, key=lambda cell: cell[::-1]))

"""Boards as text."""

import os
import shutil
import sys
from functools import cache

from msolve.viz import scenes
from msolve.viz.faces import colours

_CELL_WIDTH = 3
_SYMBOLS = {"0": ".", "hidden": "?", "flag": "F", "safe": "ok", "mine": "*", "blast": "X", "<1%": "<1", ">99%": ">99"}
_SYMBOLS["hole"] = ""
_MEANINGS = {"safe": "safe", "mine": "mine", "blast": "mine hit", "flag": "flag"}
_BRACKETED = ("advised", "clicked")


def stdout_settings() -> tuple[bool, int | None]:
    """Whether standard output wants colour, and its width if it is a terminal."""
    on_screen = sys.stdout.isatty()
    wanted = os.environ.get("FORCE_COLOR") or (on_screen and os.environ.get("TERM") != "dumb")
    return bool(wanted) and not os.environ.get("NO_COLOR"), shutil.get_terminal_size().columns if on_screen else None


def render_scene(scene: scenes.Scene, colour: bool = False, *, width: int | None = None) -> str:
    """The grid under its title."""
    return f"{scene.title.replace(scenes.TIMES, 'x')}\n\n{grid(scene, colour, width)}"


def grid(scene: scenes.Scene, colour: bool = False, width: int | None = None) -> str:
    """The cells with row and column numbers and a key; an advised or clicked one stands in brackets.

    A board wider than `width` characters is cut into bands of columns.
    """
    faces = scene.faces.tolist()
    height, columns = scene.faces.shape
    marks = [mark for mark in _BRACKETED if scene.marks.get(mark)][-1:]
    bracketed = {row: col for mark in marks for row, col in scene.marks[mark]}
    margin = len(str(height - 1))
    gap = " " * (scene.topology == "hex")  # which makes a cell's width even, so that rows can shift by half of it
    band = columns if width is None else max((width - margin - 2 - len(gap)) // (_CELL_WIDTH + len(gap)), 1)
    lines = []
    for first in range(0, columns, band):
        cols = range(first, min(first + band, columns))
        lines.append(" " * (margin + 1) + gap.join(f"{col % 100:{_CELL_WIDTH}}" for col in cols))
        for row in range(height):
            marked = bracketed[row] - first if bracketed.get(row, -1) in cols else None
            lines.append(
                f"{row:{margin}} " + 2 * gap * (row % 2) + _row(faces[row][first : cols.stop], marked, colour, gap)
            )
        lines.append("")
    shown = set().union(*faces)
    key = ["two digits: % chance of a mine"] if any(face.endswith("%") for face in shown) else []
    key += [f"{_SYMBOLS[face]}: {meaning}" for face, meaning in _MEANINGS.items() if face in shown]
    key += [f"[ ]: {scene.meanings.get(mark, mark)}" for mark in marks]
    text = "\n".join([*lines, "   ".join(key)]).rstrip()
    return f"{text}\n\n{scene.warning}" if scene.warning else text


def _row(faces: list[str], marked: int | None, colour: bool, gap: str) -> str:
    texts = [_text(face) for face in faces]
    closing = ""
    if marked is not None:  # the brackets take the gaps on either side
        texts[marked] = "[" + texts[marked][1:]
        if marked + 1 < len(texts):
            texts[marked + 1] = "]" + texts[marked + 1][1:]
        else:
            closing = "]"
    if not colour:
        return (gap.join(texts) + closing).rstrip()
    codes = [_ansi(face) for face in faces]
    if marked is not None:
        codes[marked] = "\x1b[1;38;5;231;48;5;27m"
    return gap.join(f"{code}{text}\x1b[0m" for code, text in zip(codes, texts, strict=True)) + closing


@cache
def _text(face: str) -> str:
    """Chances always take two digits and clues one, so they differ without colour."""
    return _SYMBOLS.get(face, face[:-1].zfill(2) if face.endswith("%") else face).rjust(_CELL_WIDTH)


@cache
def _ansi(face: str) -> str:
    """Both ground and ink are set, so the board reads alike on light and dark terminals."""
    ground, ink = colours(face)
    if face == "hole":
        return ""
    if face.isdigit():
        return f"\x1b[1;38;5;{_xterm(ink) if face != '0' else 250};48;5;231m"
    return f"\x1b[38;5;{_xterm(ink)};48;5;{_xterm(ground)}m"


def _xterm(colour: str) -> int:
    """The nearest colour of the 6x6x6 cube that 256-colour terminals have."""
    levels = (0, 95, 135, 175, 215, 255)
    red, green, blue = (min(range(6), key=lambda i: abs(levels[i] - value)) for value in bytes.fromhex(colour[1:]))
    return 16 + 36 * red + 6 * green + blue

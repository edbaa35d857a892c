"""The interactive board's mode for a screenshot: it shows no odds until every doubt about the reading is settled."""

import base64
import io
from typing import Any

from PIL import Image, ImageDraw

from msolve.board import Cell, Position
from msolve.formats.screenshots.pixels import Pixels, decoded
from msolve.formats.screenshots.reading import read_pixels
from msolve.viz.faces import position_faces
from msolve.viz.modes import Editing, State
from msolve.viz.scenes import Scene
from msolve.wording import plural

_LONGEST_SIDE = 1200  # pixels of a picture that goes back to the page
_DEDUCE = "msolve.deduce(msolve.Constraints.read(path)) gives what is certain"


class Checking(Editing):
    """A doubt is a cell, "whole", "mines" or "cut". Nothing settles the last."""

    def __init__(self, data: bytes) -> None:
        pixels = decoded(data)
        self._reading = reading = read_pixels(pixels)
        self.pictures = _pictures(pixels, reading.box)
        asked = {"whole": reading.unframed, "mines": reading.mines is None}
        doubts = frozenset[Cell | str](["cut"] if reading.cut else [*reading.doubtful, *filter(asked.get, asked)])
        offered = {"mines": not reading.cut, "cells": doubts & set(reading.doubtful), "whole": "whole" in doubts}
        self.controls = ("undo", "restart", "picture", *filter(offered.get, offered))
        position = Position(reading.clues, reading.mines or 0, reading.flags)
        self.first = self._with_doubts(State(position, mode=self), doubts)

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        edited = super().after(state, action, cell, value)
        doubts = state.doubts - (set(self._reading.doubtful) if action == "cells" else {action} & {"whole", "mines"})
        if cell in doubts and (action == "clue" or edited.position.clues[cell] != state.position.clues[cell]):
            doubts -= {cell}
        if cell in state.doubts and edited.position.flags != state.position.flags:
            doubts -= {cell}
            if state.position.mines == self._reading.mines:  # which is the counter plus the flags as they were read
                doubts |= {"mines"}
        return state if (edited, doubts) == (state, state.doubts) else self._with_doubts(edited, doubts)

    def disabled(self, state: State) -> list[str]:
        is_open = {"cells": state.doubts & set(self._reading.doubtful), "whole": "whole" in state.doubts}
        return super().disabled(state) + [name for name in is_open if not is_open[name]]

    def _with_doubts(self, state: State, doubts: frozenset[Cell | str]) -> State:
        reading = self._reading
        cells = [cell for cell in reading.doubtful if cell in doubts or reading.cut]
        questions = [
            "cut" in doubts and f"The picture cuts the board off ({', '.join(reading.cut)}). {_DEDUCE}.",
            cells and reading.cut and "That needs a clearer picture of the ringed cells.",
            cells and not reading.cut and f"Correct or confirm the {plural(len(cells), 'ringed cell')}.",
            "mines" in doubts and "Type the total of mines, flagged or not.",
            "whole" in doubts and f"Is this the whole board? If it goes on ({', '.join(reading.unframed)}), {_DEDUCE}.",
        ]
        title = "No odds for a part of a board" if reading.cut else "No odds until the reading is certain"
        warning = " ".join(question for question in questions if question)
        scene = Scene(position_faces(state.position), title, {"doubtful": cells}, warning=warning)
        return state._replace(doubts=doubts, fixed=scene if doubts else None)


def _pictures(pixels: Pixels, box: tuple[int, int, int, int]) -> tuple[str, str]:
    """The URLs of the grid alone, and of the whole picture with a line around the grid."""
    whole = Image.fromarray(pixels)
    grid = whole.crop(box)
    ImageDraw.Draw(whole).rectangle(box, outline="magenta", width=max(whole.size) // 300 + 1)
    return _url(grid), _url(whole)


def _url(image: Image.Image) -> str:
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(file := io.BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"

"""What each cell shows, in any medium.

A face is a clue ("0" to "8"), a chance ("<1%", "1%" to "99%", ">99%"), or "hidden", "flag", "safe", "mine",
"blast" or "hole".
"""

import numpy as np
from numpy.typing import NDArray

from msolve.board import Position
from msolve.inference.analysis import Analysis
from msolve.inference.sat import Odds
from msolve.wording import percent

Faces = NDArray[np.str_]

CLUES = np.array([*"012345678", "hidden"])  # a hidden cell's -1 picks the last
CHANCES = np.array(["<1%", *(f"{number}%" for number in range(1, 100)), ">99%"])

_CLUE_INKS = ("#1d4ed8", "#15803d", "#c62828", "#312e81", "#7f1d1d", "#0e7490", "#111827", "#6b7280")
_GROUNDS = {"hidden": "#c3cad6", "flag": "#c3cad6", "safe": "#8fdcd0", "mine": "#aeb7c6", "blast": "#d7191c"}
_GROUNDS["hole"] = "#ffffff"
_INKS = {"safe": "#064e46", "flag": "#c62828", "mine": "#1f2937", **dict(zip("12345678", _CLUE_INKS, strict=True))}
_OPEN_GROUND = "#f7f8fa"

# Darker with every step, so the order survives colour blindness and grey print. Most guesses lie below 30%.
_HEAT_STOPS = (0, 10, 20, 35, 50, 75, 100)
_HEAT_RGB = np.array(
    [(255, 253, 232), (255, 243, 190), (254, 222, 150), (252, 170, 98), (244, 124, 80), (200, 56, 72), (128, 22, 78)]
)
_WHITE_INK_FROM = 65


def position_faces(position: Position) -> Faces:
    """Clues, hidden cells and flags."""
    faces = CLUES[position.clues]
    for cell in position.flags:
        faces[cell] = "flag"
    return faces


def odds_faces(position: Position, odds: Odds) -> Faces:
    """Clues and chances. Certainty comes from the masks, so no rounding can claim it."""
    probabilities, safe, mines = odds
    percents = np.rint(100 * np.nan_to_num(probabilities)).astype(int)
    faces = np.where(position.hidden, CHANCES[percents], CLUES[position.clues])
    faces[safe], faces[mines] = "safe", "mine"
    return faces


def risk_text(analysis: Analysis, cell: tuple[int, int]) -> str:
    """The chance of a mine on a hidden cell; "0%" and "100%" only when certain."""
    return percent(analysis.probabilities[cell], analysis.safe_mask[cell] or analysis.mine_mask[cell])


def colours(face: str) -> tuple[str, str]:
    """The ground and the ink of a face, as #rrggbb."""
    if not face.endswith("%"):
        return _GROUNDS.get(face, _OPEN_GROUND), _INKS.get(face, "#ffffff")
    number = int(face.strip("<>%"))
    ground = bytes(round(np.interp(number, _HEAT_STOPS, channel)) for channel in _HEAT_RGB.T)
    return f"#{ground.hex()}", "#ffffff" if number >= _WHITE_INK_FROM else "#3b2314"

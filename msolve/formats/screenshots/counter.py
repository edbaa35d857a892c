"""The classic counter of mines less flags: three red digits of seven segments, on black, above the board's left end."""

import numpy as np
from PIL import Image
from scipy import ndimage

from msolve.formats.screenshots.pixels import Pixels

_WIDTH, _HEIGHT = 13, 23  # samples to a digit
# Where each segment may lie: the upper, middle and lower bars, then the upper and lower posts, left before right.
_BARS = [np.s_[top : top + 5, 5:8] for top in (0, 9, 18)]
_POSTS = [np.s_[top : top + 3, left : left + 5] for top in (5, 15) for left in (0, 8)]
_LIT = "1011111 0000101 1110110 1110101 0101101 1111001 1111011 1000101 1111111 1111101 0100000"
_SIGNS = dict(zip(_LIT.split(), "0123456789-", strict=True))
_LEAST_GAP = 0.2  # between the dimmest lit segment and the brightest other, as a share of the brightest


def read_counter(pixels: Pixels, box: tuple[int, int, int, int], pitch: float) -> int | None:
    """None unless there is one, each of its segments is plainly lit or not, and it is not stuck at an end."""
    left, top, right, _ = box
    above = pixels[max(top - round(5 * pitch), 0) : top, max(left - round(pitch), 0) : (left + right) // 2]
    others = above[..., 1:].max(axis=2).astype(int)
    parts, _ = ndimage.label((others < 48) | (above[..., 0] > others + 50))
    panels = [above[place] for place in ndimage.find_objects(parts)] if parts.size else []
    shown = [_shown(it) for it in panels if len(it) > 0.7 * pitch and 1.4 < it.shape[1] / it.shape[0] < 2.1]
    is_number = len(shown) == 1 and shown[0].removeprefix("-").isdigit() and shown[0] not in ("999", "-99")
    return int(shown[0]) if is_number else None


def _shown(panel: Pixels) -> str:
    red = np.asarray(Image.fromarray(panel[..., 0]).resize((3 * _WIDTH, _HEIGHT), Image.Resampling.BILINEAR))
    digits = np.split(red, 3, axis=1)
    glow = np.array([[*(it[bar].mean(1).max() for bar in _BARS), *(it[post].mean(0).max() for post in _POSTS)] for it in digits])
    levels = np.sort(glow, axis=None)
    gap = np.diff(levels).argmax()
    if levels[gap + 1] - levels[gap] < _LEAST_GAP * levels[-1]:
        return "?"
    return "".join(_SIGNS.get("".join("01"[int(lit)] for lit in digit), "?") for digit in glow > levels[gap])

"""The classic counter of mines less flags: three red digits of seven segments, on black, above the board's left end."""

import numpy as np
from PIL import Image
from scipy import ndimage

from msolve.formats.screenshots.glyphs import LIGHTNESS
from msolve.formats.screenshots.pixels import Pixels

_WIDTH, _HEIGHT = 13, 23  # samples to a digit
# Where each segment may lie: the upper, middle and lower bars, then the upper and lower posts, left before right.
_BARS = [np.s_[top : top + 3, 5:8] for top in (1, 10, 19)]
_POSTS = [np.s_[top : top + 3, left : left + 2] for top in (5, 15) for left in (2, 9)]
_HOLES = np.s_[5:8, 6], np.s_[15:18, 6]
_LIT = "1011111 0000101 1110110 1110101 0101101 1111001 1111011 1000101 1111111 1111101 0100000"
_SIGNS = dict(zip(_LIT.split(), "0123456789-", strict=True))
_LEAST_GAP = 55  # of 255: between the dimmest lit segment and the brightest place that is not lit


def read_counter(pixels: Pixels, box: tuple[int, int, int, int], pitch: float) -> int | None:
    """None unless a timer stands opposite, each segment is plainly lit or not, and it is not stuck at an end."""
    left, top, right, _ = box
    above = pixels[max(top - round(5 * pitch), 0) : max(top, 1), max(left - round(pitch), 0) : right + round(pitch)]
    others = above[..., 1:].max(axis=2).astype(int)
    parts, _ = ndimage.label((others < 48) | (above[..., 0] > others + 50))
    panels = [above[place] for place in sorted(ndimage.find_objects(parts), key=lambda place: place[1].start)]
    panels = [it for it in panels if len(it) > 0.7 * pitch and 1.4 < it.shape[1] / len(it) < 2.1]
    shown = _shown(panels[0]) if len(panels) == 2 else "?"
    return int(shown) if shown.removeprefix("-").isdigit() and shown not in ("999", "-99") else None


def _shown(panel: Pixels) -> str:
    scaled = np.asarray(Image.fromarray(panel).resize((3 * _WIDTH, _HEIGHT), Image.Resampling.BICUBIC), float)
    red = np.minimum(scaled @ LIGHTNESS / LIGHTNESS[0], 1.5 * (scaled[..., 0] - scaled[..., 1]))  # JPEG blurs only hues
    digits = np.split(red, 3, axis=1)
    glow = np.array(
        [[*(it[bar].mean(1).max() for bar in _BARS), *(it[post].mean(0).max() for post in _POSTS)] for it in digits]
    )
    levels = np.sort(glow, axis=None)
    gap = np.diff(levels).argmax()
    holes = max(digit[hole].mean() for digit in digits for hole in _HOLES)
    if levels[gap + 1] - max(levels[gap], holes) < _LEAST_GAP:
        return "?"
    return "".join(_SIGNS.get("".join("01"[int(lit)] for lit in digit), "?") for digit in glow > levels[gap])

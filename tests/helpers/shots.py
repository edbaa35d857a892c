"""Screenshots with known boards, as they reach a reader: scaled, compressed and perhaps cut."""

from io import BytesIO
from typing import NamedTuple

import numpy as np
import skins
from PIL import Image

from msolve.board import Position, Rules, cells_of, count_around

RULES = Rules.beginner(), Rules.intermediate(), Rules.expert(), Rules(width=12, height=22, mines=40)
FILTERS = Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS


class Known(NamedTuple):
    image: Image.Image
    box: tuple  # of the grid: left, top, right and bottom
    position: Position

    @property
    def pitch(self):
        return (self.box[2] - self.box[0]) / self.position.width


def drawn(skin, rng, rules=None, lost=None):
    """A game at a random stage. One in six is lost."""
    position, field = skins.played(rules or RULES[rng.integers(len(RULES))], rng)
    mines = sorted(set(cells_of(field.mask & (count_around(~position.hidden) > 0))) - position.flags)
    lost = rng.random() < 1 / 6 if lost is None else lost
    fatal = mines[rng.integers(len(mines))] if mines and lost else None
    return Known(*skins.draw(position, skin, rng, minefield=field, fatal=fatal), position)


def scaled(known, rng, pitch=None):
    """By default to anything from 12 pixels a cell to a little more than it has, and more often small than large."""
    scale = (pitch or 12 * (max(1.25 * known.pitch, 12) / 12) ** rng.random()) / known.pitch
    image = known.image.resize([round(side * scale) for side in known.image.size], FILTERS[rng.integers(3)])
    return Known(image, tuple(scale * end for end in known.box), known.position)


def cut(known, rng):
    """The image of a part of at least 6x6 cells, cut anywhere on one to four sides."""
    spare = np.tile((np.array(known.position.shape[::-1]) - 7) / 2, 2)
    is_cut = rng.permutation([True, *(rng.random(3) < 0.5)])
    inwards = (0.5 + rng.random(4) * np.maximum(spare - 0.5, 0)) * known.pitch * [1, 1, -1, -1]
    return known.image.crop(tuple(np.where(is_cut, np.add(known.box, inwards), (0, 0, *known.image.size)).round()))


def places_of(part, whole):
    """Each (row, col) at which one position lies within another, flags and all."""
    part, whole = (np.array([list(row) for row in str(position).split()]) for position in (part, whole))
    if (np.array(part.shape) > whole.shape).any():
        return []
    return cells_of((np.lib.stride_tricks.sliding_window_view(whole, part.shape) == part).all(axis=(2, 3)))


def saved(image, form="PNG", quality=80):
    image.convert("RGB").save(file := BytesIO(), form, quality=quality, compress_level=1)
    return file.getvalue()


def compressed(image, rng):
    """Half are JPEGs and a quarter are WebP, of quality 60 to 95."""
    return saved(image, ("PNG", "JPEG", "JPEG", "WEBP")[rng.integers(4)], int(rng.integers(60, 96)))

"""Which tiles are hidden, by the ground behind their glyphs.

The rules of the game would let every blank be hidden. But a zero touches no hidden cell, so blanks that touch are of
one kind. Those that a clue cannot do without show how hidden cells look in this picture, and digits how open ones do.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

from msolve.board import count_around
from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import BLANK, FLAG, OTHER, Floats

Mask = NDArray[np.bool_]

_AROUND = np.ones((3, 3), bool)
_LEAST_CONTRAST = 5  # of 255
_SURE, _FIRM = 4, 9  # log odds


class _Likeness(NamedTuple):
    """In units of the distance from the look of open cells to that of hidden ones."""

    along: Floats
    aside: Floats
    noise: Any

    @property
    def from_hidden(self) -> Floats:
        return np.hypot(1 - self.along, self.aside)

    def leaning(self, most_from_open: Any = np.inf) -> Floats:
        """The log odds of being hidden."""
        from_open, blur = np.minimum(np.hypot(self.along, self.aside), most_from_open), 0.05 + self.noise
        return 7 * np.log((from_open + blur) / (self.from_hidden + blur))


def grounds_of(tiles: Floats) -> Floats:
    """The colour of each face, and how much lighter each side is at four depths, which shows a bevel."""
    faces = glyphs.faces(tiles)
    light = (tiles - faces[:, None, None]) @ glyphs.LIGHTNESS
    sides = [np.median(np.rot90(light, turns, (1, 2))[:, :4, 4:-4], axis=2) / 3 for turns in range(4)]
    return np.column_stack([faces, *sides])


def hidden_chances(grounds: Floats, shapes: Floats, is_at_cut: Mask) -> Floats:
    """For each ground [row, col, feature], the chance that it is that of a hidden cell."""
    is_blank, is_marked = shapes.argmax(axis=2) == BLANK, shapes[..., FLAG:OTHER].sum(axis=2) > 0.9
    if not (is_digit := shapes[..., 1:FLAG].sum(axis=2) > 0.9).any():
        return np.ones(is_blank.shape, np.float32)
    areas, _ = ndimage.label(is_blank, _AROUND)
    needs = shapes.argmax(axis=2) * (is_digit & ~is_at_cut) - count_around(~is_blank & ~is_digit)
    unlike_open = np.linalg.norm(grounds - np.median(grounds[is_digit], axis=0), axis=2)
    is_suspect, is_needed = _beside_needs(areas, needs, unlike_open)
    is_beside_mark = is_blank & (count_around(is_marked) > 0)
    examples = next((mask for mask in (is_needed, is_beside_mark, is_suspect, is_marked) if mask.any()), None)
    if examples is None:
        return np.full(is_blank.shape, 0.5, np.float32)
    most = 0 if examples is is_marked else _FIRM  # a mark's ground alone does not show that a blank is hidden
    is_sure, is_likely = np.isin(areas, areas[is_needed]), np.isin(areas, areas[is_beside_mark])
    is_open, sizes = is_digit, np.bincount(areas.ravel())[areas]
    for _ in range(2):  # the second time, the blanks that were named are examples too
        cell = _likeness(grounds, is_open, examples)
        along, aside = (ndimage.median(it, areas, range(areas.max() + 1))[areas] for it in cell[:2])
        area = _Likeness(along, aside, cell.noise / np.sqrt(np.minimum(sizes, 4)))
        # Zeros need not look like a digit's ground. Beside a mark, though, what is unlike both is a tinted hint.
        leaning = np.where(is_likely, area.leaning() + 5, area.leaning(most_from_open=0.35) - 1) - np.log(sizes)
        of_area = np.where(is_sure, _FIRM, np.clip(leaning, -_FIRM, most))
        is_open = is_digit | (is_blank & (of_area < -_SURE))
        examples = examples | (is_blank & (of_area > _SURE) & (cell.from_hidden < 0.5 + cell.noise))
    # A zero among hidden cells is one that the mouse presses. A hidden cell among zeros had a flag when they opened.
    of_blank = of_area + np.maximum(cell.leaning(), 0) * (of_area < 0)
    return special.expit(np.where(is_blank, np.minimum(of_blank, most), cell.leaning()))


def _beside_needs(areas: NDArray[np.intp], needs: NDArray[np.intp], unlike_open: Floats) -> tuple[Mask, Mask]:
    """The blanks beside each clue that look the least open; and those in areas without which it would lack mines."""
    is_suspect, is_needed = np.zeros((2, *areas.shape), bool)
    for row, col in np.argwhere((needs > 0) & (count_around(areas > 0) > 0)):
        around = slice(max(row - 1, 0), row + 2), slice(max(col - 1, 0), col + 2)
        near, unlike = areas[around], unlike_open[around] * (areas[around] > 0)
        is_vital = (near > 0) & ((near[..., None] != near[near > 0]).sum(axis=2) < needs[row, col])
        is_needed[around] |= is_vital & (unlike >= np.median(unlike[near > 0]))
        is_suspect[around] |= (near > 0) & (unlike == unlike.max())
    return is_suspect, is_needed


def _likeness(grounds: Floats, is_open: Mask, is_hidden: Mask) -> _Likeness:
    """By Fisher's discriminant, which discounts whatever varies within a kind: tints, gradients, a checkerboard."""
    opened, hidden = (np.median(grounds[mask], axis=0) for mask in (is_open, is_hidden))
    errors = np.concatenate([grounds[is_open] - opened, grounds[is_hidden] - hidden])
    scatter = errors.T @ errors / len(errors)
    scatter += np.eye(len(scatter)) * (1 + np.trace(scatter) / len(scatter) * (0.1 + 5 / len(errors)))
    whitening = np.linalg.inv(np.linalg.cholesky(scatter)).T
    places, way = (grounds - opened) @ whitening, (hidden - opened) @ whitening
    length = np.linalg.norm(way) + 1e-6
    along = places @ way / length**2
    aside = np.linalg.norm(places - along[..., None] * way, axis=2) / length
    return _Likeness(along, np.maximum(aside - np.median(aside[is_open | is_hidden]), 0), 1 / length)


def unlike_the_rest(is_hidden: Mask, is_digit: Mask, grounds: Floats, ink: Floats) -> Mask:
    """Hidden blanks that look open, as a faint digit does; and patches with an odd look that is no hint's.

    A hint's tint keeps the cells' lines, and lies along the digits.
    """
    if not (is_hidden.any() and is_digit.any()):
        return np.zeros_like(is_hidden)
    sides = grounds[..., 3:].reshape(*is_hidden.shape, 4, -1)
    relief, raised = np.median(abs(sides).sum(axis=3), axis=2), sides.sum(axis=3) @ [1, -1, -1, 1] / 4
    looks = np.dstack([grounds[..., :3], relief, np.maximum(raised, 0)])
    hidden, opened = (np.median(looks[mask], axis=0) for mask in (is_hidden, is_digit))
    from_hidden, from_open = (np.linalg.norm(looks - look, axis=2) for look in (hidden, opened))
    is_odd = is_hidden & (from_hidden > 0.5 * np.linalg.norm(hidden - opened) + 2 * np.median(from_hidden[is_hidden]))
    is_no_tint = is_odd & ((relief < 0.3 * hidden[3] - 1) | (count_around(is_digit) == 0)) & (count_around(is_odd) > 0)
    patches, _ = ndimage.label(is_odd, _AROUND)
    share = np.where(ink > 2 + 2 * np.median(ink[is_hidden]), 1, 0.25)  # a cell under the mouse is lit, but has no ink
    least = _LEAST_CONTRAST * (1 + 1.5 / is_hidden.sum())  # a few cells may differ by their place alone
    is_plain = np.linalg.norm((looks - opened) * [1, 1, 1, 0, 0.5], axis=2) < least  # lines alone tell nothing
    return np.isin(patches, patches[is_no_tint]) | (is_hidden & (is_plain | (from_open < share * from_hidden)))

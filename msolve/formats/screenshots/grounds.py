"""Which tiles are hidden, by the ground behind their glyphs.

The rules of the game would let every blank be hidden. But a zero touches no hidden cell, so blanks that touch are of one
kind. Those that a clue cannot do without show how hidden cells look in this picture, and the digits how open ones do.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

from msolve.board import count_around
from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import BLANK, FLAG, OTHER, Floats

Mask = NDArray[np.bool_]

_AROUND = np.ones((3, 3), bool)
_LEAST_CONTRAST = 3  # between the two grounds, in units of their noise


def grounds_of(tiles: Floats) -> Floats:
    """The colour of each face, and how much lighter each side is at four depths, which shows a bevel."""
    faces = glyphs.faces(tiles)
    light = (tiles - faces[:, None, None]) @ glyphs.LIGHTNESS
    sides = [np.median(np.rot90(light, turns, (1, 2))[:, :4, 4:-4], axis=2) / 3 for turns in range(4)]
    return np.column_stack([faces, *sides])


def hidden_chances(grounds: Floats, shapes: Floats, is_at_cut: Mask) -> Floats:
    """For each ground [row, col, feature], the chance that it is that of a hidden cell."""
    likeliest = shapes.argmax(axis=2)
    is_blank, is_marked = likeliest == BLANK, shapes[..., FLAG:OTHER].sum(axis=2) > 0.9
    clues = np.where(shapes[..., 1:FLAG].sum(axis=2) > 0.9, likeliest, 0)
    if not clues.any():
        return np.ones(clues.shape, np.float32)
    areas, _ = ndimage.label(is_blank, _AROUND)
    needs = np.where(is_at_cut, 0, clues - count_around(~is_blank & (clues == 0)))
    is_needed = _needed(areas, needs, np.linalg.norm(grounds - np.median(grounds[clues > 0], axis=0), axis=2))
    is_beside_mark = ndimage.binary_dilation(is_marked, _AROUND) & is_blank
    examples = next((mask for mask in (is_needed, is_beside_mark, is_marked) if mask.any()), None)
    if examples is None:
        return np.full(clues.shape, 0.5, np.float32)
    is_sure, is_likely = np.isin(areas, areas[is_needed]), np.isin(areas, areas[is_beside_mark])
    is_open, sizes = clues > 0, np.bincount(areas.ravel())[areas]
    for _ in range(2):  # the second time, the blanks that were named are examples too
        along, aside, noise = _compared(grounds, is_open, examples)
        medians = [np.append(0, ndimage.median(it, areas, range(1, areas.max() + 1)))[areas] for it in (along, aside)]
        # Zeros need not look like the ground of a digit. Beside a mark, what is unlike both is a tinted hidden cell.
        leaning = _leaning(*medians, noise / np.sqrt(np.minimum(sizes, 4)), np.where(is_likely, np.inf, 0.35))
        of_area = np.where(is_sure, 20, leaning + np.where(is_likely, 5, -1) - np.log(sizes))
        is_open, examples = (clues > 0) | (is_blank & (of_area < -4)), examples | (is_blank & (of_area > 4))
    of_cell = _leaning(along, aside, noise, np.inf)
    # A cell leaves its area's kind only on strong evidence, as when a flag was lifted inside an opening.
    of_blank = np.clip(of_area, -9, 9) + np.where(of_area * of_cell < 0, of_cell, 0)
    return special.expit(np.where(is_blank, of_blank, of_cell))


def _leaning(along: Floats, aside: Floats, noise: Floats | float, farthest: Floats | float) -> Floats:
    """The log odds of being hidden, by the distances from both looks."""
    blur = 0.05 + noise
    return 7 * np.log((np.minimum(np.hypot(along, aside), farthest) + blur) / (np.hypot(1 - along, aside) + blur))


def _needed(areas: NDArray[np.intp], needs: NDArray[np.intp], unlike_open: Floats) -> Mask:
    """Of the areas without which a clue would lack mines, the cells beside it that look the least open."""
    is_needed = np.zeros(areas.shape, bool)
    for row, col in np.argwhere(needs > 0):
        around = slice(max(row - 1, 0), row + 2), slice(max(col - 1, 0), col + 2)
        near = areas[around]
        is_vital = (near > 0) & ((near[..., None] != near[near > 0]).sum(axis=2) < needs[row, col])
        is_needed[around] |= is_vital & (
            unlike_open[around] >= np.median(unlike_open[around][near > 0]) if is_vital.any() else False
        )
    return is_needed


def _compared(grounds: Floats, is_open: Mask, is_hidden: Mask) -> tuple[Floats, Floats, float]:
    """Fisher's discriminant: where each ground lies from open, 0, to hidden, 1; how far aside; and the noise."""
    opened, hidden = (np.median(grounds[mask], axis=0) for mask in (is_open, is_hidden))
    errors = np.concatenate([grounds[is_open] - opened, grounds[is_hidden] - hidden])
    scatter = errors.T @ errors / len(errors)
    scatter += np.eye(len(scatter)) * (1 + np.trace(scatter) / len(scatter) * (0.1 + 5 / len(errors)))
    whitening = np.linalg.inv(np.linalg.cholesky(scatter)).T
    places, way = (grounds - opened) @ whitening, (hidden - opened) @ whitening
    length = np.linalg.norm(way) + 1e-6
    along = places @ way / length**2
    aside = np.linalg.norm(places - along[..., None] * way, axis=2) / length
    return along, np.maximum(aside - np.median(aside[is_open | is_hidden]), 0), 1 / length

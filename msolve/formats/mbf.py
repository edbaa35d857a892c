"""MBF and ABF: bytes for width and height, two for the mine count, then x and y of each mine."""

import struct

import numpy as np

from msolve.board import Minefield
from msolve.errors import FormatError

SUFFIXES = (".mbf", ".abf")
_HEADER = struct.Struct(">BBH")
_MAX_SIDE = 255


def is_mbf(data: str | bytes) -> bool:
    """There is no magic number, so the test is that the whole of it makes sense."""
    if isinstance(data, str):
        return False
    try:
        read_mbf(data)
    except FormatError:
        return False
    return True


def read_mbf(data: bytes) -> Minefield:
    if len(data) < _HEADER.size:
        raise FormatError(f"an MBF file has at least {_HEADER.size} bytes, not {len(data)}")
    width, height, mines = _HEADER.unpack_from(data)
    if len(data) != (size := _HEADER.size + 2 * mines):
        raise FormatError(f"an MBF file with {mines} mines has {size} bytes, not {len(data)}")
    if not width or not height:
        raise FormatError(f"the MBF header gives an empty board, {width}x{height}")
    mask = np.zeros((height, width), bool)
    for x, y in struct.iter_unpack("BB", data[_HEADER.size :]):
        if x >= width or y >= height:
            raise FormatError(f"the mine at x={x}, y={y} is outside the {width}x{height} board")
        if mask[y, x]:
            raise FormatError(f"the mine at x={x}, y={y} is listed twice")
        mask[y, x] = True
    return Minefield(mask)


def write_mbf(field: Minefield) -> bytes:
    if max(field.shape) > _MAX_SIDE:
        raise FormatError(f"MBF holds sides up to {_MAX_SIDE}, not {field.width}x{field.height}; write .txt or .mine")
    places = np.argwhere(field.mask)[:, ::-1].astype(np.uint8)
    return _HEADER.pack(field.width, field.height, field.mines) + places.tobytes()

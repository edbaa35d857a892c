"""From the bytes of a picture, or an array, to RGB pixels. Pillow loads only if there is a picture."""

import re
import warnings
from io import BytesIO
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from msolve.errors import FormatError

Pixels = NDArray[np.uint8]  # [y, x, channel]

MOST_PIXELS = 25_000_000  # a 6K screen has 20 million
_SIGNATURES = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_TOO_LARGE = f"the picture is larger than the limit of {MOST_PIXELS:,} pixels; crop it, or scale it down"
_SMALLEST_SIDE = 12


def is_picture(data: str | bytes) -> TypeGuard[bytes]:
    return isinstance(data, bytes) and bool(_SIGNATURES.match(data))


def is_rgb(values: Any) -> bool:
    """Whether it is an array [y, x, channel] or a Pillow image. A board has no third axis that is longer than 1."""
    shape: Any = np.shape(values) if hasattr(values, "__array__") else ()
    return hasattr(values, "getbands") or (len(shape) == 3 and shape[2] in (3, 4) and min(shape[:2]) >= _SMALLEST_SIDE)


def decoded(data: bytes) -> Pixels:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):  # of its size, which is checked here, or its metadata
            image = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
            _check_size(*image.size)
            if getattr(image, "is_animated", False) and image.format != "MPO":  # which is a JPEG with a thumbnail
                raise FormatError("the picture is an animation; save the frame that you mean")
            return of_array(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise FormatError(_TOO_LARGE) from None
    except FormatError:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        raise FormatError("the picture is damaged or incomplete") from error


def of_array(values: Any) -> Pixels:
    """Numbers from 0 to 255, or fractions of 1 as matplotlib reads them. What is transparent lies on white."""
    from PIL import Image

    if not isinstance(values, Image.Image):
        array = np.asarray(values)
        _check_size(*array.shape[:2])
        if array.dtype.kind not in "iuf" or not 0 <= array.min() <= array.max() <= 255:
            raise FormatError("a picture holds numbers from 0 to 255, or from 0 to 1")
        values = Image.fromarray((array * 255.0 if array.max() <= 1 else array).round().astype(np.uint8))
    _check_size(*values.size)
    if values.mode.startswith("I"):  # greys of 16 bits, which `convert` would clip
        values = Image.fromarray((np.asarray(values) >> 8).astype(np.uint8))
    if values.has_transparency_data:
        values = Image.alpha_composite(Image.new("RGBA", values.size, "white"), values.convert("RGBA"))
    return np.asarray(values.convert("RGB"))


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise FormatError(_TOO_LARGE)

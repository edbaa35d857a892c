"""What all matplotlib pictures share: colours, literal text, and saving."""

import io
import textwrap
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from msolve.output import PICTURES, FilePath, check_output, write_whole

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")
DPI = 150
LABEL_WIDTH = 30  # characters


def plain(text: object) -> str:
    """A user's text as a label that matplotlib prints as it stands, not as a formula."""
    return str(text).replace("$", r"\$")


def wrapped(text: object, width: int = LABEL_WIDTH) -> str:
    """A `plain` label in lines of at most `width` characters, so that a long one leaves the chart its room."""
    return plain("\n".join(textwrap.fill(line, width) for line in str(text).splitlines()))


def check_path(path: FilePath, formats: tuple[str, ...] = PICTURES) -> str:
    """The format that `path` asks for. A path that cannot be written is refused."""
    check_output(path, formats, needs_suffix=True)
    return Path(path).suffix[1:].lower()


def encode(picture: Axes | Figure, extension: str = "png", dpi: int = DPI) -> bytes:
    """The whole figure as the content of a file."""
    figure = picture if isinstance(picture, Figure) else picture.figure.figure
    content = io.BytesIO()
    figure.savefig(content, format=extension, dpi=dpi, bbox_inches="tight")
    return content.getvalue()


def save(picture: Axes | Figure, path: FilePath) -> None:
    """Save a figure, or the figure of some axes, in the format that the file's extension names."""
    write_whole(path, encode(picture, check_path(path)))

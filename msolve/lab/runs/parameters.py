"""The parameters that JSON cannot hold as they are, such as arrays and tuples, kept so that a run can be replayed.

The file holds only arrays of numbers or text, so reading it runs no code.
"""

import ast
import io
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from msolve.lab.setup import as_json
from msolve.output import write_whole

FILE = "_msolve-parameters.npz"


def write(folder: Path, parameters: dict[str, Any]) -> None:
    kept: dict[str, Any] = {}
    for name, value in parameters.items():
        if type(value) is np.ndarray and not value.dtype.hasobject:
            kept[f"array {name}"] = value
        elif isinstance(value, tuple | list | dict | set | bytes | float) and repr(as_json(value)) != repr(value):
            kept[f"literal {name}"] = np.array(repr(value))
    if kept:
        np.savez_compressed(content := io.BytesIO(), **kept)
        write_whole(folder / FILE, content.getvalue())


def read(folder: Path, described: dict[str, Any]) -> dict[str, Any]:
    """The parameters. One that was not kept, or is not what the manifest describes, stays as it is described."""
    restored = dict(described)
    with suppress(OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error), np.load(folder / FILE) as kept:
        for key, array in kept.items():
            kind, _, name = key.partition(" ")
            with suppress(ValueError, SyntaxError, TypeError, KeyError, RecursionError):
                value = array if kind == "array" else _literal(str(array))
                restored[name] = value if as_json(value) == described[name] else described[name]
    return restored


def _literal(text: str) -> Any:
    return float(text) if text in ("inf", "-inf", "nan") else ast.literal_eval(text)

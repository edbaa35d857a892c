"""The parameters that JSON cannot hold as they are, such as arrays and tuples: how a run describes and keeps them.

Their file holds only arrays of numbers or text, so reading it runs no code.
"""

import ast
import io
import re
import zipfile
import zlib
from contextlib import suppress
from enum import Enum
from hashlib import sha256
from numbers import Number
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from msolve.output import write_whole

FILE = "_msolve-parameters.npz"
# How `as_json` writes what JSON cannot hold: its type, and then a hash, the word "object" or the repr of a plain value.
STAND_IN = re.compile(r"<(\w+) (?:[0-9a-f]{16}>|object>|-?inf>|nan>|\w*[('<])")


def as_json(value: Any) -> Any:
    """A value as standard JSON can hold it. Data stands as its hash, and any other object only as its type."""
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and value - value == 0):
        return value
    return f"<{type(value).__name__} {_content(value)}>"


def _content(value: Any) -> str:
    if isinstance(value, bytes | Number | range | slice | Enum | PurePath):
        return repr(value)
    if isinstance(value, np.ndarray):
        is_plain = not (value.dtype.hasobject or value.dtype.names)  # or its bytes hold addresses or padding
        data = (
            repr((value.dtype, value.shape, is_plain or as_json(value.tolist()))).encode() + value.tobytes() * is_plain
        )
    elif isinstance(value, set | frozenset | dict):
        data = repr(sorted(map(repr, as_json(list(value.items() if isinstance(value, dict) else value))))).encode()
    elif hasattr(value, "__qualname__"):  # a function or a class is known by its name
        data = value.__qualname__.encode()
    else:
        return "object"
    return sha256(data).hexdigest()[:16]


def without_hashes(value: Any) -> Any:
    """The same with only the type of each value that stands as a hash."""
    if isinstance(value, dict):
        return {key: without_hashes(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(without_hashes, value))
    return re.sub(r"^<(\w+) [0-9a-f]{16}>$", r"<\1 object>", value) if isinstance(value, str) else value


def write(folder: Path, parameters: dict[str, Any]) -> None:
    kept: dict[str, Any] = {as_json(array): array for array in _arrays_in(parameters)}
    for name, value in parameters.items():
        is_plain = isinstance(value, tuple | list | dict | set | bytes | float) and not _arrays_in(value)
        if is_plain and repr(as_json(value)) != repr(value):
            kept[name] = np.array(repr(value))
    if kept:
        np.savez_compressed(content := io.BytesIO(), **{f"kept {key}": array for key, array in kept.items()})
        write_whole(folder / FILE, content.getvalue())


def read(folder: Path, described: dict[str, Any]) -> dict[str, Any]:
    """The parameters. One that was not kept, or is damaged, stays as it is described."""
    kept, restored = {}, dict(described)
    with suppress(OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error), np.load(folder / FILE) as file:
        kept = {key.removeprefix("kept "): array for key, array in file.items()}
    for name, description in described.items():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            restored[name] = _literal(str(kept[name])) if name in kept else _with_arrays(description, kept)
    return restored


def _arrays_in(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | dict):
        return [array for item in (value.values() if isinstance(value, dict) else value) for array in _arrays_in(item)]
    return [value] if type(value) is np.ndarray and not value.dtype.hasobject else []


def _with_arrays(description: Any, kept: dict[str, Any]) -> Any:
    if isinstance(description, dict):
        return {key: _with_arrays(item, kept) for key, item in description.items()}
    if isinstance(description, list):
        return [_with_arrays(item, kept) for item in description]
    return kept.get(description, description) if str(description).startswith("<") else description


def _literal(text: str) -> Any:
    return float(text) if text in ("inf", "-inf", "nan") else ast.literal_eval(text)

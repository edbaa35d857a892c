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
    kept: dict[str, Any] = {as_json(array): array for array in _arrays_in(parameters)}
    for name, value in parameters.items():
        is_plain = isinstance(value, tuple | list | dict | set | bytes | float) and not _arrays_in(value)
        if is_plain and repr(as_json(value)) != repr(value):
            kept[name] = np.array(repr(value))
    if kept:
        np.savez_compressed(content := io.BytesIO(), **{f"kept {key}": array for key, array in kept.items()})
        write_whole(folder / FILE, content.getvalue())


def read(folder: Path, described: dict[str, Any]) -> dict[str, Any]:
    """The parameters. One that was not kept, or is not what the manifest describes, stays as it is described."""
    kept, restored = {}, dict(described)
    with suppress(OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error), np.load(folder / FILE) as file:
        kept = {key.removeprefix("kept "): array for key, array in file.items()}
    for name, description in described.items():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            value = _literal(str(kept[name])) if name in kept else _with_arrays(description, kept)
            restored[name] = value if as_json(value) == description else description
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

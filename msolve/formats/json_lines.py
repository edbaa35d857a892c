"""Files with a JSON object on each line."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from msolve.errors import FormatError, MsolveError
from msolve.formats import files
from msolve.formats.text.lines import MAX_BYTES, decode
from msolve.output import FilePath, write_whole

SUFFIXES = ("jsonl",)
Value = TypeVar("Value")


def read(path: FilePath, meaning: Callable[[dict[str, Any]], Value], is_own: bool = False) -> list[Value]:
    """The `meaning` of each object. An error names the file and the line. A run's own file may be of any size."""
    with files.naming(path):
        content = Path(path).read_bytes() if is_own else files.read_limited(path)
        lines = enumerate(decode(content).split("\n"), 1)
        return [_read_line(number, line, meaning) for number, line in lines if line.strip()]


def field(line: dict[str, Any], name: str, kind: type[Value]) -> Value:
    if type(value := line.get(name)) is not kind:
        raise FormatError(f'its "{name}" must be of the type {kind.__name__}, not {value!r:.60}')
    return value


def write(path: FilePath, objects: Iterable[dict[str, Any]]) -> None:
    content = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in objects).encode()
    if len(content) > MAX_BYTES:
        raise MsolveError(f"{path} would be over {MAX_BYTES // 2**20} MB, and could not be read: write it in parts")
    write_whole(path, content, SUFFIXES)


def _read_line(number: int, line: str, meaning: Callable[[dict[str, Any]], Value]) -> Value:
    try:
        if not isinstance(found := json.loads(line), dict):
            raise FormatError("it is no JSON object")
        return meaning(found)
    except json.JSONDecodeError as error:
        raise FormatError(f"line {number} is not a whole JSON object ({error.msg}): mend it or delete it") from None
    except (ValueError, RecursionError) as error:
        raise FormatError(f"line {number}: {error}") from None

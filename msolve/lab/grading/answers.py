"""A player's answers to tasks, and their file."""

from collections.abc import Mapping
from operator import index
from typing import Any, NamedTuple

from msolve.board import Cell
from msolve.errors import FormatError, MsolveError
from msolve.formats import json_lines
from msolve.output import FilePath
from msolve.strategies.own.prompts import cell_in


class Answer(NamedTuple):
    """`cell` is None if the reply could not be read. It may be illegal."""

    cell: Cell | None
    reply: str | None = None
    read_odds: bool = False


def answer_of(given: Any) -> Answer:
    """Of a text, a cell or None."""
    if given is None or isinstance(given, str):
        return Answer(cell_in(given or ""), given)
    try:
        return Answer(Cell(*map(index, given)))
    except TypeError:
        raise FormatError(f"an answer is a text or [row, col], not {given!r:.60}") from None


def read(path: FilePath, player: Any = None) -> dict[str, Answer]:
    """By the task's id. If a `player` is given, all must be its own."""
    found: dict[str, Answer] = {}

    def note(line: dict[str, Any]) -> None:
        if (name := json_lines.field(line, "id", str)) in found:
            raise FormatError(f"task {name:.40} is answered twice")
        if player is not None and line.get("player") != player:
            raise FormatError("it is the answer of another player or seed: choose another file")
        if not {"move", "reply"} & line.keys():
            raise FormatError('it has neither a "reply" nor a "move"')
        cell = answer_of(line["move" if "move" in line else "reply"]).cell
        reply = line["reply"] if isinstance(line.get("reply"), str) else None
        found[name] = Answer(cell, reply, line.get("read_exact_odds") is True)

    json_lines.read(path, note, is_own=player is not None)
    return found


def given(answers: FilePath | Mapping[str, Any]) -> dict[str, Answer]:
    if isinstance(answers, Mapping):
        return {name: answer_of(answer) for name, answer in answers.items()}
    if isinstance(answers, list | tuple):
        raise MsolveError("answers must be a file, or a dict by the id of each task")
    return read(answers)


def line_of(name: str, answer: Answer, player: Any) -> dict[str, Any]:
    said = {"move": answer.cell, "reply": answer.reply, "read_exact_odds": answer.read_odds}
    return {"id": name, **said, "player": player}

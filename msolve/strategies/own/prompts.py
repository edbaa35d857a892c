"""What an agent is told, and how its reply is read, unless the user says otherwise."""

import re

from msolve.board import HIDDEN, Cell, FirstClick, Position

_RULES = """\
You are playing Minesweeper. A digit is an open cell, and tells how many of the up to eight cells around it are mines.
A question mark is a hidden cell. You win by opening every cell that is not a mine, and lose by opening a mine.
The top line numbers the columns, and the left edge numbers the rows. The total counts all the mines on the board."""
_PROMISES = {"safe": " The first cell is never a mine.", "opening": " The first cell has no mine on it or around it."}
_TASK = "Choose one hidden cell to open. End your reply with its row and then its column, in the form ROW COL."
_NUMBER, _DRESS = r"(-?(?:0|[1-9][0-9]{0,8}))", r"""[\s:=*_`'"]*"""
_BARE = rf"(?<![\w.+\-\u2212]){_NUMBER}(?:[^\S\r\n]|,)+{_NUMBER}"
_NAMED = rf"\brow{_DRESS}{_NUMBER}(?:[\s,;*_`'\"]|and)+col(?:umn)?{_DRESS}{_NUMBER}"
_MOVE = re.compile(rf"""(?:{_BARE}|{_NAMED})(?:[\s.!)\]}}*_`'"$\u2019\u201d]|</\w+>)*\Z""", re.IGNORECASE)
_LONGEST_ENDING = 200


def prompt_for(position: Position, first_click: FirstClick = "any") -> str:
    """The rules, the total, the labelled board and the form of a reply. `Position.parse` reads it."""
    promise = _PROMISES.get(first_click, "") * bool(position.hidden.all())
    rows = [[row, *("?" if clue == HIDDEN else clue for clue in clues)] for row, clues in enumerate(position.clues)]
    width = len(str(max(position.shape) - 1))
    lines = (" ".join(str(cell).rjust(width) for cell in row) for row in [["", *range(position.width)], *rows])
    return "\n\n".join([_RULES + promise, f"Mines: {position.mines}", "\n".join(lines), _TASK])


def cell_in(reply: str) -> Cell | None:
    """The "ROW COL" in which a reply ends, perhaps with a comma, brackets, tags, emphasis or the two words."""
    text = reply.rstrip()
    found = _MOVE.search(text, max(len(text) - _LONGEST_ENDING, 0))
    return found and Cell(*map(int, filter(None, found.groups())))

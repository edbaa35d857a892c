"""Random boards, written with random combinations of what people put around them."""

import json
import string

import numpy as np

from msolve import Minefield, Position

ABOVE = [
    "Expert",
    "What now?",
    "Stuck on move 12, any ideas?",
    "## My game",
    "In [7]: board",
    "Hi all,",
    ">>> print(b)",
]
BELOW = ["Thanks!", "Is (0, 2) safe?", "-- sent from my phone", "Good luck :)", "Time: 57 s"]
CODE = [
    ("", ""),
    ("board = ", ""),
    ("b = np.array(", ", dtype=np.int8)"),
    ("tensor(", ", device='cuda:0')"),
    ("Array(", ", dtype=int32)"),
    ("const grid = ", ";"),
    ('{"board": ', "}"),
    ("Out[12]: ", ""),
]
KEYCAPS = {str(clue): f"{clue}\ufe0f\u20e3" for clue in range(9)}


def random_board(rng):
    """A position that some game can reach, or a minefield. In one column, any number could be a label or a total."""
    height, width = rng.choice([1, 2, 2, 3, 3, 4, 5, 9]), rng.choice([2, 2, 3, 3, 4, 5, 6, 12, 30])
    field = Minefield([[rng.random() < 0.22 for _ in range(width)] for _ in range(height)])
    if rng.random() < 0.2:
        return field
    share = rng.choice([0.2, 0.5, 0.8])
    hidden = field.mask | [[rng.random() < share for _ in range(width)] for _ in range(height)]
    flags = [cell for cell in np.argwhere(field.mask) if rng.random() < 0.2]
    return Position(np.where(hidden, -1, field.clues), field.mines, flags)


def dressed(board, rng):
    """A text that shows the board, and the options that its symbols need."""
    rows, options = spelled(board, rng)
    lines = _literal(rows, rng) if rng.random() < 0.3 else _table(rows, rng, "mine" in options)
    if rng.random() < 0.2:
        width, height, mines = board.width, board.height, board.mines
        sizes = [f"{width} {height}", f"{height} {width}", f"{height}x{width}", f"{height} {width} {mines}"]
        lines.insert(0, rng.choice([*sizes, f"{mines}", f"Mines: {mines}", f"{mines} mines", f"Total mines: {mines}"]))
    if rng.random() < 0.1:
        lines = [part for line in lines for part in (line, "")]
    if rng.random() < 0.15:
        lines = [rng.choice(["```", "```text"]), *lines, "```"]
    elif rng.random() < 0.2:
        margin = rng.choice(["    ", "> ", " " if "\t" in "".join(lines) else "\t"])  # there a tab is a cell
        lines = [margin + line for line in lines]
    gap = [""] * rng.randint(0, 1)
    lines = [rng.choice(ABOVE), *gap] * (rng.random() < 0.3) + lines + [*gap, rng.choice(BELOW)] * (rng.random() < 0.3)
    return rng.choice(["\n", "\r\n"]).join(lines), options


def spelled(board, rng):
    """The rows in random symbols, and the options that those need."""
    if isinstance(board, Minefield):
        spellings, options = rng.choice([({}, {}), ({".": "0"}, {}), ({".": "0", "*": "1"}, {"mine": 1})])
    else:
        spellings, options = rng.choice(
            [
                *[({"?": hidden}, {}) for hidden in "??x#H"],
                ({"0": "."}, {"hidden": "?"}),
                ({"?": "-1", "F": "9"}, {"hidden": -1, "flag": 9}),
                ({"?": "E", "0": "B"}, {"hidden": "E", "zero": "B"}),
                ({"?": "0", "0": "-1"}, {"hidden": 0, "zero": -1}),
                ({"?": "-"}, {"hidden": "-"}),
                (KEYCAPS | {"?": "⬜", "F": "🚩"}, {}),
            ]
        )
        options = options | {"mines": board.mines}
    return [[spellings.get(cell, cell) for cell in row] for row in str(board).split()], options


def _literal(rows, rng):
    before, after = rng.choice(CODE)
    numeric = all(cell.lstrip("-").isdecimal() for row in rows for cell in row)
    array = np.array(rows).astype(rng.choice([int, float]) if numeric else str)
    array = rng.choice([array, array, array[None], array[:, :, None]])
    forms = [
        np.array2string(array, threshold=10**4),
        np.array2string(array, separator=", ", prefix=before, threshold=10**4),
        json.dumps(array.tolist(), indent=rng.choice([None, None, 2])),
        repr(array.tolist()).replace("], ", "],\n ").translate(str.maketrans("[]", rng.choice(["[]", "{}"]))),
    ]
    if not any("-1" in row for row in rows):
        forms.append(json.dumps(["".join(row) for row in rows], indent=4, ensure_ascii=False))
    return (before + rng.choice(forms) + after).split("\n")


def _table(rows, rng, is_mask):
    height, width = len(rows), len(rows[0])
    packable = not any("-1" in row for row in rows)
    separator = rng.choice([""] * 3 * packable + [" ", " ", "  ", ",", ", ", "\t", "|", " | "])
    names = _labels(width, rng) if rng.random() < 0.3 and (separator or width < 10) else None
    index = _labels(height, rng) if rng.random() < (0.7 if names else 0.15) else None
    if is_mask and [labels for labels in (names, index) if labels] == [["0", "1"]]:  # these are read as cells
        names = index = None
    size = max(len(cell) for row in [*rows, names or [""]] for cell in row) if " " in separator else 0
    size = size if all(cell.isascii() for row in rows for cell in row) else 0
    lines = [separator.join(cell.rjust(size) for cell in row) for row in [names or [], *rows]]
    if index:
        mark = rng.choice([separator or " ", ": ", " | "])
        corner = " " * (1 + len(mark)) if mark == ": " else " " + mark
        lines = [corner + lines[0], *(label + mark + line for label, line in zip(index, lines[1:], strict=True))]
    lines = lines[not names :]
    if rng.random() < 0.7 or separator in (",", ", ", "\t"):
        return lines
    bar, dash, corner = rng.choice(["|-+", "│─┼", "|=+"])
    pad = rng.choice(["", " "])
    lines = [f"{bar}{pad}{line.replace('|', bar)}{pad}{bar}" for line in lines]
    rule = corner + dash * (len(lines[-1]) - 2) + corner
    if "|" in separator and rng.random() < 0.5:
        head = [] if names else ["|" + "   |" * (width + bool(index))]
        lines = head + lines
        return [lines[0], "|" + "---|" * (width + bool(index)), *lines[1:]]
    if rng.random() < 0.3:
        return [rule, *(part for line in lines for part in (line, rule))]
    return [rule, *lines, rule]


def _labels(count, rng):
    letters = [*string.ascii_uppercase, *(f"A{letter}" for letter in string.ascii_uppercase)]
    numbers = [[*map(str, range(first, first + count))] for first in (0, 1)]
    return rng.choice([*numbers * (count > 1), letters[:count]])  # a lone number does not count up

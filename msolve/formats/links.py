"""Boards in links and game IDs: JSMinesweeper's positions, and LlamaSweeper's and Tatham's minefields."""

import re
import string
from hashlib import sha1
from itertools import groupby
from typing import Any
from urllib.parse import parse_qsl, unquote

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, LEVELS, MAX_SIDE, Minefield, Position, cells_of, count_around, neighbours
from msolve.errors import FormatError
from msolve.formats.table import check_sides
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.lines import quoted

_LONGEST_MESSAGE = 4 * MAX_SIDE**2  # a link has at most a character a cell
_MOST_SPELLINGS = 3  # of one board, in the links of one text
_GAME_ID = re.compile(
    r"\b(\d{1,9})x(\d{1,9})(?:n(\d{1,9}))?a?(?::(?:\d{1,9},\d{1,9},)?([um])([0-9a-fA-F]*)\b|(?::r\d|#\d)[\w,]*)"
)
_SITES = r"https?://|davidnhill\.github\.io/|llamasweeper\.com/|minesweeper\.online/"
_LINK = re.compile(rf"(?:{_SITES})[^\s<>\"'`()\[\]|*]*[\w/]|{_GAME_ID.pattern}")
_BOARD_IN_A_LINE = re.compile(r"[\[{]\s*[\[{\"']|\|\||:[a-z_]+:")  # a literal, or Discord's cells

_BASE_62 = string.ascii_letters + string.digits
_BASE_32 = string.digits + string.ascii_lowercase[:22]
# JSMinesweeper writes the length of a run in digits that also tell its kind: a clue, or one of these four.
_KNOWN_MINE, _COVERED, _FLAG, _SURPLUS_FLAG = range(9, 13)
_RUN_DIGITS = "abcdefghij klmnopq rstuv wxyzA BCDE FGH IJK L M NOPQ RSTUVWXYZ0 12345678 9".split()  # noqa: SIM905
_KIND_OF = {digit: kind for kind, digits in enumerate(_RUN_DIGITS) for digit in digits}
_LEVEL_SIZES = {str(number): level[:2] for number, level in enumerate(LEVELS.values(), 1)}


def is_link(text: str) -> bool:
    return _LINK.match(text) is not None


def read_link(text: str, alphabet: Alphabet) -> Position | Minefield | None:
    """The board of the link in `text`. None if there is no link, or if a board is written out beside it."""
    if len(text) > _LONGEST_MESSAGE or not (links := dict.fromkeys(match[0] for match in _LINK.finditer(text))):
        return None
    rest = _LINK.sub(" link ", text)
    wordless = "".join(line for line in rest.split("\n") if not alphabet.has_word(line))
    if _BOARD_IN_A_LINE.search(rest) or any(sign in alphabet or sign.isalnum() for sign in set(wordless)):
        return None
    coded = list(dict.fromkeys(filter(None, map(_coded_board, map(unquote, links)))))
    if not coded:
        raise FormatError(f"{quoted(next(iter(links)))} holds no board, and nothing is fetched; paste the board itself")
    if len(coded) > _MOST_SPELLINGS or len(boards := {read(*parts) for read, *parts in coded}) > 1:
        raise FormatError("the links hold different boards; give one at a time")
    return boards.pop()


def _coded_board(link: str) -> tuple[Any, ...] | None:
    """The function that decodes the link's board, and its arguments."""
    query = dict(parse_qsl(link.rpartition("?")[2].partition("#")[0].replace("&amp;", "&")))
    if "analysis" in query:
        return _read_jsminesweeper, query["analysis"], query.get("board")
    if "b" in query and "m" in query:
        return _read_llamasweeper, query["b"], query["m"]
    if (game := _GAME_ID.search(link)) and game[4]:
        return _read_game_id, *game.groups()
    return None


def _read_jsminesweeper(data: str, label: str | None) -> Position:
    if not re.fullmatch("[a-zA-Z0-9]{9,}", data):
        raise FormatError(f"the link's analysis={quoted(data)} is not a JSMinesweeper position")
    width, height, mines = (_number(digits, _BASE_62) for digits in (data[:2], data[2:4], data[4:8]))
    _check_size(width, height)
    if label not in (None, size := f"{width}x{height}x{mines}"):
        raise FormatError(f"the link says board={quoted(label or '')}, but its position is {size}")
    runs = [(kind, "".join(run)) for kind, run in groupby(data[8:], _KIND_OF.__getitem__)]
    lengths = [_number(run, _RUN_DIGITS[kind]) for kind, run in runs]
    if sum(lengths) != width * height:
        raise FormatError(f"the link is cut short or damaged: its cells do not make a {width}x{height} board")
    kinds = np.repeat([kind for kind, _ in runs], lengths).reshape(height, width)
    clues = np.where(kinds < _KNOWN_MINE, kinds + count_around(np.isin(kinds, (_KNOWN_MINE, _FLAG))), HIDDEN)
    for cell in cells_of(clues > 8)[:1]:
        raise FormatError(f"the link is damaged: it gives the clue {clues[cell]} at {tuple(cell)}")
    return Position(clues, mines, cells_of(kinds >= _FLAG))


def position_link(position: Position) -> str:
    """A stored clue is less the flags around it. A flag that would take one below zero is marked as surplus."""
    if position.mines > position.clues.size:
        raise FormatError(f"a link cannot hold {position.mines} mines on {position.clues.size} cells")
    kinds = np.where(position.hidden, _COVERED, position.clues)
    for flag in sorted(position.flags):
        clues = [cell for cell in neighbours(flag, position.shape) if not position.hidden[cell]]
        kinds[flag] = _FLAG if all(kinds[clue] for clue in clues) else _SURPLUS_FLAG
        for clue in clues:
            kinds[clue] -= kinds[flag] == _FLAG
    numbers = position.width, position.height, position.mines
    data = [_digits(number, _BASE_62).rjust(size, "a") for number, size in zip(numbers, (2, 2, 4), strict=True)]
    data += [_digits(len(list(run)), _RUN_DIGITS[kind]) for kind, run in groupby(kinds.ravel().tolist())]
    size = "x".join(map(str, numbers))
    return f"https://davidnhill.github.io/JSMinesweeper/index.html?board={size}&analysis={''.join(data)}"


def _number(text: str, digits: str) -> int:
    """With only one digit, a number is that digit repeated. One of many digits is past every limit."""
    if len(digits) == 1:
        return len(text)
    return sum(digits.index(digit) * len(digits) ** power for power, digit in enumerate(text[:20][::-1]))


def _digits(number: int, digits: str) -> str:
    if len(digits) == 1:
        return digits * number
    higher, last = divmod(number, len(digits))
    return (_digits(higher, digits) if higher else "") + digits[last]


def _read_llamasweeper(size: str, mines: str) -> Minefield:
    if size not in _LEVEL_SIZES and not re.fullmatch("([0-9]{2}){1,4}", size):
        raise FormatError(f"the link's b={quoted(size)} is not a board size")
    width, height = _LEVEL_SIZES.get(size) or (int(size[: len(size) // 2]), int(size[len(size) // 2 :]))
    return _minefield(_bits(mines, 5, width, height), width, height)


def minefield_link(field: Minefield) -> str:
    sides = field.width, field.height
    joined = "".join(str(side).zfill(len(str(max(sides)))) for side in sides)
    size = next((level for level, usual in _LEVEL_SIZES.items() if usual == sides), joined)
    values = np.pad(field.mask.ravel(), (0, -field.mask.size % 5)).reshape(-1, 5) @ (16, 8, 4, 2, 1)
    return f"https://llamasweeper.com/#/game/zini-explorer?b={size}&m={''.join(_BASE_32[value] for value in values)}"


def _read_game_id(wide: str, high: str, mines: str | None, form: str, digits: str) -> Minefield:
    width, height = int(wide), int(high)
    bits = _bits(digits, 4, width, height)
    field = _minefield(_unmasked(bits, width * height) if form == "m" else bits, width, height)
    if mines and int(mines) != field.mines:
        raise FormatError(f"the game ID gives {mines} mines, but places {field.mines}")
    return field


def _unmasked(bits: NDArray[np.uint8], cells: int) -> NDArray[np.uint8]:
    """Tatham's Mines masks each half of the bytes with hashes of the other half."""
    data = np.packbits(bits)
    first, second = np.split(data, [len(data) // 2])  # views of the data
    for target, seed in ((second, first), (first, second)):
        hashes = (sha1(seed.tobytes() + b"%d" % count).digest() for count in range(len(target) // 20 + 1))
        target ^= np.frombuffer(b"".join(hashes), np.uint8, len(target))
        data[-1] &= 0xFF << -cells % 8 & 0xFF
    return np.unpackbits(data)


def _bits(text: str, each: int, width: int, height: int) -> NDArray[np.uint8]:
    """The bits of a board that is written with `each` of them in a digit, high bit first."""
    _check_size(width, height)
    length, values = -(-width * height // each), [_BASE_32.find(digit, 0, 2**each) for digit in text.lower()]
    if len(values) != length or min(values) < 0:
        raise FormatError(f"the link is cut short or damaged: {width}x{height} needs {length} base-{2**each} digits")
    return np.unpackbits(np.array(values, np.uint8)[:, None], axis=1)[:, -each:].ravel()


def _minefield(bits: NDArray[np.uint8], width: int, height: int) -> Minefield:
    if bits[width * height :].any():
        raise FormatError(f"the link is damaged: it has a mine past the end of the {width}x{height} board")
    return Minefield(bits[: width * height].reshape(height, width))


def _check_size(width: int, height: int) -> None:
    check_sides(width, height)
    if not width * height:
        raise FormatError(f"the link gives an empty board, {width}x{height}")

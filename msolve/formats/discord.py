"""Boards posted on Discord: emoji, most of them behind spoiler bars. They become text for the one reader."""

import re

from msolve.errors import FormatError
from msolve.formats.text.lines import lines_of

MINES, CLEAR = "💣💥🚩", "🟦⬜◻◽▫"
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
_SQUARES = ("blue", "large_blue", "white", "white_large", "white_medium", "white_medium_small", "white_small")
_CHARACTERS = {
    **{f":{name}:": str(digit) for digit, name in enumerate(_DIGITS)},
    **{f":{name}_square:": square for name, square in zip(_SQUARES, "🟦🟦⬜⬜◻◽▫", strict=True)},
    **{":black_large_square:": "⬛", ":green_square:": "🟩", ":question:": "❓", ":grey_question:": "❔"},
    **{":bomb:": "💣", ":boom:": "💥", ":collision:": "💥", ":triangular_flag_on_post:": "🚩"},
}
_NAME = re.compile(r"<a?(:\w{1,40}:)\d++>|:\w{1,40}:")  # a server's own emoji has a number too
_EMOJI = r"<a?:\w{1,40}:\d++>|:\w{1,40}:|[0-9]\ufe0f?\u20e3|[^\w\s|\x00-\x7f]\ufe0f?"
_EMOJI_SPOILER, _SPOILER = (re.compile(rf"\|\| ?({cell}) ?\|\|") for cell in (_EMOJI, rf"\w|{_EMOJI}"))
_SPACED = re.compile(rf"(\|\||{_EMOJI})[ \xa0]++(?=\|\||{_EMOJI})")
_TOTAL = re.compile(r"^ *+(?:💣|:bomb:) ?:(?= ?\d)", re.MULTILINE)


def has_spoilers(text: str) -> bool:
    return "||" in text and _EMOJI_SPOILER.search(text) is not None


def as_characters(text: str) -> str:
    """The text with one character for each emoji cell."""
    return _NAME.sub(lambda name: _CHARACTERS.get(name[0], name[1] or name[0]), text).replace("\u20e3", "")


def lifted(text: str, chosen: dict[str, bool]) -> str:
    """With every spoiler lifted. `chosen` says of other emoji whether they are mines."""
    text = _NAME.sub(lambda name: name[1] or name[0], text) if "<:" in text or "<a:" in text else text
    for emoji in filter(re.compile(_EMOJI).fullmatch, chosen):
        text = text.replace(emoji, MINES[0] if chosen[emoji] else CLEAR[0])
    text = _TOTAL.sub("Mines:", text, 1)
    if not has_spoilers(text):
        return text
    for number, line in lines_of(text):
        for name in sorted({*filter(_NAME.fullmatch, _SPOILER.findall(line))} - {*_CHARACTERS}):
            raise FormatError(f"unknown emoji {name!r} in line {number}; Minefield.parse takes it as mine= or clear=")
        if has_spoilers(line) and _SPOILER.sub("", line).count("|") % 4:
            raise FormatError(f"line {number} has a spoiler that is not closed; is the board cut short?")
    return _SPOILER.sub(r"\1", _SPACED.sub(r"\1", text))


def covered(text: str) -> str:
    """What a reader sees before lifting any spoiler."""
    shown = as_characters(lifted(_SPOILER.sub("||❓||", text), {}))
    return shown.translate(str.maketrans(dict.fromkeys(CLEAR, "0") | dict.fromkeys(MINES, "F")))

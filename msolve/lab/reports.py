"""Results as text, as HTML for a notebook, and as CSV."""

import re
from collections.abc import Sequence
from functools import partial
from html import escape
from numbers import Number
from typing import Any, NamedTuple

from msolve.output import TABLES, FilePath, write_whole

# Text takes the theme's colour, and these hold on white and on black alike.
_BAR = "height:0.7em;border-radius:2px;background:#3f96d0"
_TRACK = "width:8em;border-radius:2px;background:#88888833"
# Before a sign that starts a formula, also in full width, wherever a cell may begin. That is not only at the start of a
# text: a spreadsheet that splits at semicolons or tabs does not respect the quotes of a file with commas.
_FORMULA_START = re.compile(r'(?<![^;\t\r\n])(?=[ \0"]*[-=+@\uff0d\uff1d\uff0b\uff20])|^(?=[\t\r])')


class Table(NamedTuple):
    """Rows of text, the first column a name. A notebook adds a bar to each row, filled to its share in `bars`."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    bars: Sequence[float] = ()

    def text(self) -> str:
        lines = [self.header, *self.rows]
        first, *widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = ([name.ljust(first), *map(str.rjust, rest, widths)] for name, *rest in lines)
        return "\n".join("  ".join(cells).rstrip() for cells in padded)

    def html(self) -> str:
        bars = [
            f'<td><div style="{_TRACK}"><div style="{_BAR};width:{share:.1%}"></div></div></td>' for share in self.bars
        ]
        head = _html_cells(self.header, "th") + "<th></th>" * bool(bars)
        rows = [_html_cells(row, "td") + (bars[place] if bars else "") for place, row in enumerate(self.rows)]
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table style="margin:0.5em 0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


class Report:
    """Draws itself from its `_blocks`, a title and then paragraphs and tables."""

    frame: Any

    def to_csv(self, path: FilePath) -> None:
        """Write `frame` to the CSV file at `path`, so that no text in it can be taken for a spreadsheet's formula."""
        frame = self.frame.copy()
        for name in frame.select_dtypes(exclude=["number", "bool"]):
            frame[name] = frame[name].map(_disarm, na_action="ignore")
        write = partial(frame.rename(columns=_disarm).to_csv, index=False, errors="backslashreplace")
        if hasattr(path, "write"):  # an open file
            write(path)
        else:
            write_whole(path, write, TABLES)

    def _blocks(self) -> list[str | Table]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(block if isinstance(block, str) else block.text() for block in self._blocks())

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        title, *blocks = [_html_lines(block) if isinstance(block, str) else block.html() for block in self._blocks()]
        ignored = "tex2jax_ignore mathjax_ignore"  # a "$" in a name is no formula
        return f'<div class="{ignored}"><b>{title}</b>{"".join(blocks)}</div>'


def _html_cells(texts: Sequence[str], tag: str) -> str:
    sides = ["left"] + ["right"] * (len(texts) - 1)
    return "".join(
        f'<{tag} style="text-align:{side}">{escape(text)}</{tag}>' for side, text in zip(sides, texts, strict=True)
    )


def _html_lines(text: str) -> str:
    return "".join(f'<div style="margin:0.2em 0">{escape(line)}</div>' for line in text.splitlines())


def _disarm(value: Any) -> Any:
    return value if isinstance(value, Number) else _FORMULA_START.sub("'", str(value))

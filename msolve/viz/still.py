"""What a saved notebook keeps of an interactive board: its picture, and the position as text and as a link.

A widget dies with its kernel. So a board is followed by an ordinary output, which is hidden for as long as the board
is on the page. page/saving.js keeps it up to date where it can. Elsewhere the kernel does, until the page is reloaded.
"""

from contextlib import suppress
from html import escape

from msolve.board import Position
from msolve.errors import FormatError
from msolve.viz import svg
from msolve.viz.scenes import Scene

# JupyterLab puts a bare line, "model not found", in the place of a dead widget. This hides it above a still.
_STYLE = ".jp-OutputArea-child:has(+ * .msolve-still):not(:has(.jp-OutputArea-output *)) { display: none; }"
LEFT = "The board as it was left"
LEFT_OR_RELOADED = f"{LEFT}, or as it stood when the page was reloaded"


def copies(position: Position | None) -> dict[str, str]:
    """The position in the forms that `Position.parse` reads back. A screenshot that is still in doubt has none."""
    if position is None:
        return {}
    forms = {"text": f"Mines: {position.mines}\n{position}"}
    with suppress(FormatError):  # a link cannot hold more mines than cells
        forms["link"] = position.to_link()
    return forms


def output(scene: Scene, position: Position | None, heading: str, classes: str, caption: str) -> dict[str, str]:
    """The still by MIME type. The live board finds it by its CSS `classes`."""
    forms = copies(position)
    key = " &nbsp; ".join(f'<img alt="" align="top" src="{tile}"> {escape(text)}' for text, tile in svg.key(scene))
    link = f'<a href="{escape(forms["link"])}">Open in JSMinesweeper</a>' if "link" in forms else ""
    text = forms.get("text", "There is none until the screenshot is read with certainty.")
    html = (
        f'<div class="msolve-still {classes}"><style>{_STYLE}</style>'
        f"<div>{escape(heading)}</div><div><b>{escape(scene.title)}</b></div><div>{escape(scene.warning)}</div>"
        f'<img alt="The board" src="{svg.picture(scene)}"><div>{key}</div>'
        f"<details><summary>{caption}. Open this for its text and link.</summary>"
        f"<pre>{escape(text)}</pre>{link}</details></div>"
    )
    return {"text/html": html, "text/plain": f"{scene.title}\n{text}"}

"""A screenshot on the interactive board, driven by the messages that the page sends."""

import base64
import io
from types import SimpleNamespace

import numpy as np
import pytest
import skins
from PIL import Image
from reference import position_of
from test_widget import FIELD, shown, tell

from msolve import Cell, Move, MsolveError, Position, Replay, Rules
from msolve.viz import Board, screenshot

EARLIER = position_of(["1?", "??"], 1)
READ = position_of(["????", "1211", "0000"], 2)


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def send(board, data):
    for start in range(0, len(data), 1000):
        board._handle_custom_msg({"action": "piece", "start": start}, [memoryview(data[start : start + 1000])])
    return tell(board, "read")


@pytest.fixture
def pasted(monkeypatch):
    """A board with a picture in which the reader finds READ, but for the `changes`."""

    def paste(source=EARLIER, **changes):
        certain = {"clues": READ.clues, "flags": frozenset(), "mines": 2, "doubtful": (), "cut": (), "unframed": ()}
        reading = SimpleNamespace(**certain | changes, box=(10, 20, 50, 50))
        monkeypatch.setattr(screenshot, "read_pixels", lambda _: reading)
        board = Board(source)
        assert "error" not in send(board, png(Image.new("RGB", (60, 70))))
        return board

    return paste


def assert_in_doubt(board, cause):
    """Neither odds nor the position get out by any way."""
    view = board._view
    assert cause in view["warning"]
    assert {layer["symbol"] for layer in view["layers"]} <= {*"012345678", "hidden", "flag", "doubtful"}
    assert tell(board, "point", (0, 3))["text"] == "(0, 3)"
    assert (view["copies"], {"text", "link"} - set(view["disabled"])) == ({}, set())
    assert "Mines:" not in str(view["still"])
    assert repr(board) == "<Board of a screenshot>"
    for name in ("position", "analysis"):
        with pytest.raises(MsolveError, match=cause):
            getattr(board, name)


def test_a_real_picture_is_read_and_anything_else_leaves_the_board_alone():
    rng = np.random.default_rng(1)
    position, _ = skins.played(Rules.beginner(), rng)
    board = Board(EARLIER)
    for data in (b"", b"1?\n??", png(Image.new("RGB", (200, 200)))):
        assert send(board, data)["error"]
        assert board.position == EARLIER
    send(board, png(skins.draw(position, "classic", rng).image))
    assert board.position == position


@pytest.mark.parametrize("source", [EARLIER, Rules.beginner(), Replay(FIELD, (Move((2, 0), True),), False)])
def test_any_board_takes_a_picture_and_undo_brings_it_back(pasted, source):
    board, before = pasted(source), Board(source)
    assert (board._view["kind"], shown(board._view, "advised")) == ("position", {(0, 1)})
    files = [io.BytesIO(base64.b64decode(url.partition(",")[2])) for url in board._view["pictures"]]
    assert [Image.open(file).size for file in files] == [(40, 30), (60, 70)]
    tell(board, "clue", (0, 1), 2)
    tell(board, "restart")
    assert board.position == READ
    for _ in range(3):
        tell(board, "undo")
    assert board.position == before.position
    assert all(board._view[name] == before._view[name] for name in ("kind", "controls", "layers", "pictures"))


def test_doubtful_cells_are_corrected_or_confirmed(pasted):
    board = pasted(clues=position_of(["????", "1711", "0000"], 2).clues, doubtful=(Cell(1, 0), Cell(1, 1), Cell(2, 2)))
    tell(board, "flag", (1, 0))  # which does nothing to a clue
    assert_in_doubt(board, "3 ringed cells")
    tell(board, "clue", (1, 1), 2)
    tell(board, "clue", (1, 0), 1)
    assert shown(board._view, "doubtful") == {(2, 2)}
    tell(board, "cells")
    assert (board.analysis.position, "cells" in board._view["disabled"]) == (READ, True)
    tell(board, "undo")
    assert_in_doubt(board, "1 ringed cell")


def test_the_total_and_the_extent_are_each_asked_for(pasted):
    board = pasted(mines=None, unframed=("left",))
    assert board._view["mines"] == ""
    assert_in_doubt(board, "whole board")
    tell(board, "whole")
    tell(board, "mines", value=-1)
    assert_in_doubt(board, "total")
    tell(board, "mines", value=2)
    assert board.position == READ


def test_a_counted_total_falls_with_a_misread_flag(pasted):
    board = pasted(flags=frozenset([Cell(0, 1)]), mines=3, doubtful=(Cell(0, 1),))
    tell(board, "flag", (0, 1))
    assert_in_doubt(board, "total")
    tell(board, "mines", value=2)
    tell(board, "flag", (0, 1))
    assert board.position == Position(READ.clues, 2, [(0, 1)])


def test_nothing_gives_a_cut_picture_odds(pasted):
    board = pasted(cut=("top", "left"), unframed=("right",), doubtful=(Cell(1, 1),))
    assert not {"mines", "cells", "whole"} & set(board._view["controls"])
    for action in ("mines", "cells", "whole", "cut"):
        tell(board, action, value=2)
    assert_in_doubt(board, "Constraints.read")
    assert_in_doubt(board, "clearer picture")

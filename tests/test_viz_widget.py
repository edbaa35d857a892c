"""The interactive board's Python side, driven by the messages that the page sends."""

from fractions import Fraction

import numpy as np
import pytest
from reference import all_layouts, position_of, small_position

import msolve
from msolve import InconsistentPosition, Minefield, MsolveError, Position, Rules
from msolve.game import Move, Replay
from msolve.viz import Board

FIELD = Minefield([[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])


def tell(board, action, cell=None, value=None):
    """Send a message, and return the reply if there is one."""
    replies = [None]
    board.send = replies.append
    board._handle_custom_msg({"action": action, "value": value} | ({} if cell is None else {"cell": list(cell)}), [])
    return replies[-1]


def shown(view, symbol):
    return {(y, x) for layer in view["layers"] if layer["symbol"] == symbol for x, y in layer["places"]}


def test_a_dealt_game_is_the_game_of_that_seed_and_number():
    rules = Rules.beginner()
    board, game = Board(rules, seed=3, game=7), msolve.Game(rules, seed=3, game=7)
    assert board._view["title"] == "The first click is safe"
    cell = (4, 4)
    tell(board, "click", cell)
    game.open(cell)
    while not game.over:
        assert board.position == game.position
        (cell,) = shown(board._view, "advised")
        tell(board, "advised")
        game.open(cell)
    assert board._view["title"].startswith("Won" if game.won else "Lost")


def test_flags_guard_cells_and_a_lost_game_can_only_be_undone():
    board = Board(FIELD)
    for action, cell in [("flag", (0, 0)), ("flag", (2, 3)), ("click", (0, 0)), ("click", (2, 0))]:
        tell(board, action, cell)
    before = board.position
    assert before == Position(position_of(["????", "1211", "0000"], 2).clues, 2, [(0, 0)])
    tell(board, "click", (0, 2))
    tell(board, "click", (0, 1))
    assert shown(board._view, "blast") == {(0, 2)}
    tell(board, "undo")
    assert (board.position, shown(board._view, "safe")) == (before, {(0, 1), (0, 3)})
    tell(board, "restart")
    assert board.position.hidden.all()
    tell(board, "undo")
    assert board.position == before


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_keep_the_odds_right_and_undo_retraces_them(seed):
    rng = np.random.default_rng(seed)
    board = Board(small_position(rng))
    history = [board.position]
    for _ in range(12):
        cell = [int(rng.integers(side)) for side in board.position.shape]
        tell(board, rng.choice(["click", "lower", "flag", "clue", "mines"]), cell, int(rng.integers(3)))
        if board.position != history[-1]:
            history.append(board.position)
        layouts = all_layouts(board.position)
        assert board._view["problem"] == (not layouts)
        for hidden in map(tuple, np.argwhere(board.position.hidden).tolist()) if layouts else ():
            chance = Fraction(sum(int(layout.mask[hidden]) for layout in layouts), len(layouts))
            assert {0: "is safe", 1: "is a mine because"}.get(chance, f"{chance} = ") in tell(board, "point", hidden)[
                "text"
            ]
    for position in reversed(history):
        assert board.position == position
        tell(board, "undo")


def test_pointing_marks_the_proof():
    board = Board(position_of(["????", "121?", "000?"], 2))
    assert shown(tell(board, "point", (0, 1)), "clue") == set(board.analysis.explain((0, 1)).clues)


def test_a_chance_near_one_is_not_rounded_up():
    board = Board(Position(np.full((3, 1), -1), 2))
    assert "2/3 = 66.6666…%" in tell(board, "point", (0, 0))["text"]


def test_bad_edits_are_reported_and_lose_nothing():
    position = position_of(["1?"], 1)
    board = Board(position)
    for value in (None, -1, 1.5):
        tell(board, "mines", value=value)
        assert (board.position, board._view["problem"]) == (position, True)
    tell(board, "mines", value=0)
    with pytest.raises(InconsistentPosition):
        _ = board.analysis


def test_a_position_past_the_budget_still_shows():
    board = Board(position_of(["????", "121?", "000?"], 2), budget=1)
    assert "budget" in board._view["hint"]
    assert shown(board._view, "2") == {(1, 1)}


def test_stepping():
    replay = Replay(FIELD, (Move((2, 0), True), Move((0, 1), False), Move((0, 2), True)), False)
    board = Board(replay)
    for action, step in [
        ("back", 0),
        ("later guess", 2),
        ("back", 1),
        ("later guess", 2),
        ("forward", 3),
        ("forward", 3),
        ("earlier guess", 2),
        ("earlier guess", 0),
        ("click", 0),
    ]:
        tell(board, action, (0, 0))
        assert (board._view["step"], board.position) == (step, replay.position(step))
        assert shown(board._view, "clicked") == {move.cell for move in replay.moves[step : step + 1]}


def test_anything_else_is_refused():
    with pytest.raises(MsolveError, match="not str"):
        Board("1?")

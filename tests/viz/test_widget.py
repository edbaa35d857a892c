"""The interactive board's Python side, driven by the messages that the page sends."""

import base64
import io
import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from reference import ROOT, all_layouts, position_of, small_position
from replay_files import rawvf, script

import msolve
from msolve import InconsistentPosition, Minefield, MsolveError, Position, Rules
from msolve.board import cells_of
from msolve.game import Move, Replay
from msolve.viz import Board, scenes, widget

FIELD = Minefield([[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])


def replies_to(board, action, cell=None, value=None, **more):
    replies = []
    board.send = replies.append
    board._handle_custom_msg({"action": action, "value": value, "cell": cell and list(cell), **more}, [])
    return replies


def tell(*arguments, **options):
    """Send a message, and return the answer."""
    return replies_to(*arguments, **options)[-1]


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


def test_the_loss_screen_tells_right_flags_from_wrong_ones():
    board = Board(FIELD)
    for action, cell in [("click", (2, 0)), ("flag", (0, 0)), ("flag", (0, 1)), ("click", (0, 2))]:
        tell(board, action, cell)
    assert (shown(board._view, "flagged"), shown(board._view, "wrong flag")) == ({(0, 0)}, {(0, 1)})


@pytest.mark.parametrize(
    ("flags", "opened", "title"),
    [
        ([], [], "Advised"),
        ([(0, 1), (0, 2)], [], "Advised"),
        ([(0, 2)], [(0, 1), (0, 3)], "Won"),
        ([(0, 1)], [], "Lost: (0, 2) was a mine"),
    ],
)
def test_a_click_on_a_clue_with_all_its_flags_is_a_chord(flags, opened, title):
    board = Board(FIELD)
    tell(board, "click", (2, 0))
    for flag in flags:
        tell(board, "flag", flag)
    before = board.position
    tell(board, "click", (1, 2))
    assert cells_of(before.hidden & ~board.position.hidden) == opened
    assert title in board._view["title"]


def test_a_protected_first_click_has_no_risk():
    board = Board(Rules.beginner())
    assert (board.analysis.probabilities.max(), board.analysis.exact((4, 4))) == (0, 0)
    with pytest.raises(MsolveError, match="dealt at the first click"):
        board.analysis.candidates()
    tell(board, "click", (0, 0))
    assert np.nansum(board.analysis.probabilities) == pytest.approx(10)
    assert Board(Rules.beginner("any")).analysis.exact((4, 4)) == Fraction(10, 81)
    board = Board(msolve.deal(Rules.beginner(), (4, 4)))
    tell(board, "flag", (4, 4))
    assert (shown(board._view, "safe"), board.analysis.exact((0, 0))) == ({(4, 4)}, Fraction(10, 80))
    assert tell(board, "point", (4, 4))["text"] == "(4, 4) is safe by the rules of the deal."


def test_a_flag_guards_the_advised_cell():
    board = Board(FIELD)
    tell(board, "click", (2, 0))
    tell(board, "flag", (0, 1))
    assert "(0, 1) is flagged" in tell(board, "advised")["error"]
    assert board.position.hidden[0, 1]


@pytest.mark.parametrize("no_guess", [False, True, "repair"])
def test_a_new_game_is_the_next_of_the_seed_and_restart_keeps_it(no_guess):
    rules = Rules(width=9, height=9, mines=18)
    board = Board(rules, seed=3, game=7, no_guess=no_guess)
    for action in ("click", "new game", "click", "restart", "click"):
        tell(board, action, (4, 4))
    assert board._history[-1].minefield == msolve.deal(rules, (4, 4), seed=3, game=8, no_guess=no_guess)
    assert board._view["caption"].startswith("Game 8 of seed 3")
    assert ("not uniform" in board._view["caption"]) == (no_guess == "repair")


def test_hopeless_rules_are_reported_at_the_first_click():
    board = Board(Rules(width=9, height=9, mines=50), no_guess=True)
    assert 'no_guess="repair"' in tell(board, "click", (4, 4))["error"]
    assert board.position.hidden.all()


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_keep_the_odds_right_and_undo_retraces_them(seed):
    rng = np.random.default_rng(seed)
    board = Board(small_position(rng))
    history, last = [board.position], None
    for _ in range(12):
        cell = [int(rng.integers(side)) for side in board.position.shape]
        tell(board, action := rng.choice(["click", "lower", "flag", "clue", "mines"]), cell, int(rng.integers(3)))
        if board.position != history[-1]:
            history[len(history) - (action == last == "mines") :], last = [board.position], action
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
    before = board._view
    for value in (None, -1, 1.5):
        assert "mines must be" in tell(board, "mines", value=value)["error"]
        assert board._view == before  # so the error does not outlive the mistake
    tell(board, "mines", value=0)
    with pytest.raises(InconsistentPosition):
        _ = board.analysis


def test_clues_that_clash_are_ringed():
    board = Board(position_of(["????", "131?", "000?"], 2))
    assert (1, 1) in shown(board._view, "clash")
    assert shown(board._view, "clash") == {
        (int(row), int(col)) for row, col in re.findall(r"\((\d), (\d)\)", board._view["warning"])
    }


def test_a_position_that_no_link_holds_is_still_copied_as_text():
    board = Board(position_of(["1?"], 1))
    tell(board, "mines", value=3)
    assert board._view["copies"] == {"text": "Mines: 3\n1?"}
    assert "link" in board._view["disabled"]


def test_the_still_shows_what_the_board_shows():
    board = Board(Replay(FIELD, (Move((2, 0), False), Move((0, 2), True)), False, notice="<b>odd</b> rules"))
    tell(board, "forward")
    html = board._view["still"]["data"]["text/html"]
    assert "&lt;b&gt;odd" in html
    picture = ElementTree.fromstring(base64.b64decode(re.search('base64,(.*?)"', html)[1]))
    stamps = zip(picture.iterfind("{*}marker"), picture.iterfind("{*}polyline"), board._view["layers"], strict=True)
    for marker, line, layer in stamps:
        assert [(path.get("d"), path.get("fill")) for path in marker] == layer["strokes"]
        assert line.get("marker-mid") == f"url(#{marker.get('id')})"
        assert line.get("points").split()[1:-1] == [f"{x},{y}" for x, y in layer["places"]]


def test_the_kernel_updates_the_still_just_where_the_page_cannot_and_its_caption_allows_for_a_reload(monkeypatch):
    board, sent = Board(FIELD), []
    monkeypatch.setattr(widget, "display", lambda data, **options: sent.append((data, options)))
    board._ipython_display_()
    tell(board, "click", (2, 0), saves=True)
    tell(board, "flag", (0, 0), saves=False)
    _, (_, first), (data, update) = sent
    assert (update["display_id"], update["update"]) == (first["display_id"], True)
    assert Position.parse(data["text/plain"].partition("\n")[2]) == board.position
    assert "or as it stood when the page was reloaded" in data["text/html"]
    assert "The board as it was left. " in board._view["still"]["data"]["text/html"]


def test_a_game_counts_the_mines_left():
    board, counts = Board(FIELD), []
    flags = [("flag", (0, col)) for col in range(3)]
    for move in [("click", (2, 0)), *flags, ("restart",), ("click", (2, 0)), ("advised",), ("advised",)]:
        tell(board, *move)
        counts.append(int(board._view["count"].removeprefix("Mines left: ")))
    assert counts == [2, 1, 0, -1, 2, 2, 2, 0]


def test_only_the_click_that_deals_blocks_others():
    board = Board(Rules.beginner(), no_guess=True)
    moves = ["point", "click", "click", "new game", "click"]
    assert [replies_to(board, action, (4, 4))[0]["blocks"] for action in moves] == [False, True, False, False, True]


def test_a_position_past_the_budget_still_shows():
    board = Board(position_of(["????", "121?", "000?"], 2), budget=1)
    assert "budget" in board._view["warning"]
    assert shown(board._view, "2") == {(1, 1)}


def test_past_the_budget_a_game_goes_on_by_deduction():
    board = Board(FIELD, budget=1)
    tell(board, "click", (2, 0))
    assert (shown(board._view, "safe"), shown(board._view, "mine")) == ({(0, 1), (0, 3)}, {(0, 0), (0, 2)})
    assert tell(board, "point", (0, 0))["text"].startswith("(0, 0) is a mine because of")
    tell(board, "advised")
    tell(board, "advised")
    assert board._view["title"].startswith("Won")


def test_stepping():
    replay = Replay(FIELD, (Move((2, 0), True), Move((0, 1), False), Move((0, 2), True)), False)
    board = Board(replay)
    for action, step in [
        ("back", 0),
        ("later guess", 2),
        ("back", 1),
        ("later guess", 2),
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


def test_a_replay_shows_its_verdicts_and_jumps_between_them():
    field = Minefield([[0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0]])
    replay = Replay(field, tuple(Move((0, col), col > 0) for col in (0, 4, 9)), False)
    board = Board(replay)
    assert board._view["title"] == "Move 1 of 3: first click (0, 0)"
    tell(board, "later guess")
    assert board._view["title"] == "Move 2 of 3: forced guess (0, 4), 22.2% risk"
    tell(board, "later guess")
    assert board._view["title"] == "Move 3 of 3: forced guess (0, 9), 33.3% risk, fatal"
    assert "later guess" in board._view["disabled"]
    assert "later needless guess" not in board._view["controls"]


def test_a_needless_chord_is_shown_on_the_position_before_it_with_the_proof_that_was_missed():
    replay = Replay(FIELD, (Move((2, 0), False), Move((0, 3), False), Move((0, 2), True)), False)
    board = Board(replace(replay, chords=(((1, 2), range(1, 3)),), flags=((1, (0, 1)),)))
    tell(board, "later needless guess")
    assert board._view["title"] == "Moves 2 to 3 of 3: needless guess, a chord on (1, 2), 100% risk, fatal"
    assert shown(board._view, "clicked") == {(1, 2)}
    assert shown(board._view, "safe") == {(0, 1), (0, 3)}
    assert shown(board._view, "wrong flag") == shown(board._view, "missed") == {(0, 1)}
    assert board._view["warning"].startswith("Missed: (0, 1) is safe")


def test_a_chord_is_one_step_with_the_risk_of_all_its_cells():
    events = script(("open", 1, 1), ("flag", 2, 2), ("middle", 1, 1))
    board = Board(Replay.read(io.BytesIO(rawvf(Minefield.parse("*..*\n....\n...*"), events))))
    for action, step in [("later guess", 1), ("forward", 8), ("back", 1), ("forward", 8), ("earlier guess", 1)]:
        tell(board, action)
        assert board._view["step"] == step
    for step in range(1, 8):
        tell(board, "step", value=step)
        assert board._view["title"] == "Moves 2 to 8 of 8: forced guess, a chord on (1, 1), 87.5% risk, fatal"


def test_a_review_its_replay_and_their_plots_tell_each_guess_alike():
    replay = Replay.read(ROOT / "data" / "examples" / "game.rawvf")
    boards = Board(replay), Board(msolve.review(replay))
    for step in (step for step, move in enumerate(replay.moves) if move.guess):
        scene = scenes.of_replay(replay, step)
        for board in boards:
            tell(board, "step", value=step)
            assert (board._view["title"], board._view["warning"]) == (scene.title, scene.warning)
            assert [meaning for meaning, _ in board._view["key"]] == [meaning for _, meaning in scene.key()]


def test_a_replay_past_the_budget_still_names_its_move():
    board = Board(Replay(FIELD, (Move((2, 0), False), Move((0, 2), True)), False), budget=1)
    tell(board, "later guess")
    assert board._view["title"] == "Move 2 of 2: not graded (0, 2), fatal"


def test_anything_else_is_refused():
    with pytest.raises(MsolveError, match="not str"):
        Board("1?")
    with pytest.raises(MsolveError, match="no_guess needs Rules"):
        Board(FIELD, no_guess=True)
    with pytest.raises(MsolveError, match="no_guess must be"):
        Board(Rules.beginner(), no_guess="yes")

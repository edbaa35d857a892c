"""Replay files, made by the writers in replay_files.py, play back as the games that were written."""

import io
import pickle
import random
import tracemalloc
from collections import Counter
from functools import partial

import ms_toollib
import numpy as np
import pytest
from replay_files import NAME, avf, evf, mvf, rawvf, rmv, script

import msolve.game
from msolve import FormatError, Game, Minefield, Move, Replay, Rules, analyze, deal, play
from msolve.formats.replays import recording
from msolve.formats.replays.playback import Playback
from msolve.formats.replays.reading import read_recording
from msolve.inference import rearranging

quick = pytest.mark.quick
# A change of state, two of cells, a metric that is a number, and one that is text. None takes any time.
OTHER_EVENTS = bytes([81, 0, 100, 0, 2, 3, 121, 0, 0, 255, 200, 0, 39, 16, *bytes(8), 201, 0, 39, 17]) + b"text\0"
WRITERS = {
    "avf": avf,
    "rawvf": rawvf,
    **{f"rmv {version}": partial(rmv, version=version) for version in (1, 2)},
    **{f"evf {version}": partial(evf, version=version) for version in (3, 4)},
    "evf 4, converted": partial(evf, version=4, summary=0x88),
    "evf 4, with all kinds of event": partial(evf, version=4, between=OTHER_EVENTS),
    **{f"mvf {year or 0.96}": partial(mvf, year=year) for year in (None, 2005, 2006, 2007)},
}
#  4 | 1 1 . 1 2 3 3 2   The first click opens rows 0 to 4, and (5, 1) to (5, 3).
#  5 | * 2 1 2 * * * *
#  6 | 2 3 * 2 3 5 6 4
#  7 | * 2 1 1 1 * * *
FIELD = Minefield.parse("........\n" * 5 + "*...****\n..*.....\n*....***")
WIN = script(
    ("open", 0, 7),
    ("flag", 5, 0),
    ("open", 5, 0),  # flagged, so nothing happens
    ("chord", 5, 1),  # a flag too few
    ("flag", 6, 2),
    ("chord", 5, 1),
    ("middle", 5, 2),
    *(("open", *cell) for cell in [(6, 4), (6, 5), (6, 6), (6, 7), (7, 1), (7, 2), (7, 3), (7, 4)]),
)
WIN_CELLS = [(0, 7), (6, 0), (6, 1), (6, 3), (6, 4), (6, 5), (6, 6), (6, 7), (7, 1), (7, 2), (7, 3), (7, 4)]
START = ("open", 0, 7)


def played(data):
    """All that `Replay.read` does but for the grading, which needs kernels."""
    found = read_recording(data)
    return Playback(found, Game(found.minefield).open)


def after(*gestures, write=rawvf, **options):
    """The game of the start, these gestures, and a click on a mine."""
    return played(write(FIELD, script(START, *gestures, ("open", 7, 7)), **options))


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_game_that_was_written(name):
    replay = Replay.read(io.BytesIO(WRITERS[name](FIELD, WIN)))
    assert (replay.minefield, replay.won, replay.loss, replay.notice) == (FIELD, True, None, None)
    assert [cell for cell, _ in replay.moves] == WIN_CELLS
    assert replay.times == (0, 5.02, 5.02, 6, *range(7, 15))
    assert replay.chords == (((5, 1), range(1, 3)), ((5, 2), range(3, 4)))
    assert replay.flags == ((1, (5, 0)), (1, (6, 2)))
    assert NAME not in pickle.dumps(replay)


@pytest.mark.parametrize("name", WRITERS)
def test_an_expert_game_that_starts_far_to_the_right(name, tmp_path):
    field = deal(Rules.expert("opening"), (12, 25), game=0)
    original = play(field, "safest", (12, 25))
    events = script(*(("open", *cell) for cell, _ in original.moves))
    (tmp_path / "game.bin").write_bytes(WRITERS[name](field, events))
    replay = Replay.read(tmp_path / "game.bin")
    assert original.won
    assert original.guesses > 1
    assert replay.moves == (Move((12, 25), False), *original.moves[1:])


@quick
@pytest.mark.parametrize("name", ["evf 3", "evf 4", "rmv 1", "rmv 2"])
def test_another_reader_agrees_with_the_writers(name):
    video = getattr(ms_toollib, f"{name[:3].title()}Video")(raw_data=list(WRITERS[name](FIELD, WIN)))
    video.parse()
    video.analyse()
    assert (np.array(video.board) == -1).tolist() == FIELD.mask.tolist()
    assert video.is_completed


@quick
@pytest.mark.parametrize(
    ("kinds", "chords"),
    [
        ("lc rc lr rr", True),
        ("lc rc rr lr", True),
        ("rc lc lr rr", True),
        ("mc mr", True),
        ("cc rr lr", True),
        ("l r l r", True),
        ("m m", True),
        ("lc lr", False),
        ("rc rr", False),
        ("mc", False),
    ],
)
def test_the_ways_to_chord(kinds, chords):
    game = after(("flag", 6, 2), (kinds, 5, 2), write=evf, version=3, summary=0)
    assert game.cells[1:-1] == [(6, 1), (6, 3)] * chords


@quick
def test_chords_with_shift_and_with_the_left_button_alone():
    assert after(("flag", 6, 2), ("sc lr", 5, 2), write=avf).cells[1:-1] == [(6, 1), (6, 3)]
    assert after(("flag", 6, 2), ("open", 5, 2), header="SuperClick: on").cells[1:-1] == [(6, 1), (6, 3)]


@quick
def test_the_buttons_of_a_chord_neither_open_nor_flag():
    game = after(("lc rc rr lr", 7, 1), ("lc rc lr rr", 7, 2), ("lc", 7, 3), ("lr", 9, 3), ("open", -1, 0))
    assert (game.cells, game.flags) == ([(0, 7), (7, 7)], [])


@quick
@pytest.mark.parametrize(
    "options",
    [
        {"header": "Marks: on"},
        {"write": avf, "marks": True},
        {"write": rmv, "version": 2, "ending": 15, "marks": True},
        *({"write": mvf, "year": year, "marks": True} for year in (None, 2005, 2007)),
    ],
)
def test_question_marks_take_a_third_click(options):
    clicks = *[("flag", 7, 1)] * 3, ("open", 7, 1), *[("flag", 7, 2)] * 2, ("open", 7, 2)
    assert after(*clicks, **options).cells[1:-1] == [(7, 1), (7, 2)]
    without = {key: value for key, value in options.items() if key not in ("header", "marks")}
    assert after(*clicks, **without).cells[1:-1] == [(7, 2)]


@quick
def test_question_marks_can_be_switched_on_in_a_game():
    game = after(*[("flag", 7, 1)] * 3, ("open", 7, 1), ("mt", -1, -1), *[("flag", 7, 2)] * 3, ("open", 7, 2))
    assert game.cells[1:-1] == [(7, 2)]


@quick
def test_flags_that_were_set_before_the_start():
    chord = START, ("middle", 5, 2), ("open", 7, 7)
    early = played(rmv(FIELD, script(*chord), 2, ending=15, flags=[(6, 2)]))
    logged = played(evf(FIELD, script(("pf", 6, 2), *chord), 4, summary=0))
    assert early.flags == logged.flags == [(0, (6, 2))]
    assert early.cells == logged.cells == [(0, 7), (6, 1), (6, 3), (7, 7)]


def test_a_chord_is_seen_from_before_it_and_its_mine_comes_last():
    events = script(START, ("flag", 6, 1), ("flag", 7, 7), ("flag", 7, 7), ("chord", 5, 2))
    replay = Replay.read(io.BytesIO(rawvf(FIELD, events)))
    assert [cell for cell, _ in replay.moves] == [(0, 7), (6, 3), (6, 2)]
    assert (replay.result, replay.loss) == ("lost", "hit a mine")
    assert replay.position(-1) == replay.position(1) != replay.position()
    assert (replay.position(0).flags, replay.position(1).flags) == (set(), {(6, 1)})


@quick
def test_a_chord_that_opens_the_last_safe_cell_and_a_mine_loses():
    """The wrong flag is on a cell that the chord's zero would open."""
    events = script(("open", 1, 0), ("open", 1, 1), ("flag", 0, 2), ("middle", 1, 1))
    game = played(rawvf(Minefield.parse("*..\n..."), events, "DestructiveOpenings: On"))
    assert (game.result, game.cells) == ("lost", [(1, 0), (1, 1), (0, 1), (0, 0)])


@pytest.mark.parametrize("name", WRITERS)
def test_a_chord_on_a_wrong_flag_that_an_opening_left_closed_loses(name):
    lost = {"rmv": {"ending": 15}, "evf": {"summary": 8 * ("converted" in name)}}.get(name[:3], {})
    events = script(("open", 7, 1), ("flag", 4, 1), START, ("chord", 4, 0))
    replay = Replay.read(io.BytesIO(WRITERS[name](FIELD, events, **lost)))
    assert (replay.result, replay.moves[-1].cell, replay.position().flags) == ("lost", (5, 0), {(4, 1)})


@pytest.mark.parametrize(
    "header",
    ["", "Program: FreeSweeper", "DestructiveOpenings: On", "Program: LlamaSweeper", "Program: Minesweeper Online"],
)
def test_no_move_is_proven_by_a_clue_that_the_program_did_not_show(header):
    """Of the two cells on the right, only the 1 under the flag tells which is the mine."""
    events = script(("flag", 0, 2), ("open", 0, 0), ("open", 0, 4), ("flag", 0, 2), ("open", 0, 2))
    replay = Replay.read(io.BytesIO(rawvf(Minefield.parse("...*."), events, header)))
    expected = ("00F??", 1, 3) if header in ("", "Program: FreeSweeper") else ("001??", 0, 2)
    assert (str(replay.position(1)), replay.guesses, len(replay.moves)) == expected
    assert replay.won


def test_openings_stop_at_flags_as_in_another_reader():
    rng = np.random.default_rng(0)
    for _ in range(30):
        field = Minefield(rng.random((8, 8)) < 0.1)
        safe = rng.permutation(np.argwhere(~field.mask)).tolist()
        flags, clicks = (
            [(kind, *cell) for cell in cells] for kind, cells in [("flag", safe[:9]), ("open", safe[9:13])]
        )
        data = evf(field, script(clicks[0], *flags, *clicks[1:], ("flag", *safe[0]), ("open", *safe[0])), 3, summary=0)
        video = ms_toollib.EvfVideo(raw_data=list(data))
        video.parse()
        video.analyse()
        video.current_time = 1e6
        if not video.is_completed:
            with pytest.warns(UserWarning, match="neither"):
                seen = Replay.read(io.BytesIO(data)).position()
            assert np.where(seen.hidden, 10, seen.clues).tolist() == np.minimum(video.game_board, 10).tolist()


def random_safe_clicks(width, height, mines, seed):
    rng = np.random.default_rng(seed)
    field = Minefield(rng.permutation(width * height).reshape(height, width) < mines)
    events = script(*(("open", *cell) for cell in rng.permutation(np.argwhere(~field.mask)).tolist()))
    return Replay.read(io.BytesIO(rawvf(field, events)))


@pytest.mark.parametrize("steps", [1, rearranging._MOST_STEPS])
@pytest.mark.parametrize("board", [(9, 1, 3), (5, 4, 6), (9, 9, 10), (9, 9, 30), (16, 16, 60)])
def test_the_guesses_are_the_clicks_that_a_full_count_does_not_prove(board, steps, monkeypatch):
    monkeypatch.setattr(rearranging, "_MOST_STEPS", steps)
    for seed in range(1000 // board[0] // board[1]):
        replay = random_safe_clicks(*board, seed)
        game = Game(replay.minefield)
        for cell, guess in replay.moves:
            assert guess == (game.opened > 0 and cell not in analyze(game.position, "sweep").safe)
            game.open(cell)


def test_reading_does_not_count_the_board_for_each_move(monkeypatch):
    counts, count = [], msolve.game.safe_cells
    monkeypatch.setattr(msolve.game, "safe_cells", lambda *given: counts.append(given) or count(*given))
    assert random_safe_clicks(96, 50, 990, seed=0).guesses > 500
    assert len(counts) < 5


def test_an_abandoned_game_is_not_called_lost():
    with pytest.warns(UserWarning, match="neither win nor lose"):
        replay = Replay.read(io.BytesIO(avf(FIELD, WIN[:-2])))
    assert (replay.won, replay.loss, replay.result) == (False, "abandoned", "abandoned")
    assert repr(replay).startswith("<Replay abandoned: 11 moves")
    assert played(rmv(FIELD, WIN[:-2], 1, ending=17)).result == "abandoned"
    assert played(rawvf(FIELD, WIN[:-2], "Status: lost") + b"15.00 nonstandard").result == "abandoned"


def test_a_first_click_on_a_mine_was_a_guess():
    assert Replay.read(io.BytesIO(rawvf(FIELD, script(("open", 7, 7))))).moves == (((7, 7), True),)


@quick
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (evf(FIELD, WIN, 4, mode=4), None),
        (evf(FIELD, WIN, 4, mode=5), "no-guess"),
        (evf(FIELD, WIN, 3, mode=10), "moves mines"),
        (rmv(FIELD, WIN, 1, mode=99), "not played in the standard mode"),
        (rawvf(FIELD, WIN, "Mode: Density"), None),
        (rawvf(FIELD, WIN, "Mode: UPK"), "known the board"),
        (rmv(FIELD, WIN, 2, mode=7), "forced guess cannot lose"),
        (rawvf(FIELD, WIN, "Mode: Classic"), None),
        (rawvf(FIELD, WIN, "Mode: Lucky"), "moves mines"),
        (b"\0\x0a\1" + avf(FIELD, WIN)[3:], "moves mines"),
        (rawvf(FIELD, WIN, "Mode: Classic NG"), "no-guess"),
        (rawvf(FIELD, WIN, "Mode: Eff Boards"), "not played in the standard mode"),
    ],
    ids=range(12),
)
def test_other_modes_get_a_notice(data, words):
    notice = read_recording(data).notice
    assert words in notice if words else notice is None


@quick
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("Name", "\xe9\xa0").encode("latin-1"),
        lambda text: text.replace("Events:", "0.000 start").replace(")\n", ") (l)\nnumber1 4 2\n"),
        lambda text: text.replace(" (127 3)", " 8 1 (127 3)").replace(".", ",").upper(),
        lambda text: rawvf(FIELD, WIN, "SquareSize: 24", size=24),
        lambda text: text.replace("\n2.000", "\n1.500 sx 16 0\n1.600 sy 16 32\n2.000"),
    ],
    ids=range(8),
)
def test_the_spellings_of_rawvf(change):
    assert played(change(rawvf(FIELD, WIN).decode())).cells == WIN_CELLS


@quick
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a replay"),
        (bytes([2, 2, 0, 1, 0, 0]), "MBF file holds a minefield"),
        (rawvf(FIELD, []).replace(b"Events:", b""), "no events"),
        (rawvf(FIELD, script(("flag", 7, 7))), "no click"),
        (rawvf(FIELD, WIN)[:-4], "line 51 is not a mouse event"),
        (rawvf(FIELD, WIN).replace(b"Mines: 10", b"Mines: " + NAME), "mines is not a whole number"),
        (rawvf(FIELD, WIN).replace(b"Mines: 10", b"Mines: 9"), "header gives 9 mines"),
        (rawvf(FIELD, WIN, size=24).replace(b"(191 3)", b"8 1 (191 3)").replace(b"(23 ", b"1 6 (23 "), "SquareSize"),
        (rawvf(FIELD, WIN, "SquareSize: 0"), "0 pixels"),
        (rawvf(FIELD, WIN[::-1]), "time runs backwards"),
        (rawvf(FIELD, WIN[:-2], "Status: won"), "should be won, but by its clicks it is abandoned"),
        (rawvf(FIELD, WIN[:-2], "Status: lost"), "should be lost, but by its clicks it is abandoned"),
        (rawvf(FIELD, WIN) + b"15.00 boom", "should be lost, but by its clicks it is won"),
        (rawvf(FIELD, WIN, "SuperFlag: On"), "played with SuperFlag"),
        (rawvf(FIELD, WIN) * 2, "more than one board"),
        (evf(FIELD, WIN, 4, between=bytes([122, 0])), "unknown kind 122"),
        (evf(FIELD, WIN[:-2], 3), "should be won"),
        (rmv(FIELD, WIN, 2, ending=15), "should be lost"),
        (rmv(FIELD, WIN, 1).replace(b"\x09\0\0\x03", b"\x11\0\0\x03", 1), "events follow the end"),
        (rmv(FIELD, WIN, 3), "versions 1 and 2"),
        (rmv(FIELD, WIN, 2, flags=[(8, 0)]), "flag is outside"),
        (evf(FIELD, WIN, 4, mode=11), "recursive"),
        (mvf(FIELD, WIN, 2008), "this is another"),
        (avf(FIELD, script(START, ("open", 7, 7), *[("open", 7, 1)] * 4)), "move 2 hits a mine, but the clicks go on"),
    ],
    ids=range(24),
)
def test_refusals_name_the_cause_and_never_the_player(data, cause, tmp_path):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(FormatError, match=f"bad: .*{cause}") as raised:
        Replay.read(tmp_path / "bad")
    assert "secret" not in str(raised.value).lower()


@quick
@pytest.mark.parametrize("name", [name for name in WRITERS if name != "rawvf"])
def test_a_file_that_is_cut_in_its_game_is_refused(name):
    data = WRITERS[name](FIELD, WIN)
    spare = {"avf": 3 + len(NAME), "evf 4": 2, "mvf 2": 20}.get(name[:5], 0)  # bytes that follow the game
    for size in range(len(data) - spare):
        with pytest.raises(FormatError):
            played(data[:size])


@quick
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", WRITERS)
def test_damage_gives_a_game_or_one_line(name):
    rng, whole, seen = random.Random(name), WRITERS[name](FIELD, WIN), Counter()
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(rng.choice([1, 1, 2, 8])):
            place = int(len(data) * rng.random() ** 2)  # mostly in the header, where the sizes are
            data[place : place + rng.choice([0, 1, 1, 1, 5])] = rng.choice([b"", b"\0", b"\xff", rng.randbytes(1)])
        try:
            seen[played(bytes(data)).result] += 1
        except FormatError as error:
            seen["refused"] += 1
            seen["unfit"] += "\n" in str(error) or "secret" in str(error).lower()
    assert 15 < seen["refused"] < 150
    assert not seen["unfit"]


@quick
def test_memory_is_bounded(monkeypatch):
    data = bytearray(mvf(FIELD, WIN, 2007))
    count = data.index(NAME) + len(NAME) + 2
    data[count : count + 3] = b"\xff\xff\xff"  # 100 MB of samples
    tracemalloc.start()
    with pytest.raises(FormatError, match="ends too early"):
        played(bytes(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20
    monkeypatch.setattr(recording, "MOST_EVENTS", 20)
    with pytest.raises(FormatError, match="limit of 20 presses"):
        played(avf(FIELD, WIN))

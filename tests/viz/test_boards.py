"""Boards as pictures and as text, read back from the pixels and the characters."""

import io
import re
from fractions import Fraction

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image, ImageSequence
from reference import ROOT, position_of, reference_cases, reference_chances

import msolve
from msolve import Minefield, MsolveError, Position
from msolve.game import Move, Replay
from msolve.viz import animation, faces, glyphs, scenes, style, terminal

ONE_TWO_ONE = position_of(["????", "121?", "000?"], 2)
FIELD = Minefield([[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
LOST = Replay(FIELD, (Move((2, 0), True), Move((0, 1), False), Move((0, 2), True)), False, "safe cell existed")


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure(figsize=(12, 7))).figure.add_subplot()


def drawn(ax):
    """Each symbol on the axes, with its cells."""
    return {stamps.get_gid(): {(int(y), int(x)) for x, y in stamps.get_offsets()} for stamps in ax.collections}


def expected_face(chance):
    if chance in (0, 1):
        return {"mine" if chance else "safe"}
    nearest = {int(100 * chance + Fraction(1, 2)), round(float(100 * chance) - 1e-9)}  # a tie may go either way
    return {{0: "<1%", 100: ">99%"}.get(percent, f"{percent}%") for percent in nearest}


@pytest.mark.parametrize(("position", "record"), reference_cases("play")[::30] + reference_cases("hard")[:3])
def test_heat_map_shows_the_reference_chances(position, record, ax):
    analysis = msolve.analyze(position)
    symbols = drawn(analysis.plot(ax, advised=None))
    shown = {cell: symbol.removeprefix("interior ") for symbol, cells in symbols.items() for cell in cells}
    chances = reference_chances(record)
    for cell, clue in np.ndenumerate(position.clues):
        assert shown[cell] in (expected_face(chances[cell]) if cell in chances else {str(clue)})


def test_pixels_land_on_their_cells(ax):
    analysis = msolve.analyze(Position.read(ROOT / "data/examples/expert.txt"))
    analysis.plot(ax, advised=None).figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    for (row, col), face in np.ndenumerate(scenes.of_analysis(analysis, None).faces):
        x, y = ax.transData.transform((col - 0.3, row - 0.36)).astype(int)
        assert pixels[y, x] == pytest.approx(to_rgb(faces.colours(face)[0]), abs=0.01)


@pytest.mark.parametrize(("mines", "face", "risk"), [(1, "<1%", "<0.1%"), (2499, ">99%", ">99.9%")])
def test_an_uncertain_cell_never_looks_certain(mines, face, risk, ax):
    analysis = msolve.analyze(Position(np.full((50, 50), -1), mines))
    assert {symbol.split()[-1] for symbol in drawn(analysis.plot(ax, advised=(0, 0)))} == {face, "advised"}
    assert f"{risk} risk" in ax.get_title()
    assert terminal.grid(scenes.of_analysis(analysis, None)).splitlines()[1].count(face[:-1]) == 50


def test_heat_darkens_steadily_and_labels_stay_legible():
    def luminance(colour):
        return np.dot(np.array(to_rgb(colour)) ** 2.2, (0.2126, 0.7152, 0.0722)) + 0.05

    grounds, inks = np.array([[luminance(c) for c in faces.colours(f"{percent}%")] for percent in range(1, 100)]).T
    assert (np.diff(grounds) < 0).all()
    assert np.maximum(grounds / inks, inks / grounds).min() > 3.7


def test_symbols_differ_in_shape():
    symbols = [*"12345678", "hidden", "flag", "safe", "mine", "5%", "<1%", "advised", "clicked", "clue", "wrong flag"]
    shapes = {tuple(stroke.outline.vertices.tobytes() for stroke in glyphs.strokes(symbol)) for symbol in symbols}
    assert len(shapes) == len(symbols)


@pytest.mark.parametrize("mark", [*glyphs.RINGS, "flagged", "wrong flag"])
def test_every_mark_is_in_the_key(mark):
    scene = scenes.Scene(np.array([["hidden"]]), "", {mark: [(0, 0)]})
    assert [tile[-1] for tile, _ in scene.key()] == [mark]


@pytest.mark.parametrize("symbol", ["flag", "flagged"])
def test_a_flag_is_wider_than_a_1_and_flies_the_other_way(symbol):
    pole, cloth, one = (
        stroke.outline.get_extents() for stroke in (*glyphs.strokes(symbol)[-2:], glyphs.strokes("1")[-1])
    )
    assert cloth.x0 >= pole.x1
    assert cloth.width > 1.3 * one.width


def test_advice_and_flags_are_marked(ax):
    analysis = msolve.analyze(Position(ONE_TWO_ONE.clues, 2, flags=[(0, 0), (0, 1)]))
    symbols = drawn(analysis.plot(ax))
    assert (symbols["flagged"], symbols["wrong flag"]) == ({(0, 0)}, {(0, 1)})
    assert symbols["advised"] == {msolve.advise(analysis.position, "safest", analysis=analysis).cell}


def test_a_finished_position_has_no_advice(ax):
    assert "advised" not in drawn(msolve.analyze(position_of(["1?"], 1)).plot(ax))


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"advised": (1, 1)}, "revealed"), ({"advised": (9, 9)}, "outside"), ({"ax": Figure()}, "one matplotlib Axes")],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(MsolveError, match=cause):
        msolve.analyze(ONE_TWO_ONE).plot(**options)


def test_an_explanation_highlights_its_clues(ax):
    explanation = msolve.analyze(ONE_TWO_ONE).explain((0, 1))
    symbols = drawn(explanation.plot(ax))
    assert symbols["clue"] == set(explanation.clues)
    assert symbols["asked"] == symbols["safe"] == {(0, 1)}
    assert not symbols["faded"] & {(0, 0), (0, 1), (0, 2), *explanation.clues}
    assert ax.get_title().split() == str(explanation).split()


def test_a_replay_shows_its_end_or_any_move(ax):
    symbols = drawn(LOST.plot(ax))
    assert (symbols["blast"], symbols["mine"], symbols["guess"]) == ({(0, 2)}, {(0, 0)}, {(2, 0), (0, 2)})
    ax.clear()
    symbols = drawn(LOST.plot(ax, step=-1))
    assert (symbols["clicked"], symbols["safe"]) == ({(0, 2)}, {(0, 3)})
    assert symbols["missed"] == {(0, 3)}
    title = " ".join(ax.get_title().split())
    assert title.startswith("Move 3 of 3: needless guess (0, 2), 100% risk, fatal Missed: (0, 3) is safe")
    with pytest.raises(MsolveError, match="step"):
        LOST.plot(ax, step=4)


def test_odds_past_the_budget_are_left_out_and_said_to_be(monkeypatch):
    monkeypatch.setattr(scenes, "QUICK_BUDGET", 1)
    scene = scenes.of_replay(LOST, 1)
    assert "too long" in scene.title
    assert list(scene.faces[0]) == ["hidden"] * 4


def test_values_draw_themselves_on_a_white_card_under_any_style():
    analysis = msolve.analyze(ONE_TWO_ONE)
    for value in (ONE_TWO_ONE, FIELD, analysis, analysis.explain((0, 0)), LOST, Replay(FIELD, (), False)):
        usual = value._repr_png_()
        with mpl.rc_context({"text.color": "white", "figure.facecolor": "black", "savefig.transparent": True}):
            assert value._repr_png_() == usual
        assert Image.open(io.BytesIO(usual)).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)


@pytest.mark.parametrize(("shape", "cell_pixels"), [((100, 100), 20), ((1, 512), 2), ((512, 512), 2)])
def test_large_boards_keep_to_a_sensible_picture(shape, cell_pixels):
    image = Image.open(io.BytesIO(msolve.analyze(Position(np.full(shape, -1), 99))._repr_png_()))
    assert cell_pixels * shape[1] <= image.width < 2200


def test_text_form():
    analysis = msolve.analyze(position_of(["1?1?????", "????????"], 2))
    # One mine shared by both clues and one of 8 far cells (2 x 8 ways), or one for each clue (1 x 3 ways).
    assert terminal.grid(scenes.of_analysis(analysis, (1, 7))).splitlines() == [
        "    0  1  2  3  4  5  6  7",
        "0   1 42  1 05 11 11 11 11",
        "1  16 42 05 05 11 11 11[11]",
        "",
        "two digits: % chance of a mine   [ ]: advised",
    ]


def test_colour_adds_nothing_but_colour_and_bands_fit_the_width():
    analysis = msolve.analyze(Position.read(ROOT / "data/examples/expert.txt"))
    plain, coloured = (terminal.grid(scenes.of_analysis(analysis, (15, 29)), colour, 60) for colour in (False, True))
    assert "\x1b" in coloured
    assert re.sub("\x1b.*?m", "", coloured) == plain
    assert max(map(len, plain.splitlines()[:-1])) <= 60
    assert plain.count("*") == len(analysis.mines) + 1


def test_gif_rests_on_guesses(tmp_path):
    LOST.save_gif(tmp_path / "game.gif", speed=2)
    with Image.open(tmp_path / "game.gif") as gif:
        frames = [(frame.info["duration"], np.array(frame.convert("RGB"))) for frame in ImageSequence.Iterator(gif)]
    assert [duration for duration, _ in frames] == [600, 60, 600, 1500]
    blast = 255 * np.array(to_rgb(faces.colours("blast")[0]))
    areas = [(abs(pixels - blast).max(axis=2) < 12).sum() for _, pixels in frames]
    assert areas[-1] > 500 > max(areas[:-1])


def test_a_long_game_makes_a_short_film_that_keeps_the_last_click():
    mask = np.indices((9, 41)).sum(axis=0) % 2 == 1
    moves = [Move(tuple(cell), cell[0] % 2 == 0) for cell in np.argwhere(~mask).tolist()]
    titles = [scene.title for scene, _ in animation.frames(Replay(Minefield(mask), tuple(moves), True))]
    assert len(titles) <= 82 < len(moves)
    assert titles[-2].startswith(f"Move {len(moves)} of")


@pytest.mark.parametrize(("name", "cause"), [("a.txt", "must end in"), ("a", "must end in"), ("no/a.png", "no folder")])
def test_a_bad_path_is_named(name, cause, tmp_path, ax):
    with pytest.raises(MsolveError, match=cause):
        style.save(ax, tmp_path / name)
    with pytest.raises(MsolveError, match=cause):
        LOST.save_gif(tmp_path / name.replace("png", "gif"))


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")])
def test_saving_keeps_text_as_text(name, start, tmp_path, ax):
    FIELD.plot(ax).set_title(style.plain(r"$\nonsense{$ \$"))
    style.save(ax, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)

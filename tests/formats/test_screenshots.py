"""Screenshots, drawn by the project's own skins, against the positions that they were drawn from."""

import io
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
import shots
import skins
from commands import cli, experiment
from PIL import Image, ImageDraw

import msolve
from msolve import Constraints, FormatError, MsolveError, Position, Rules
from msolve.board import cells_of, count_around
from msolve.inference.cut import CutConstraints

SMALL = Rules(width=11, height=10, mines=17)


def known(skin="classic", seed=0, rules=SMALL, lost=False, pitch=20):
    rng = np.random.default_rng(seed)
    return shots.scaled(shots.drawn(skin, rng, rules, lost), rng, pitch)


def read(image, truth, form="PNG"):
    return Position.parse(shots.saved(image, form), truth.mines, size=truth.shape[::-1])


def cell_box(shot, row, col, rows=1, cols=1):
    left, top = shot.box[0] + col * shot.pitch, shot.box[1] + row * shot.pitch
    return left, top, left + cols * shot.pitch, top + rows * shot.pitch


@pytest.mark.parametrize("skin", sorted(set(skins.SKINS) - {"heldout"}))
@pytest.mark.parametrize(("form", "pitch", "lost"), [("PNG", 12.5, False), ("JPEG", 21, True), ("WEBP", 47, False)])
def test_each_skin_gives_the_position_or_the_one_before_the_fatal_click(skin, form, pitch, lost):
    shot = known(skin, round(pitch), lost=lost, pitch=pitch)
    assert read(shot.image, shot.position, form) == shot.position


def test_files_bytes_arrays_and_images_are_read_alike(tmp_path):
    image, _, truth = known()
    image.save(path := tmp_path / "no suffix", "PNG")
    array = np.asarray(image)
    assert Position.read(path) == Position.parse(bytearray(path.read_bytes())) == truth
    for picture in (array, array.astype(int), array / 255, image, np.asarray(image.convert("RGBA"))):
        assert Position.from_array(picture) == truth
    assert Constraints.read(path, trust_flags=True) == truth.constraints(trust_flags=True)
    report = cli("analyze --json --strategy safest -", stdin=path.read_bytes()).json
    assert (report["mines"], report["safe"]) == (17, sorted(map(list, msolve.analyze(truth).safe)))


def test_pictures_as_other_programs_save_them():
    image, _, truth = known(seed=1)
    exif = Image.Exif()
    exif[0x0112] = 6  # turn it clockwise to view it
    deep = Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257)
    shadowed = Image.new("RGBA", (image.width + 60, image.height + 60))
    shadowed.paste(image, (30, 30))
    for picture, form, options in [
        (image.rotate(90, expand=True), "JPEG", {"exif": exif, "quality": 90}),
        (image.convert("CMYK"), "JPEG", {"quality": 90, "progressive": True}),
        (image.quantize(64), "PNG", {}),
        (deep, "PNG", {}),
        (shadowed, "WEBP", {"lossless": True}),
    ]:
        picture.save(file := io.BytesIO(), form, **options)
        assert Position.parse(file.getvalue(), 17, size=(11, 10)) == truth, picture.mode


@pytest.mark.parametrize("mines", [8, 13, 24, 35, 46, 57, 69, 100])
def test_the_total_is_the_counter_plus_the_flags(mines):
    shot = known(seed=mines, rules=Rules(width=22, height=20, mines=mines), pitch=16)
    assert Position.parse(shots.saved(shot.image)) == shot.position


def test_more_flags_than_mines_give_a_negative_counter():
    position = Position.parse("00001FF??\n00001FF??\n" + "00001????\n" * 3, 3)
    image = skins.draw(position, "classic", np.random.default_rng(0)).image
    assert Position.parse(shots.saved(image)) == position


def test_a_total_is_asked_for_or_checked():
    with pytest.raises(FormatError, match=r"no mine total: give it with mines= \(--mines\)$"):
        Position.from_array(known("tiles").image)
    with pytest.raises(FormatError, match=r"a total of 17 mines, but mines= \(--mines\) is 12"):
        Position.from_array(known().image, 12)


def test_a_picture_without_a_frame_asks_whether_it_is_whole():
    image, box, truth = known("lawn")
    data = shots.saved(image.crop(box))
    with pytest.raises(FormatError, match=r"top, bottom, left and right\. If it is whole, give size=\(11, 10\)"):
        Position.parse(data, 17)
    with pytest.raises(FormatError, match="shows 11x10 cells, not the size given"):
        Position.parse(data, 17, size=(30, 16))
    assert Position.parse(data, 17, size=(11, 10)) == truth
    assert Constraints.parse(data, 17, size=(11, 10)) == truth.constraints()
    assert Constraints.parse(data, 17).mines is None


@pytest.mark.parametrize("skin", ["classic", "tiles", "lawn", "phone"])
def test_a_cut_picture_gives_no_odds_but_what_is_certain(skin):
    shot = known(skin, 3, Rules.intermediate())
    part = shot.image.crop(cell_box(shot, 1.5, 2.6, 10.9, 20))
    for options in ({}, {"size": (13, 10)}) if skin != "phone" else ({},):
        with pytest.raises(FormatError, match="--deduce gives the cells that are certain"):
            Position.from_array(part, 40, **options)
    problem = Constraints.parse(shots.saved(part), 40)
    assert (2, 3) in shots.places_of(problem.puzzle.position, shot.position)
    found, whole = msolve.deduce(problem), msolve.deduce(shot.position)
    assert found.mines
    assert {(row + 2, col + 3) for row, col in found.safe} <= whole.safe
    assert {(row + 2, col + 3) for row, col in found.mines} <= whole.mines
    with pytest.raises(MsolveError, match="odds need the whole board"):
        msolve.count(problem)
    report = cli("analyze --deduce --json -", stdin=shots.saved(part)).json
    assert (report["safe"], report["mines"]) == (sorted(map(list, found.safe)), None)
    assert {"top", "bottom", "left"} <= set(report["cut"])


@pytest.mark.parametrize("seed", range(20))
def test_cells_beyond_a_cut_are_unknown_as_by_brute_force(seed):
    rng = np.random.default_rng(seed)
    mask = rng.random((4, 4)) < 0.3
    clues = np.where(mask | (rng.random((4, 4)) < 0.25), -1, count_around(mask))
    sides, part = [(("top", "left"), np.s_[1:, 1:]), (("bottom", "right"), np.s_[:-1, :-1])][seed % 2]
    seen = np.full((4, 4), -1)
    seen[part] = clues[part]
    layouts = np.zeros((2 ** (seen < 0).sum(), 4, 4), bool)
    layouts[:, seen < 0] = list(product([False, True], repeat=(seen < 0).sum()))
    fitting = np.array([layout[part] for layout in layouts if (count_around(layout) == seen)[seen >= 0].all()])
    found = msolve.deduce(pickle.loads(pickle.dumps(CutConstraints(Position(clues[part], 0), sides))))
    assert found.mines == set(cells_of(fitting.all(axis=0)))
    assert found.safe == set(cells_of(~fitting.any(axis=0) & (clues[part] < 0)))
    assert all(found.explain(cell).clues for cell in found.safe | found.mines)


def test_the_answers_for_a_part_are_drawn():
    found = msolve.deduce(CutConstraints(Position.parse("12?\n01?", 0), ("top", "right")))
    assert "perhaps cut at the top and right" in str(found)
    certain = msolve.deduce(CutConstraints(Position.parse("000\n011\n01?", 0), ("bottom", "right")))
    assert certain.explain((2, 2))._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("skin", ["classic", "tiles"])
@pytest.mark.parametrize("seen", [0, 0.3, 0.55])
def test_a_toolbar_over_the_last_rows_is_not_taken_for_the_frame(skin, seen):
    shot = known(skin, 4, Rules.intermediate())
    ImageDraw.Draw(shot.image).rectangle((0, cell_box(shot, 12 + seen, 0)[1], 9999, 9999), "#205080")
    with pytest.raises(FormatError, match="at its bottom"):
        Position.from_array(shot.image, 40)


def test_covered_cells_are_named():
    shot = known(seed=5, rules=Rules.intermediate())
    ImageDraw.Draw(shot.image).rounded_rectangle(cell_box(shot, 5.4, 6.5, 1.1, 2), 5, "#3070c0")
    with pytest.raises(FormatError, match=r"16x16 cells, .*\(5, 7\).* cannot be read with certainty"):
        Position.from_array(shot.image, 40)


@pytest.mark.parametrize("colour", ["white", "#c0c0c0"])
def test_a_plain_patch_that_fits_the_cells_is_not_taken_for_hidden_ones(colour):
    shot = known(seed=5, rules=Rules.intermediate())
    row, col = cells_of(shot.position.hidden & (count_around(shot.position.clues > 0) > 2))[3]
    ImageDraw.Draw(shot.image).rectangle(cell_box(shot, row - 1, col - 1, 3, 3), colour)
    with pytest.raises(FormatError, match="cannot be read with certainty"):
        Position.from_array(shot.image, 40)


def test_a_digit_that_is_too_faint_to_read_is_not_taken_for_a_hidden_cell():
    shot = known(seed=5, rules=Rules.intermediate())
    cell = cells_of((shot.position.clues > 0) & (count_around(shot.position.clues == 0) == 0))[0]
    middle = tuple(map(round, cell_box(shot, cell.row + 0.12, cell.col + 0.12, 0.8, 0.8)))
    shot.image.paste(shot.image.getpixel(middle[:2]), middle)
    with pytest.raises(FormatError, match=rf"\({cell.row}, {cell.col}\).* cannot be read with certainty"):
        Position.from_array(shot.image, 40)


def test_clues_that_no_layout_fits_are_named():
    clues = known(seed=6).position.clues.copy()
    cell = cells_of(clues == 1)[0]
    clues[cell] = 8
    image = skins.draw(Position(clues, 17), "classic", np.random.default_rng(0)).image
    with pytest.raises(FormatError, match=rf"\({cell.row}, {cell.col}\).* cannot be read with certainty"):
        Position.from_array(image, 17)


def test_a_lost_game_that_shows_every_cell_is_refused():
    rng = np.random.default_rng(0)
    _, field = skins.played(SMALL, rng)
    bare = Position(np.where(field.mask, -1, field.clues), 17)
    image = skins.draw(bare, "classic", rng, minefield=field, fatal=cells_of(field.mask)[0]).image
    with pytest.raises(FormatError, match="shows every cell of a game that is over"):
        Position.from_array(image, 17)


def test_zeros_are_not_taken_for_hidden_cells_where_the_clues_would_allow_it():
    position = Position.parse("????????\n" * 4 + "????1111\n????2000\n????2000\n????1000", 10)
    for skin in ("classic", "night"):
        assert read(skins.draw(position, skin, np.random.default_rng(0)).image, position) == position


def test_two_boards_are_refused():
    one, other = (known(seed=seed).image for seed in (7, 8))
    both = Image.new("RGB", (one.width + other.width + 47, max(one.height, other.height) + 13), "white")
    both.paste(one)
    both.paste(other, (one.width + 47, 13))
    with pytest.raises(FormatError, match="two boards"):
        Position.from_array(both, 17)


def test_an_empty_grid_is_a_new_game_only_with_a_counter_or_a_size():
    new = Position(np.full((9, 9), -1), 10)
    classic, tiles = (skins.draw(new, skin, np.random.default_rng(0)).image for skin in ("classic", "tiles"))
    assert Position.from_array(classic) == Position.from_array(tiles, 10, size=(9, 9)) == new
    with pytest.raises(FormatError, match="give size="):
        Position.from_array(tiles, 10)


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 2), (13, 13), (40, 25), (240, 320)])
def test_pictures_of_other_things_are_refused(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    for array in (noise, noise * 0, np.sort(noise, axis=0)):
        with pytest.raises(FormatError, match="no board was found"):
            Position.parse(shots.saved(Image.fromarray(array)), 10)


def test_bad_pictures_are_refused_with_the_cause():
    image = known().image
    image.save(moving := io.BytesIO(), "WEBP", save_all=True, append_images=[image.rotate(180)])
    Image.new("1", (6000, 5000)).save(huge := io.BytesIO(), "PNG")
    image.save(other := io.BytesIO(), "BMP")
    for data, cause in [
        (shots.saved(image)[:900], "damaged or incomplete"),
        (shots.saved(image, "JPEG")[:20], "damaged or incomplete"),
        (moving.getvalue(), "an animation"),
        (huge.getvalue(), "limit of 25,000,000 pixels"),
        (other.getvalue(), "a screenshot of a position as PNG"),
    ]:
        with pytest.raises(FormatError, match=cause):
            Position.parse(data, 17)
    with pytest.raises(FormatError, match="from 0 to 255"):
        Position.from_array(np.full((50, 50, 3), np.nan), 17)
    with pytest.raises(FormatError, match="a picture needs none"):
        Position.from_array(image, hidden="?")
    with pytest.raises(FormatError, match="not as hex"):
        Constraints.parse(shots.saved(image), topology="hex")


def test_the_experiment_reads_none_wrong(tmp_path):
    experiment("screenshots --per-skin 1 --seed 1", tmp_path)
    table = pd.read_csv(tmp_path / "data" / "screenshots.csv")
    assert len(table) == len(skins.SKINS)
    assert table[["wrong", "cut_wrong"]].sum().sum() == 0

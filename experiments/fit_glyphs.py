"""Fit the network that names the glyphs of screenshots, to tiles that are drawn here. It takes about five minutes.

The digits come from every font under --fonts. The shipped network had those of Debian's packages fonts-dejavu,
fonts-liberation, fonts-roboto-unhinted, fonts-cantarell, fonts-open-sans, fonts-lato, fonts-comic-neue,
fonts-quicksand, fonts-firacode, fonts-oxygen and fonts-urw-base35.
"""

from io import BytesIO
from itertools import pairwise
from pathlib import Path

import numpy as np
from _common import arguments
from PIL import Image, ImageChops, ImageDraw, ImageFont
from scipy.special import softmax

from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import BLANK, CROSS, CROSSED_OUT, FLAG, MINE, OTHER, QUESTION, SIDE

CANVAS, CELL, SHEET = 64, 40, 10  # pixels of a glyph and of a tile; tiles on a side of a sheet
FIRST, SECOND, THIRD = "red", "lime", "blue"  # the channels that stand for the inks of a glyph
# Strokes through the points "xy" of a grid of ten by ten, for the blocky digits of old games.
STROKES = {
    1: ["23 50 59, 19 99", "32 50 59, 29 89", "50 59", "20 50 59, 19 99"],
    2: ["02 01 10 80 91 93 07 09 99", "00 90 94 04 09 99", "02 20 70 92 93 08 09 99"],
    3: ["00 80 91 93 84 34, 84 95 98 89 09", "00 90 99 09, 24 94", "01 10 80 91 93 74 44, 74 96 98 89 19 08"],
    4: ["30 04 94, 70 79", "00 05 95, 90 99", "79 70 60 06 96", "20 05 95, 70 79"],
    5: ["90 00 04 84 95 98 89 09", "90 00 04 94 99 09", "90 00 04 74 96 97 79 19 08"],
    6: ["80 10 01 08 19 89 98 95 84 04", "90 00 09 99 94 04", "70 30 03 08 19 89 98 95 84 04"],
    7: ["00 90 93 59", "00 90 99", "00 90 92 46 49", "02 00 90 39"],
    8: ["14 03 01 10 80 91 93 84 14 05 08 19 89 98 95 84", "00 90 99 09 00, 04 94"],
}
BLACK, WHITE, RED = (10, 10, 10), (255, 255, 255), (235, 15, 15)
USUAL_INKS = {
    FLAG: [(RED, BLACK, BLACK), (RED, RED, RED), (RED, WHITE, WHITE)],
    QUESTION: [(BLACK, WHITE, BLACK), ((30, 60, 200), WHITE, (90, 90, 90))],
    MINE: [(BLACK, WHITE, WHITE), (BLACK, WHITE, WHITE), ((250, 170, 90), WHITE, WHITE)],
    CROSSED_OUT: [(BLACK, WHITE, RED), (WHITE, WHITE, RED), (RED, BLACK, BLACK)],
}
KINDS = [*[BLANK, FLAG] * 3, *range(1, 9), *[MINE, CROSSED_OUT, OTHER] * 2, CROSS, QUESTION]

args = arguments(__doc__, sheets=5_000, epochs=18, seed=0, fonts="/usr/share/fonts")
rng = np.random.default_rng(args.seed)
between = rng.uniform


def pick(options):
    return options[rng.integers(len(options))]


def usable_fonts():
    paths = sorted(path for path in Path(args.fonts).rglob("*.[ot]tf"))
    skipped = ("Symbol", "D050", "Z003", "Math", "Emoji", "Hairline", "Thin", "Italic", "Oblique")
    fonts = [ImageFont.truetype(path, 44) for path in paths if not any(word in path.name for word in skipped)]
    return [font for font in fonts if bytes(font.getmask("1")) != bytes(font.getmask("2"))]


def write(pen, text):
    pen.text((32, 32), text, FIRST, pick(FONTS), "mm", stroke_width=pick([0, 0, 0, 1, 1]))


def blocky_digit(image, digit):
    across, down = between(3, 9), between(3, 6)
    pen, width = ImageDraw.Draw(image), between(2.2, 4.3)
    for stroke in pick(STROKES[digit]).split(", "):
        points = np.array([[int(x) * width + 11, int(y) * 4.2 + 12] for x, y in stroke.split()])
        points += rng.normal(0, 0.5, points.shape)
        for x, y in np.concatenate([np.linspace(*ends, 14) for ends in pairwise(points)]):
            pen.rectangle((x - across * width / 6, y - down * 0.7, x + across * width / 6, y + down * 0.7), FIRST)


def flag(pen, way=0):
    way, top, drop, reach = way or pick([-1, 1]), between(8, 12), between(16, 32), between(18, 40)
    pole, lean = 32 - way * between(2, 16), pick([0, 0, 0, between(-8, 8)])
    tip, wave, middle = pole + way * reach, between(-4, 4), pole + way * reach / 2
    cloth = pick(
        [
            [(tip, top + drop * between(0.3, 0.7))],
            [(tip, top + drop * between(0.3, 1))],
            [(tip, top + wave), (tip, top + drop + wave)],
            [(tip, top), (tip - way * 7, top + drop / 2), (tip, top + drop)],
            [(middle, top), (middle, top + 4), (tip, top + 4), (tip, top + drop + 4), (middle, top + drop + 4)],
        ]
    )
    pen.line((pole, top, pole + lean, 54), SECOND, int(between(2, pick([7, 7, 12]))))
    pen.polygon([(pole, top), *cloth, (pole + lean / 2, top + drop)], FIRST)
    if rng.random() < 0.55:
        left, right = pick([pole + lean, (pole + 32) / 2]) + between(5, 20) * np.array([-1, 1])
        pen.polygon([(left, 55), (left, 51), (pole, between(41, 50)), (right, 51), (right, 55)], SECOND)


def mine(pen):
    radius, spikes, turn = between(12, 21), pick([0, 4, 6, 6, 8, 8, 8, 12]), pick([0, between(0, 1)])
    length, width, is_pointed = between(radius + 3, min(radius + 11, 28)), int(between(2, 9)), rng.random() < 0.4
    has_knobs = rng.random() < 0.15
    for spike in range(spikes):
        angle = turn + spike * 2 * np.pi / spikes
        along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        tip = 32 + along * length * (pick([0.85, 1]) if spike % 2 else 1)
        if has_knobs:
            pen.circle(tuple(32 + along * (radius + 4)), width / 2 + 1.5, FIRST)
        elif is_pointed:
            pen.polygon([tuple(tip), tuple(32 + across * width * 1.5), tuple(32 - across * width * 1.5)], FIRST)
        else:
            pen.line((32, 32, *tip), FIRST, width)
    if not spikes and rng.random() < 0.5:  # a bomb's fuse
        pen.line((32, 32, 32 + pick([-18, 0, 18]), 8), pick([FIRST, SECOND]), width)
    pen.circle((32, 32), radius, FIRST)
    if rng.random() < 0.6:  # a gleam
        pen.circle(tuple(32 - between(0, 7, 2)), between(2, radius / 2.2), pick([SECOND, SECOND, "black"]))


def cross(pen):
    reach, width = between(20, 27), pick([3, 4, 5, int(between(4, 12))])
    for ink, thickness in [(THIRD, width), (SECOND, width - 5)][: 1 + (width > 8 and pick([0, 1]))]:
        for way in (-1, 1):
            pen.line((32 - reach, 32 - way * reach, 32 + reach, 32 + way * reach), ink, thickness)


def scrawl(pen):
    if rng.random() < 0.6:
        letters = list("ACDEHKLMNRUVWacdehkmnruvw%#&@=09")
        return write(pen, pick(letters) if rng.random() < 0.5 else "".join(rng.choice([*letters, *"1234567"], 2)))
    for _ in range(rng.integers(1, 4)):
        pen.line(tuple(between(0, 64, 2 * rng.integers(2, 4))), pick([FIRST, THIRD]), int(between(3, 9)))


def glyph(kind):
    """Cropped, with a channel for the mask of each ink."""
    image = Image.new("RGB", (CANVAS, CANVAS))
    pen = ImageDraw.Draw(image)
    if kind in STROKES and rng.random() < 0.3:
        blocky_digit(image, kind)
    elif kind == QUESTION and rng.random() < 0.25:  # a flag with a small one, beside its pole or on its cloth
        small = pick(FONTS).font_variant(size=30)
        if rng.random() < 0.5:
            flag(pen, way=1)
            pen.text((between(42, 50), between(44, 49)), "?", FIRST, small, "mm", stroke_width=1)
        else:
            pen.line((x := pick([12, 42]), 10, x, 54), THIRD, int(between(2, 12)))
            pen.rectangle((12, 8, 42, 38), FIRST)
            pen.text((27, 23), "?", SECOND, small, "mm", stroke_width=1)
    elif kind in STROKES or kind == QUESTION:
        write(pen, "?" if kind == QUESTION else str(kind))
    else:
        for shape in {FLAG: [flag], MINE: [mine], CROSS: [cross], OTHER: [scrawl]}.get(
            kind, [pick([flag, mine]), cross]
        ):
            shape(pen)
    image = image.rotate(pick([0, 0, between(-5, 5)]), Image.Resampling.BILINEAR)
    return image.crop(image.getbbox())


def shade_of(colour, spread):
    return tuple(np.clip(np.add(colour, rng.normal(0, spread) + rng.normal(0, spread / 4, 3)), 0, 255).astype(int))


def tile(kind, face, style, smallest):
    image = Image.new("RGB", (CELL, CELL), face)
    pen, last, rim = ImageDraw.Draw(image), CELL - 1, int(between(1, 8))
    if style == "bevel":
        pen.polygon([(0, 0), (last, 0), (0, last)], shade_of(np.add(face, 55), 15))
        pen.polygon([(last, last), (last, 0), (0, last)], shade_of(np.add(face, -60), 15))
        pen.rectangle((rim, rim, last - rim, last - rim), face)
    elif style == "lines":
        for side in [(0, 0, last, 0), (0, 0, 0, last), (last, 0, last, last), (0, last, last, last)]:
            pen.line(side, shade_of(face, pick([0, 50])), rim + 1)
    elif style == "rounded":
        pen.rectangle((0, 0, last, last), shade_of(face, 70))
        pen.rounded_rectangle((rim // 2, rim // 2, last - rim // 2, last - rim // 2), between(0, 12), face)
    if rng.random() < 0.2:
        slope = Image.linear_gradient("L").rotate(between(0, 360)).crop((40, 40, 216, 216)).resize(image.size)
        image = Image.composite(image, Image.blend(image, Image.new("RGB", image.size, shade_of(face, 90)), 0.3), slope)
    if rng.random() < 0.25:  # a texture, or the faint edge of a picture that shows through
        grain = Image.fromarray(rng.integers(0, 256, rng.integers(2, 16, 2), np.uint8))
        grain = grain.resize(image.size, Image.Resampling.BICUBIC)
        grain = grain.point(lambda it: 255 * (it > 128)) if rng.random() < 0.3 else grain
        image = Image.blend(image, grain.convert("RGB"), between(0.02, 0.13))
    if kind == BLANK and rng.random() < 0.05:  # dithered
        dots = np.indices(image.size) // pick([1, 2])
        image.paste(ink_for(face), mask=Image.fromarray(dots.sum(axis=0) % 2 == 1))
    if kind == OTHER and rng.random() < 0.55:
        image = tile(pick([BLANK, pick(list(STROKES))]), face, style, smallest)
        pick([cover, point_at])(image, face)
    elif kind != BLANK:
        mask, height = pick(MASKS[kind]), CELL * (between(0.65, 1) if kind == CROSSED_OUT else between(smallest, 0.9))
        scale = height / max(mask.height, 0.8 * mask.width)
        size = np.maximum([mask.width * scale * between(0.85, 1.15), mask.height * scale], 1).round().astype(int)
        place = ((CELL - size) / 2 + rng.normal(0, 4 if kind == OTHER else pick([1, 1, 2.2]), 2)).round().astype(int)
        mask = mask.resize(tuple(size), Image.Resampling.BILINEAR)
        if kind == FLAG and rng.random() < 0.1:  # on a patch of its own
            face, inset = ink_for(face), (CELL - height) / 2
            ImageDraw.Draw(image).rounded_rectangle((inset, inset, last - inset, last - inset), between(0, 12), face)
        if kind == FLAG and rng.random() < 0.25:  # the cloth fades towards one side
            fade = Image.linear_gradient("L").rotate(pick([90, 270])).resize(mask.size).point(lambda it: 90 + it * 0.65)
            mask = Image.merge("RGB", [ImageChops.multiply(mask.getchannel(0), fade), *mask.split()[1:]])
        first = ink_for(face)
        second = ink_for(first) if kind == QUESTION else pick([first, ink_for(face), ink_for(face)])
        inks = first, second, ink_for(face, first if kind == CROSSED_OUT else face)
        if kind in USUAL_INKS and rng.random() < 0.5:
            usual = pick(USUAL_INKS[kind])
            inks = usual if abs(np.subtract(usual[0], face)).max() > 60 else inks
        if rng.random() < (0.3 if kind in (FLAG, MINE) else 0.06):  # an outline or a shadow
            edge = pick([shade_of(face, 50), shade_of((50, 50, 50), 25)])
            for shift in pick([[(1, 1)], [(1, 1), (-1, 1), (1, -1), (-1, -1)], [(2, 0), (-2, 0), (0, 2), (0, -2)]]):
                image.paste(edge, tuple(place + shift), mask.getchannel(0))
        for ink, channel in zip(inks, mask.split(), strict=True):
            image.paste(ink, tuple(place), channel)
    return image


def cover(image, face):
    """With the edge of something that lies over the board."""
    corner, mask = between(10, 26, 2) * pick([(1, 0), (0, 1), (1, 1)]) - 1, Image.new("L", image.size)
    ImageDraw.Draw(mask).rounded_rectangle((*corner, 99, 99), pick([0, 0, 10]), 255)
    image.paste(ink_for(face), mask=mask.rotate(pick([0, 90, 180, 270])))


def point_at(image, face):
    arrow = np.array([(0, 0), (0, 16), (4, 12.5), (7, 19), (9.5, 18), (7, 11.5), (11.5, 11.5)]) - (4, 9)
    points = arrow * between(0.9, 2.6) + between(10, 30, 2)
    fill, outline = pick([("white", "black"), ("black", "white")])
    ImageDraw.Draw(image).polygon([tuple(point) for point in points], fill, outline, pick([1, 2]))


def ink_for(*grounds):
    inks = np.vstack([rng.integers(0, 256, (20, 3)), rng.integers(0, 2, (20, 3)) * pick([128, 255])])
    inks = rng.permutation(np.vstack([inks, np.tile(rng.integers(0, 256, (20, 1)), 3)]))
    apart = inks[:, None] - np.array(grounds)
    stands_out = (np.sqrt(np.mean(apart**2, axis=2)) > 45) & (abs(apart @ glyphs.LIGHTNESS) > pick([20, 40, 60]))
    return tuple(inks[stands_out.all(axis=1).argmax()].tolist())


def sheet():
    """The features of some tiles that were scaled and compressed together, and their kinds."""
    kinds, image = rng.choice(KINDS, SHEET**2), Image.new("RGB", (SHEET * CELL,) * 2)
    colours = [shade_of(pick([between(0, 255, 3), np.full(3, between(15, 245))]), 10) for _ in range(pick([1, 2, 4]))]
    styles = rng.choice(["bevel", "lines", "rounded", "flat"], 2)
    side = round(SHEET * (11 + 29 * rng.random() ** 2))
    for at, kind in enumerate(kinds):
        drawn = tile(kind, pick(colours), pick(styles), smallest=max(0.3, 4.8 * SHEET / side))
        image.paste(drawn, (at % SHEET * CELL, at // SHEET * CELL))
    image = image.resize(
        (side, side), pick([Image.Resampling.BOX, Image.Resampling.BILINEAR, Image.Resampling.LANCZOS])
    )
    if rng.random() < 0.7:
        image.save(file := BytesIO(), "JPEG", quality=int(between(55, 95)))
        image = Image.open(file)
    image = image.resize((SHEET * SIDE,) * 2, Image.Resampling.BICUBIC)
    pixels = np.roll(np.asarray(image, np.float32), rng.normal(0, 0.5, 2).round().astype(int), (0, 1))
    tiles = pixels.reshape(SHEET, SIDE, SHEET, SIDE, 3).swapaxes(1, 2).reshape(-1, SIDE, SIDE, 3)
    return glyphs.features(tiles), kinds


def forward(layers, inputs):
    units = [inputs]
    for layer in layers:
        sums = units[-1] @ layer[1:] + layer[0]
        units.append(softmax(sums, axis=1) if layer is layers[-1] else np.maximum(sums, 0))
    return units


def fitted(inputs, kinds):
    """By Adam on the cross entropy, with weight decay and a rate that falls to zero."""
    sizes, steps = (inputs.shape[1], 256, 128, OTHER + 1), args.epochs * len(inputs) // 256
    layers = [rng.normal(0, (1 / rows) ** 0.5, (rows + 1, cols)).astype(np.float32) for rows, cols in pairwise(sizes)]
    moments = [(np.zeros_like(layer), np.full_like(layer, 1e-4)) for layer in layers]
    for step in range(steps):
        batch, rate = rng.integers(len(inputs), size=256), 0.003 * (1 - step / steps)
        *units, error = forward(layers, inputs[batch])
        error[np.arange(256), kinds[batch]] -= 1
        error[abs(error) < 1e-9] = 0
        for layer, below, (mean, square) in zip(layers[::-1], units[::-1], moments[::-1], strict=True):
            gradient = np.vstack([error.sum(axis=0), below.T @ error])
            error = error @ layer[1:].T * (below > 0)
            gradient += 1e-12  # or the moments of idle units sink to subnormal numbers, which are slow
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * (mean / np.sqrt(square + 1e-8) + 0.1 * layer)
    return layers


FONTS = usable_fonts()
MASKS = {kind: [glyph(kind) for _ in range(args.sheets // 2 + 1)] for kind in range(1, OTHER + 1)}
inputs, kinds = map(np.concatenate, zip(*(sheet() for _ in range(args.sheets)), strict=True))
kept = len(kinds) // 20
layers = fitted(inputs[kept:], kinds[kept:])
named = forward(layers, inputs[:kept])[-1].argmax(axis=1)
for kind in range(OTHER + 1):
    print(f"kind {kind}: {np.mean(named[kinds[:kept] == kind] == kind):.2%} of the unseen tiles are named right")
path = args.out / "msolve" / "formats" / "screenshots" / "glyphs.npz"
path.parent.mkdir(parents=True, exist_ok=True)
np.savez_compressed(path, *(layer.astype(np.float16) for layer in layers))

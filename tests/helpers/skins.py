"""Pictures of games in the looks that players meet, drawn in code.

A skin takes a grid of symbols, the number on the counter and a NumPy generator. The symbols are 0 to 8, ? for hidden
and F for a flag; a lost game also has * for a mine, ! for the fatal one and X for a wrong flag.
"""

from functools import cache
from typing import NamedTuple

import heldout_skin
import matplotlib
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from msolve.board import Minefield, Position, cells_of, count_around
from msolve.game import Game

BOLD, THIN = ("DejaVuSans-Bold", "DejaVuSansMono-Bold"), ("DejaVuSans", "cmss10", "Pillow")
BLOCKS = {  # boxes on a square of ten pixels: left, top, right and bottom, in hexadecimal
    "1": "5071 4178 3243 2344 289a",
    "2": "1091 01a2 0233 72a4 6495 4587 2657 0748 08aa",
    "3": "0092 71a4 3496 76a9 089a",
    "4": "2052 1244 04a6 609a",
    "5": "00a2 0234 0496 75a9 089a",
    "6": "1092 0139 0496 75a9 189a",
    "7": "00a2 72a4 6496 5688 487a",
    "8": "1092 0134 71a4 1496 0639 76a9 189a",
}
SEGMENTS = {"-": "g"} | dict(zip("01234", ["abcdef", "bc", "abdeg", "abcdg", "bcfg"], strict=True))
SEGMENTS |= dict(zip("56789", ["acdfg", "acdefg", "abc", "abcdefg", "abcdfg"], strict=True))


class Shot(NamedTuple):
    image: Image.Image
    box: tuple[int, int, int, int]


@cache
def font(name, size):
    if name == "Pillow":
        return ImageFont.load_default(size)
    return ImageFont.truetype(f"{matplotlib.get_data_path()}/fonts/ttf/{name}.ttf", size)


def pick(rng, *options):
    return options[rng.integers(len(options))]


def mix(colour, other, share):
    a, b = (np.array(ImageColor.getrgb(c)) for c in (colour, other))
    return "#" + bytes(np.rint(a + share * (b - a)).astype(np.uint8)).hex()


def hints(symbols, rng):
    """Now and then, a tint for a few hidden cells beside the clues."""
    cells = cells_of((symbols == "?") & (count_around(np.char.isdigit(symbols)) > 0))
    count = rng.integers(1, 5) if cells and rng.random() < 0.2 else 0
    return {pick(rng, *cells): pick(rng, "#20d020", "#f03030", "#f0e020") for _ in range(count)}


class Canvas:
    """A picture measured in cells from the grid's top left corner. Pillow draws hard edges, so it is drawn large."""

    def __init__(self, shape, cell, margins, colour, zoom=2):
        (self.rows, self.cols), self.zoom, self.unit = shape, zoom, cell * zoom
        left, top, right, bottom = (round(margin * cell) for margin in margins)
        self.box = (left, top, left + self.cols * cell, top + self.rows * cell)
        self.left, self.top, self.width = -left / cell, -top / cell, (self.box[2] + right) / cell
        self.image = Image.new("RGB", ((self.box[2] + right) * zoom, (self.box[3] + bottom) * zoom), colour)
        self.pen = ImageDraw.Draw(self.image)

    def at(self, x, y):
        return round((x - self.left) * self.unit), round((y - self.top) * self.unit)

    def rect(self, x, y, width, height, fill, radius=0, corners=None):
        (x0, y0), (x1, y1) = self.at(x, y), self.at(x + width, y + height)
        box = (x0, y0, max(x0, x1 - 1), max(y0, y1 - 1))
        self.pen.rounded_rectangle(box, int(radius * self.unit), fill, corners=corners)

    def disc(self, x, y, radius, fill):
        self.pen.ellipse([self.at(x - radius, y - radius), self.at(x + radius, y + radius)], fill)

    def polygon(self, x, y, points, fill):
        self.pen.polygon([self.at(x + dx, y + dy) for dx, dy in points], fill)

    def spokes(self, x, y, radius, width, fill, angles=(45, 135)):
        for angle in np.radians(angles):
            dx, dy = radius * np.cos(angle), radius * np.sin(angle)
            self.pen.line([self.at(x - dx, y - dy), self.at(x + dx, y + dy)], fill, max(1, round(width * self.unit)))

    def text(self, x, y, text, size, fill, face="DejaVuSans", align="m"):
        face = font(face, round(size * self.unit))
        left, top = self.at(x, y)
        self.pen.text((left, top - face.getbbox("1", anchor="ls")[1] / 2), text, fill, face, anchor=align + "s")

    def bevel(self, x, y, width, height, edge, light, face, dark):
        self.rect(x, y, width, height, dark)
        w, h = width - 1 / self.unit, height - 1 / self.unit
        self.polygon(x, y, [(0, 0), (w, 0), (w - edge, edge), (edge, h - edge), (0, h)], light)
        self.rect(x + edge, y + edge, width - 2 * edge, height - 2 * edge, face)

    def flag(self, x, y, cloth, pole, way=1):
        self.rect(x + 0.47 - 0.13 * way, y + 0.2, 0.07, 0.56, pole)
        self.rect(x + 0.36 - 0.13 * way, y + 0.73, 0.29, 0.08, pole)
        self.polygon(x + 0.5, y, [(-0.13 * way, 0.18), (0.3 * way, 0.36), (-0.13 * way, 0.54)], cloth)

    def mine(self, x, y, fill):
        self.spokes(x + 0.5, y + 0.5, 0.36, 0.07, fill, (0, 45, 90, 135))
        self.disc(x + 0.5, y + 0.5, 0.25, fill)

    def title(self, text, fill, ink):
        self.rect(self.left, self.top, self.width, 1.1, fill)
        self.text(self.left + 0.4, self.top + 0.55, text, 0.6, ink, align="l")
        self.text(self.left + self.width - 0.3, self.top + 0.55, "_ □ ✕", 0.6, ink, align="r")

    def shot(self):
        return Shot(self.image.reduce(self.zoom), self.box)


def seven_segments(canvas, x, y, number):
    canvas.rect(x, y, 39 / 16, 23 / 16, "#000000")
    bars = {"a": (6.5, 2), "b": (11, 6.7), "c": (11, 16.3), "d": (6.5, 21), "e": (2, 16.3), "f": (2, 6.7)}
    outline = np.array([(-4, 0), (-2.8, -1.2), (2.8, -1.2), (4, 0), (2.8, 1.2), (-2.8, 1.2)]) / 16
    for place, digit in enumerate(f"{np.clip(number, -99, 999):03}"):
        for name, (dx, dy) in (bars | {"g": (6.5, 11.5)}).items():
            points = outline if name in "adg" else outline[:, ::-1]
            fill = "#ff0000" if name in SEGMENTS[digit] else "#480000"
            canvas.polygon(x + (13 * place + dx - 0.3) / 16, y + (dy - 0.3) / 16, points, fill)


def bevelled(canvas, symbols, left, rng, greys, cloth, pole, write):
    """What the classic look and its copies share. `write(x, y, digit)` draws a clue."""
    (light, face, dark, floor), rows, cols = greys, canvas.rows, canvas.cols
    canvas.bevel(-0.75, -3.45, cols + 1.5, rows + 4.2, 3 / 16, light, face, dark)
    canvas.bevel(-3 / 16, -3 / 16, cols + 3 / 8, rows + 3 / 8, 3 / 16, dark, face, light)
    canvas.bevel(-3 / 16, -2.875, cols + 3 / 8, 2.31, 1 / 8, dark, face, light)
    seven_segments(canvas, 0.25, -2.44, left)
    seven_segments(canvas, cols - 2.69, -2.44, rng.integers(1000))
    canvas.bevel(cols / 2 - 0.75, -2.47, 1.5, 1.5, 1 / 8, light, face, dark)
    canvas.disc(cols / 2, -1.72, 0.5, "#ffff00")
    canvas.text(cols / 2, -1.78, "☹" if "!" in symbols else "☺", 1.35, "#000000")
    tints = hints(symbols, rng)
    for (y, x), symbol in np.ndenumerate(symbols):
        if symbol in "?F":
            canvas.bevel(x, y, 1, 1, 1 / 8, light, mix(face, tints.get((y, x), face), 0.4), dark)
        else:
            canvas.rect(x, y, 1, 1, dark)
            canvas.rect(x + 1 / 16, y + 1 / 16, 15 / 16, 15 / 16, "#ff0000" if symbol == "!" else floor)
        if symbol == "F":
            canvas.flag(x - 0.07, y, cloth, pole, way=-1)
            canvas.rect(x + 0.25, y + 0.72, 0.5, 0.1, pole)
        elif symbol in "*!X":
            canvas.mine(x + 0.03, y + 0.03, "#000000")
            canvas.rect(x + 6 / 16, y + 6 / 16, 1 / 8, 1 / 8, "#ffffff")
        elif symbol in BLOCKS:
            write(x, y, symbol)
        if symbol == "X":
            canvas.spokes(x + 0.53, y + 0.53, 0.5, 0.1, "#ff0000")
    return canvas.shot()


def classic(symbols, left, rng):
    side, face = pick(rng, 0.75, 0.95, 2.5), pick(rng, "#c0c0c0", "#bdbdbd", "#c6c6c6")
    page = pick(rng, "#ece9d8", "#ffffff", face)
    canvas = Canvas(symbols.shape, pick(rng, 16, 16, 32), (side, 5.75, side, side), page, zoom=1)
    canvas.title("Minesweeper", pick(rng, "#000080", "#0a5ae0", "#505050"), "#ffffff")
    canvas.text(canvas.left + 0.4, -4.05, "Game   Options   Help", 0.68, "#000000", align="l")
    inks = ["#0000ff", "#008000", "#ff0000", "#000080", "#800000", "#008080", "#000000", "#808080"]

    def write(x, y, digit):
        for box in BLOCKS[digit].split():
            x0, y0, x1, y1 = (int(place, 16) / 16 for place in box)
            canvas.rect(x + 3 / 16 + x0, y + 3 / 16 + y0, x1 - x0, y1 - y0, inks[int(digit) - 1])

    return bevelled(canvas, symbols, left, rng, ("#ffffff", face, "#808080", face), "#ff0000", "#000000", write)


def night(symbols, left, rng):
    margins = (rng.uniform(6, 8), 6.3, rng.uniform(1, 4), rng.uniform(2.3, 4))
    canvas = Canvas(symbols.shape, pick(rng, 20, 24, 28, 32), margins, pick(rng, "#202020", "#15191d", "#2a2a30"))
    canvas.title("Minesweeper Online", "#35363a", "#dddddd")
    canvas.text(-0.7, -4.3, "Beginner   Intermediate   Expert", 0.52, "#7fb4e8", align="l")
    for y, link in enumerate(["New game", "No guessing", "Ranking", "Top 100", "Statistics", "Chat (12)"]):
        canvas.text(canvas.left + 0.6, 1.3 * y - 3, link, 0.55, "#bbbbbb", align="l")
    canvas.text(-0.7, canvas.rows + 1.5, f"Game #{rng.integers(10**9)}", 0.52, "#999999", align="l")
    inks = ["#7cc7ff", "#66c266", "#ff7788", "#ee88ff", "#ddaa22", "#66cccc", "#999999", "#d0d8e0"]
    face, size, cast = pick(rng, *BOLD), rng.uniform(0.78, 0.9), pick(rng, "#404040", "#304860")
    greys = [mix(grey, cast, 0.15) for grey in ("#788088", "#4c545c", "#1e262e", "#384048")]

    def write(x, y, digit):
        canvas.text(x + 0.53, y + 0.53, digit, size, inks[int(digit) - 1], face)

    return bevelled(canvas, symbols, left, rng, greys, "#f75050", "#d8e0e8", write)


def lawn(symbols, left, rng):
    side, face, is_open = (
        pick(rng, 0, 0.6, 2),
        pick(rng, *BOLD),
        np.char.isdigit(symbols) | np.isin(symbols, ["*", "!"]),
    )
    canvas = Canvas(symbols.shape, pick(rng, 25, 30, 45), (side, 2 + side, side, side), pick(rng, "#ffffff", "#55565a"))
    middle, tints, edge = canvas.cols / 2, hints(symbols, rng), rng.uniform(0.06, 0.1)
    canvas.rect(0, -2, canvas.cols, 2, "#4a752c")
    canvas.rect(0.3, -1.45, 2, 0.9, "#ffffff", 0.15)
    canvas.text(1.3, -1, pick(rng, "Easy ▾", "Hard ▾"), 0.45, "#303030", face)
    canvas.flag(middle - 1.9, -1.5, "#f23607", "#f23607")
    canvas.text(middle - 0.9, -1, str(left), 0.65, "#ffffff", align="l")
    canvas.disc(middle + 1, -1, 0.38, "#f5c20c")
    canvas.text(middle + 1.6, -1, f"{rng.integers(1000):03}", 0.65, "#ffffff", align="l")
    canvas.text(canvas.cols - 0.6, -1, "✕", 0.7, "#ffffff")
    inks = ["#1976d2", "#388e3c", "#d32f2f", "#7b1fa2", "#ff8f00", "#0097a7", "#424242", "#9e9e9e"]
    for (y, x), symbol in np.ndenumerate(symbols):
        fill = (("#e5c29f", "#d7b899") if is_open[y, x] else ("#aad751", "#a2d149"))[(x + y) % 2]
        canvas.rect(x, y, 1, 1, mix(fill, tints[y, x], 0.35) if (y, x) in tints else fill)
        for row in range(max(y - 1, 0), min(y + 2, canvas.rows)):
            for col in range(max(x - 1, 0), min(x + 2, canvas.cols)):
                if is_open[y, x] and not is_open[row, col]:
                    size = (1 if col == x else edge, 1 if row == y else edge)
                    canvas.rect(x + (col > x) * (1 - edge), y + (row > y) * (1 - edge), *size, "#87af3a")
        if symbol in BLOCKS:
            canvas.text(x + 0.5, y + 0.5, symbol, 0.72, inks[int(symbol) - 1], face)
        elif symbol == "F":
            canvas.flag(x, y, "#f23607", "#e63307")
        elif symbol == "X":
            canvas.spokes(x + 0.5, y + 0.5, 0.38, 0.12, "#f23607")
        elif symbol in "*!":  # confetti colours, of which red is kept for the fatal mine
            fill = "#db3236" if symbol == "!" else pick(rng, "#4885ed", "#f4c20d", "#b648f2", "#48e6f1", "#008744")
            canvas.rect(x, y, 1, 1, fill)
            canvas.disc(x + 0.5, y + 0.5, 0.25, mix(fill, "#000000", 0.35))
    return canvas.shot()


def tiles(symbols, left, rng):
    page, ink = pick(rng, ("#f6f5f4", "#2e3436"), ("#fafafa", "#323232"), ("#303030", "#eeeeee"))
    canvas = Canvas(
        symbols.shape, pick(rng, *range(26, 44)), (rng.uniform(0.4, 2), 1.6, 4.4, rng.uniform(0.4, 1)), page
    )
    canvas.title("Mines", mix(page, ink, 0.12), ink)
    panel, flags, tints = canvas.cols + 2.2, np.isin(symbols, ["F", "X"]).sum(), hints(symbols, rng)
    canvas.flag(panel - 0.5, 0, ink, ink)
    canvas.text(panel, 1.4, f"{flags}/{left + flags}", 0.5, ink)
    canvas.text(panel, 2.6, "◷", 0.9, ink)
    canvas.text(panel, 3.5, f"{rng.integers(20):02}:{rng.integers(60):02}", 0.5, ink)
    for y, label in enumerate(["Pause", "Change Difficulty", "Start Over"]):
        canvas.rect(panel - 1.7, canvas.rows - 1.1 - 1.25 * y, 3.4, 1.1, mix(page, ink, 0.1), 0.12)
        canvas.text(panel, canvas.rows - 0.55 - 1.25 * y, label, 0.35, ink)
    fills = ["#dededc", "#ddfac3", "#ecedbf", "#eddab4", "#edc38a", "#f7a1a2", "#fea785", "#ff7d60", "#ff323c"]
    fills = dict(zip("012345678", fills, strict=True)) | {"*": "#888a85", "!": "#cc0000"}
    gap, radius, face = rng.uniform(0.025, 0.06), rng.uniform(0.05, 0.15), pick(rng, *BOLD, "Pillow")
    for (y, x), symbol in np.ndenumerate(symbols):
        fill = mix("#babdb6", tints[y, x], 0.35) if (y, x) in tints else fills.get(symbol, "#babdb6")
        canvas.rect(x + gap, y + gap, 1 - 2 * gap, 1 - 2 * gap, fill, radius)
        plain_mark(canvas, x, y, symbol, "#2e3436", face, 0.62)
    return canvas.shot()


def plain_mark(canvas, x, y, symbol, ink, face, size):
    if symbol in BLOCKS:
        canvas.text(x + 0.5, y + 0.5, symbol, size, ink, face)
    elif symbol in "FX":
        canvas.flag(x, y, ink, ink)
    elif symbol in "*!":
        canvas.mine(x, y, ink)
    if symbol == "X":
        canvas.spokes(x + 0.5, y + 0.5, 0.45, 0.08, "#e02020")


def phone_screen(symbols, left, rng, page):
    side = rng.uniform(0.2, 1)
    canvas = Canvas(
        symbols.shape, pick(rng, *range(30, 50)), (side, rng.uniform(2.8, 4), side, rng.uniform(2.4, 4)), page
    )
    middle, top = canvas.cols / 2, canvas.top
    canvas.text(0.2, top + 0.45, f"{rng.integers(24)}:{rng.integers(60):02}", 0.38, "#ffffff", align="l")
    canvas.text(canvas.cols - 0.2, top + 0.45, f"◢ ▮ {rng.integers(100)}%", 0.38, "#ffffff", align="r")
    canvas.text(0.5, top + 1.6, "←", 0.7, "#ffffff")
    canvas.mine(middle - 2.2, top + 1.1, "#ffffff")
    canvas.text(middle - 1.1, top + 1.6, str(left), 0.5, "#ffffff", align="l")
    canvas.text(middle + 1.5, top + 1.6, f"{rng.integers(9)}m {rng.integers(60)}s", 0.5, "#ffffff")
    canvas.rect(middle - 1.4, canvas.rows + 0.7, 2.8, 1.3, mix(page, "#ffffff", 0.15), 0.6)
    canvas.mine(middle - 1.15, canvas.rows + 0.85, "#dddddd")
    canvas.flag(middle + 0.15, canvas.rows + 0.85, "#dddddd", "#dddddd")
    return canvas


def phone(symbols, left, rng):
    page, face = pick(rng, "#212121", "#121212", "#1d2128", "#2b2b2b"), pick(rng, *THIN)
    accent, radius = pick(rng, "#d9a441", "#4f8fd0", "#58a88a", "#c9705f", "#8d7bc9"), rng.uniform(0.12, 0.25)
    canvas, tints, size = phone_screen(symbols, left, rng, page), hints(symbols, rng), rng.uniform(0.5, 0.65)
    hidden, is_open = np.pad(symbols == "?", 1), np.pad(np.char.isdigit(symbols), 1)
    line = mix(page, "#ffffff", rng.uniform(0.12, 0.25))
    for (y, x), symbol in np.ndenumerate(symbols):
        up, down, before, after = hidden[y, x + 1], hidden[y + 2, x + 1], hidden[y + 1, x], hidden[y + 1, x + 2]
        if symbol == "?":
            corners = (not (up or before), not (up or after), not (down or after), not (down or before))
            canvas.rect(x, y, 1, 1, mix(accent, tints.get((y, x), accent), 0.45), radius, corners)
        elif not symbol.isdigit():
            fill = "#c62828" if symbol == "!" else mix(page, accent if symbol == "*" else "#ffffff", 0.35)
            canvas.rect(x + 0.07, y + 0.07, 0.86, 0.86, fill, radius)
        else:
            if is_open[y + 1, x]:
                canvas.rect(x - 0.015, y + 0.22, 0.03, 0.56, line)
            if is_open[y, x + 1]:
                canvas.rect(x + 0.22, y - 0.015, 0.56, 0.03, line)
        plain_mark(canvas, x, y, symbol, "#ffffff", face, size)
    return canvas.shot()


def slate(symbols, left, rng):
    page, face = pick(rng, "#16181c", "#000000", "#20242a"), pick(rng, *THIN, BOLD[0])
    floor, cover = mix(page, "#c8d4e0", rng.uniform(0.06, 0.1)), mix(page, "#c8d4e0", rng.uniform(0.3, 0.45))
    canvas, tints, faint = phone_screen(symbols, left, rng, page), hints(symbols, rng), rng.uniform(0.06, 0.12)
    for (y, x), symbol in np.ndenumerate(symbols):
        fill = "#b03030" if symbol == "!" else cover if symbol in "?FX" else floor
        canvas.rect(x, y, 1, 1, mix(fill, "#000000", faint if fill == cover else 0.35))
        canvas.rect(x + 0.02, y + 0.02, 0.96, 0.96, mix(fill, tints.get((y, x), fill), 0.3))
        plain_mark(canvas, x, y, symbol, "#f4f4f4", face, 0.6)
    return canvas.shot()


SKINS = {skin.__name__: skin for skin in (classic, night, lawn, tiles, phone, slate, heldout_skin.heldout)}


def draw(position, skin_name, rng, *, minefield=None, fatal=None):
    """A picture of the position or, with the minefield and the `fatal` cell, of the game lost there."""
    symbols = np.array([list(row) for row in str(position).splitlines()])
    if fatal is not None:
        symbols[minefield.mask & (symbols == "?")] = "*"
        symbols[~minefield.mask & (symbols == "F")] = "X"
        symbols[fatal] = "!"
    return Shot(*SKINS[skin_name](symbols, position.mines - len(position.flags), rng))


def played(rules, rng):
    """A position from a random stage of a game, and its minefield. The player is tidy, and lucky in every guess."""
    last = tuple(int(rng.integers(side)) for side in rules.shape)
    order = rng.random(rules.shape)  # `deal` would load Numba
    for cell in [last, *rules.protected(last)]:
        order[cell] = 1
    minefield = Minefield(order < np.sort(order, axis=None)[rules.mines])
    game, goal = Game(minefield), rng.uniform(0.05, 1) * rules.safe_cells
    game.open(last)
    while True:
        clues, hidden = game.position.clues, game.position.hidden
        known = hidden & (count_around(count_around(hidden) == clues) > 0)
        safe = hidden & ~known & (count_around(count_around(known) == clues) > 0)
        if game.opened >= goal:
            break
        choices = np.argwhere(safe if safe.any() else hidden & ~minefield.mask)
        last = choices[np.argmin(np.hypot(*(choices - last).T) + 3 * rng.random(len(choices)))]
        game.open(last)
        if game.won:
            break
    flags = cells_of(known & (rng.random(rules.shape) < pick(rng, 0, rng.random(), 1)))
    wrong = cells_of(hidden & ~minefield.mask & (count_around(~hidden) > 0))
    if flags and wrong and rng.random() < 0.15:
        flags.append(pick(rng, *wrong))
    return Position(clues, rules.mines, flags), minefield

"""A skin that the screenshot reader is measured on, and never tuned to. Whoever works on the reader should not look."""

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

THEMES = [  # page, frame, hidden, its rim, open
    ("#f3ead3", "#6b4423", "#b5793f", "#8a5526", "#fbf4e0"),
    ("#e3eef5", "#1f3f66", "#4f86c6", "#35639b", "#f5f9fc"),
    ("#f6e6ea", "#5e2a47", "#b8648a", "#8f4468", "#fff7f4"),
]
INKS = ["#22509a", "#2c7038", "#b02c24", "#5a2c88", "#8a4a10", "#14707a", "#202020", "#666666"]


def heldout(symbols, left, rng):
    page, frame, cover, rim, floor = THEMES[rng.integers(len(THEMES))]
    (rows, cols), cell = symbols.shape, 2 * int(rng.integers(24, 40))
    x0, y0 = 2 * int(rng.uniform(0.5, 1.2) * cell), 2 * int(rng.uniform(1.3, 1.6) * cell)
    x1, y1 = x0 + cols * cell, y0 + rows * cell
    image = Image.new("RGB", (x1 + x0, y1 + 2 * cell), page)
    pen = ImageDraw.Draw(image)
    path = f"{matplotlib.get_data_path()}/fonts/ttf/{rng.choice(['DejaVuSerif-Bold', 'STIXGeneralBol'])}.ttf"
    large, small = ImageFont.truetype(path, int(0.72 * cell)), ImageFont.truetype(path, int(0.45 * cell))
    pen.rectangle((0, 0, image.width, 1.2 * cell), frame)
    pen.text((image.width / 2, 0.6 * cell), "Sapper's Garden", page, large, "mm")
    pen.text((x0, 1.7 * cell), "New   Undo   Hint   Scores", frame, small, "lm")
    pen.text((x0, y1 + 1.1 * cell), f"Mines left: {left}", frame, small, "lm")
    pen.text((x1, y1 + 1.1 * cell), f"Time {rng.integers(10)}:{rng.integers(60):02}", frame, small, "rm")
    pen.rounded_rectangle((x0 - cell // 4, y0 - cell // 4, x1 + cell // 4, y1 + cell // 4), cell // 5, frame)
    pen.rectangle((x0, y0, x1, y1), floor)
    for (row, col), symbol in np.ndenumerate(symbols):

        def at(*places, corner=(x0 + col * cell, y0 + row * cell)):
            return [corner[i % 2] + place * cell for i, place in enumerate(places)]

        pen.rectangle(at(0, 0, 1, 1), "#f0a030" if symbol == "!" else floor, "#cfc6b8", 1)
        if symbol in "?FX":
            pen.rounded_rectangle(at(0.04, 0.04, 0.96, 0.96), cell // 8, rim)
            pen.rounded_rectangle(at(0.04, 0.04, 0.96, 0.85), cell // 8, cover)
            pen.line(at(0.18, 0.14, 0.82, 0.14), page, 1)
        if symbol in "FX":
            pen.line(at(0.33, 0.22, 0.33, 0.76), "#ffffff", cell // 14)
            pen.polygon(at(0.35, 0.22, 0.76, 0.22, 0.64, 0.37, 0.76, 0.52, 0.35, 0.52), "#ffdd44")
        elif symbol in "*!":
            pen.ellipse(at(0.2, 0.3, 0.74, 0.84), "#25252a")
            pen.line(at(0.55, 0.4, 0.68, 0.2, 0.8, 0.22), "#25252a", cell // 14)
        elif symbol in "12345678":
            pen.text(at(0.5, 0.75), symbol, INKS[int(symbol) - 1], large, "ms")
        if symbol == "X":
            pen.line(at(0.15, 0.15, 0.85, 0.85), "#200000", cell // 10)
            pen.line(at(0.85, 0.15, 0.15, 0.85), "#200000", cell // 10)
    return image.reduce(2), (x0 // 2, y0 // 2, x1 // 2, y1 // 2)

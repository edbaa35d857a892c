"""A replay as an animated GIF."""

import io
import math
import os
from collections.abc import Iterator

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from msolve.board import Cell
from msolve.errors import MsolveError
from msolve.game import Game, Replay
from msolve.output import write_whole
from msolve.viz import boards, faces, glyphs, scenes, style

# Milliseconds on screen.
_SAFE_MOVE, _GUESS, _ENDING = 120, 1200, 3000
# Frames of each kind, at most; a longer game skips evenly.
_SAFE_FRAMES, _GUESS_FRAMES = 40, 40
_MOST_PIXELS = 1200  # on the longer side


def save_gif(replay: Replay, path: str | os.PathLike[str], speed: float = 1) -> None:
    """Hurry through the safe moves, rest on the guesses with their odds, and end on the mines."""
    style.check_path(path, ("gif",))
    if not isinstance(speed, int | float) or not 0.1 <= speed <= 100:
        raise MsolveError(f"speed must be a number from 0.1 to 100, not {speed!r}")
    images, durations = [], []
    with matplotlib.style.context("default"):
        canvas = FigureCanvasAgg(Figure())
        palette = _image(_swatch(), canvas).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
        for scene, duration in frames(replay):
            # With one palette for all, and a colour to spare for "unchanged", a frame stores only its differences.
            images.append(_image(scene, canvas).quantize(palette=palette, dither=Image.Dither.NONE))
            durations.append(max(round(duration / speed), 20))  # browsers slow anything shorter down
    content = io.BytesIO()
    images[0].save(content, "gif", save_all=True, append_images=images[1:], duration=durations, loop=0)
    write_whole(path, content.getvalue())


def frames(replay: Replay) -> Iterator[tuple[scenes.Scene, int]]:
    """Each picture, and its time on screen."""
    total = len(replay.moves)
    shown = {total - 1}
    for guess, most in ((False, _SAFE_FRAMES), (True, _GUESS_FRAMES)):
        steps = [step for step, move in enumerate(replay.moves) if move.guess == guess]
        shown.update(steps[:: math.ceil(len(steps) / most) or 1])
    game = Game(replay.minefield)
    for click in replay._clicks(game):
        if not shown.isdisjoint(click.steps):
            scene = scenes.of_click(replay, replay._flagged(game.position, click.steps.start), click)
            yield scene, _GUESS if replay.moves[click.steps[-1]].guess else _SAFE_MOVE
    yield scenes.of_replay(replay), _ENDING


def _swatch() -> scenes.Scene:
    """Every colour that a frame can have."""
    every_face = np.resize([*faces.CLUES, "safe", "mine", "blast", *faces.CHANCES[::2]], (8, 8))
    return scenes.Scene(every_face, "Move", {mark: [Cell(1, col)] for col, mark in enumerate(glyphs.RINGS)})


def _image(scene: scenes.Scene, canvas: FigureCanvasAgg) -> Image.Image:
    figure = canvas.figure
    figure.clear()
    ax = boards.fit_axes(figure, scenes.Scene(scene.faces, ""))  # all frames have one size, whatever they say
    figure.set_dpi(min(boards.SCREEN_DPI, _MOST_PIXELS / max(figure.get_size_inches())))
    boards.draw(scene, ax)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
    return image.convert("RGB")

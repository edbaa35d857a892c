"""Pictures of Brainfuck Minesweeper: a leaderboard, and a round with its players in step."""

import io
import math
import os
from dataclasses import replace
from itertools import pairwise
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

from msolve.brainfuck.machine import Run
from msolve.brainfuck.standings import Round
from msolve.output import ROUND_FORMATS, write_whole
from msolve.viz import boards, charts, scenes, style
from msolve.wording import plural

_FRAMES = 30  # at most
_FRAME_TIME, _LAST_FRAME_TIME = 350, 3000  # milliseconds
_PANEL, _HEADING = 4.4, 0.4  # inches: the longer side of a board, and the room above all boards
_ENDING_COLOURS = {"halted": style.PALETTE[0], "limit": style.PALETTE[4], "killed": style.PALETTE[6]}


def plot_leaderboard(table: pd.DataFrame, title: str, ax: Axes | None) -> Axes:
    """Scores; beside them the endings, unless the caller gave the axes."""
    if ax is None:
        width, height = charts.names_size(table["program"])
        figure, (ax, beside) = pyplot.subplots(
            1, 2, figsize=(10 + width, 1.8 + 1.1 * height), sharey=True, width_ratios=(3, 2), layout="constrained"
        )
        figure.suptitle(title)
        _draw_endings(table, beside)
    else:
        ax.set_title(title)
    texts = [f"{row.score:.4g}, clears {row.clear_rate:.1%}" for row in table.itertuples()]
    charts.interval_rows(ax, table["program"], table["score"], table["score_low"], table["score_high"], texts)
    return charts.finish(ax, "x", xlabel="mean score, with its 95% interval")


def _draw_endings(table: pd.DataFrame, ax: Axes) -> None:
    rounds, before = table[list(_ENDING_COLOURS)].sum(axis=1), 0
    for ending, colour in _ENDING_COLOURS.items():
        share = table[ending] / rounds
        ax.barh(range(len(table)), share, 0.5, before, color=colour, label=ending)
        before += share
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.97), ncols=3, frameon=False)
    charts.finish(ax, "x", percent="x", xlabel="share of rounds")


def plot_round(played: Round, step: int | None, figure: Figure | None = None, since: int = -1) -> Figure:
    """A board for each player, in load order. Those whose game was over at step `since` leave a transparent gap."""
    runs = played.runs
    last = max(run.steps for run in runs.values())
    step = last if step is None else min(step, last)
    shape = np.array(next(iter(runs.values())).minefield.shape)
    down, across = shape * min(_PANEL / shape.max(), 0.3)
    seat_width, seat_height = max(across, 2.7) + 0.5, down + 0.8
    columns = len(runs) if len(runs) <= 3 else math.ceil(math.sqrt(len(runs)))
    rows = math.ceil(len(runs) / columns)
    width, height = columns * seat_width, rows * seat_height + _HEADING
    figure = figure or pyplot.figure()
    figure.clear()
    figure.set(size_inches=(width, height), layout_engine="none", frameon=since < 0)  # fixed places keep frames still
    figure.suptitle(f"Round {played.number}, step {step:,}", y=1 - 0.1 / height)
    _blank(figure, 0, height - _HEADING, width, _HEADING)
    for seat, (name, run) in enumerate(runs.items()):
        if run.steps <= since:
            continue
        left, bottom = seat % columns * seat_width, (rows - 1 - seat // columns) * seat_height
        _blank(figure, left, bottom, seat_width, seat_height)
        inches = left + (seat_width - across) / 2, bottom + 0.3, across, down
        ax = figure.add_axes(tuple(np.divide(inches, (width, height) * 2)))
        scene = scene_at(run, step)
        boards.draw(scene, ax, key=False)
        ax.set_title(f"{style.plain(name)}\n{scene.title}", fontsize=9.5, pad=3)
    return figure


def _blank(figure: Figure, left: float, bottom: float, width: float, height: float) -> None:
    place: dict[str, Any] = {"transform": figure.dpi_scale_trans, "zorder": -1, "in_layout": False}
    figure.add_artist(Rectangle((left, bottom), width, height, color=figure.get_facecolor(), linewidth=0, **place))


def scene_at(run: Run, step: int) -> scenes.Scene:
    """A player's board and state after that many steps. Mines show once its game is over."""
    position = run.position(step)
    tiles = "cleared" if (opened := int((~position.hidden).sum())) == run.safe_cells else plural(opened, "tile")
    if step < run.steps:
        return replace(scenes.of_board(position), title=f"{tiles}, running")
    return scenes.of_ending(position, run.minefield, run.fatal, f"{tiles}, {run.ending} at step {run.steps:,}")


def frame_steps(played: Round) -> list[int]:
    """The start, and then evenly many of the steps at which a board changes, up to the last."""
    changes = np.unique(
        np.concatenate([[0, run.steps, *run.opened_at[run.opened_at > 0]] for run in played.runs.values()])
    )
    return changes[np.unique(np.linspace(0, len(changes) - 1, _FRAMES).round().astype(int))].tolist()


def save_round(played: Round, path: str | os.PathLike[str]) -> None:
    canvas = FigureCanvasAgg(Figure(dpi=boards.SCREEN_DPI))
    with matplotlib.style.context("default"):
        if style.check_path(path, ROUND_FORMATS) != "gif":
            return style.save(plot_round(played, None, canvas.figure), path)
        images: list[Image.Image] = []
        for since, step in pairwise([-1, *frame_steps(played)]):  # finished players are drawn only once
            plot_round(played, step, canvas.figure, since)
            canvas.draw()
            image = Image.fromarray(np.array(canvas.buffer_rgba()))
            images.append(Image.alpha_composite(images[-1], image) if images else image)
    content, times = io.BytesIO(), [_FRAME_TIME] * (len(images) - 1) + [_LAST_FRAME_TIME]
    images[0].save(content, "gif", save_all=True, append_images=images[1:], duration=times, loop=0)
    write_whole(path, content.getvalue())

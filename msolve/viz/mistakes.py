"""The picture of a move that a diagnosis has found."""

from dataclasses import replace

from msolve.inference.analysis import analyze
from msolve.lab.gaps.worst import Mistake
from msolve.viz import scenes


def scene_of(mistake: Mistake) -> scenes.Scene:
    """The odds around both moves. A first click has none, as the rules may protect it."""
    position = mistake.position
    scene = scenes.of_board(position) if position.hidden.all() else scenes.of_analysis(analyze(position, "sweep"), None)
    return replace(
        scene, title=" ".join(mistake._lines()), marks={"clicked": [mistake.cell], "alternative": [mistake.other]}
    )

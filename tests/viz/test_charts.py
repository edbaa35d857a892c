"""Charts keep their room and their grammar, whatever the names and the numbers."""

import pytest

import msolve

RULES, QUIET = msolve.Rules(width=5, height=5, mines=1), {"workers": 1, "progress": False}
LONG = {"prefers corners unless the frontier is wide, for $5 or $6, " * 2: "safest", "x" * 90: "random"}


def titles(ax):
    return ax.figure.get_suptitle() + ax.get_title()


@pytest.mark.parametrize(
    "draw",
    [
        lambda: msolve.compare(RULES, LONG, 20, **QUIET).plot(),
        lambda: msolve.compare(RULES, LONG, 20, **QUIET).plot(kind="difference"),
        lambda: msolve.compare(RULES, LONG, 20, **QUIET).plot(kind="losses"),
        lambda: msolve.sweep(RULES, LONG, 20, mines=[1, 2], **QUIET).plot(),
        lambda: msolve.sweep(RULES, LONG, 20, mines=[1, 2], **QUIET).plot(x="strategy"),
    ],
)
def test_a_long_name_leaves_the_chart_its_room_and_stays_on_the_figure(draw):
    figure = draw().figure
    figure.draw_without_rendering()
    for ax in figure.axes:
        assert ax.bbox.width / figure.dpi > 4
        assert ax.bbox.height / figure.dpi > 2
    assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners())


def test_one_game_and_one_mine_are_singular():
    assert "1 game, " in titles(msolve.simulate(RULES, "safest", 1, **QUIET).plot())
    assert "1 game each" in titles(msolve.compare(RULES, ["safest", "random"], 1, **QUIET).plot())
    swept = titles(msolve.sweep(RULES, "safest", 1, size=[(5, 5), (6, 6)], mines=[1], **QUIET).plot())
    assert ("1 game a point" in swept, "1 mine," in swept) == (True, True)

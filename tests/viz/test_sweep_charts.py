import msolve


def test_a_series_never_joins_two_densities_because_a_small_board_has_fewer():
    """On 4x4, the first two densities are both 2 mines."""
    grid = {"size": [(4, 4), (16, 16)], "density": [0.1, 0.13, 0.25]}
    ax = msolve.sweep(msolve.Rules.beginner(), "safest", 5, **grid, workers=1, progress=False).plot(x="size")
    names = [text.get_text() for text in ax.get_legend().texts]
    points = {name: len(line.get_xdata()) for name, line in zip(names, ax.lines, strict=True)}
    assert points == {"density 11.3%": 2, "density 12.9%": 1, "density 25.0%": 2}

"""The strategies from the literature, against their definitions worked out over all layouts."""

import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pytest
from commands import cli, experiment
from reference import guess_positions, position_of

import msolve
from msolve import MsolveError, Rules
from msolve.board import cells_of, count_around, neighbours
from msolve.lab.published import PUBLISHED

POSITIONS = guess_positions(40)


def by_clue(layouts, cell):
    """The layouts in which the cell is safe, by what it shows."""
    parts = defaultdict(list)
    for field in layouts:
        if not field.mask[cell]:
            parts[field.clues[cell]].append(field)
    return list(parts.values())


def freed(layouts, hidden, cell):
    return int((hidden & ~np.any([field.mask for field in layouts], axis=0)).sum()) - 1


def tu_score(letter, position, layouts, cell):
    parts, hidden = by_clue(layouts, cell), position.hidden
    safe = sum(map(len, parts))
    wins = hidden.sum() - 1 == position.mines
    return {
        "P": lambda: safe,
        "S": lambda: sum(len(part) for part in parts if wins or freed(part, hidden, cell)),
        "E": lambda: sum(len(part) * freed(part, hidden, cell) for part in parts),
        "Q": lambda: round(-sum(len(part) / safe * math.log(len(part) / safe) for part in parts), 7),
        "F": lambda: -np.abs(np.argwhere(~hidden) - cell).max(axis=1).min(),
    }[letter]()


@pytest.mark.parametrize(("filters", "endgame"), [("PSEQ", 0), ("EQ", 0), ("FP", 0), ("S", 0), ("", 60), ("QF", 60)])
def test_tu_draws_among_the_cells_that_its_filters_keep(filters, endgame):
    strategy, drawn, allowed = msolve.strategy("tu", filters=filters, endgame=endgame), 0, 0
    for position, layouts in POSITIONS:
        kept = [cell for cell in cells_of(position.hidden) if by_clue(layouts, cell)]
        if len(layouts) <= endgame:
            kept = msolve.analyze(position).endgame().best_cells
        for letter in filters:
            scores = [tu_score(letter, position, layouts, cell) for cell in kept]
            kept = [cell for cell, score in zip(kept, scores, strict=True) if score == max(scores)]
        analysis = msolve.analyze(position, "sweep")
        chosen = {msolve.advise(position, strategy, analysis=analysis, seed=seed).cell for seed in range(12)}
        assert chosen <= set(kept), position
        drawn, allowed = drawn + len(chosen), allowed + len(kept)
    assert drawn > 0.8 * allowed > len(POSITIONS)


def minesolve_options(hidden, layouts):
    openable = hidden & ~np.all([field.mask for field in layouts], axis=0)
    interior = openable & (count_around(~hidden) == 0)
    fewest = sorted(cells_of(interior), key=lambda cell: len(list(neighbours(cell, hidden.shape))))
    return cells_of(openable & ~interior) + fewest[:1]


def survivors(hidden, layouts, cell, clicks):
    """In how many layouts the best play survives so many clicks, of which this cell is the first."""
    after, total = hidden.copy(), 0
    after[cell] = False
    for part in by_clue(layouts, cell):
        options = minesolve_options(after, part) if clicks > 1 else []
        total += max((survivors(after, part, other, clicks - 1) for other in options), default=len(part))
    return total


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_minesolve_survives_the_most_layouts(depth):
    for position, layouts in POSITIONS[: 40 if depth < 3 else 15]:
        hidden, options = position.hidden, minesolve_options(position.hidden, layouts)
        merits = [[survivors(hidden, layouts, cell, clicks) for clicks in (depth, 1)] for cell in options]
        chosen = msolve.advise(position, msolve.strategy("minesolve", depth=depth)).cell
        assert chosen == options[merits.index(max(merits))], position


def test_studholme_takes_the_solutions_of_the_frontier_as_equally_likely():
    """On one component, its solutions are the distinct frontiers of the layouts."""
    kinds = Counter()
    for position, layouts in guess_positions(120):
        analysis = msolve.analyze(position)
        frontier, interior = analysis.frontier, position.hidden & ~analysis.frontier & ~analysis.mine_mask
        if analysis.components.max() == 0:
            risks = np.unique([field.mask[frontier] for field in layouts], axis=0).mean(axis=0)
            outside = max((position.mines - len(analysis.mines) - risks.sum()) / max(interior.sum(), 1e-9), 0.01)
            is_sealed = np.ptp([field.mask[frontier].sum() for field in layouts]) == 0
            is_sealed &= not count_around(interior)[frontier].any()
            cell, inward = msolve.advise(position, "studholme").cell, interior.any() and outside < risks.min() - 1e-9
            kinds[inward and not is_sealed] += 1
            if inward and not is_sealed:
                corners = [it for it in product(*((0, side - 1) for side in position.shape)) if interior[it]]
                assert cell in (corners or cells_of(interior)), position
            else:
                assert cell == cells_of(frontier)[risks.round(9).argmin()], position
    assert min(kinds[True], kinds[False]) >= 5


def test_studholme_guesses_at_once_where_nothing_can_inform_it():
    """The mines in the third column wall off a 50/50."""
    position = position_of(["?3?20001?????", "?3?20001?????"], 5)
    assert msolve.advise(position, "studholme").cell == (0, 0)
    assert msolve.advise(position, "safest").risk < 0.5


def test_dssp_starts_anywhere_and_else_plays_as_single_clue():
    rules = Rules(width=3, height=2, mines=1)
    results = msolve.simulate(rules, "dssp", 40)
    assert len({results.replay(game).moves[0].cell for game in range(40)}) == 6
    cornered = msolve.compare(Rules.beginner(), ["single-clue", msolve.strategy("dssp", random_start=0)], 200)
    assert "exactly the same games" in str(cornered)


@pytest.mark.parametrize(
    "figure", [it for it in PUBLISHED if it.rules.width < 16], ids=lambda it: f"{it.strategy.name}-{it.win_rate}"
)
def test_small_boards_give_the_published_win_rates(figure):
    score = "expected" if figure.strategy.deduction == "exact" else "wins"
    results = msolve.simulate(figure.rules, figure.strategy, 600, score=score, workers=1)
    assert results.win_rate == pytest.approx(figure.win_rate, abs=np.ptp(results.interval))


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("tu", {"filters": "PX"}, "some of the letters PSEQF"),
        ("tu", {"filters": "PP"}, "each at most once"),
        ("tu", {"filters": 3}, "some of the letters"),
        ("tu", {"endgame": 2.5}, "a whole number"),
        ("minesolve", {"depth": 4}, "from 1 to 3"),
    ],
)
def test_bad_parameters(name, settings, message):
    with pytest.raises(MsolveError, match=message):
        msolve.strategy(name, **settings)


def test_a_sweep_marks_the_published_figures(tmp_path):
    swept = msolve.sweep(Rules.expert(), "minesolve", 100, score="expected", parameters={"depth": [1, 2]})
    marks = [
        np.column_stack(line.get_data()).tolist()
        for line in swept.plot(published=True).lines
        if line.get_fillstyle() == "none"
    ]
    assert marks == [[[2, pytest.approx(0.40272)]], [[1, pytest.approx(0.39002)]]]
    names = [text.get_text() for text in swept.plot(published="all").get_legend().get_texts()]
    assert "tu(filters=PS), published (second hand)" in names
    with pytest.warns(UserWarning, match="no figure has been published"):
        msolve.sweep(Rules.expert(), "safest", 5, mines=[99]).plot(published=True)
    assert cli("sweep --strategy=tu --over=filters=P,PS --games=3 --published --plot=marks.png").text
    assert (tmp_path / "marks.png").exists()


def test_the_experiment(tmp_path):
    experiment("literature --games=3 --workers=1", tmp_path)
    table = pd.read_csv(tmp_path / "data" / "literature.csv")
    assert list(table["published"]) == pytest.approx([figure.win_rate for figure in PUBLISHED])

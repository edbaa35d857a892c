"""The 3BV of minefields, against clicking through them, and that of a run's games, against their replays."""

import numpy as np
import pytest

import msolve
from msolve import Game, Minefield, MsolveError, Position, Replay, Results, Rules
from msolve.board import cells_of

RULES = Rules(width=8, height=6, mines=8, first_click="opening")
QUIET = {"games": 30, "seed": 4, "workers": 1, "progress": False}


def fewest_clicks(field):
    """Zeros first, as each opens its whole area and that area's rim."""
    game = Game(field)
    cells = sorted(cells_of(~field.mask), key=lambda cell: field.clues[cell])
    return sum(bool(game.open(cell)) for cell in cells if not game.won)


def anywhere(analysis, rng):
    cells = cells_of(analysis.position.hidden)
    return cells[rng.integers(len(cells))]


def replayed(results):
    return [fewest_clicks(results.replay(game).minefield) for game in results.frame.game]


@pytest.mark.quick
def test_three_bv_is_the_fewest_clicks_that_win():
    rng = np.random.default_rng(3)
    for density in np.linspace(0, 1, 200) ** 2:
        field = Minefield(rng.random(rng.integers(1, 12, 2)) < density)
        assert field.three_bv == fewest_clicks(field), field
    assert Minefield.parse("...*\n....\n....\n*...").three_bv == 1  # zeros that meet at a corner are one opening


@pytest.mark.parametrize(
    ("board", "strategy", "how"),
    [
        (RULES, "best", {}),
        (RULES, "safest", {"start": (5, 2), "score": "expected"}),
        (RULES, "dssp", {}),
        (RULES, anywhere, {}),
        (Rules(width=8, height=6, mines=8, first_click="any"), "dssp", {}),
        (Position.parse("01????\n12????\n??????\n??????", 6), "safest", {}),
    ],
)
def test_results_give_the_three_bv_of_the_boards_played(board, strategy, how):
    results = msolve.simulate(board, strategy, **QUIET, **how)
    assert results.three_bv.tolist() == replayed(results)


def test_results_of_another_program():
    starts = [(game % 6, game % 8) for game in range(10)]
    fields = [msolve.deal(RULES, start, seed=4, game=game) for game, start in enumerate(starts)]
    replays = [msolve.play(field, "safest", start) for field, start in zip(fields, starts, strict=True)]
    fields.append(msolve.deal(RULES, (0, 0), seed=4, game=10))
    Results.from_replays(RULES, "bot", 4, [*replays, Replay(fields[-1], (), False, "timeout")]).save("run")
    assert Results.load("run").three_bv.tolist() == list(map(fewest_clicks, fields))


def test_a_loaded_run_needs_no_code_unless_that_chose_the_start():
    tweak = msolve.tweak("dssp", lambda analysis, rng, advice: None)
    for folder, strategy, start in [("tweak", tweak, None), ("fixed", anywhere, (2, 2))]:
        results = msolve.simulate(RULES, strategy, start=start, out=folder, **QUIET)
        assert Results.load(folder).three_bv.tolist() == replayed(results)
    msolve.simulate(RULES, anywhere, out="own", **QUIET)
    with pytest.raises(MsolveError, match="where anywhere starts"):
        _ = Results.load("own").three_bv


def test_a_heuristic_that_has_changed_is_noticed():
    order = [0]
    results = msolve.simulate(RULES, lambda analysis, rng: cells_of(analysis.position.hidden)[order[0]], **QUIET)
    order[0] = -1
    with pytest.raises(MsolveError, match="went differently"):
        _ = results.three_bv

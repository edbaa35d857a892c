"""A name stands for what really plays: versions, and records that nobody can play."""

from dataclasses import replace

import pytest

import msolve
from msolve import MsolveError, Position, Results, Rules, Strategy, strategy

RULES = Rules.beginner()
USES = [
    lambda it: msolve.simulate(RULES, it, 1),
    lambda it: msolve.compare(RULES, ["safest", it], 1),
    lambda it: msolve.advise(Position([[-1, -1]], 1), it),
    lambda it: msolve.play(msolve.deal(RULES, (0, 0)), it),
    lambda it: msolve.tweak(it, lambda analysis, rng, advice: None),
]


def test_choosing_a_version():
    assert [strategy("best", version=version).version for version in (None, 2, "2", 3)] == ["3", "2", "2", "3"]
    assert strategy("best", version=2).parameters == strategy("best", narrow_layouts=0).parameters
    assert strategy("lookahead", version=2) == strategy("lookahead")
    with pytest.raises(MsolveError, match="plays version 2 and 3 of best, not 1"):
        strategy("best", version=1)
    with pytest.raises(MsolveError, match="together with its other settings"):
        strategy(strategy("best", effort=2), version=2)


@pytest.mark.parametrize("use", USES)
def test_a_record_made_by_hand_is_refused(use):
    with pytest.raises(MsolveError, match=r"Strategy\('best'\) is only a record.*use msolve.strategy"):
        use(Strategy("best"))
    with pytest.raises(MsolveError, match="no strategy 'mine'"):
        use(replace(strategy("best"), name="mine"))
    with pytest.raises(MsolveError, match="deduction of the built-in strategy safest is fixed"):
        use(replace(strategy("safest"), deduction="none"))


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("name", ["my bot", "random", "best"])
def test_the_player_of_outside_games_is_refused(use, name):
    Results.from_replays(RULES, name, 0, [msolve.simulate(RULES, "safest", 1).replay(0)]).save("run")
    with pytest.raises(MsolveError, match=f"{name} played outside msolve"):
        use(Results.load("run").strategy)


def test_a_function_with_a_built_in_name_is_not_taken_for_it():
    def safest(analysis, rng):
        return msolve.board.cells_of(analysis.position.hidden)[-1]

    msolve.simulate(RULES, strategy(safest, version=1), 5, out="run")
    with pytest.raises(MsolveError, match="holds no code"):
        Results.load("run").replay(0)
    with pytest.raises(MsolveError, match='kind "heuristic", not "built-in"'):
        msolve.simulate(RULES, "safest", 5, out="run")

"""msolve replay"""

import sys
from fractions import Fraction

import pytest
from commands import cli
from PIL import Image
from reference import all_layouts, position_of

import msolve
from msolve import Rules

SMALL = Rules(width=4, height=4, mines=4)
SETUP = ["--width", 4, "--height", 4, "--mines", 4, "--seed", 5]


def run(*arguments):
    done = cli("replay", *arguments)
    return done.json if "--json" in arguments else done.text


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return folder, msolve.simulate(SMALL, "safest", games=12, seed=5, out=folder, workers=1, progress=False)


def test_it_is_the_simulated_game_with_true_odds(stored):
    folder, results = stored
    assert 0 < results.wins < results.games
    for row in results.frame.itertuples():
        report = run(*SETUP, "--strategy", "safest", "--game", row.game, "--json")
        assert report == run(folder, "--game", row.game, "--json")
        assert (report["won"], report["guesses"], report["fatal"] is None) == (row.won, row.guesses, row.won)
        if row.won:
            continue
        layouts = all_layouts(position_of(report["position"], 4))
        assert report["fatal"]["cell"] == report["moves"][-1]["cell"]
        assert report["fatal"]["mine"]
        assert report["alternatives"]
        for choice in [report["fatal"], *report["alternatives"]]:
            r, c = choice["cell"]
            assert choice["risk"] == pytest.approx(Fraction(sum(int(one.mask[r, c]) for one in layouts), len(layouts)))
            assert choice["mine"] == (report["minefield"][r][c] == "*")
        wins = [round(choice["win_chance"], 9) for choice in report["alternatives"]]
        assert wins == sorted(wins, reverse=True)


def test_without_a_number_it_shows_the_first_loss(stored, tmp_path):
    folder, results = stored
    text = run(folder, "--plot", tmp_path / "a.png", "--gif", tmp_path / "a.gif")
    assert text == run(*SETUP, "--strategy", "safest")
    game = results.frame.query("not won").game.min()
    replay = results.replay(game)
    assert text.startswith(f"Game {game} of seed 5: safest")
    assert f"fatal guess {tuple(replay.moves[-1].cell)}" in " ".join(text.split())
    with Image.open(tmp_path / "a.png") as plot, Image.open(tmp_path / "a.gif") as gif:
        assert (plot.format, gif.n_frames) == ("PNG", len(replay.moves) + 1)


def test_a_needless_guess_is_explained():
    rules = Rules.beginner()
    frame = msolve.simulate(rules, "single-clue", games=30, workers=1, progress=False).frame
    game = frame.game[frame.loss == "safe cell existed"].min()
    assert "is safe because of" in run("--level", "beginner", "--strategy", "single-clue", "--game", game)


@pytest.mark.parametrize("answers", ["for i in range(480): print(i % 30, i // 30 * 5 % 16)", "print('pardon?')"])
def test_a_refereed_game(answers, tmp_path):
    bot = [sys.executable, "-c", f"{answers}\nimport sys; sys.stdout.flush(); sys.stdin.read()"]
    limits = ["--first-turn-ms", "30000", "--turn-ms", "30000"]
    assert cli("codingame referee --games 1", *limits, "--out", tmp_path / "run", "--", *bot).status == 0
    replay = msolve.Results.load(tmp_path / "run").replay(0)
    assert replay.loss in run(tmp_path / "run", "--gif", tmp_path / "a.gif")
    report = run(tmp_path / "run", "--json")
    assert [tuple(move["cell"]) for move in report["moves"]] == [move.cell for move in replay.moves]
    assert (report["fatal"] is None) == ("pardon" in answers)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--game", -1], "game must be"),
        (["--gif", "a.png"], "must end in .gif"),
        (["--plot", "a.gif"], "must end in .png"),
        (["nowhere"], "does not exist"),
        (["RUN", "--seed", 1], "decides --seed"),
        (["RUN", "--set", "effort=2"], "decides --set"),
        (["RUN", "--game", 12], "game 12 is not among"),
        (["RUN", "--strategy", "random"], "were played with"),
        (["--width", 2, "--height", 1, "--mines", 1, "--strategy", "safest"], "none of the first"),
    ],
)
def test_bad_input_is_one_line(arguments, cause, stored):
    assert cli("replay", *(stored[0] if word == "RUN" else word for word in arguments)).is_refusal(cause)

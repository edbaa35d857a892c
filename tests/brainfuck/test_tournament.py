import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from commands import cli, experiment
from PIL import Image
from scipy import stats

from msolve import MsolveError, Rules, brainfuck
from msolve.viz.brainfuck import frame_steps, scene_at

SMALL = ["--level", "beginner"]


@pytest.fixture(scope="module")
def result():
    return brainfuck.tournament(["runner", "solver", "one-one"], Rules.beginner(), rounds=40, seed=5, limit=10**6)


def test_every_game_is_the_solo_game(result):
    assert len(result.frame) == 120
    for game in result.frame.itertuples():
        field = brainfuck.deal(Rules.beginner(), seed=5, game=game.round)
        run = brainfuck.run(brainfuck.example(game.program), *field, limit=10**6)
        assert game[3:] == (run.ending, run.steps, run.opened, run.cleared, run.score)
        assert result.round(game.round).runs[game.program] == run


def test_leaderboard(result):
    table = result.leaderboard
    assert (table["program"].tolist(), table["rank"].tolist()) == (["solver", "one-one", "runner"], [1, 2, 3])
    for row in table.itertuples():
        games = result.frame[result.frame["program"] == row.program]
        interval = stats.t.interval(0.95, 39, games["score"].mean(), stats.sem(games["score"]))
        assert (row.score_low, row.score_high) == pytest.approx(interval)
        assert (row.clears, row.killed) == (games["cleared"].sum(), (games["ending"] == "killed").sum())
        assert row.halted + row.limit + row.killed == 40


def test_scoring_can_be_replaced(result):
    quickest = result.rescore(lambda outcome: -outcome.steps)
    assert quickest.leaderboard["program"].iloc[-1] == "solver"
    assert result.leaderboard["program"][0] == "solver"
    tied = brainfuck.tournament({"a": ".", "b": ""}, rounds=2, scoring=lambda outcome: outcome.cleared)
    assert tied.leaderboard["rank"].tolist() == [1, 1]


@pytest.mark.parametrize("scoring", [lambda _: 1 / 0, lambda _: "1", lambda _: np.nan, lambda _: 10**400, 3])
def test_bad_scoring(result, scoring):
    with pytest.raises(MsolveError, match="scoring"):
        str(result.rescore(scoring))


def test_broken_programs_are_reported_and_the_others_play(tmp_path):
    with pytest.warns(UserWarning, match="does not play"):
        played = brainfuck.tournament({"bad": "[", "good": ".", "lost": tmp_path / "no.bf"}, rounds=1)
    assert played.leaderboard["program"].tolist() == ["good"]
    assert list(played.refused) == ["bad", "lost"]
    assert "bad did not play: unmatched '[' at line 1, column 1" in str(played)
    assert json.loads(json.dumps(played.to_dict(), allow_nan=False))["leaderboard"][0]["score_low"] is None


@pytest.mark.parametrize(
    ("programs", "settings", "message"),
    [
        ([], {}, "none was given"),
        ({"a": "]"}, {}, "a: unmatched"),
        ("solver", {}, "a list"),
        ([3], {}, "a list"),
        (["runner"], {"rounds": 0}, "rounds"),
        (["runner"], {"workers": 0}, "workers"),
        (["runner"], {"rules": "expert"}, "Rules"),
    ],
)
def test_bad_tournaments(programs, settings, message):
    with pytest.raises(MsolveError, match=message):
        brainfuck.tournament(programs, **settings)


def test_names_stay_apart(tmp_path):
    paths = [tmp_path / name for name in ("a.bf", "a.b", "c.bf")]
    for path in paths:
        path.write_text(".")
    names = brainfuck.tournament([*paths, "runner", "runner"], rounds=1).frame["program"].tolist()
    assert names == [str(paths[0]), str(paths[1]), "c", "runner", "runner (2)"]


def test_names_stay_text(tmp_path):
    played = brainfuck.tournament({r"=<b>$\oops$": "."}, Rules.beginner(), rounds=2)
    assert "&lt;b&gt;" in played._repr_html_()
    played.to_csv(tmp_path / "games.csv")
    assert pd.read_csv(tmp_path / "games.csv")["program"][0].startswith("'=")
    for figure in (played.plot().figure, played.round().plot()):
        figure.canvas.draw()
        plt.close(figure)


def test_a_replay_keeps_the_players_in_step(result):
    played = result.round(0)
    steps, solver = frame_steps(played), played.runs["solver"]
    assert steps == sorted(set(steps))
    assert (steps[0], steps[-1]) == (0, solver.steps)
    midway = {name: scene_at(run, 50_000) for name, run in played.runs.items()}
    assert midway["solver"].title == f"{(solver.opened_at == 1).sum()} tiles, running"
    assert "mine" not in midway["solver"].faces
    assert "blast" in midway["runner"].faces


def test_run_command(tmp_path):
    (tmp_path / "field.txt").write_text("...*\n....\n...*\n")
    (tmp_path / "p.bf").write_text(".\n+++>-<.")
    status, out, _ = cli(
        "brainfuck run", "p.bf", "--field", "field.txt", "--start", "1,0", "--trace", "--plot", "end.png"
    )
    assert status == 0
    assert " ".join(out.splitlines()[1].split()).startswith("step 8 2:7 . x=3 y=0 hits a mine")
    assert out.endswith("Killed at step 8 with 9 of 10 tiles; score 450.0\n")
    assert Image.open(tmp_path / "end.png").width > 100


def test_run_command_as_json(result):
    _, out, err = cli("brainfuck run", "solver", *SMALL, "--seed=5", "--round=3", "--json", "--trace", "--events=2")
    report, run = json.loads(out), result.round(3).runs["solver"]
    assert (report["steps"], report["start"], len(report["trace"])) == (run.steps, list(run.start), 2)
    assert "the trace goes on" in err


def test_tournament_command(tmp_path):
    (tmp_path / "broken.bf").write_text("+]")
    (tmp_path / "mine.bf").write_text(cli("brainfuck example", "one-one")[1])
    (tmp_path / "score.py").write_text("def tiles(outcome):\n    return outcome.opened\n")
    files = ["--plot=chart.svg", "--replay=round.gif", "--csv=games.csv", "--scoring=score.py:tiles"]
    status, out, err = cli(
        "brainfuck tournament", "broken.bf", "mine.bf", "runner", *SMALL, "--rounds=5", "--json", *files
    )
    report = json.loads(out)
    assert (status, list(report["refused"]), report["scoring"]) == (0, ["broken"], "tiles")
    assert all(row["score"] == row["opened"] for row in report["leaderboard"])
    assert "broken does not play: unmatched ']' at line 1, column 2" in err
    assert Image.open(tmp_path / "round.gif").n_frames > 2
    assert len(pd.read_csv(tmp_path / "games.csv")) == 10
    assert "<svg" in (tmp_path / "chart.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run missing.bf", "cannot read missing.bf"),
        ("run broken.bf", "broken.bf: unmatched '['"),
        ("run solver --width 300", "at most 256x256"),
        ("run solver --start 1,1", "--start needs --field"),
        ("run solver --field field.txt --seed 1", "--field takes the place"),
        ("run solver --field field.txt --start 0,2", "must be a zero"),
        ("run solver --plot board.txt", "must end in"),
        ("tournament broken.bf", "no program can play"),
        ("tournament solver --scoring score", "file.py:name"),
        ("tournament solver --replay r.gif --round 1000", "--round must be from 0 to 999"),
    ],
)
def test_bad_commands(tmp_path, arguments, message):
    (tmp_path / "broken.bf").write_text("[")
    (tmp_path / "field.txt").write_text("...*\n....\n")
    assert cli(f"brainfuck {arguments}").is_refusal(message)


@pytest.mark.parametrize(("name", "rows"), [("brainfuck_leaderboard", 15), ("brainfuck_speed", 3)])
def test_experiments(name, rows, tmp_path):
    experiment(f"{name} --games=1 --seed=1", tmp_path)
    assert len(pd.read_csv(tmp_path / "data" / f"{name}.csv")) == rows

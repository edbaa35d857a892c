"""Reviews against brute force, and as text, charts and commands."""

import io
import json
import pickle
import tracemalloc
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import isnan, prod

import ms_toollib
import numpy as np
import pandas as pd
import pytest
from commands import cli, experiment
from reference import ROOT, all_layouts
from replay_files import NAME, evf, rawvf, script

from msolve import Game, Minefield, Move, MsolveError, Position, Replay, Rules, analyze, deal, play, review, simulate
from msolve.board import Cell, cells_of, neighbours
from msolve.reviews import guesses
from msolve.viz import Board, animation, scenes

EXAMPLE = ROOT / "data" / "examples" / "game.rawvf"
QUIET = {"workers": 1, "progress": False}


def read(field, *gestures, header=""):
    return Replay.read(io.BytesIO(rawvf(field, script(*gestures), header)))


def careless_game(seed):
    """Random clicks on a tiny board, most of them lucky. Every move claims that it was no guess."""
    rng = np.random.default_rng(seed)
    field = deal(Rules(width=4, height=3, mines=3), (0, 0), seed=seed)
    game, cells = Game(field), [Cell(0, 0)]
    while game.open(cells[-1]) and not game.over:
        options = cells_of(game.position.hidden & ~(field.mask & (rng.random() < 0.8)))
        cells.append(options[rng.integers(len(options))])
    return Replay(field, tuple(Move(cell, False) for cell in cells), game.won)


@cache
def wins(layouts, cell=None):
    """How many of the layouts perfect play wins, perhaps after opening `cell`. Only what tells them apart matters."""
    if cell is not None:
        clues = {field.clues[cell] for field in layouts if not field.mask[cell]}
        return sum(wins(tuple(it for it in layouts if not it.mask[cell] and it.clues[cell] == clue)) for clue in clues)
    shown = np.array([np.where(field.mask, -1, field.clues) for field in layouts])
    telling = (shown != shown[0]).any(axis=0)
    free = telling & (shown >= 0).all(axis=0)
    return max((wins(layouts, cell) for cell in cells_of(free)[:1] or cells_of(telling)), default=1)


def test_every_column_against_brute_force():
    seen = set()
    for replay in map(careless_game, range(14)):
        graded = review(replay)
        assert graded.frame.iloc[0, :4].tolist() == [0, 0, 0.0, "first click"]
        for step, move in list(enumerate(graded.frame.itertuples()))[1:]:
            position, cell = replay.position(step), (move.row, move.col)
            layouts = tuple(all_layouts(position))
            risks = np.mean([field.mask for field in layouts], axis=0)
            safe = cells_of(position.hidden & (risks == 0))
            verdict = "proven" if cell in safe else "needless guess" if safe else "forced guess"
            assert (move.verdict, move.risk) == (verdict, pytest.approx(risks[cell]))
            seen.add(verdict)
            if verdict == "proven":
                assert move.method is move.proof is None
                continue
            lost = Fraction(wins(layouts) - wins(layouts, cell), len(layouts))
            assert (move.given_away, move.low, move.high, move.method) == (*[float(lost)] * 3, "exact")
            other = int(move.alternative_row), int(move.alternative_col)
            rivals = [rival for rival in cells_of(position.hidden) if rival != cell]
            assert other in rivals
            assert wins(layouts, other) == max(wins(layouts, rival) for rival in rivals)
            assert move.alternative_risk == pytest.approx(risks[other])
            if safe:
                assert other == graded.explain(step).cell in safe
                assert move.proof.startswith(f"{other} is safe because")
        assert graded.summary["survival"] == pytest.approx(prod(1 - graded.frame.risk))
        assert graded.summary["luck"] == pytest.approx(graded.frame.risk.sum() - (not replay.won))
    assert len(seen) == 3


def test_a_strategy_guesses_where_it_says_and_exact_deduction_never_needlessly():
    needless = 0
    for game in range(6):
        field = deal(Rules.expert(), (0, 0), game=game)
        replay = play(field, "safest", (0, 0))
        verdicts = review(replay).verdicts
        assert verdicts[1:] == tuple("forced guess" if guess else "proven" for _, guess in replay.moves[1:])
        needless += review(play(field, "single-clue", (0, 0))).summary["needless_guesses"]
    assert needless


@pytest.mark.parametrize(
    ("replay", "risk"),
    [
        (lambda field: play(field, "safest", (4, 4)), 0),
        (lambda field: play(pickle.loads(pickle.dumps(field)), "safest", (4, 5)), 0),
        (lambda field: play(field, "safest", (0, 0)), 10 / 81),
        (lambda field: play(Minefield(field.mask), "safest", (4, 4)), 10 / 81),
        (lambda _: play(Minefield([[0, 0]]), "safest", (0, 0)), 0),
        (lambda _: simulate(Rules.beginner(), "safest", 1, **QUIET).replay(0), 0),
        (lambda _: simulate(Rules.beginner("any"), "safest", 1, **QUIET).replay(0), 10 / 81),
        (lambda field: read(field, ("open", *cells_of(field.mask)[0])), 10 / 81),
    ],
)
def test_a_first_click_is_a_guess_just_where_nothing_makes_it_safe(replay, risk):
    replay = replay(deal(Rules.beginner("opening"), (4, 4)))
    graded, board = review(replay), Board(replay)
    assert (replay.moves[0].guess, graded.verdicts[0] == "forced guess") == (risk > 0, risk > 0)
    assert graded.summary["forced_guesses"] == replay.guesses
    assert graded.frame.risk[0] == board.analysis.probabilities[replay.moves[0].cell] == pytest.approx(risk)
    for title in (board._view["title"], scenes.of_replay(replay, 0).title):
        assert ("guess" in title, "12.3% risk" in title) == (risk > 0, risk > 0)


def test_a_chord_is_one_click_judged_before_it():
    field = Minefield.parse("*..*\n....\n...*")
    replay = read(field, ("open", 1, 1), ("flag", 0, 0), ("middle", 1, 1), ("open", 0, 3))
    graded = review(replay)
    chord = graded.frame[graded.frame.chord]
    assert chord.verdict.tolist() == ["same chord"] * 6 + ["forced guess"]  # one by one, most would be proven
    assert chord.risk.tolist() == pytest.approx([0] * 6 + [7 / 8])
    assert [move.guess for move in replay.moves] == [False] * 7 + [True] * 2
    assert graded.summary["forced_guesses"] + graded.summary["needless_guesses"] == replay.guesses == 2
    (line,) = (line for line in str(graded).splitlines() if "chord" in line)
    assert line.split()[2:9] == ["chord", "on", "(1,", "1)", "forced", "guess", "87.5%"]
    titles = [scene.title for scene, _ in animation.frames(replay)]
    assert (
        titles[1]
        == replay.plot(step=3).get_title().replace("\n", " ")
        == "Moves 2 to 8 of 9: forced guess, a chord on (1, 1), 87.5% risk"
    )
    assert len(titles) == 4
    last = np.mean([layout.mask[0, 3] for layout in all_layouts(replay.position(-1))])
    assert graded.summary["luck"] == pytest.approx(7 / 8 + last - 1)


def test_the_risk_of_a_chord_on_two_flags():
    field = Minefield.parse("**..\n....\n...*")
    replay = read(field, ("open", 1, 1), ("flag", 0, 0), ("flag", 2, 2), ("middle", 1, 1))
    assert review(replay).summary["survival"] == pytest.approx(1 / 28)  # one of the pairs of eight neighbours
    assert isnan(review(replace(replay, flags=())).summary["survival"])


@pytest.mark.filterwarnings("ignore:the clicks neither")
def test_chords_on_random_flags_against_brute_force():
    seen, rng = set(), np.random.default_rng(0)
    for seed in range(60):
        before = careless_game(seed)
        field, step = before.minefield, min(3, len(before.moves) - 1)
        position, clue = before.position(step), before.moves[step - 1].cell
        around = [cell for cell in neighbours(clue, field.shape) if position.hidden[cell]]
        if not step or len(around) <= field.clues[clue]:
            continue
        flags = [around[index] for index in rng.permutation(len(around))[: field.clues[clue]]]
        opens = (("open", *cell) for cell, _ in before.moves[:step])
        replay = read(field, *opens, *(("flag", *flag) for flag in flags), ("middle", *clue))
        graded, layouts = review(replay), tuple(all_layouts(position))
        survivors = tuple(it for it in layouts if not any(it.mask[cell] for cell in around if cell not in flags))
        chord = graded.frame[graded.frame.chord]
        assert chord.risk.sum() == pytest.approx(1 - len(survivors) / len(layouts))
        assert [move.guess for move in replay.moves] == graded.frame.verdict.str.contains("guess").tolist()
        seen.add((chord.verdict.iloc[-1], replay.result == "lost"))
        if survivors != layouts:
            assert chord.given_away.iloc[-1] == (wins(layouts) - (wins(survivors) if survivors else 0)) / len(layouts)
    assert len(seen) == 4


@pytest.mark.parametrize("mode", ["Lucky", "NG", "UPK", "Something new"])
def test_a_mode_with_other_odds_has_no_figure_that_rests_on_them(mode):
    clicks = Minefield.parse("*..\n...\n..*"), ("open", 1, 1), ("open", 0, 1), ("open", 2, 2)
    usual, other = (review(read(*clicks, header=header), 2, **QUIET) for header in ("", f"Mode: {mode}"))
    assert other.verdicts == ("forced guess" if mode == "UPK" else "first click", *usual.verdicts[1:])
    figures = ["risk", "alternative_risk", "given_away"]
    assert (usual.frame[figures][1:].count().sum(), other.frame[figures][1:].count().sum()) == (6, 0)
    board = Board(other.replay)
    board._act("step", None, 1)
    shown = [board._view["title"], board._about(Cell(0, 1))["text"], *scenes.of_replay(other.replay, 1).faces.flat]
    assert "%" not in str(other) + "".join(shown)
    assert np.isnan([other.summary["luck"], other.summary["survival"]]).all()
    assert [words in str(other) for words in ("Luck:", "given away", "do not apply")] == [False, False, True]


@pytest.mark.filterwarnings("ignore:the clicks neither")
def test_an_opening_that_a_flag_cuts_short_is_solved_once_it_is_whole():
    clicks = [("flag", 0, 2), ("open", 0, 0), ("open", 0, 4), ("flag", 0, 2), ("open", 0, 2)]
    summaries = [review(read(Minefield.parse("......*."), *clicks[:count])).summary for count in (2, 3, 5)]
    assert [(summary["solved_three_bv"], summary["three_bv"]) for summary in summaries] == [(0, 2), (0, 2), (1, 2)]


def test_a_review_keeps_no_board_for_each_guess():
    field = Minefield(np.indices((200, 200)).sum(axis=0) % 2 == 1)
    replay = Replay(field, tuple(Move((row, row), False) for row in range(3, 200, 4)), False)
    review(replay)  # loads the kernels
    tracemalloc.start()
    graded = review(replay)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert graded.verdicts.count("forced guess") == 49
    assert peak < 5 * field.mask.size * 8  # five arrays of odds


def test_playouts_are_labelled_and_their_interval_holds_the_exact_answer(monkeypatch):
    replay = Replay.read(EXAMPLE)
    exact = review(replay).frame.iloc[-1]
    monkeypatch.setattr(guesses, "_ENDGAME_LAYOUTS", 1)
    assert isnan(review(replay).frame.iloc[-1].given_away)
    graded = review(replay, 150, **QUIET)
    estimate = graded.frame.iloc[-1]
    assert (exact.method, estimate.method) == ("exact", "playouts")
    assert 0 < estimate.low < exact.given_away < estimate.high
    assert f"({100 * estimate.low:.1f} to {100 * estimate.high:.1f})" in str(graded)


def test_past_the_budget_a_move_is_right_or_ungraded():
    replay = play(deal(Rules.expert("opening"), (3, 3), game=1), "safest", (3, 3))
    full, poor = review(replay), review(replay, 2, budget=60, **QUIET)
    graded = poor.frame.verdict.notna()
    assert poor.frame.verdict[graded].tolist() == full.frame.verdict[graded].tolist()
    assert poor.frame.risk.isna().tolist() == (~graded).tolist()
    assert 0 < poor.summary["ungraded"] == (~graded).sum() < len(graded) / 4  # single clues still prove most
    assert isnan(poor.summary["luck"])
    assert "Not graded" in str(poor)
    assert "not graded" in poor.plot().get_legend_handles_labels()[1]


def test_speed_as_another_program_measures_it():
    replay = Replay.read(EXAMPLE)
    clicks = script(*(("open", *cell) for cell, _ in replay.moves))
    video = ms_toollib.EvfVideo(raw_data=list(evf(replay.minefield, clicks, 3, summary=0)))
    video.parse()
    video.analyse()
    video.current_time = 1e6
    summary = review(replay).summary
    assert summary["solved_three_bv"] == video.bbbv_solved < summary["three_bv"]
    assert summary["speed"] == pytest.approx(video.bbbv_solved / 40.6)


def test_the_chart_has_each_move_at_its_time_and_risk():
    graded = review(Replay.read(EXAMPLE))
    lines = {line.get_label(): line.get_xydata().tolist() for line in graded.plot().lines}
    for verdict, moves in graded.frame.groupby("verdict"):
        assert lines[verdict] == moves[["seconds", "risk"]].to_numpy().tolist()
    assert lines["hit a mine"] == [[40.6, pytest.approx(1 / 3)]]


def test_a_game_without_moves_and_wrong_arguments():
    graded = review(Replay(Minefield([[0, 1]]), (), False, "timeout"))
    assert (len(graded.frame), graded.summary["luck"], graded.plot().get_xlabel()) == (0, 0, "move")
    assert "0 moves" in graded._repr_html_()
    with pytest.raises(MsolveError, match=r"see Replay\.read"):
        review(str(EXAMPLE))
    with pytest.raises(MsolveError, match="its verdict is 'first click'"):
        review(Replay.read(EXAMPLE)).explain(0)


@pytest.mark.filterwarnings("ignore:the clicks neither")
def test_several_files_give_one_table_in_which_names_stay_text(tmp_path):
    name, field = "=$x_^$.evf", Minefield.parse("*..\n...\n..*")
    (tmp_path / name).write_bytes(evf(field, script(("open", 1, 1), ("open", 0, 1)), 4, summary=0, mode=5))
    done = cli("review --csv games.csv --plot games.svg", name, EXAMPLE)
    rows = [line.split() for line in done.text.splitlines()[3:5]]
    assert [row[-9:-7] for row in rows] == [["3x3/2", "abandoned"], ["16x16/40", "lost"]]
    assert f"{name}: The game was played in a no-guess mode" in done.text
    assert pd.read_csv("games.csv").file.tolist() == [f"'{name}", str(EXAMPLE)]
    assert name in (tmp_path / "games.svg").read_text()
    first, second = cli("review --json", name, EXAMPLE).json
    assert (first["file"], first["moves"][1]["risk"], len(second["moves"])) == (name, None, 75)
    assert NAME.decode() not in done.text + str(first)


@pytest.mark.filterwarnings("always:the clicks neither")
def test_a_damaged_file_among_many_is_reported_and_the_rest_are_reviewed(tmp_path):
    (tmp_path / "cut.rawvf").write_bytes(EXAMPLE.read_bytes()[:-3])
    done = cli("review --csv games.csv cut.rawvf", EXAMPLE, "none.avf")
    assert (done.status, done.out.splitlines()[0]) == (2, "1 game, 0 won")
    assert [line.split(": ")[1] for line in done.err.splitlines()] == ["cut.rawvf", "none.avf"]
    assert pd.read_csv("games.csv").file.tolist() == [str(EXAMPLE)]
    (tmp_path / "short.rawvf").write_bytes(b"".join(EXAMPLE.read_bytes().splitlines(keepends=True)[:40]))
    assert cli("review short.rawvf", EXAMPLE).err.startswith("msolve: short.rawvf: the clicks neither win nor lose")
    assert [game["file"] for game in json.loads(cli("review --json cut.rawvf", EXAMPLE).out)] == [str(EXAMPLE)]


@pytest.mark.quick
def test_bad_input_is_one_line(tmp_path):
    (tmp_path / "cut.rawvf").write_bytes(EXAMPLE.read_bytes()[:-3])
    assert cli("review cut.rawvf").is_refusal("cut.rawvf: line")
    assert cli("review none.avf").is_refusal("none.avf: No such file")
    assert cli("review .").is_refusal("directory")
    assert cli("review a b --playouts 5").is_refusal("give one file")
    assert cli("review a --plot a.txt").is_refusal("must end in")


def test_a_strategy_is_reviewed_by_the_replay_command():
    line = "replay --level beginner --strategy dssp --review"
    found = cli(f"{line} --json").json
    fatal = found["review"]["moves"][-1]
    assert (fatal["mine"], fatal["risk"]) == (True, pytest.approx(found["fatal"]["risk"]))
    assert bool(analyze(Position.parse("\n".join(found["position"]), 10)).safe) == (
        fatal["verdict"] == "needless guess"
    )
    assert f"{found['review']['summary']['needless_guesses']} needless" in cli(line).text


def test_the_experiment(tmp_path):
    experiment("review_cost --games=1", tmp_path)
    assert pd.read_csv(tmp_path / "data" / "review_cost.csv").player.tolist() == ["best", "reckless"]


def test_the_clicks_that_rebuild_a_position_are_no_guesses():
    position = Position.parse("1???1\n?????\n2???1", 4)
    replay = simulate(position, "safest", 1, workers=1, progress=False).replay(0)
    graded = review(replay)
    assert graded.verdicts[:5] == ("first click",) * 4 + ("proven",)
    board = Board(graded.replay)
    for step in range(4):
        board._act("step", None, step)
        assert "risk" not in board._view["title"]
    assert (graded.summary["forced_guesses"], graded.summary["needless_guesses"]) == (replay.guesses, 0)


@pytest.mark.parametrize("no_guess", [True, "repair"])
def test_a_no_guess_deal_has_no_luck(no_guess):
    field = deal(Rules.beginner(), (0, 0), no_guess=no_guess)
    reviewed = review(play(field, "random", (0, 0)))
    assert "dealt to need no guess" in str(reviewed)
    assert isnan(reviewed.summary["luck"])

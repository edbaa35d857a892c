"""The CodinGame referee, against well-behaved and unruly programs."""

import json
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest
from commands import cli
from reference import ROOT

import msolve
from msolve import MsolveError, Rules, codingame
from msolve.codingame.protocol import read_points

RULES = Rules.expert("opening")
PATIENT = {"first_turn_ms": 60_000, "turn_ms": 60_000}
PRELUDE = """
import os, subprocess, sys, time
def read():
    return [input().split() for _ in range(16)]
def say(*words, end="\\n"):
    print(*words, end=end, flush=True)
"""
FIRST_HIDDEN = """
while True:
    board = read()
    say(*next((x, y) for y in range(16) for x in range(30) if board[y][x] == "?"))
"""
COMMAND = [sys.executable, "-m", "msolve", "codingame"]


def program(source):
    return [sys.executable, "-I", "-S", "-c", PRELUDE + textwrap.dedent(source)]


def one_game(source, **settings):
    return codingame.referee(program(source), 1, **PATIENT | settings)


def winning_lines(game=0):
    """Answers that clear a game of seed 0 from (x, y) = (5, 2), as only someone who sees the mines could."""
    play, lines = msolve.Game(RULES, game=game), ["5 2"]
    play.open((2, 5))
    for cell in msolve.board.cells_of(~play.minefield.mask):
        if not play.over and play.open(cell):
            lines.append(f"{cell.col} {cell.row}")
    return lines


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("3 4", [(3, 4)]),
        ("  3   4  \t", [(3, 4)]),
        ("open 3 at 4 flags 5 6 7", [(3, 4), (5, 6)]),
        ("+3 -0004", [(3, -4)]),
        ("3\t4", []),
        ("3,4", []),
        ("3.0 4 1_0", []),
        (f"{2**31} 3 {'9' * 5000} 4", [(3, 4)]),
    ],
)
def test_answers_are_parsed_as_the_puzzle_parses_them(line, points):
    assert read_points(line) == points


def test_the_input_is_the_labs_board_in_the_puzzles_format(tmp_path):
    seen = tmp_path / "seen"
    one_game(
        f"""
        text = "".join(input() + "\\n" for _ in range(16))
        say(20, 7)
        open({str(seen)!r}, "w").write(text + "".join(input() + "\\n" for _ in range(16)))
        """,
        seed=9,
    )
    game = msolve.Game(RULES, seed=9)
    game.open((7, 20))
    rows = ["?" * 30] * 16 + str(game.position).replace("0", ".").splitlines()
    assert seen.read_text() == "".join(" ".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "source",
    [
        "for line in LINES: read(); say(line)",
        "for line in LINES: read(); say(' ', line, 'hello 0 0 29 15 7 ', end='\\r\\n')",
        "for line in LINES: read(); say(line, end='\\r'); time.sleep(0.001); say()",
        "for line in LINES: read(); print('x' * 100_000, file=sys.stderr); say(line)",
        "say('\\n'.join(LINES)); sys.stdin.read()",
        "for line in ['5 2'] * (600 - len(LINES)) + LINES: read(); say(line)",
        "for line in LINES[:-1] + [LINES[-1] + ' 30 0']: read(); say(line)",
    ],
    ids=["plain", "flags and words", "split line end", "talkative", "surplus lines", "all 600 turns", "last flag off"],
)
def test_ways_to_win(source):
    results = one_game(f"LINES = {winning_lines()}\n{source}")
    assert results.verdicts == {"won": 1}
    assert results.replay(0).won
    assert results.frame.opened[0] == 381


@pytest.mark.parametrize(
    ("source", "verdict", "detail"),
    [
        ("", "crashed", "turn 1: it exited with status 0"),
        ("read(); say(3, 3); read(); 1 / 0", "crashed", "stderr: ZeroDivisionError"),
        ("os.kill(os.getpid(), 9)", "crashed", "signal 9"),
        ("sys.exit('\\x1b[2J')", "crashed", "stderr: \\x1b[2J"),
        ("read(); say('hello 3')", "bad output", "'hello 3'"),
        ("read(); say()", "bad output", "fewer than two integers"),
        ("read(); os.write(1, bytes(range(128, 256)) + b'\\n')", "bad output", "fewer than two integers"),
        ("read(); say('3 3\\nthinking'); read(); say(0, 0)", "bad output", "turn 2"),
        ("read(); say(3, 16)", "out of range", "x = 3, y = 16"),
        ("read(); say(3, 3, -1, 0)", "out of range", "x = -1, y = 0"),
        ("while True: read(); say(3, 3)", "turn limit", "after 600 turns"),
        ("while True: os.write(1, b'3' * 9999)", "stdout flood", "turn 1"),
        ("while True: os.write(1, b'3 3\\n' * 9999)", "stdout flood", "over 1 MB"),
    ],
)
def test_forfeits(source, verdict, detail):
    results = one_game(source)
    assert results.verdicts == results.losses == {verdict: 1}
    assert detail in results.forfeits[verdict]
    assert results.forfeits[verdict] in str(results)
    assert results.replay(0).loss == verdict


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("time.sleep(999)", "timeout"),
        ("say(3, 3, end=''); time.sleep(999)", "timeout"),
        ("say('3 3\\n' * 500); time.sleep(999)", "input not read"),
        ("while True: os.write(2, b'x' * 65536)", "stderr flood"),
        ("os.close(1); time.sleep(999)", "crashed"),
        ("subprocess.Popen(['sleep', '999'])", "crashed"),
    ],
)
def test_forfeits_that_show_when_the_time_is_up(source, verdict):
    results = one_game(f"read(); say(3, 3); read()\n{source}", turn_ms=700)
    assert results.verdicts == {verdict: 1}


def test_a_mine_counts_before_a_flag_off_the_board():
    y, x = msolve.board.cells_of(msolve.deal(RULES, (2, 5)).mask)[0]
    assert one_game(f"read(); say(5, 2); read(); say({x}, {y}, -1, -1)").verdicts == {"mine": 1}


def test_the_first_turn_has_its_own_limit():
    source = "read(); time.sleep(0.2); say(3, 3); read(); say('bye')"
    assert one_game(source, first_turn_ms=100).verdicts == {"timeout": 1}
    results = one_game(source, turn_ms=30_000)
    assert results.verdicts == {"bad output": 1}
    assert results.turn_ms["first"]["worst"] >= 200


def family(pids):
    """A bot that ignores SIGTERM and starts a child, a detached child and a daemon, and writes down who they are."""
    return f"""
import signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
children = [subprocess.Popen(["sleep", "999"], start_new_session=detached).pid for detached in (False, True)]
daemon = subprocess.check_output("sleep 999 >/dev/null & echo $!", shell=True, start_new_session=True)
open({str(pids)!r} + ".part", "w").write(str([os.getpid(), *children, int(daemon)]))
os.rename({str(pids)!r} + ".part", {str(pids)!r})
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only the process group is killed")
@pytest.mark.parametrize("ending", ["say('bye'); time.sleep(999)", "say('bye')"])
def test_no_process_is_left_behind_and_no_other_is_touched(tmp_path, ending):
    with subprocess.Popen(["sleep", "999"], start_new_session=True) as bystander:
        try:
            one_game(family(tmp_path / "pids") + ending)
            assert bystander.poll() is None
        finally:
            bystander.kill()
    assert not any(map(psutil.pid_exists, json.loads((tmp_path / "pids").read_text())))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only the process group is killed")
def test_a_referee_that_is_stopped_takes_the_bot_along(tmp_path):
    pids = tmp_path / "pids"
    command = [*COMMAND, "referee", "--first-turn-ms", "1e6", "--", *program(family(pids) + "time.sleep(999)")]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as referee:
        while not pids.exists() and referee.poll() is None:
            time.sleep(0.05)
        referee.send_signal(signal.SIGTERM)
        assert referee.communicate(timeout=60)[1].strip().startswith("msolve: interrupted after 0 games;")
    assert not any(map(psutil.pid_exists, json.loads(pids.read_text())))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"command": ["no-such-bot"]}, "missing bot: the program 'no-such-bot' is not found"),
        ({"command": ROOT / "README.md"}, "missing bot: .* is not an executable file"),
        ({"command": ""}, "missing bot: the command is empty"),
        ({"command": "python 'bot"}, "No closing quotation"),
        ({"command": [3]}, "cannot read the bot's command"),
        ({"games": 0}, "games must be"),
        ({"seed": -1}, "seed must be"),
        ({"turn_ms": 0}, "later turns' time limit"),
        ({"first_turn_ms": float("nan")}, "first turn's time limit"),
    ],
)
def test_bad_arguments_claim_no_folder(tmp_path, settings, message):
    with pytest.raises(MsolveError, match=message):
        codingame.referee(**{"command": program("")} | settings, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_games_are_reviewed_as_the_lab_reviews_its_own():
    results = codingame.referee(program(FIRST_HIDDEN), 8, 3, **PATIENT)
    assert results.verdicts == {"mine": 8}
    for game in range(8):
        replay = results.replay(game)
        assert replay.minefield == msolve.deal(RULES, (0, 0), seed=3, game=game)
        analyses = [msolve.analyze(replay.position(step)) for step in range(1, len(replay.moves))]
        guesses = [move.cell not in analysis.safe for move, analysis in zip(replay.moves[1:], analyses, strict=True)]
        assert [move.guess for move in replay.moves] == [False, *guesses]
        assert (replay.loss == "safe cell existed") == bool(analyses[-1].safe)


def test_refereed_games_compare_with_the_labs_own():
    results = codingame.referee(program(FIRST_HIDDEN), 6, 3, name="naive", **PATIENT)
    comparison = msolve.compare([results, "safest"], workers=1)
    assert comparison.results["naive"].wins == 0
    assert comparison.results["safest"].frame.equals(msolve.simulate(RULES, "safest", 6, 3, workers=1).frame)


def test_a_stored_run_resumes_and_refuses_a_changed_bot(tmp_path):
    source, out = tmp_path / "bot.py", tmp_path / "run"
    source.write_text(PRELUDE + FIRST_HIDDEN)
    command = [sys.executable, "-I", "-S", source]
    codingame.referee(command, 2, out=out, **PATIENT)
    resumed = codingame.referee(command, 4, out=out, resume=True, **PATIENT)
    assert "turn times leave out 2 stored games" in str(resumed)
    assert "2 stored games reused on your word" in str(resumed)
    whole, loaded = codingame.referee(command, 5, out=out, **PATIENT), msolve.Results.load(out)
    assert whole.reused["played_again"] == 4
    assert [loaded.replay(game) for game in range(5)] == [whole.replay(game) for game in range(5)]
    source.write_text(PRELUDE)
    with pytest.raises(MsolveError, match=r"now plays game 0 of .* differently"):
        codingame.referee(command, 6, out=out, **PATIENT)


def test_a_bots_old_wins_do_not_count_once_its_helper_crashes():
    command = program("exec(open('library.py').read())")
    Path("library.py").write_text(f"for line in {winning_lines()}: read(); say(line)")
    assert codingame.referee(command, 1, out="run", **PATIENT).wins == 1
    Path("library.py").write_text("1 / 0")
    with pytest.raises(MsolveError, match="now plays game 0 of run differently"):
        codingame.referee(command, 1, out="run", **PATIENT)
    limits = "--first-turn-ms", 60_000, "--turn-ms", 60_000
    vouched = cli("codingame referee --games 1 --json --out run --resume", *limits, "--", *command).json
    assert (vouched["wins"], vouched["reused"]["vouched_for"]) == (1, 1)


def test_the_command_reports_as_json():
    limits = "--first-turn-ms", 60_000, "--turn-ms", 60_000
    source = f"for line in {winning_lines()}: read(); say(line)"
    report = cli("codingame referee --games 3 --json", *limits, "--", *program(source)).json
    assert (report["games"], report["wins"], report["verdicts"]) == (3, 1, {"won": 1, "mine": 2})
    assert report["interval"][0] < report["win_rate"] == 1 / 3 < report["interval"][1]
    assert 0 < report["turn_ms"]["later"]["median"] <= report["turn_ms"]["later"]["p99"]


def test_the_command_names_a_missing_bot():
    refusal = "msolve: missing bot: the program 'no-such-bot' is not found\n"
    assert cli("codingame referee -- no-such-bot --games 1") == (2, "", refusal)

import json
import math
from decimal import Decimal

import pytest
from commands import cli, python
from reference import ROOT, reference_cases, reference_chances

import msolve

EXPERT = ROOT / "data" / "examples" / "expert.txt"


def run(board, *arguments):
    return cli("analyze -", *arguments, stdin=board)


@pytest.mark.parametrize("engine", ["sat", "sweep"])
def test_json_has_the_reference_probabilities(engine):
    position, record = reference_cases("play")[0]
    board = str(position).encode("utf-16")
    status, out, _ = run(board, "--mines", position.mines, "--json", "--engine", engine, "--strategy", "safest")
    report, chances = json.loads(out), reference_chances(record)
    assert status == 0
    assert report["layouts"] == (record["layouts"] if engine == "sat" else None)
    for row in range(position.height):
        expected = [float(chances[row, col]) if (row, col) in chances else None for col in range(position.width)]
        assert report["probabilities"][row] == pytest.approx(expected, abs=1e-12)
    assert chances[tuple(report["advice"]["cell"])] == min(chances.values())


def test_wrong_flags_explanations_and_a_safe_move():
    status, out, err = run("?1?F", "--mines", 1, "--explain", "0,3", "--explain", "0,0")
    assert (status, err) == (0, "")
    assert out.splitlines()[-5:] == [
        "4x1 with 1 mine: 3 hidden, of which 1 safe and 0 mined for certain; 2 layouts.",
        "Wrong flags, on cells that are certainly safe: (0, 3).",
        "(0, 3) is safe because of the 1 at (0, 1), together with the total of 1 mine.",
        "(0, 0) is not certain: its chance of a mine is 50.0%.",
        "Advised move: (0, 3), certainly safe.",
    ]


def test_codes_and_trusted_flags():
    arguments = ("9,1,-1", "--mines", 1, "--hidden", -1, "--flag", 9, "--json", "--strategy", "safest")
    assert json.loads(run(*arguments)[1])["probabilities"] == [[0.5, None, 0.5]]
    assert json.loads(run(*arguments, "--trust-flags")[1])["probabilities"] == [[1, None, 0]]


def test_the_default_strategy_advises_a_guess():
    assert "a guess with 50.0% risk" in run("??\n11", "--mines", 1)[1]


@pytest.mark.parametrize(("board", "mines"), [("1?", 1), ("00", 0), ("??", 2)])
def test_a_finished_position_has_no_move(board, mines):
    status, out, _ = run(board, "--mines", mines)
    assert (status, out.splitlines()[-1]) == (0, "No move: every safe cell is open.")
    assert json.loads(run(board, "--mines", mines, "--json")[1])["advice"] is None


def test_more_layouts_than_str_can_print():
    board = "0" + "?" * 129 + ("\n" + "?" * 130) * 129
    layouts = Decimal(math.comb(130**2 - 4, 8000))
    assert layouts.adjusted() > 4300
    assert Decimal(json.loads(run(board, "--mines", 8000, "--json")[1])["layouts"]) == layouts
    assert f"e+{layouts.adjusted()} layouts" in run(board, "--mines", 8000)[1]


def test_the_total_and_a_doubtful_size_are_asked_for():
    assert run("0???????\n" + "????????\n" * 7).is_refusal("the usual one for 8x8 is 10")
    assert run("2 2\n? ?\n? ?", "--mines", 2).is_refusal("--size 2x3")
    assert json.loads(run("2 2\n? ?\n? ?", "--mines", 2, "--size", "2x3", "--json").out)["height"] == 3


def test_colour_only_on_request_in_a_pipe(monkeypatch):
    assert "\x1b[" not in run("?1??", "--mines", 1)[1]
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in run("?1??", "--mines", 1)[1]


def test_plot(tmp_path):
    assert run("?1??", "--mines", 1, "--plot", tmp_path / "odds.png")[0] == 0
    assert (tmp_path / "odds.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("board", "arguments", "cause"),
    [
        ("?1?", (), "--mines"),
        ("?1?", ("--mines", 3), "only 1 would fit"),
        ("?1\n?", ("--mines", 1), "line 2"),
        ("?1?", ("--mines", 1, "--explain", "0,1"), "already revealed"),
        ("?1?", ("--mines", 1, "--explain", "5,1"), "outside"),
        ("?1??", ("--mines", 1, "--strategy", "bets"), "bets"),
        ("?1?", ("--mines", 1, "--plot", "no/such/folder.png"), "no folder"),
        (EXPERT.read_text(), ("--budget", 1), "budget"),
        (b"?" * (16 * 2**20 + 1), (), "16 MB"),
    ],
    ids=range(9),
)
def test_bad_input_is_one_line_and_status_2(board, arguments, cause):
    status, out, err = run(board, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_an_own_heuristic_advises_and_may_print(tmp_path):
    (tmp_path / "own.py").write_text("def right(analysis, rng):\n    print('thinking')\n    return 0, 2\n")
    _, out, err = run("?1?", "--mines", 1, "--json", "--strategy", f"{tmp_path / 'own.py'}:right")
    assert (json.loads(out)["advice"]["cell"], err) == ([0, 2], "thinking\n")


def test_json_stays_whole_when_the_strategy_fails(monkeypatch):
    def fail(*_, **__):
        raise msolve.StrategyError("no idea")

    monkeypatch.setattr("msolve.cli.analyze.advise", fail)
    status, out, err = run("?1?", "--mines", 1, "--json")
    assert (status, json.loads(out)["advice"], err) == (2, None, "msolve: no idea\n")


def test_the_safest_cell_is_not_passed_off_as_the_advice_of_a_strategy_past_its_budget(tmp_path):
    (tmp_path / "own.py").write_text("def perfect(analysis, rng):\n    return analysis.endgame(1).best_cells[0]\n")
    status, out, err = run("?1?", "--mines", 1, "--json", "--strategy", "own.py:perfect")
    assert (status, json.loads(out)["advice"], json.loads(out)["probabilities"]) == (2, None, [[0.5, None, 0.5]])
    assert "--strategy safest" in err


def test_flags_that_could_not_be_checked_do_not_pass_for_right(monkeypatch):
    def too_hard(_):
        raise msolve.BudgetExceeded("raise the budget")

    monkeypatch.setattr(msolve.Analysis, "flag_clash", property(too_hard))
    assert run("F1F", "--mines", 1, "--json").is_refusal("raise the budget, or leave out --json")


STOP_AT_HEAVY_IMPORT = """
import os, sys
sys.addaudithook(lambda event, args: event == "import" and args[0] in {"numba", "pandas", "matplotlib"} and os._exit(7))
from msolve.cli import main
main()
"""


@pytest.mark.parametrize(
    ("arguments", "statuses", "printed"),
    [
        ([EXPERT], (0, 7), "layouts"),
        ([EXPERT, "--json"], (0, 7), '"probabilities"'),
        (["-", "--mines", "1"], (0,), "Advised move: (0, 3)"),
    ],
)
def test_probabilities_are_flushed_before_anything_heavy_loads(arguments, statuses, printed):
    done = python("-c", STOP_AT_HEAVY_IMPORT, "analyze", *arguments, stdin="?1??")
    assert done.status in statuses
    assert printed in done.out

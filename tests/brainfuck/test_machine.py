import json
import random
import runpy
import signal
import threading
from itertools import islice

import numpy as np
import pytest
from reference import ROOT

from msolve import Cell, FormatError, Minefield, MsolveError, Rules, brainfuck
from msolve.board import cells_of
from msolve.brainfuck.source import MAX_BYTES, read_source

plain = runpy.run_path(ROOT / "benchmarks" / "_plain_brainfuck.py")
FIELD = Minefield([[0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 1]])


def assert_agrees(source, field, start, limit):
    run = brainfuck.run(source, field, start, limit)
    opened = {cell: run.opened_at[cell] for cell in cells_of(~run.position().hidden)}
    assert (run.ending, run.steps, opened) == plain["play"](plain["load"](source), field, start, limit), source
    assert run.opened == len(opened)
    return run


def random_program(rng, depth=0):
    """Rich in the loops that get folded, and in loops that only look like them."""
    parts = []
    for _ in range(rng.randint(0, 7)):
        far, kind = rng.randint(1, 4), rng.random()
        if kind < 0.55:
            parts.append(rng.choice("+-<>.,.,x") * rng.choice([1, 1, 1, 2, 3, 9]))
        elif kind < 0.8:
            count, change = rng.choice(["-", "-", "+", "--", "---", "+-", "-++"]), rng.choice(["+", "---", ""])
            back = far + rng.choice([0, 0, 0, 1])
            parts.append(
                rng.choice([f"[{count}{'>' * far}{change}{'<' * back}]", f"[{'<' * far}{change}{'>' * back}{count}]"])
            )
        elif kind < 0.87:
            parts.append(f"[{rng.choice('<>') * far}]")
        elif depth < 3:
            parts.append(f"[{random_program(rng, depth + 1)}]")
    return "".join(parts)


def test_reference_games():
    cases = [json.loads(line) for line in (ROOT / "data/brainfuck/cases.jsonl").read_text().splitlines()]
    assert len(cases) == 299
    for case in cases:
        mask = np.zeros((case["height"], case["width"]), bool)
        mask.flat[case["mines"]] = True
        run = brainfuck.run(case["source"], Minefield(mask), start=case["start"][::-1], limit=case["limit"])
        assert {name: getattr(run, name) for name in case["expected"]} == case["expected"], case["source"]


@pytest.mark.parametrize("slice_steps", [7, 10**7])
def test_random_programs_agree_with_a_plain_interpreter(slice_steps, monkeypatch):
    monkeypatch.setattr("msolve.kernels.brainfuck._SLICE", slice_steps)
    rng, endings = random.Random(slice_steps), set()
    for game in range(1500):
        rules = Rules(width=rng.randint(4, 14), height=rng.randint(4, 9), mines=rng.randint(0, 7))
        limit = rng.choice([rng.randint(1, 60), 4000])
        endings.add(assert_agrees(random_program(rng), *brainfuck.deal(rules, game=game), limit).ending)
    assert endings == {"halted", "limit", "killed"}


@pytest.mark.parametrize(
    "source", [">>[->+>--<<]<<.", ">>[>]<<<<<.", "--[+]>>>[-]<<<.", "+++[>>[-]++[-<+>]<<-].", ".>"]
)
def test_the_limit_can_fall_on_any_step(source):
    steps = assert_agrees(source, FIELD, Cell(0, 0), 1000).steps
    endings = [assert_agrees(source, FIELD, Cell(0, 0), limit).ending for limit in range(1, steps + 1)]
    assert endings == ["limit"] * (steps - 1) + ["halted"]


@pytest.mark.parametrize("body", ["-{0}+{1}", "-{0}-{1}", "-{0}", "{0}", "{1}-", "{0}{0}>-<-"])
def test_loops_that_go_round_the_tape(body):
    assert_agrees(f"++[{body.format('>' * 30_000, '<' * 30_000)}].", FIELD, Cell(0, 0), 200_000)


def test_the_solver_agrees_with_a_plain_interpreter():
    assert assert_agrees(brainfuck.example("solver"), *brainfuck.deal(Rules.beginner()), 10**7).steps > 100_000


def test_the_largest_field():
    field, start = brainfuck.deal(Rules(width=256, height=256, mines=300))
    (event,) = brainfuck.trace(".", field, start)
    assert event.tape[4:] == (start.col, start.row, 0, 0, 255)
    assert brainfuck.run(".", Minefield(np.zeros((256, 256))), (255, 255)).opened == 256 * 256


def test_deep_nesting():
    run = brainfuck.run("+" + "[" * 100_000 + "-" + "]" * 100_000, FIELD)
    assert (run.ending, run.steps) == ("halted", 200_002)


@pytest.mark.parametrize(
    ("source", "limit", "score"),
    [("", 10, 0), (".", 10, 1000 * 0.9 * 0.99), (".+[]", 10, 900 * 0.75 * 0.9), (".+++.", 100, 900 * 0.5 * 0.995)],
)
def test_score(source, limit, score):
    assert brainfuck.run(source, FIELD, limit=limit).score == pytest.approx(score)


def test_a_program_runs_on_after_clearing():
    run = brainfuck.run(".+++>+<.>-<.", FIELD, limit=120)
    assert (run.cleared, run.ending, run.fatal, run.score) == (True, "killed", (0, 3), pytest.approx(990))
    assert [(~run.position(step).hidden).sum() for step in (0, 1, 7, 8)] == [0, 9, 9, 10]


def test_trace():
    events = list(brainfuck.trace(",+ é.\n\n  ++,++..", FIELD, reach=2))
    assert [event[:8] for event in events] == [
        (1, ",", 1, 1, (0, 0), None, 0, False),
        (3, ".", 1, 5, (0, 0), 0, 9, False),
        (6, ",", 3, 5, (0, 2), 1, 0, False),
        (9, ".", 3, 8, (0, 3), None, 0, True),
    ]
    assert events[2].tape == (0, 0, 2, 0, 4)
    assert " ".join(str(events[2]).split()) == "step 6 3:5 , x=2 y=0 reads 1 @0 0 0 [ 2] 0 4"


def test_trace_is_lazy_and_stops_at_the_limit():
    assert [event.step for event in islice(brainfuck.trace("+[.]", FIELD, limit=10**18), 3)] == [3, 5, 7]
    assert [event.step for event in brainfuck.trace("+[.]", FIELD, limit=6)] == [3, 5]


def test_dealt_starts_are_zeros_anywhere():
    dealt = [brainfuck.deal(Rules(width=5, height=4, mines=11), seed=3, game=game) for game in range(300)]
    assert all(field.mines == 11 and field.clues[start] == 0 and not field.mask[start] for field, start in dealt)
    assert len({start for _, start in dealt}) == 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("+\n é]", FIELD), r"unmatched '\]' at line 2, column 3"),
        (("[]\n[[]", FIELD), r"unmatched '\[' at line 2, column 1"),
        (("é" * (MAX_BYTES // 2 + 1), FIELD), "longer than 16 MB"),
        ((b".", FIELD), "source text"),
        ((".", Minefield(np.zeros((1, 257)))), "at most 256x256, not 257x1"),
        ((".", Minefield([[0, 1]])), "no zero cell"),
        ((".", Minefield([[1]])), "no zero cell"),
        ((".", FIELD, (0, 2)), "must be a zero.* a 1"),
        ((".", FIELD, (0, 3)), "must be a zero.* a mine"),
        ((".", FIELD, (3, 0)), "outside the board"),
        ((".", Rules.expert()), "on a Minefield"),
        ((".", FIELD, None, 0), "limit must be"),
    ],
    ids=range(12),
)
@pytest.mark.parametrize("play", [brainfuck.run, brainfuck.trace])
def test_bad_input(play, arguments, message):
    with pytest.raises(MsolveError, match=message):
        play(*arguments)


def test_rules_that_cannot_be_dealt():
    with pytest.raises(MsolveError, match="at most 7 mines"):
        brainfuck.deal(Rules(width=4, height=4, mines=8))
    with pytest.raises(MsolveError, match="at most 256x256"):
        brainfuck.deal(Rules(width=4, height=257, mines=8))


def test_files(tmp_path):
    path = tmp_path / "program.bf"
    path.write_bytes(b"\xff" * (MAX_BYTES - 1) + b".")
    assert brainfuck.run(read_source(path), FIELD).opened == 9
    path.write_bytes(b" " * (MAX_BYTES + 1))
    with pytest.raises(FormatError, match="16 MB"):
        read_source(path)


def test_ctrl_c_stops_endless_games():
    brainfuck.tournament({"warm-up": ""}, rounds=1)
    for play in (
        lambda: brainfuck.run("+[.]", FIELD, limit=10**18),
        lambda: brainfuck.tournament({"endless": ">>[]"}, rounds=4, limit=10**18, workers=2),
    ):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            play()

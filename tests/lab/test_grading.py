"""Levels against brute force, the drawn sets, grades, and their files."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations, product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from commands import cli
from reference import small_position

import msolve
from msolve import FormatError, MsolveError, Position, Rules, StrategyError, Tasks
from msolve.board import cells_of, neighbours
from msolve.lab.grading.levels import level_of

QUIET = {"workers": 1, "progress": False}
RULES = Rules(width=8, height=6, mines=11)


@pytest.fixture(scope="module")
def tasks():
    return msolve.graded_positions(RULES, 8, seed=1, **QUIET)


def finds_a_safe_cell(position, together):
    """Try every filling of the cells around so many clues, and go on with the mines that they all have."""
    around = {
        clue: {near for near in neighbours(clue, position.shape) if position.hidden[near]}
        for clue in cells_of(~position.hidden)
    }
    around, mines, before = {clue: cells for clue, cells in around.items() if cells}, set(), None
    while before != len(mines):
        before = len(mines)
        for clues in combinations(around, min(together, len(around))):
            free = sorted(set().union(*map(around.get, clues)) - mines)
            fillings = (
                {cell for cell, bit in zip(free, bits, strict=True) if bit} | mines
                for bits in product((0, 1), repeat=len(free))
            )
            fit = [it for it in fillings if all(len(it & around[clue]) == position.clues[clue] for clue in clues)]
            if set(free) - set().union(*fit):
                return True
            mines |= set.intersection(*fit)
    return False


def plain_level(position):
    if not msolve.analyze(position).safe:
        return 5
    small = (level for level in (1, 2) if finds_a_safe_cell(position, level))
    safe = set(cells_of(position.hidden))
    for total in range(position.hidden.sum() + 1):
        with suppress(msolve.InconsistentPosition):
            safe &= msolve.analyze(Position(position.clues, total), "sweep").safe
    return next(small, 3 if safe else 4)


def test_levels_agree_with_brute_force(tasks):
    rng = np.random.default_rng(0)
    positions = [small_position(rng, damage=0) for _ in range(150)] + [task.position for task in tasks]
    for position in (it for it in positions if not it.hidden.all()):
        assert level_of(msolve.analyze(position, "sweep")) == plain_level(position), str(position)


def test_a_set_is_even_and_from_real_games(tasks):
    assert [task.level for task in tasks] == [level for level in range(1, 6) for _ in range(8)]
    assert len({task.id for task in tasks}) == 40
    fields = [msolve.deal(RULES, (0, 0), seed=1, game=game) for game in range(400)]
    for level in range(1, 6):
        games = [
            next(game for game, it in enumerate(fields) if is_of(task.position, it))
            for task in tasks
            if task.level == level and (~task.position.hidden).sum() > 8
        ]
        assert len(games) == len(set(games)) >= 4
    for task in tasks:
        analysis = msolve.analyze(task.position)
        assert task.best_cells == (analysis.endgame().best_cells if task.level == 5 else sorted(analysis.safe))
        assert task.level < 5 or len(task.best_cells) < (task.position.hidden & ~analysis.mine_mask).sum()


def is_of(position, field):
    return (position.clues == field.clues)[~position.hidden].all() and not field.mask[~position.hidden].any()


def test_a_set_repeats_whatever_its_size_levels_and_workers(tasks):
    with ThreadPoolExecutor(2) as pool:
        assert msolve.graded_positions(RULES, 3, 1, levels=[4, 2], executor=pool) == [*tasks[8:11], *tasks[24:27]]
    assert msolve.graded_positions(RULES, 1, 2, **QUIET)[0] != tasks[0]


@pytest.mark.parametrize(
    ("rules", "more", "cause"),
    [
        (Rules(width=5, height=1, mines=1), {}, r"1,000 games .* 0 at level 2 \(two clues\), 0 at level 3"),
        (Rules(width=2, height=2, mines=4, first_click="any"), {}, "0 at level 1"),
        (Rules(width=200, height=200, mines=8_000), {}, "up to 2,500 cells"),
        (RULES, {"levels": [0]}, "a level"),
        (RULES, {"levels": []}, "no level"),
        ("expert", {}, "must be Rules"),
    ],
)
def test_what_cannot_be_drawn_is_refused(rules, more, cause):
    with pytest.raises(MsolveError, match=cause):
        msolve.graded_positions(rules, **more, **QUIET)


def test_no_cell_is_opened_beyond_the_own_deduction(tasks):
    shares = {
        name: msolve.grade(name, tasks, **QUIET).by_level["correct"] for name in ("random", "single-clue", "best")
    }
    assert list(shares["best"]) == [1] * 5
    assert shares["single-clue"][1] == 1 > max(shares["single-clue"][2], shares["random"][1])
    peeking = msolve.strategy(lambda analysis, rng: msolve.advise(analysis.position).cell, deduction="none")
    assert "it read the exact odds" in str(msolve.grade(peeking, tasks, **QUIET))


def test_the_figures_are_those_of_the_sat_engine(tasks):
    grades = msolve.grade("random", tasks, 3, **QUIET)
    assert list(grades.frame)[:6] == ["level", "row", "col", "correct", "excess_risk", "regret"]
    for task, row in zip(tasks, grades.frame.itertuples(), strict=True):
        analysis, cell = msolve.analyze(task.position), (row.row, row.col)
        assert row.excess_risk == pytest.approx(analysis.probabilities[cell] - np.nanmin(analysis.probabilities))
        regret = analysis.endgame().win_chance - analysis.endgame().values[cell] if row.level == 5 else np.nan
        assert row.regret == pytest.approx(float(regret), nan_ok=True)
        assert row.correct == (regret == 0 or cell in analysis.safe)
    levels = grades.by_level
    assert (
        (levels["excess_risk_low"] < levels["excess_risk"]) & (levels["excess_risk"] < levels["excess_risk_high"])
    ).all()
    [worst] = grades.worst(1, level=5)
    assert worst.cost == grades.frame["regret"].max()
    assert worst.other in msolve.analyze(worst.position).endgame().best_cells
    assert worst._repr_png_().startswith(b"\x89PNG")
    assert len(grades.plot().figure.axes) == 3
    assert len(msolve.grade("best", tasks[:1], **QUIET).plot(plt.figure().gca()).figure.axes) == 1


def test_a_set_goes_out_and_its_answers_come_back(tasks):
    tasks.save("tasks.jsonl")
    lines = [json.loads(line) for line in Path("tasks.jsonl").read_text().splitlines()]
    assert Tasks.load("tasks.jsonl") == tasks
    assert [Position.parse(line["prompt"]) for line in lines] == [task.position for task in tasks]
    assert all(line["risks"][row][col] == 0 for line in lines[:32] for row, col in line["best_cells"])
    answers = [{"id": line["id"], "reply": "I open {} {}.".format(*line["best_cells"][-1])} for line in lines]
    answers[0]["reply"], answers[1]["reply"], answers[2]["move"] = None, "=99 99", lines[2]["best_cells"][-1]
    answers[3]["move"] = None  # as pandas fills a column
    Path("told.jsonl").write_text("\r\n\r\n".join(map(json.dumps, answers[::-1])), encoding="utf-16")
    grades = tasks.grade("told.jsonl")
    assert list(grades.frame["correct"]) == [False] * 2 + [True] * 38
    assert list(grades.frame["fault"][:2]) == ["unreadable reply", "illegal move"]
    assert list(grades.frame["excess_risk"][:2]) == [1, 1]
    grades.to_csv("grades.csv")
    assert "'=99 99" in Path("grades.csv").read_text()
    assert tasks[5:].grade({task.id: task.best_cells[0] for task in tasks}).frame["correct"].all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no answer to 1 of 1 task"),
        ('{"id": "ID", "reply": "1 1"}\n{"id": "ID", "reply": "1 2"}', "line 2: task .* is answered twice"),
        ('{"id": "ID", "response": "1 1"}', 'line 1: it has neither a "reply"'),
        ('{"id": "ID", "move": [1.5, 2]}', r"\[row, col\]"),
        ('{"id": "ID", "reply": "1', "line 1 is not a whole JSON object"),
        ('[{"id": "ID", "reply": "1 1"}]', "no JSON object"),
        ('{"id": 0, "reply": "1 1"}', '"id" must be of the type str'),
        ('{"id": "ID", "reply": "1 1", "move": [1, 2]}', "give only one"),
        ('{"id": "ID", "reply": 11}', "is a text"),
    ],
)
def test_bad_answers_are_refused(tasks, text, cause):
    Path("told.jsonl").write_text(text.replace("ID", tasks[0].id))
    with pytest.raises(MsolveError, match=cause):
        tasks[:1].grade("told.jsonl")


def test_a_changed_key_is_refused(tasks):
    Path("tasks.jsonl").write_text(json.dumps(tasks[0].to_dict() | {"level": 2}))
    with pytest.raises(FormatError, match='line 1: its "level" is not that of its board'):
        Tasks.load("tasks.jsonl")


def test_an_agents_answers_are_kept_and_never_asked_for_again(tasks):
    asked = Counter()

    def ask(prompt):
        asked[prompt] += 1
        if asked.total() == 11:
            raise ConnectionError
        return "{} {}".format(*msolve.advise(Position.parse(prompt)).cell)

    with pytest.raises(StrategyError, match=f"in task {tasks[10].id}.*ConnectionError") as stopped:
        msolve.grade(msolve.agent(ask), tasks, out="told.jsonl")
    assert len(stopped.value.finished[0].frame) == 10
    with pytest.raises(MsolveError, match=r"holds 10 answers.*resume=True"):
        msolve.grade(msolve.agent(ask), tasks, out="told.jsonl")
    with pytest.raises(MsolveError, match="another player"):
        msolve.grade(msolve.agent(ask, 1), tasks, out="told.jsonl", resume=True)
    with pytest.raises(MsolveError, match="something else than tasks"):
        tasks.save("told.jsonl")
    Path("told.jsonl").write_text(Path("told.jsonl").read_text().strip())
    grades = msolve.grade(msolve.agent(ask), tasks, out="told.jsonl", resume=True, workers=3)
    assert (asked.total(), set(asked), grades.frame["correct"].all()) == (41, {task.prompt for task in tasks}, True)
    assert tasks.grade("told.jsonl").frame.equals(grades.frame)


def test_stored_replies_can_be_read_again(tasks):
    keys = {task.prompt: "{}/{}".format(*task.best_cells[0]) for task in tasks}
    player = msolve.agent(lambda prompt: keys[prompt.partition("\n\nYour last")[0]], retries=1)
    grades = msolve.grade(player, tasks, out="told.jsonl")
    assert (set(grades.frame["calls"]), "40 of its answers were illegal" in str(grades)) == ({2}, True)
    assert tasks.grade("told.jsonl", parse=lambda reply: map(int, reply.split("/"))).frame["correct"].all()


def test_a_move_does_not_depend_on_the_other_tasks(tasks):
    whole, part = (msolve.grade("random", it, **QUIET).frame[-5:].reset_index(drop=True) for it in (tasks, tasks[35:]))
    assert whole[["row", "col"]].equals(part[["row", "col"]])


def test_the_commands(tasks):
    cli("tasks --save tasks.jsonl --width 8 --height 6 --mines 11 --seed 1 --per-level 8 --only 1 --only 5")
    report = cli("grade tasks.jsonl random --out told.jsonl --json --worst 1 --plot grades.png").json
    assert report["levels"] == msolve.grade("random", [*tasks[:8], *tasks[32:]]).to_dict()["levels"]
    assert cli("grade tasks.jsonl --answers told.jsonl --json").json["levels"] == report["levels"]
    assert cli("grade tasks.jsonl").is_refusal("STRATEGY or --answers")
    assert cli("grade tasks.jsonl random --out tasks.jsonl --resume").is_refusal("another player")

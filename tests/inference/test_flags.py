"""Flags that cannot all be right, against brute force."""

import re
from collections import Counter

import numpy as np
import pytest
from commands import cli
from matplotlib.figure import Figure
from reference import all_layouts, small_position

from msolve import BudgetExceeded, Position, analyze

pytestmark = pytest.mark.quick

OVERFLAGGED = "The flags at (0, 0) and (0, 2) cannot both be right, because of the 1 at (0, 1)."


def clash_of(rows, mines, **options):
    return analyze(Position.parse(rows.replace("/", "\n"), mines), **options).flag_clash


@pytest.mark.parametrize(
    ("rows", "mines", "sentence"),
    [
        ("F1F/???", 1, OVERFLAGGED),
        ("F1?/???", 1, None),
        ("FF/F?", 2, "The flags at (0, 0), (0, 1) and (1, 0) cannot all be right, because of the total of 2 mines."),
        ("FFFFF/FFFF?", 3, "The 9 flags cannot all be right, because of the total of 3 mines."),
        (
            "F1?1?1F?",
            3,
            "The flags at (0, 0) and (0, 6) cannot both be right, "
            "because of the 1 at (0, 1), the 1 at (0, 3) and the 1 at (0, 5).",
        ),
        (
            "?1?FF?",
            2,
            "The flags at (0, 3) and (0, 4) cannot both be right, "
            "because of the 1 at (0, 1), together with the total of 2 mines.",
        ),
        ("0F?", 1, "The flag at (0, 1) cannot be right, because of the 0 at (0, 0)."),
        ("F1F?F0", 1, OVERFLAGGED),
    ],
)
def test_the_sentence(rows, mines, sentence):
    assert clash_of(rows, mines) == sentence


def test_assumed_mines_count():
    assert clash_of("F1?/???", 1, trust_flags=True) is None
    sentence = analyze(Position.parse("F1?/???".replace("/", "\n"), 1)).what_if((1, 1), "mine").flag_clash
    assert sentence.endswith("because of the 1 at (0, 1), given the assumed mine at (1, 1).")


def test_a_clash_is_reported_just_when_no_layout_has_all_the_flags_and_its_reason_holds():
    rng, seen = np.random.default_rng(14), Counter()
    for _ in range(250):
        plain = small_position(rng, damage=0)
        position = Position(plain.clues, plain.mines, np.argwhere(plain.hidden & (rng.random(plain.shape) < 0.3)))
        sentence = analyze(position).flag_clash
        possible = any(all(field.mask[flag] for flag in position.flags) for field in all_layouts(position))
        assert (sentence is None) == possible, str(position)
        if sentence and " at " in sentence.partition("cannot")[0] and "more clue" not in sentence:
            named = {(int(row), int(col)) for row, col in re.findall(r"\((\d+), (\d+)\)", sentence)}
            assert not satisfiable(position, named, "total" in sentence), sentence
            seen["total" in sentence] += 1
    assert min(seen[True], seen[False]) > 5


def satisfiable(position, named, with_total):
    """Whether some mines on the hidden cells meet just the named flags and clues."""
    hidden = np.argwhere(position.hidden)
    layouts = np.arange(2 ** len(hidden))[:, None] >> np.arange(len(hidden)) & 1
    fits = layouts.sum(1) == position.mines if with_total else np.ones(len(layouts), bool)
    for cell in named:
        reach, need = (0, 1) if cell in position.flags else (1, position.clues[cell])
        fits &= layouts @ (abs(hidden - cell).max(1) <= reach) == need
    return fits.any()


def test_the_command_and_the_pictures_show_it():
    assert OVERFLAGGED in cli("analyze - --mines 1 --strategy safest", stdin="F1F\n???").text.splitlines()
    assert cli("analyze - --mines 1 --strategy safest --json", stdin="F1F\n???").json["flag_clash"] == OVERFLAGGED
    analysis = analyze(Position.parse("F1F\n???", 1))
    assert str(analysis).endswith(OVERFLAGGED)
    ax = analysis.plot(Figure().add_subplot())
    assert " ".join(ax.get_title().split()).endswith(OVERFLAGGED)
    rings = next(stamps for stamps in ax.collections if stamps.get_gid() == "clash")
    assert rings.get_offsets().tolist() == [[0, 0], [1, 0], [2, 0]]


def test_a_small_budget_never_passes_for_no_clash():
    position, seen = Position.parse("F1?1?1F?", 3), set()
    for budget in range(1, 200):
        try:
            seen.add(analyze(position, budget=budget).flag_clash.partition("right")[2][:9])
        except BudgetExceeded:
            continue
    assert ", because" in seen
    assert seen <= {", because", "; raise t"}

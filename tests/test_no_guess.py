"""Boards that need no guess, against brute force, the sat engine, and the schemes that kernels/no_guess.py states."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import sha256
from itertools import count

import numpy as np
import pandas as pd
import pytest
from commands import cli, experiment
from reference import all_layouts
from scipy.stats import chisquare

from msolve import BudgetExceeded, Cell, Game, Minefield, MsolveError, Position, Rules, analyze, deal, kernels
from msolve.board import cells_of, neighbours

DENSE = Rules(width=30, height=16, mines=130, first_click="opening")
GENERATORS = pytest.mark.parametrize("how", [True, "repair"])


def stuck_at(field, opened):
    """The sat engine's analysis at the first guess after opening these cells. None if there is no guess."""
    game, cells = Game(field), opened
    while cells:
        for cell in cells:
            if not game.over:
                game.open(cell)
        assert not game.lost
        if game.won:
            return None
        cells = (analysis := analyze(game.position, "sat")).safe
    return analysis


@cache
def cleared_boards(rules, start):
    """By brute force alone: a cell is safe if it is so in every layout that shows the same clues."""
    fields = all_layouts(Position(np.full(rules.shape, -1), rules.mines))
    masks, clues = np.array([it.mask for it in fields]), np.array([np.where(it.mask, -1, it.clues) for it in fields])

    def is_cleared(field):
        opened = np.zeros(rules.shape, bool)
        opened[start] = True
        while (safe := ~masks[(clues == field.clues)[:, opened].all(axis=1)].any(axis=0)).sum() > opened.sum():
            opened = safe
        return opened.sum() == rules.safe_cells

    return {it for it in fields if not any(it.mask[cell] for cell in rules.protected(start)) and is_cleared(it)}


@pytest.mark.parametrize(
    ("first_click", "start", "varied"),
    [("safe", (0, 1), "game"), ("safe", (0, 0), "seed"), ("opening", (0, 0), "game")],
)
def test_boards_are_uniform_among_those_that_brute_force_clears(first_click, start, varied):
    rules = Rules(width=4, height=3, mines=3, first_click=first_click)
    expected = cleared_boards(rules, start)
    dealt = Counter(deal(rules, start, no_guess=True, **{varied: number}) for number in range(25 * len(expected)))
    assert len(expected) > 20
    assert set(dealt) == expected
    assert chisquare(list(dealt.values())).pvalue > 0.001


@GENERATORS
def test_nearby_seeds_and_games_share_no_board(how):
    """Trying games i, i + 1, ... of the seed itself would give neighbours the same board."""
    boards = [deal(Rules.expert(), (0, 0), seed=seed, game=game, no_guess=how) for seed, game in np.ndindex(6, 6)]
    shared = [(one.mask & other.mask).sum() for index, one in enumerate(boards) for other in boards[:index]]
    assert max(shared) < 45  # by chance, 20 of the 99 mines


@GENERATORS
@pytest.mark.parametrize(("width", "height"), [(1, 1), (5, 1), (2, 2), (3, 2), (4, 2), (3, 3)])
def test_tiny_rules_give_a_board_or_say_that_there_is_none(width, height, how):
    for mines in range(width * height):
        for start in [(0, 0), (height // 2, width // 2)]:
            rules = Rules(width=width, height=height, mines=mines)
            if expected := cleared_boards(rules, start):
                assert deal(rules, start, no_guess=how) in expected
            else:
                with pytest.raises(MsolveError, match=r"every board of .* needs a guess"):
                    deal(rules, start, no_guess=how)


@pytest.mark.parametrize(
    ("rules", "start", "how"),
    [
        (Rules.expert(), (15, 29), True),
        (Rules.expert("opening"), (3, 3), True),
        (DENSE, (3, 3), "repair"),
        (Rules(width=9, height=9, mines=35), (0, 4), "repair"),
        (Rules(width=9, height=9, mines=68, first_click="opening"), (4, 4), "repair"),
        (Rules(width=1, height=40, mines=12), (20, 0), "repair"),
    ],
    ids=str,
)
def test_the_sat_engine_clears_every_board(rules, start, how):
    for game in range(3):
        field = deal(rules, start, seed=5, game=game, no_guess=how)
        assert (field.shape, field.mines) == (rules.shape, rules.mines)
        assert not any(field.mask[cell] for cell in rules.protected(start))
        assert stuck_at(field, [start]) is None


def derive(seed, game, stream):
    def mix(bits):
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits %= 2**64
            bits = (bits ^ bits >> shift) * factor
        return bits

    return mix(mix(mix(seed + 0x9E3779B97F4A7C15) + game) + stream) >> 1


def documented_move(field, stuck, protected, seed, move):
    hidden = set(cells_of(stuck.position.hidden))
    unknown, mines = hidden - set(stuck.mines), set(cells_of(field.mask))
    frontier = {cell for cell in unknown if set(neighbours(cell, field.shape)) - hidden}
    walls = {cell for cell in stuck.mines if set(neighbours(cell, field.shape)) & unknown}
    sources = frontier & mines or walls
    targets = unknown - frontier - mines or set(cells_of(~field.mask)) - set(protected)
    mask = field.mask.copy()
    for side, cells in enumerate([sources, targets]):
        mask[sorted(cells)[derive(seed, move, side) % len(cells)]] ^= True
    return Minefield(mask), cells_of(~stuck.position.hidden & ~mask)


def documented_board(rules, start, seed, game, how):
    own_seed, moves = derive(seed, game, 4), rules.width * rules.height if how == "repair" else 1
    for number in count():
        field, stuck = deal(rules, start, seed=own_seed, game=number), None
        for move in range(moves):
            if (stuck := stuck or stuck_at(field, [start])) is None:
                return field
            field, opened = documented_move(field, stuck, rules.protected(start), derive(own_seed, number, 5), move)
            stuck = stuck_at(field, opened)


@pytest.mark.parametrize(
    ("width", "height", "mines", "how"), [(8, 6, 9, True), (7, 6, 16, "repair"), (3, 2, 3, "repair")]
)
def test_the_documented_schemes_deal_the_same_boards_without_the_counter(width, height, mines, how):
    rules = Rules(width=width, height=height, mines=mines)
    for seed, game in [(0, 0), (0, 1), (1, 0), (7, 3), (2**63 - 1, 2**63 - 1)]:
        expected = documented_board(rules, (0, 0), seed, game, how)
        assert deal(rules, (0, 0), seed=seed, game=game, no_guess=how) == expected


@pytest.mark.parametrize(
    ("rules", "start", "how", "digest"),
    [
        (Rules.beginner(), (4, 4), True, "4f163ccd44cad2ac"),
        (Rules.expert("opening"), (3, 3), True, "bf09a58f65f5f64a"),
        (Rules(width=9, height=9, mines=35), (0, 0), "repair", "bdadc4d406d5532c"),
        (DENSE, (3, 3), "repair", "60b833e739de6deb"),
    ],
)
def test_released_boards_never_change(rules, start, how, digest):
    field = deal(rules, start, seed=2026, game=12, no_guess=how)
    assert sha256(str(field).encode()).hexdigest()[:16] == digest


def test_hopeless_rules_are_refused_until_the_budget_is_raised():
    with pytest.raises(BudgetExceeded, match=r'1,000 candidates.*no_guess="repair".*not uniform'):
        deal(DENSE, (3, 3), no_guess=True)
    assert stuck_at(deal(DENSE, (3, 3), no_guess=True, budget=10**30), [(3, 3)]) is None


def boards_or_refusals(dealer):
    for game in range(30):
        try:
            yield sorted(dealer().deal(0, game, 1000, repairs=False))
        except BudgetExceeded as error:
            yield str(error)


@pytest.mark.parametrize(("room", "steps", "cause"), [(250, 10**9, "too hard to count"), (10**6, 10**5, "out of work")])
def test_a_limit_on_work_may_refuse_a_board_but_never_changes_it(monkeypatch, room, steps, cause):
    from msolve.kernels import game_loop, no_guess  # not above, as the quick tests collect this file without kernels

    rules, start = Rules.expert("opening"), Cell(3, 3)
    usual = list(boards_or_refusals(lambda: kernels.NoGuessDealer(rules, start, 10**9)))
    monkeypatch.setattr(game_loop, "PLAY_BUDGET", room)
    monkeypatch.setattr(no_guess, "_kept_loop", cache(no_guess._kept_loop.__wrapped__))
    limited = boards_or_refusals(lambda: kernels.NoGuessDealer(rules, start, steps))
    changed = [board for board, expected in zip(limited, usual, strict=True) if board != expected]
    assert 0 < len(changed) < len(usual)
    assert all(cause in refusal for refusal in changed)


def test_threads_deal_the_same_boards():
    def board(game):
        return deal(Rules.expert(), (0, 0), game=game, no_guess=True)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(board, range(40))) == list(map(board, range(40)))


@pytest.mark.parametrize(
    ("rules", "how", "cause"),
    [
        (Rules.beginner("any"), {"no_guess": True}, 'need "safe" or "opening"'),
        (Rules.beginner("any"), {"no_guess": "repair"}, 'need "safe" or "opening"'),
        (Rules(width=30, height=16, mines=478), {"no_guess": "repair"}, "every board"),
        (Rules.beginner(), {"no_guess": "no"}, 'False, True or "repair"'),
        (Rules.beginner(), {"no_guess": True, "budget": 0}, "budget must be at least 1"),
    ],
)
def test_what_cannot_be_dealt_is_refused(rules, how, cause):
    with pytest.raises(MsolveError, match=cause):
        deal(rules, (0, 0), **how)


@pytest.mark.parametrize(("flag", "how"), [("", False), ("--no-guess", True), ("--repair", "repair")])
def test_the_command_prints_boards_links_and_json(flag, how):
    line = f"deal --level beginner --mines 16 --start 2,5 --seed 3 --game 7 --games 2 {flag}"
    rules = Rules(width=9, height=9, mines=16)
    expected = [deal(rules, (2, 5), seed=3, game=game, no_guess=how) for game in (7, 8)]
    for texts in (cli(line).text.split("\n\n"), cli(line, "--links").text.splitlines()):
        assert list(map(Minefield.parse, texts)) == expected
        assert all("row 2, column 5" in text and ("not uniform" in text) == (how == "repair") for text in texts)
    report = cli(line, "--json").json
    assert (report["start"], report["no_guess"], report["uniform"]) == ([2, 5], how, how != "repair")
    assert [Minefield.parse("\n".join(board["minefield"])) for board in report["boards"]] == expected


@pytest.mark.parametrize("suffix", ["txt", "mine", "mbf", "abf", "csv", "tsv"])
def test_the_command_writes_files_whose_names_tell_the_start(tmp_path, suffix):
    printed = cli("deal --mines 130 --first-click opening --start 3,4 --repair --out new/boards --format", suffix).text
    (path,) = (tmp_path / "new" / "boards").iterdir()
    assert path.name in printed
    assert path.name.endswith(f"not-uniform-seed0-game0-start-row3-col4.{suffix}")
    assert Minefield.read(path) == deal(DENSE, (3, 4), no_guess="repair")


def test_the_command_overwrites_nothing(tmp_path):
    path = tmp_path / cli("deal --game 1 --out . --json").json["boards"][0]["file"]
    path.write_text("my notes")
    assert cli("deal --games 3 --out .").is_refusal("exists already")
    assert [it.read_text() for it in tmp_path.iterdir()] == ["my notes"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--mines 130 --no-guess --out boards", "--repair"),
        ("--first-click any --no-guess", "is a guess"),
        ("--start 16,0", "outside the board"),
        ("--games 0", "--games"),
        (f"--game {2**63 - 1} --games 2", "the last game"),
        ("--format mbf", "--out"),
    ],
)
def test_the_command_refuses_bad_input(tmp_path, options, cause):
    assert cli(f"deal {options}").is_refusal(cause)
    assert not list(tmp_path.iterdir())


def test_the_experiment(tmp_path):
    experiment("no_guess --games=2 --rounds=1", tmp_path)
    table = pd.read_csv(tmp_path / "data" / "no_guess.csv")
    assert set(table.generator) == {"plain", "uniform", "repair"}
    assert (table.three_bv > 0).all()

"""The CodinGame player, its guessing policy and its one-file export."""

import ast
import gc
import inspect
import sys
from collections import Counter
from fractions import Fraction
from itertools import count
from math import inf

import numpy as np
import pytest
from commands import cli, python
from reference import ROOT, reference_cases, reference_chances

import msolve
from msolve import Cell, FormatError, InconsistentPosition, MsolveError, Position, Rules, codingame
from msolve.codingame import bot, situation
from msolve.codingame.bot import Bot
from msolve.codingame.endgame import RegionSearch, list_layouts
from msolve.codingame.guessing import ENDGAME_LAYOUTS, fifty_fifties
from msolve.codingame.lookahead import TwoMoveScores
from msolve.codingame.protocol import read_boards, read_points, write_board
from msolve.codingame.strategy_bot import StrategyPlayer
from msolve.inference import counting
from msolve.strategies.games import replay_game

RULES = Rules.expert("opening")
BLANK = write_board("?" * 480)
PLAY = [case for case in reference_cases("play") if case[0].shape == RULES.shape and case[0].mines == 99]
ENDGAMES = reference_cases("endgames")


def board_of(position):
    return str(position).replace("\n", "").replace("0", ".")


def answer(player, position):
    """The cell to open, and the flags."""
    click, *flags = [Cell(y, x) for x, y in read_points(player.answer(board_of(position)))]
    return click, flags


def situation_of(position):
    mines = {row * 30 + col for row, col in msolve.analyze(position).mines}
    return situation.Situation(position.clues.ravel().tolist(), mines, {}, inf)


def lattice(seed):
    """Clues, none zero, on every second row and column: one component, far too wide to count in a turn."""
    rng = np.random.default_rng(seed)
    shown = np.zeros(RULES.shape, bool)
    shown[1::2, 1::2] = True
    mask = np.zeros(RULES.shape, bool)
    mask.flat[rng.choice(np.flatnonzero(~shown), 99, replace=False)] = True
    field = msolve.Minefield(mask)
    return Position(np.where(shown & (field.clues > 0), field.clues, -1), 99)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "bot.py"
    path.write_text(cli("codingame export").text)
    return path


def run(*arguments, stdin=""):
    return python("-m", "msolve", "codingame", *arguments, stdin=stdin)


@pytest.mark.parametrize("number", range(6))
def test_it_guesses_only_when_it_must_and_flags_each_known_mine_once(number):
    game, player, flagged = msolve.Game(RULES, seed=5, game=number), Bot(inf, inf), []
    game.open(answer(player, game.position)[0])
    while not game.over:
        analysis = msolve.analyze(game.position)
        click, flags = answer(player, game.position)
        flagged += flags
        assert set(flags) <= analysis.mines
        assert click in analysis.safe if analysis.safe else sorted(flagged) == sorted(analysis.mines)
        assert game.open(click) or game.lost


def test_unrelated_boards_in_a_row_are_each_answered_afresh():
    player = Bot(inf, inf)
    for position, record in PLAY[::10]:
        chances = reference_chances(record)
        click, flags = answer(player, position)
        assert chances[click] < 1
        assert set(flags) == {cell for cell, chance in chances.items() if chance == 1}


def test_it_plays_small_endgames_perfectly():
    small = [case for case in ENDGAMES if int(case[1]["layouts"]) <= ENDGAME_LAYOUTS]
    assert len(small) > 20
    for position, record in small:
        assert list(answer(Bot(inf, inf), position)[0]) in record["best_cells"]


def test_the_endgame_search_finds_the_exact_win_chance():
    for position, record in ENDGAMES:
        known = situation_of(position)
        region = known, known.unknown, 99 - len(known.mines)
        assert len(set(list_layouts(*region))) == int(record["layouts"])
        row, col = record["best_cells"][0]
        assert Fraction(RegionSearch(*region).wins(row * 30 + col), known.layouts) == Fraction(record["win_chance"])


def test_a_fifty_fifty_is_always_a_best_move():
    found = [(cell, record) for position, record in ENDGAMES for cell in fifty_fifties(situation_of(position))]
    assert len(found) > 5
    for cell, record in found:
        assert list(divmod(cell, 30)) in record["best_cells"]


def test_plainly_dead_cells_can_show_one_number_only():
    checked = 0
    for position, _ in PLAY[:40]:
        known = situation_of(position)
        for cell in TwoMoveScores(known)._dead:
            assert sum(known.count_after(cell, mines) is not None for mines in range(9)) == 1
            checked += 1
    assert checked > 10


def test_joint_chances_agree_with_a_list_of_all_layouts():
    rng = np.random.default_rng(0)
    for position, _ in ENDGAMES[:15]:
        known = situation_of(position)
        layouts = list_layouts(known, known.unknown, 99 - len(known.mines))
        mine, *safe = [1 << cell for cell in rng.choice(list(known.risk), 3, replace=False).tolist()]
        matching = sum(layout & (mine | sum(safe)) == mine for layout in layouts)
        assert known.chance(mine, sum(safe)) == pytest.approx(matching / len(layouts))


def test_the_clock_may_stop_it_at_any_point(monkeypatch):
    """Each look at this clock takes a millisecond, so a longer limit stops the player at a later step."""
    ticks = count()
    for module in (bot, situation):
        monkeypatch.setattr(module, "perf_counter", lambda: next(ticks) / 1000)
    cases = [(position, msolve.analyze(position).mines) for position in (PLAY[0][0], ENDGAMES[1][0])]
    for position, mines in [*cases, (lattice(0), set())]:
        for limit in (0, 1, 10, 30, 100, 300, 1000, 3000):
            start = next(ticks)
            click, flags = answer(Bot(limit, limit), position)
            assert next(ticks) - start <= limit + 4
            assert position.hidden[click]
            assert click not in mines
            assert set(flags) <= mines


def test_without_time_to_count_it_still_picks_a_fairly_safe_cell():
    positions = [position for position, _ in PLAY[:60]]
    risks = [msolve.analyze(position).probabilities for position in positions]
    excess = [risk[answer(Bot(0, 0), p)[0]] - np.nanmin(risk) for p, risk in zip(positions, risks, strict=True)]
    assert np.mean(excess) < 0.03


def test_it_makes_no_garbage_that_needs_the_collector():
    gc.collect()
    gc.disable()
    try:
        for position, _ in [*PLAY[:5], *ENDGAMES[:5]]:
            answer(Bot(), position)
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        ("8" + "?" * 479, InconsistentPosition, "around x = 0, y = 0"),
        (("?" * 30 + ("2" + "3" * 28 + "2") * 2 + "?" * 30) * 4, InconsistentPosition, "more than 99 mines"),
        (("?" * 30 + "1" * 60 + "?" * 30) * 4, InconsistentPosition, "no layout of 99 mines"),
        ("." * 480, MsolveError, "nothing is left to open"),
    ],
)
def test_boards_that_no_game_can_reach(board, error, message):
    with pytest.raises(error, match=message):
        Bot(inf, inf).answer(board)


def test_boards_are_read_through_blank_lines_and_stray_spaces():
    board = board_of(PLAY[0][0])
    text = "\n" + write_board(board).replace("\n", " \r\n") + "\n\n" + BLANK.rstrip()
    assert list(read_boards(text.splitlines())) == [board, "?" * 480]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BLANK[:180], "ends after 3 of the board's 16 lines"),
        (BLANK[2:], "line 1 of the board should have 30 space-separated cells, not 29"),
        (BLANK[:60] + "9" + BLANK[61:], "line 2 of the board has '9'"),
        ("12" + BLANK[1:], "has '12'"),
    ],
)
def test_malformed_boards(text, message):
    with pytest.raises(FormatError, match=message):
        list(read_boards(text.splitlines()))


def test_the_export_is_the_packages_own_code_within_the_limit(exported):
    source = exported.read_text()
    assert source == codingame.export()
    assert len(source) <= 100_000
    assert source.isascii()
    assert inspect.getsource(counting.tally_models) in source
    assert inspect.getsource(Bot) in source


def test_the_export_imports_the_standard_library_only_and_defines_no_name_twice(exported):
    tree = ast.parse(exported.read_text(), feature_version=(3, 11))
    modules = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in ast.walk(tree) if isinstance(node, ast.Import) for name in node.names]
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names
    names = Counter()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] += 1
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names.update(name.asname or name.name for name in node.names)
        else:
            stored = [name for target in getattr(node, "targets", ()) for name in ast.walk(target)]
            names.update(name.id for name in stored if isinstance(name, ast.Name))
    assert [name for name, times in names.items() if times > 1] == []
    check = ["-m", "ruff", "check", "--isolated", "--no-cache", "--select", "F", exported]
    assert python(*check).out.strip() == "All checks passed!"


def test_the_export_plays_the_referee(exported):
    results = codingame.referee([sys.executable, "-I", "-S", exported], 20, 1, first_turn_ms=60_000, turn_ms=60_000)
    assert set(results.verdicts) == {"won", "mine"}
    assert results.wins >= 5


def test_the_export_and_the_command_behave_alike(exported):
    for stdin, status, stdout, stderr in [
        ("", 0, "", ""),
        (BLANK, 0, "3 3\n", ""),
        (BLANK + "? ?\n", 2, "3 3\n", "msolve: line 1 of the board should have 30 space-separated cells, not 2\n"),
    ]:
        alone = python("-I", "-S", exported, stdin=stdin)
        for process in (alone, run("bot", stdin=stdin)):
            assert process == (status, stdout, stderr)


@pytest.mark.parametrize("name", ["safest", "best"])
def test_a_strategy_as_a_bot_plays_the_labs_games(name):
    for number in range(4):
        game, player = msolve.Game(RULES, seed=2, game=number), StrategyPlayer(msolve.strategy(name))
        while not game.over:
            click, flags = answer(player, game.position)
            game.open(click)
            assert all(game.minefield.mask[flag] for flag in flags)
        assert game.position == replay_game(RULES, msolve.strategy(name), 2, number).position()


def test_the_command_plays_an_own_heuristic_that_prints(tmp_path):
    (tmp_path / "own.py").write_text("print('hi')\ndef pick(analysis, rng, col):\n    print(1, 1)\n    return 2, col\n")
    process = run("bot", "--strategy", f"{tmp_path / 'own.py'}:pick", "--set", "col=7", stdin=BLANK)
    assert process[:2] == (0, "7 2\n")


@pytest.mark.parametrize(
    ("folder", "name", "size", "first_row"),
    [
        ("experiments", "codingame", "--games=2", "1,2,"),
        ("benchmarks", "codingame_hard_turns", "--boards=2", "lattice,2,"),
    ],
)
def test_the_benchmarks_run(tmp_path, folder, name, size, first_row):
    """In a process of their own, as one changes the bot's clock."""
    assert python(ROOT / folder / f"{name}.py", size, "--seed=1", f"--out={tmp_path}").text
    assert (tmp_path / "data" / f"{name}.csv").read_text().splitlines()[1].startswith(first_row)

"""Own heuristics: finding them, sending them to workers, and what happens when they go wrong."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from commands import python

import msolve
from msolve import MsolveError, Rules, StrategyError
from msolve.parallel.packing import pack

RULES = Rules.intermediate()
SOURCE = """
import dataclasses, functools
import numpy as np
import lab_helper

WEIGHTS = np.array([1.0, 2.0])

@dataclasses.dataclass
class Bias:
    size: float = 0.25

@functools.cache
def depth(n):
    return depth(n - 1) if n else 1

def guess(analysis, rng, shift=0):
    tilt = lab_helper.tilt() * depth(n=2) * WEIGHTS[0] * Bias().size * ("a" in {"a", "b", "c", "d"})
    return np.unravel_index(np.nanargmin(analysis.probabilities + tilt + shift), analysis.position.shape)
"""


def least_likely(analysis, rng):
    return np.unravel_index(np.nanargmin(analysis.probabilities.round(9)), analysis.position.shape)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A user's folder, with a heuristic and a module that it imports."""
    (tmp_path / "lab_idea.py").write_text(SOURCE)
    (tmp_path / "lab_helper.py").write_text("def tilt():\n    return 0.5\n")
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for name in ("lab_idea", "lab_helper"):
        sys.modules.pop(name, None)


def test_a_one_liner_plays_as_safest_does():
    own, built_in = (msolve.simulate(RULES, strategy, 200, start=(0, 0)) for strategy in (least_likely, "safest"))
    assert own.frame.equals(built_in.frame)


@pytest.mark.parametrize("rules", [Rules.expert(), Rules(width=5, height=4, mines=6)])
def test_a_heuristic_gets_the_numbers_of_analyze_to_the_last_bit(rules):
    """Also in the first positions, which recur, and whatever it did to the arrays of earlier games."""
    seen = []

    def spoiling(analysis, rng):
        cell = least_likely(analysis, rng)
        arrays = analysis.probabilities, analysis.next_safety, analysis.clue_chances
        seen.append((analysis.position, [array.copy() for array in arrays]))
        for array in arrays:
            array[:] = 0
        return cell

    msolve.simulate(rules, spoiling, 40, workers=1)
    for position, arrays in seen:
        analysis = msolve.analyze(position, "sweep", budget=12_345_678)  # another budget shares no kept answer
        for array, expected in zip(
            arrays, (analysis.probabilities, analysis.next_safety, analysis.clue_chances), strict=True
        ):
            assert np.array_equal(array, expected, equal_nan=True)


def test_file_and_module_name_the_same_heuristic(folder, monkeypatch):
    monkeypatch.chdir(folder)
    module, file = (msolve.simulate(RULES, spec, 9) for spec in ("lab_idea:guess", f"{folder}/lab_idea.py:guess"))
    assert module.to_dict() == file.to_dict()


@pytest.mark.parametrize("init", [True, False])
def test_workers_get_the_package_that_was_imported_and_not_its_edited_file(tmp_path, init):
    (tmp_path / "mylib").mkdir()
    (tmp_path / "mylib" / "score.py").write_text("def noise(): return 1")
    if init:
        (tmp_path / "mylib" / "__init__.py").touch()
    code = """if True:
        import pathlib, mylib.score
        from mylib.score import noise
        from msolve.parallel.packing import pack
        def guess(): return noise(), mylib.score.noise()
        pathlib.Path("mylib/score.py").write_text("def noise(): return 22")
        pathlib.Path("packed").write_bytes(pack(guess))
    """
    assert python("-B", "-c", code).status == 0
    assert python("-c", "import pickle; print(pickle.load(open('packed', 'rb'))())").text == "(1, 1)\n"


def test_results_of_a_script_whose_heuristic_holds_a_file_are_pickled_by_name():
    code = """if True:
        import pickle, msolve
        LOG = open("log", "w")
        def guess(analysis, rng): return LOG and (0, 0)
        print(pickle.loads(pickle.dumps(msolve.strategy(guess))).function is guess)
    """
    assert python("-c", code).text == "True\n"


def test_files_load_from_many_threads_and_from_each_other(folder):
    (folder / "slow.py").write_text(f"import time\ntime.sleep(0.05)\n{SOURCE}")
    (folder / "outer.py").write_text(f"import msolve\nmsolve.strategy('slow.py:guess')\n{SOURCE}")
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(msolve.strategy, ["slow.py:guess", "outer.py:guess"] * 3))
    assert [Path(it.function.__code__.co_filename).stem for it in found] == ["slow", "outer"] * 3


def test_results_of_a_file_or_a_lambda_can_be_pickled_and_copied(folder):
    for spec in (f"{folder}/lab_idea.py:guess", lambda analysis, rng: least_likely(analysis, rng), "best"):
        results = msolve.simulate(RULES, spec, 3)
        for twin in (pickle.loads(pickle.dumps(results)), copy.deepcopy(results)):
            assert (twin.to_dict(), twin.replay(2)) == (results.to_dict(), results.replay(2))
        assert copy.copy(results.strategy).function is results.strategy.function


@pytest.mark.parametrize("spec", ["lab_idea.py:guess", "lab_idea:guess"])
def test_a_packed_heuristic_works_where_its_files_are_missing(folder, monkeypatch, spec):
    with monkeypatch.context() as inside:
        inside.chdir(folder)
        function = msolve.strategy(spec).function
    (folder / "elsewhere").mkdir()
    (folder / "elsewhere" / "packed").write_bytes(pack(function))
    call = "pickle.load(open('packed', 'rb'))(msolve.analyze(msolve.Position([[-1, 1, -1, -1]], 1)), None)"
    assert python("-c", f"import msolve, pickle; print(*{call})", cwd=folder / "elsewhere").text == "0 3\n"


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("", "missing.py:f", "cannot load missing.py: there is no such file"),
        ("", "lab_no_such_module:f", "No module named"),
        ("", "bad.py:f", "defines no 'f'"),
        ("def guess(): pass", "bad.py:gues", "did you mean guess"),
        ("", "bad.py", "your own function as file.py:name"),
        ("", "Best", "did you mean best"),
        ("", ["safest", "best"], "use msolve.compare"),
        ("", "bad.py:", "module:name or file.py:name"),
        ("def f(:", "bad.py:f", "SyntaxError"),
        ("raise SystemExit(3)", "bad.py:f", "SystemExit"),
        ("f = 3", "bad.py:f", "not 3"),
        ("def f(analysis): pass", "bad.py:f", r"takes \(analysis\), so it cannot be called as f\(analysis, rng\)"),
    ],
)
def test_bad_specs_are_named(folder, monkeypatch, source, spec, message):
    monkeypatch.chdir(folder)
    (folder / "bad.py").write_text(source)
    with pytest.raises(MsolveError, match=message):
        msolve.strategy(spec)


def test_an_error_names_the_line_of_the_users_function(folder):
    (folder / "bad.py").write_text("import json\ndef f(analysis, rng):\n    json.loads('')\n")
    with pytest.raises(MsolveError, match=r"raised JSONDecodeError: .* \(bad\.py, line 3\)"):
        msolve.simulate(RULES, f"{folder / 'bad.py'}:f", 1)


def test_a_parameter_that_is_an_object_is_named_by_its_type():
    from scipy.stats import gaussian_kde

    def guess(analysis, rng, model, names):
        return least_likely(analysis, rng)

    results = msolve.simulate(RULES, msolve.strategy(guess, model=gaussian_kde([1, 2, 4]), names=list(range(99))), 1)
    assert results.name == "guess(model=<gaussian_kde>, names=[0, 1, 2, 3, 4, 5...)"


def test_parameters_reach_the_function_and_the_name():
    def fixed(analysis, rng, corner=0):
        return np.argwhere(analysis.position.hidden)[corner]

    results = msolve.simulate(RULES, msolve.strategy(fixed, corner=np.int64(-1), version=2), 1)
    assert results.replay(0).moves[0].cell == (15, 15)
    assert results.name == "fixed(corner=-1, version=2)"
    with pytest.raises(MsolveError, match="corners"):
        msolve.strategy(fixed, corners=1)


@pytest.mark.parametrize(
    "guess",
    [
        lambda analysis, rng: 1 / 0,
        lambda analysis, rng: (0, 0),
        lambda analysis, rng: (16, 0),
        lambda analysis, rng: (-1, 0),
        lambda analysis, rng: None,
    ],
)
def test_a_faulty_heuristic_stops_the_run(guess):
    first = msolve.simulate(RULES, "safest", 50, start=(0, 0)).frame.query("guesses > 0").game.iloc[0]
    with pytest.raises(StrategyError, match=rf"(?s)game {first}\b.*\?\?"):
        msolve.simulate(RULES, guess, 50, start=(0, 0))

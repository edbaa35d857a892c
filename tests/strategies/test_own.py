"""Own heuristics: finding them, hashing them, and what happens when they go wrong."""

import copy
import functools
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from commands import python

import msolve
from msolve import MsolveError, Rules, StrategyError
from msolve.parallel.packing import pack
from msolve.strategies.code_hash import code_hash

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


def test_file_and_module_name_the_same_heuristic(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert msolve.strategy("lab_idea:guess") == msolve.strategy(f"{folder}/lab_idea.py:guess")


def test_hash_is_the_same_in_every_process(folder, monkeypatch):
    spec = f"{folder}/lab_idea.py:guess"
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        printed = python("-c", f"import msolve; print(msolve.strategy({spec!r}).code)").text
        assert printed.strip() == msolve.strategy(spec).code


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("shift=0):", 'shift=0):\n    """A docstring."""\n\n    # and a comment', True),
        ("WEIGHTS =", "UNUSED = 3\nWEIGHTS =", True),
        ("nanargmin", "nanargmax", False),
        ("shift=0", "shift=1", False),
        ("(analysis, rng,", "(rng, analysis,", False),
        ("[1.0, 2.0]", "[1.0, 3.0]", False),
        ("else 1", "else 2", False),
        ("depth(n=2)", "depth(m=2)", False),
        ("= 0.25", "= 0.5", False),
    ],
)
def test_hash_follows_what_decides_play(folder, old, new, same):
    before = msolve.strategy(f"{folder}/lab_idea.py:guess").code
    (folder / "lab_idea.py").write_text(SOURCE.replace(old, new))
    assert (msolve.strategy(f"{folder}/lab_idea.py:guess").code == before) == same


HIDING_PLACES = {
    "named tuple": "class T(NamedTuple):\n    a: int\n    def get(self): return VALUE\nheld = T(0)",
    "dict subclass": "class T(dict):\n    def get(self): return VALUE\nheld = T()",
    "enum": "class T(enum.Enum):\n    A = 0\n    def get(self): return VALUE\nheld = T.A",
    "cached property": "class T:\n    @cached_property\n    def get(self): return VALUE\nheld = T()",
    "deque": "held = deque([VALUE])",
    "default": "held = defaultdict(lambda: VALUE)",
    "chain": "held = ChainMap({0: VALUE})",
    "namespace": "held = SimpleNamespace(a=VALUE)",
    "getter": "held = operator.itemgetter(VALUE)",
    "attribute": "def held(): pass\nheld.weight = VALUE",
    "dispatch": "@singledispatch\ndef held(x): pass\nheld.register(int, lambda x: VALUE)",
    "built-in strategy": "held = msolve.strategy('best', effort=VALUE)",
    "own strategy": "held = msolve.strategy(lambda analysis, rng: VALUE)",
    "rules": "held = msolve.Rules(width=9, height=9, mines=VALUE)",
    "local class": "def held():\n    class T:\n        weight = VALUE",
    "package": "from lab_package.score import noise as held",
    "package without __init__": "import lab_bare.score\ndef held(): return lab_bare.score.noise()",
}
IMPORTS = """
import enum, operator, msolve
from collections import *
from functools import *
from types import SimpleNamespace
from typing import NamedTuple
"""


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_hash_sees_a_value_wherever_it_is_kept_and_no_comment(tmp_path, monkeypatch, place):
    def code(value, comment=""):
        for package in ("lab_package", "lab_bare"):
            (tmp_path / package).mkdir(exist_ok=True)
            (tmp_path / package / "score.py").write_text(f"{comment}def noise(): return {value}")
        (tmp_path / "lab_package" / "__init__.py").touch()
        source = f"{comment}{IMPORTS}{HIDING_PLACES[place]}\ndef guess(analysis, rng): return held"
        (tmp_path / "idea.py").write_text(source.replace("VALUE", str(value)))
        try:
            return msolve.strategy(f"{tmp_path}/idea.py:guess").code
        finally:
            for name in [name for name in sys.modules if name.startswith(("lab_package", "lab_bare"))]:
                del sys.modules[name]

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert code(1) == code(1, "# a comment\n" * 300) != code(2)


def test_what_a_heuristic_caches_does_not_change_its_hash():
    class Player:
        @functools.cached_property
        def weights(self):
            return [1, 2]

        def __call__(self, analysis, rng):
            return self.weights

    before = code_hash(player := Player())
    player(None, None)
    assert code_hash(player) == before


def test_a_librarys_model_counts_by_its_weights_and_not_by_its_code(monkeypatch):
    from scipy.stats import gaussian_kde

    def guess(analysis, rng, model, names=()):
        return least_likely(analysis, rng)

    def described(data):
        strategy = msolve.strategy(guess, model=gaussian_kde(data), names=list(range(99)))
        results = msolve.simulate(RULES, strategy, 1)
        assert results.name == "guess(model=<gaussian_kde>, names=[0, 1, 2, 3, 4, 5...)"
        return results.to_dict()["strategy"]

    before = described([1, 2, 4])
    monkeypatch.setattr(gaussian_kde, "logpdf", lambda *_: 0)
    assert before == described([1, 2, 4]) != described([1, 2, 5])


@pytest.mark.parametrize("init", [True, False])
def test_workers_get_the_package_that_was_hashed_and_not_its_edited_file(tmp_path, init):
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
        pathlib.Path("packed").write_bytes(pack(guess, [guess]))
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
        assert len({found.code for found in threads.map(msolve.strategy, ["slow.py:guess", "outer.py:guess"] * 3)}) == 1


def test_results_of_a_file_or_a_lambda_can_be_pickled_and_copied(folder):
    for spec in (f"{folder}/lab_idea.py:guess", lambda analysis, rng: least_likely(analysis, rng), "best"):
        results = msolve.simulate(RULES, spec, 3)
        for twin in (pickle.loads(pickle.dumps(results)), copy.deepcopy(results)):
            assert (twin.strategy, twin.replay(2)) == (results.strategy, results.replay(2))
        assert copy.copy(results.strategy).function is results.strategy.function


def test_hash_follows_own_modules_closures_partials_and_objects(folder, monkeypatch):
    function = msolve.strategy(f"{folder}/lab_idea.py:guess").function
    before = code_hash(function)
    monkeypatch.setattr(sys.modules["lab_helper"], "tilt", lambda: 0.75)
    assert code_hash(function) != before

    class Player:
        def __init__(self, weight):
            self.weight = weight

        def __call__(self, analysis, rng):
            return self.weight

    for make in (lambda k: lambda analysis, rng: k, lambda k: functools.partial(function, shift=k), Player):
        assert code_hash(make(1)) == code_hash(make(1)) != code_hash(make(2))


@pytest.mark.parametrize("spec", ["lab_idea.py:guess", "lab_idea:guess"])
def test_a_packed_heuristic_works_where_its_files_are_missing(folder, monkeypatch, spec):
    with monkeypatch.context() as inside:
        inside.chdir(folder)
        function = msolve.strategy(spec).function
    (folder / "elsewhere").mkdir()
    (folder / "elsewhere" / "packed").write_bytes(pack(function, [function]))
    call = "pickle.load(open('packed', 'rb'))(msolve.analyze(msolve.Position([[-1, 1, -1, -1]], 1)), None)"
    assert python("-c", f"import msolve, pickle; print(*{call})", cwd=folder / "elsewhere").text == "0 3\n"


def test_hash_survives_cycles_and_deep_nesting():
    ring = []
    ring.append(ring)
    assert code_hash(ring) != code_hash(functools.reduce(lambda inner, _: [inner], range(5000), []))


def test_a_module_that_cannot_be_copied_goes_by_name(folder, monkeypatch):
    monkeypatch.chdir(folder)
    function = msolve.strategy("lab_idea:guess").function
    sys.modules["lab_helper"].lock = threading.Lock()
    assert pickle.loads(pack(function, [function])) is function


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("", "missing.py:f", "cannot load missing.py"),
        ("", "lab_no_such_module:f", "No module named"),
        ("", "bad.py:f", "defines no 'f'"),
        ("", "bad.py:", "module:name or file.py:name"),
        ("def f(:", "bad.py:f", "SyntaxError"),
        ("raise SystemExit(3)", "bad.py:f", "SystemExit"),
        ("f = 3", "bad.py:f", "not 3"),
        ("def f(analysis): pass", "bad.py:f", r"cannot be called as f\(analysis, rng\)"),
    ],
)
def test_bad_specs_are_named(folder, monkeypatch, source, spec, message):
    monkeypatch.chdir(folder)
    (folder / "bad.py").write_text(source)
    with pytest.raises(MsolveError, match=message):
        msolve.strategy(spec)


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

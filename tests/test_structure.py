"""The direction of imports, the wall around the kernels, and what editors see of the API."""

import ast
import re
from collections import Counter

import jedi
import pytest
from commands import python
from reference import ROOT

import msolve
from msolve import kernels

pytestmark = pytest.mark.quick

PACKAGE = ROOT / "msolve"
MODULES = sorted(PACKAGE.rglob("*.py"))
VALUES = {"board", "errors", "output", "version", "wording"}
CORE = VALUES | {"formats", "inference", "kernels"}
GAME = CORE | {"dealing", "game"}
PLAY = GAME | {"parallel", "strategies"}
MAY_IMPORT = {
    **{part: {"errors"} for part in VALUES},
    "formats": VALUES | {"inference"},  # which judges the readings of a text
    "inference": VALUES | {"kernels"},  # for the sweep engine and the lookahead features; the door loads nothing
    "kernels": VALUES,
    "dealing": CORE,
    "game": GAME,
    "parallel": VALUES,
    "strategies": GAME | {"parallel"},
    "gym": GAME,
    "lab": PLAY,
    "learning": PLAY | {"lab"},
    "reviews": PLAY | {"lab"},
    "codingame": PLAY | {"lab"},
    "brainfuck": PLAY | {"lab"},
    "viz": PLAY | {"lab", "reviews", "brainfuck"},
    "cli": PLAY | {"lab", "reviews", "codingame", "brainfuck", "viz"},
    "__main__": {"cli"},
    "__init__": {"version"},
}
# Convenience methods, such as .plot() and Position.parse, import against the direction when they are called.
CONVENIENCES = {
    "board.py": {"formats", "inference", "viz"},
    "game.py": {"viz"},
    "inference/analysis.py": {"lab", "strategies", "viz"},
    "inference/answers.py": {"viz"},
    "inference/constraints.py": {"formats"},
    "lab/gaps/report.py": {"viz"},
    "lab/grading/report.py": {"viz"},
    "lab/two_moves.py": {"viz"},
    "lab/search/report.py": {"viz"},
    "lab/perfect.py": {"viz"},
    "lab/paired_results.py": {"viz"},
    "lab/results.py": {"viz"},
    "reviews/review.py": {"viz"},
    "lab/sweep.py": {"viz"},
    "brainfuck/machine.py": {"viz"},
    "brainfuck/standings.py": {"viz"},
}


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def tree_of(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(path, nodes):
    """Each imported name in full, as a tuple."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield from ((*base, *filter(None, (node.module or "").split(".")), alias.name) for alias in node.names)


def all_imports(path):
    return set(imports(path, ast.walk(tree_of(path))))


def test_imports_point_one_way_also_inside_functions():
    against = {}
    for path in MODULES:
        allowed = MAY_IMPORT[part_of(path)] | {part_of(path)}
        on_top = {name[1] for name in imports(path, tree_of(path).body) if name[0] == "msolve"}
        assert on_top <= allowed, path
        if others := {name[1] for name in all_imports(path) if name[0] == "msolve"} - allowed:
            against[path.relative_to(PACKAGE).as_posix()] = others
    assert against == CONVENIENCES


def test_no_module_calls_back_through_the_public_names():
    for path in MODULES:
        ours = [name for name in all_imports(path) if name[0] == "msolve"]
        assert [name for name in ours if len(name) < 2 or name[1] not in MAY_IMPORT] == [], path


def test_the_kernels_have_one_door():
    outside = [
        path
        for path in [*MODULES, *ROOT.glob("experiments/*.py"), *ROOT.glob("benchmarks/*.py")]
        if "kernels" not in path.parts
    ]
    for path in outside:
        for name in all_imports(path):
            assert name[0] not in ("numba", "llvmlite"), path
            assert name[:2] != ("msolve", "kernels") or name[2:] in [(), *zip(kernels.__all__)], (path, name)


def test_no_kernel_that_guesses_can_reach_the_minefield():
    for folder in ("counting", "evaluation", "guessing"):
        for path in (PACKAGE / "kernels" / folder).glob("*.py"):
            assert not [
                name for name in all_imports(path) if name[1:3] in [("kernels", "game"), ("kernels", "game_loop")]
            ]


def test_no_two_names_in_a_folder_differ_only_by_an_ending():
    paths = {path.with_suffix("") for path in MODULES} | {path.parent for path in MODULES}
    stems = Counter((path.parent, re.sub("(e|es|ed|er|ing|ison|ion|s)$", "", path.name)) for path in paths)
    assert [stem for stem, count in stems.items() if count > 1] == []


def test_each_class_has_a_name_of_its_own():
    names = Counter(node.name for path in MODULES for node in tree_of(path).body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_sat_analysis_and_its_picture_as_text_load_nothing_heavy():
    code = """if True:
        import sys, msolve
        analysis = msolve.analyze(msolve.Position.parse("?1??", mines=1))
        print(analysis, analysis.explain((0, 3)), msolve.advise(analysis.position, "safest"))
        print([name for name in ("numba", "pandas", "matplotlib") if name in sys.modules])
    """
    printed = python("-c", code).text
    assert "[ok]" in printed
    assert printed.endswith("win_chance=None)\n[]\n")


@pytest.mark.parametrize("module", ["msolve", "msolve.brainfuck", "msolve.codingame", "msolve.viz"])
def test_jedi_completes_every_name(module):
    script = jedi.Script(f"import msolve\n{module}.", project=jedi.Project(ROOT))
    names = eval(module, {"msolve": msolve}).__all__
    assert names
    assert set(names) <= {completion.name for completion in script.complete()}


def test_mypy_knows_the_types_and_catches_mistakes(tmp_path):
    (tmp_path / "user.py").write_text(
        "import msolve\n"
        "rules, position = msolve.Rules.expert(), msolve.Position([[1, -1]], 1)\n"
        "results: msolve.Results = msolve.simulate(rules, 'best', games=1)\n"
        "comparison: msolve.Comparison = msolve.compare(rules, ['best', results])\n"
        "why: msolve.Explanation = msolve.analyze(position).explain((0, 1))\n"
        "move: msolve.Move = results.replay(0).moves[0]\n"
        "others: tuple[msolve.Sweep, msolve.Labels] = msolve.sweep(rules), msolve.labelled_positions(rules)\n"
        "msolve.simulate('x', gmaes=1)\n"
        "msolve.analyze(position).probabilties\n"
        "rate: str = msolve.codingame.referee('bot').win_rate\n"
        "msolve.brainfuck.tournament([], runds=1)\n"
        "msolve.simulat\n"
    )
    found = python("-m", "mypy", tmp_path / "user.py", cwd=ROOT).out
    errors = [line.split(":")[1] + line.rpartition(" ")[2] for line in found.splitlines() if ": error:" in line]
    assert sorted(errors) == sorted(
        ["8[call-arg]", "8[arg-type]", "9[attr-defined]", "10[assignment]", "11[call-arg]", "12[attr-defined]"]
    ), found

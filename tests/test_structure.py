"""The direction of imports, what a plain analysis loads, and the kernels' cache."""

import ast
import os
import shutil
import subprocess
import sys

import pytest
from reference import ROOT

VALUES = {"board", "errors"}
CORE = VALUES | {"formats", "inference", "kernels"}
PLAY = CORE | {"game", "strategies"}
MAY_IMPORT = {
    "errors": set(),
    "board": {"errors"},
    "formats": VALUES,
    "inference": VALUES,
    "kernels": VALUES,
    "game": CORE,
    "strategies": CORE | {"game"},
    "lab": PLAY,
    "codingame": PLAY | {"lab"},
    "brainfuck": PLAY | {"lab"},
    "viz": PLAY,
    "cli": PLAY | {"lab", "codingame", "brainfuck", "viz"},
}


def imported_parts(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        yield from (name.split(".")[name.startswith("msolve.")] for name in names)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_point_one_way(part):
    """At module level; convenience methods and the choice of engine import what they need when they are called."""
    paths = [*(ROOT / "msolve").glob(f"{part}.py"), *(ROOT / "msolve" / part).rglob("*.py")]
    assert paths
    for path in paths:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        assert set(imported_parts(tree.body)) & set(MAY_IMPORT) <= MAY_IMPORT[part] | {part}, path
        assert part == "kernels" or "numba" not in set(imported_parts(ast.walk(tree))), path


def run(code, folder=ROOT, **environment):
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"} | environment
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_a_sat_analysis_loads_nothing_heavy():
    code = """if True:
        import sys, msolve
        print(msolve.analyze(msolve.Position.parse("?1?1???", mines=2)).layouts)
        print([name for name in ("numba", "pandas", "matplotlib") if name in sys.modules])
    """
    assert run(code).stdout.split() == ["3", "[]"]


def test_a_change_in_a_callee_reaches_its_cached_caller(tmp_path):
    kernels = (
        shutil.copytree(ROOT / "msolve", tmp_path / "msolve", ignore=shutil.ignore_patterns("__pycache__")) / "kernels"
    )
    header = "from msolve.kernels.jit import entry, kernel\n"
    (kernels / "outer.py").write_text(
        f"{header}from msolve.kernels.inner import inner\n@entry\ndef outer(): return inner()"
    )

    def answer_and_notice():
        done = run("from msolve.kernels.outer import outer; print(outer())", tmp_path, XDG_CACHE_HOME=str(tmp_path))
        return int(done.stdout), "compiling kernels" in done.stderr

    for value in (1, 2):
        (kernels / "inner.py").write_text(f"{header}@kernel\ndef inner(): return {value}")
        assert answer_and_notice() == (value, True)
    assert answer_and_notice() == (2, False)

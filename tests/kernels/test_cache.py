"""The cache of compiled kernels: never stale, no more compiling than an edit needs, and it heals itself."""

import pytest
from commands import python

INNER = '''
import numpy as np
from msolve.kernels.compiler.jit import inline, kernel
from toy.constants import STEP, TABLE

@inline
def tiny(value):
    return value + 1

@kernel
def inner(value):
    """A docstring."""
    return tiny(value) + STEP + TABLE[-1]
'''
OUTER = """
import numpy as np
from msolve.kernels.compiler.jit import entry
from msolve.kernels.compiler.structs import Array, Record, Struct, new_record, record
from toy.deep.inner import inner

class Pair(Struct):
    one: Record
    grid: Array

PAIR = Pair(new_record(record(first=np.int64, second=np.int64), first=100, second=200), np.arange(6).reshape(2, 3))

@entry
def outer(pair):
    return inner(pair.one.second + pair.grid[1, 1])

@entry
def apart():
    return 7
"""
CALL = """
from numba.core import event
from msolve.kernels.compiler import cache
cache._QUIET_MISSES = 2
with event.install_recorder("numba:compile") as recorder:
    from toy.outer import PAIR, apart, outer
    print(outer(PAIR), apart())
print(*sorted({it.data["dispatcher"].py_func.__name__ for _, it in recorder.buffer}))
"""


@pytest.fixture
def call(tmp_path):
    """Runs a toy package with its own cache. Gives the answer, and the kernels that were compiled for it."""
    (tmp_path / "toy" / "deep").mkdir(parents=True)
    (tmp_path / "toy" / "constants.py").write_text("import numpy as np\nSTEP = 10\nTABLE = np.zeros(5000, int)\n")
    (tmp_path / "toy" / "deep" / "inner.py").write_text(INNER)
    (tmp_path / "toy" / "outer.py").write_text(OUTER)

    def call(cache=tmp_path / "cache"):
        done = python("-B", "-c", CALL, NUMBA_CACHE_DIR=cache)
        answer, _, *compiled = done.text.split()
        assert done.err.count("compiling kernels") == (len(compiled) > 2)
        return int(answer), set(compiled)

    assert call() == (215, {"tiny", "inner", "outer", "apart"})
    return call


def test_an_edit_compiles_what_it_can_affect_and_no_more(call, tmp_path):
    for file, old, new, answer, compiled in [
        ("deep/inner.py", "A docstring.", 'Another."""\n\n    # A comment that moves the lines. ', 215, ""),
        ("deep/inner.py", "value + 1", "value + 2", 216, "tiny inner outer"),
        ("constants.py", "STEP = 10", "STEP = 20", 226, "inner outer"),
        ("constants.py", "int)", "int)\nTABLE[2500] = 1", 226, "inner outer"),
        ("outer.py", "first=np.int64, second=np.int64", "second=np.int64, first=np.int8", 226, "outer"),
    ]:
        path = tmp_path / "toy" / file
        path.write_text(path.read_text().replace(old, new))
        assert call() == (answer, set(compiled.split())), new


def test_damaged_files_are_compiled_again(call, tmp_path):
    def flipped(content):
        return content[:900] + bytes([content[900] ^ 1]) + content[901:]

    for name, damage in [("inner", lambda _: b""), ("outer", lambda content: content[:-9]), ("inner", flipped)]:
        (path,) = (tmp_path / "cache" / "msolve").glob(f"{name}-*")
        path.write_bytes(damage(path.read_bytes()))
        answer, compiled = call()
        assert (answer, name in compiled, "apart" in compiled) == (215, True, False)
    assert call() == (215, set())


def test_a_cache_that_cannot_be_written_only_costs_time(call, tmp_path):
    assert call(tmp_path / "toy" / "outer.py")[0] == 215


def test_other_code_can_use_numba_beside_the_kernels():
    code = """if True:
        import gc, msolve, numba
        from numba.experimental import jitclass
        msolve.simulate(msolve.Rules.beginner(), "best", 2)
        @jitclass([("value", numba.int64)])
        class Box:
            def __init__(self, value):
                self.value = value
        print(Box(3).value, numba.njit(lambda n: [n] * 2)(4), gc.isenabled())
    """
    assert python("-c", code) == (0, "3 [4, 4] True\n", "")


def test_without_the_compiler_sat_works_and_the_rest_says_why_not():
    run = "-m", "msolve", "analyze", "-", "--mines=1"
    assert "Advised move: (0, 3)" in python(*run, stdin="?1??", NUMBA_DISABLE_JIT=1).text
    for arguments in (
        (*run, "--engine=sweep"),
        ("-m", "msolve", "simulate"),
        ("-m", "msolve", "brainfuck", "run", "runner"),
    ):
        assert python(*arguments, stdin="?1??", NUMBA_DISABLE_JIT=1).is_refusal("unset NUMBA_DISABLE_JIT")
    assert "brainfuck" in python("-m", "msolve", "--help", NUMBA_DISABLE_JIT=1).text


def test_a_kernel_that_cannot_be_built_is_one_line(tmp_path):
    code = """if True:
        from msolve.cli import main
        from msolve.kernels.compiler import structs
        structs._WORD = None  # as if Numba had changed under it
        main(["simulate"])
    """
    done = python("-c", code, NUMBA_CACHE_DIR=tmp_path)
    assert (done.status, "Traceback" in done.err, "cannot be built with Numba" in done.err) == (2, False, True)


def test_a_numba_that_cannot_be_imported_is_one_line(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('Numba needs another NumPy')")
    assert python("-m", "msolve", "simulate").is_refusal("cannot be built: Numba needs another NumPy")

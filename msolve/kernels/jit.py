"""How kernels are compiled, cached and interrupted.

Kernels allocate nothing: Python hands them their arrays. That lets them run without reference counting, which would
otherwise cost more than the work in the small functions, and lets an interrupt leave them at any depth.
"""

from __future__ import annotations

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numba.extending
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event, types

Function = TypeVar("Function", bound=Callable[..., Any])
Array = Any  # a NumPy array, usually of records
Record = Any  # one element of such an array, read and written by field name

wide = cast(Callable[[Any], int], np.int64)  # in a kernel, `int(x)` keeps a small field's type, and its overflow
intrinsic = cast(Callable[[Any], Callable[..., int]], numba.extending.intrinsic)


def record(**fields: Any) -> np.dtype:
    """The dtype of a named record."""
    return np.dtype(list(fields.items()), align=True)


def new_record(dtype: np.dtype, **values: Any) -> Record:
    """One record that kernels can change in place; fields not given are zero."""
    made = np.zeros(1, dtype)[0]
    for name, value in values.items():
        made[name] = value
    return made


@cache
def _cache_folder() -> str | None:
    """A writable folder named after all kernel sources, as Numba alone misses a change in a callee's file."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for root in filter(None, (numba.config.CACHE_DIR, user_cache, Path(__file__).parent / "__pycache__")):
        folder = Path(root, "msolve", digest.hexdigest()[:16])
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return str(folder)
    return None


def _widen(kind: Any) -> Any:
    """One type for all small integers and constants; Numba would compile a callee again for each."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind


def _compile(function: Function, **options: Any) -> Function:
    folder, configured = _cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder or configured  # read once, when the function is decorated
    try:
        jit = numba.njit(cache=bool(folder), error_model="numpy", no_cfunc_wrapper=True, _nrt=False, **options)
        dispatcher = jit(function)
    finally:
        numba.config.CACHE_DIR = configured
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda arguments, named: resolve(tuple(map(_widen, arguments)), named)
    return cast(Function, dispatcher)


def entry(function: Function) -> Function:
    """A kernel that Python calls."""
    return _compile(function, nogil=True)


def kernel(function: Function) -> Function:
    """A kernel that only kernels may call. Leaving out the Python wrapper halves the compile time."""
    return _compile(function, no_cpython_wrapper=True)


def inline(function: Function) -> Function:
    """A kernel small and hot enough to be merged into its callers."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def part(function: Function) -> Function:
    """A piece of one other kernel, compiled within it: on its own, it would optimise all its callees once more."""
    return _compile(function, inline="always")


@intrinsic
def check_interrupt(_typing_context: Any) -> Any:
    """Run Python's signal handlers, so that Ctrl-C raises KeyboardInterrupt out of the running kernel."""

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        python = context.get_python_api(builder)
        check = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.IntType(32), []), "PyErr_CheckSignals"
        )
        lock = python.gil_ensure()
        raised = builder.call(check, [])
        python.gil_release(lock)
        with builder.if_then(cgutils.is_not_null(builder, raised), likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate


@intrinsic
def count_bits(_typing_context: Any, _bits: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@intrinsic
def lowest_bit(_typing_context: Any, _bits: Any) -> Any:
    """The place of the lowest set bit."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.int64), generate


class _CompileNotice(event.Listener):
    """Says once why the first call is slow."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith(__package__):
            self.given = True
            print("msolve: compiling kernels for first use (under a minute; cached afterwards)", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())

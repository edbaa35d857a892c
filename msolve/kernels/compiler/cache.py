"""Compiled kernels on disk, each in a file that is named after all that went into it.

Numba's own cache does not serve. It misses a change in a callee or a constant from another file, it compiles a whole
file again for a comment, and one damaged file stops it for good.
"""

import hashlib
import pickle
import sys
import zlib
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize

from msolve.errors import MsolveError
from msolve.output import write_whole

_FOLDER = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir(), "msolve")
_QUIET_MISSES = 16  # so few kernels compile in about two seconds, which is no wait to announce
_misses = count(1)


class KernelCache(caching.NullCache):
    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel, once its callees are loaded. None, so that it is compiled anew, if it is of no use."""
        context.refresh()
        with suppress(OSError, zlib.error):  # it is missing, or fails zlib's checksum
            callees, compiled = pickle.loads(zlib.decompress(self._path(signature).read_bytes()))
            kernels = _reachable(self._kernel)
            if all(_symbol(kernels[index], types) == symbol for index, types, symbol in callees):
                return compiler.CompileResult._rebuild(context, *compiled)
        if next(_misses) > _QUIET_MISSES:
            _say_once("compiling kernels for first use (up to half a minute; cached afterwards)")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        called = [(index, it) for index, it in enumerate(_reachable(self._kernel)) if index and not it.is_inline]
        callees = [(index, types, _symbol(callee, types)) for index, callee in called for types in callee.signatures]
        content = serialize.dumps((callees, compiled._replace(type_annotation="")._reduce()))
        try:
            _FOLDER.mkdir(parents=True, exist_ok=True)
            write_whole(self._path(signature), zlib.compress(content, 1))
        except (OSError, MsolveError):
            _say_once(f"cannot cache the kernels in {_FOLDER}; NUMBA_CACHE_DIR sets another folder")

    def _path(self, signature: Any) -> Path:
        machine = self._kernel.targetctx.codegen().magic_tuple(), sys.version, numba.__version__
        layouts = [getattr(kind, "key", kind) for kind in signature]
        options = numba.config.BOUNDSCHECK, int(numba.config.OPT)
        made_of = machine, options, _tools(), layouts, *map(_code, _reachable(self._kernel))
        return _FOLDER / f"{self._kernel.__name__}-{hashlib.sha256(repr(made_of).encode()).hexdigest()[:24]}"


def _symbol(kernel: Any, types: Any) -> str:
    """The name by which callers reach a kernel, which is loaded if need be. A new compile gives it a new name."""
    if types not in kernel.overloads:
        kernel.compile(types)
    return kernel.overloads[types].fndesc.mangled_name


def _globals(kernel: Any) -> list[Any]:
    """The kernels and constants that a kernel uses. They count only if its module imports them by name."""
    return list(map(kernel.py_func.__globals__.get, kernel.py_func.__code__.co_names))


@cache
def _reachable(kernel: Any) -> list[Any]:
    """A kernel, and then all that it calls at any depth."""
    kernels = [kernel]
    for current in kernels:  # grows as callees are found
        kernels += [used for used in _globals(current) if hasattr(used, "py_func") and used not in kernels]
    return kernels


@cache
def _code(kernel: Any) -> str:
    """A kernel's instructions and the constants that they read, without comments, docstring and line numbers."""
    function, code = kernel.py_func, kernel.py_func.__code__
    literals = [literal for literal in code.co_consts if literal is None or literal != function.__doc__]
    used = [it.tolist() if isinstance(it, np.ndarray) else getattr(it, "__name__", it) for it in _globals(kernel)]
    names = function.__module__, function.__name__, code.co_names, code.co_varnames
    return repr((names, kernel.targetoptions, vars(function), code.co_code, literals, used))


@cache
def _tools() -> str:
    """A change in this folder can reach every kernel."""
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()


@cache
def _say_once(notice: str) -> None:
    print(f"msolve: {notice}", file=sys.stderr)

"""Finding a user's code by its name: `module:name` or `file.py:name`."""

import os
import sys
import threading
from functools import reduce
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from msolve.errors import MsolveError
from msolve.wording import did_you_mean

_LOADING = threading.RLock()  # files take turns at one module name


def find(spec: str) -> Any:
    home, _, name = spec.rpartition(":")
    if not home or not name:
        raise MsolveError(f"an own heuristic is named as module:name or file.py:name, not {spec!r}")
    if home.endswith(".py") and not os.path.exists(os.path.expanduser(home)):
        raise MsolveError(f"cannot load {home}: there is no such file")
    try:
        module = _run_file(Path(home).expanduser()) if home.endswith(".py") else _import(home)
    except (Exception, SystemExit) as error:
        raise MsolveError(f"cannot load {home}: {type(error).__name__}: {error}") from error
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        raise MsolveError(f"{home} defines no {name!r}{did_you_mean(name, vars(module))}") from None


def _import(name: str) -> ModuleType:
    _allow_imports_from(Path.cwd())
    return import_module(name)


def _run_file(path: Path) -> ModuleType:
    """Run the file afresh, so that an edit counts at once, under a name that shadows no real module."""
    code = compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
    _allow_imports_from(path.resolve().parent)
    module = ModuleType("_msolve_heuristic")
    module.__file__ = str(path.resolve())
    with _LOADING:
        outer = sys.modules.get(module.__name__)  # a file that is loading this one
        sys.modules[module.__name__] = module  # dataclasses look their module up
        try:
            exec(code, vars(module))
        finally:
            del sys.modules[module.__name__]
            if outer:
                sys.modules[module.__name__] = outer
    return module


def _allow_imports_from(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    invalidate_caches()

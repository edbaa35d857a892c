"""A user's own heuristic as a Strategy: from a function, `module:name` or `file.py:name`."""

import inspect
import sys
import threading
from collections.abc import Mapping
from functools import partial, reduce
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from msolve.board import one_of
from msolve.errors import MsolveError
from msolve.strategies.base import DEDUCTIONS, Deduction, Heuristic, Strategy, StrategyLike
from msolve.strategies.code_hash import heuristic_hash

_LOADING = threading.RLock()  # files take turns at one module name, as that name can reach the code hash


def load(spec: StrategyLike, deduction: Deduction | None, version: object, parameters: Mapping[str, Any]) -> Strategy:
    """The strategy that calls `spec(analysis, rng, **parameters)` for each guess."""
    found = find(spec) if isinstance(spec, str) else spec
    if isinstance(found, Strategy) and found.function:
        merged = {**found.parameters, **parameters}
        return load(found.function, deduction or found.deduction, found.version if version is None else version, merged)
    if not callable(found):
        raise MsolveError(
            f"a strategy is a built-in name, a function (analysis, rng), module:name or file.py:name, not {found!r:.60}"
        )
    values = {key: value.item() if isinstance(value, np.generic) else value for key, value in parameters.items()}
    inner = found.func if isinstance(found, partial) else found
    name = getattr(inner, "__name__", type(inner).__name__).strip("<>")
    _check_signature(found, name, values)
    return Strategy(
        name=name,
        deduction="exact" if deduction is None else one_of(deduction, "deduction", DEDUCTIONS),
        version=None if version is None else str(version),
        parameters=values,
        description=(inspect.getdoc(inner) or "").partition("\n")[0],
        function=found,
        code=heuristic_hash(found),
    )


def _check_signature(function: Heuristic, name: str, parameters: dict[str, Any]) -> None:
    try:
        inspect.signature(function).bind(None, None, **parameters)
    except TypeError as error:
        arguments = ", ".join(["analysis", "rng", *(f"{key}=..." for key in parameters)])
        raise MsolveError(f"the heuristic cannot be called as {name}({arguments}): {error}") from None
    except ValueError:
        pass  # compiled callables may have no signature to check


def find(spec: str) -> Any:
    home, _, name = spec.rpartition(":")
    if not home or not name:
        raise MsolveError(f"an own heuristic is named as module:name or file.py:name, not {spec!r}")
    try:
        module = _run_file(Path(home).expanduser()) if home.endswith(".py") else _import(home)
    except (Exception, SystemExit) as error:
        raise MsolveError(f"cannot load {home}: {type(error).__name__}: {error}") from error
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        raise MsolveError(f"{home} defines no {name!r}") from None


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

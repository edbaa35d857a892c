"""A user's own heuristic, tweak or model as a Strategy: from a function, `module:name` or `file.py:name`."""

import inspect
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import partial, reduce
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from msolve.board import one_of
from msolve.errors import MsolveError
from msolve.strategies.code_hash import code_hash, heuristic_hash
from msolve.strategies.record import DEDUCTIONS, Strategy, StrategyLike

HEURISTIC = Strategy("strategy")  # the plain kind
_LOADING = threading.RLock()  # files take turns at one module name, as that name can reach the code hash


def load(spec: StrategyLike, kind: Strategy, settings: Mapping[str, Any]) -> Strategy:
    """The strategy of a user's function. `kind` says how it is called, and `settings` are `msolve.strategy`'s."""
    found = find(spec) if isinstance(spec, str) else spec
    if isinstance(found, Strategy) and found.function is not None and kind is HEURISTIC:
        kind, found = found, found.function
    if not callable(found):
        named = "a built-in name, " * (kind is HEURISTIC) + f"a function ({', '.join(_arguments(kind))})"
        raise MsolveError(f"a {kind.name} is {named}, module:name or file.py:name, not {found!r:.60}")
    inner = found.func if isinstance(found, partial) else found
    name = getattr(inner, "__name__", type(inner).__name__).strip("<>")
    description = (inspect.getdoc(inner) or "").partition("\n")[0]
    return changed(replace(kind, name=name, description=description, function=found), settings)


def changed(strategy: Strategy, settings: Mapping[str, Any]) -> Strategy:
    """A user's strategy with another `deduction`, `version` or parameters, and with its code hashed as it is now."""
    values = {key: value.item() if isinstance(value, np.generic) else value for key, value in settings.items()}
    deduction, version = values.pop("deduction", None), values.pop("version", None)
    if strategy.base and deduction not in (None, strategy.deduction):
        raise MsolveError(f"a tweak deduces as its base does, so set the deduction of {strategy.base.name}")
    function = strategy.function
    strategy = replace(
        strategy,
        deduction=strategy.deduction if deduction is None else one_of(deduction, "deduction", DEDUCTIONS),
        version=strategy.version if version is None else str(version),
        parameters=strategy.parameters | values,
        code=code_hash(function, is_parameter=True) if strategy.is_batched else heuristic_hash(function),
    )
    _check_signature(strategy)
    return strategy


def _arguments(strategy: Strategy) -> list[str]:
    return ["clues"] if strategy.is_batched else ["analysis", "rng", *["advice"] * bool(strategy.base)]


def _check_signature(strategy: Strategy) -> None:
    assert strategy.function is not None
    arguments = _arguments(strategy)
    try:
        inspect.signature(strategy.function).bind(*arguments, **strategy.parameters)
    except TypeError as error:
        call = f"{strategy.name}({', '.join([*arguments, *(f'{key}=...' for key in strategy.parameters)])})"
        kind = "model" if strategy.is_batched else "tweak" if strategy.base else "heuristic"
        hint = "; give a tweak to msolve.tweak, or in a command as best+file.py:name" * ("'advice'" in str(error))
        raise MsolveError(f"the {kind} cannot be called as {call}: {error}{hint}") from None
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

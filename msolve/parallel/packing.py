"""Telling a user's own code from libraries, and packing it for workers that have never seen it."""

import copyreg
import io
import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from importlib.machinery import ExtensionFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

MEMOISED = type(lru_cache(print))


def pack(value: Any, heuristics: Iterable[Any]) -> bytes:
    """Pickle `value`, with the own code behind `heuristics` by value if possible, or else by its modules' names."""
    packages = {package_of(heuristic) for heuristic in heuristics if heuristic}
    with suppress(Exception), ExitStack() as registered:
        for name, module in list(sys.modules.items()) if packages else ():
            unregistered = name not in cloudpickle.list_registry_pickle_by_value()
            if unregistered and _travels(name, module, packages):
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        return _Packer.dumps(value)
    return _Packer.dumps(value)


def _travels(name: str, module: Any, packages: set[str]) -> bool:
    """What the hash follows goes by value, so that a worker plays the code that was hashed and not an edited file."""
    is_package = "." not in name and is_local(name) and not _has_compiled_module(name)  # its modules go with it
    wanted = is_package or (_is_loose(module) and any(is_own(name, package) for package in packages))
    return wanted and module.__name__ == name


def _has_compiled_module(package: str) -> bool:
    """Compiled code cannot be copied, so such a package goes by its name."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(f"{package}.")]
    return any(isinstance(getattr(module, "__loader__", None), ExtensionFileLoader) for module in modules)


class _Packer(cloudpickle.Pickler):
    @classmethod
    def dumps(cls, value: Any) -> bytes:
        file = io.BytesIO()
        cls(file).dump(value)
        return file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, MEMOISED) and is_own(value.__module__, ""):  # pickle would send only its name
            return _memoise, (value.__wrapped__, value.cache_parameters())
        if hasattr(type(value), "_packs_itself"):  # here it is being packed already
            return copyreg.__newobj__, (type(value),), vars(value)  # type: ignore[attr-defined]
        return super().reducer_override(value)


def _memoise(function: Any, options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


def package_of(value: Any) -> str:
    inner = value.func if isinstance(value, partial) else value
    return (getattr(inner, "__module__", None) or "").partition(".")[0]


def _is_installed(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


def _is_loose(module: ModuleType | None) -> bool:
    """Whether a module is a Python file that belongs neither to an installed package nor to Python or msolve."""
    path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    if module is None or not isinstance(path, str) or not path.endswith(".py"):
        return False
    return not _is_installed(path) and module.__name__.partition(".")[0] not in {"msolve", *sys.stdlib_module_names}


def is_own(name: str | None, package: str) -> bool:
    """Whether a module is of the heuristic's package, a notebook or script, or a single file that is not installed."""
    if name is None or name == "__main__" or name not in sys.modules:
        return True
    if name.partition(".")[0] == package:
        return package != "msolve" and package not in sys.stdlib_module_names
    return "." not in name and _is_loose(sys.modules[name]) and not hasattr(sys.modules[name], "__path__")


def is_local(name: str) -> bool:
    """Whether a module is of a package that lies neither in site-packages nor among others that pip has installed."""
    package = name.partition(".")[0]
    module = sys.modules.get(package)
    if not isinstance(module, ModuleType) or package == "msolve" or package in sys.stdlib_module_names:
        return False
    folders = vars(module).get("__path__", ())
    return any(not _is_installed(folder) and not any(Path(folder).parent.glob("*.dist-info")) for folder in folders)

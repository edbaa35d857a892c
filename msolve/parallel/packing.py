"""Telling a user's own code from libraries, and giving workers fresh copies of it."""

import dis
import inspect
import io
import os
import pickle
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from functools import cache, cached_property, lru_cache, partial
from importlib.machinery import ExtensionFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from msolve.errors import MsolveError

_MEMOISED = type(lru_cache(print))
_NEVER_OWN = {"msolve", "__main__", "__mp_main__", *sys.stdlib_module_names}  # cloudpickle copies a script by itself


def pack(value: Any) -> bytes:
    """Pickle `value` with the user's modules by value, so that a worker runs this code and not a file edited since."""
    _Packer(file := io.BytesIO()).pack(value)
    return file.getvalue()


def unpack(content: bytes) -> tuple[Any, dict[str, ModuleType]]:
    """The value, and the user's modules that its functions import as they run."""
    unpickler = pickle.Unpickler(io.BytesIO(content))
    value, imported = unpickler.load(), dict[str, ModuleType]()
    while modules := unpickler.load():
        imported |= modules
    return value, imported


def empty_caches(functions: Collection[Any]) -> list[Any]:
    """Empty and return each `functools.cache` that the user's functions reach, as a fresh copy's are empty."""
    if not functions:
        return []
    with open(os.devnull, "wb") as nowhere:
        packer = _Packer(nowhere, pickle.HIGHEST_PROTOCOL, buffer_callback=lambda _: False)  # arrays are not copied
        with suppress(Exception):  # what cannot be pickled never meets a copy of itself
            packer.pack(functions)
    for memoised in packer.memoised:
        _check_replaceable(memoised)
    homes = {_package_of(each.func if isinstance(each, partial) else each) for each in functions} - _NEVER_OWN
    homes -= packer.own  # which leaves the installed ones, that go by name
    installed = [module for name, module in _modules().items() if name.partition(".")[0] in homes] if homes else []
    values = (value for module in installed for value in list(vars(module).values()))
    caches = packer.memoised + [it for it in values if isinstance(it, _MEMOISED) and _package_of(it) in homes]
    for memoised in caches:
        memoised.cache_clear()
    return caches


def _check_replaceable(memoised: Any) -> None:
    """Refuse to empty the cache of a model that may have been trained in place, since that would lose it."""
    if memoised.cache_info().currsize and not inspect.signature(memoised).parameters:
        with suppress(Exception):  # what cannot be pickled cannot be compared
            if not hasattr(held := memoised(), "__dict__") or pack(held) == pack(memoised.__wrapped__()):
                return
        raise MsolveError(
            f"workers call {memoised.__name__}() afresh, which may not give what its cache holds here: call its "
            "cache_clear() or, if you changed that object in place, keep it in a global or a parameter"
        )


def own_packages() -> set[str]:
    """The imported top-level modules that are the user's: not installed, and with no compiled part to copy."""
    modules = _modules()
    loaders = {name: vars(module).get("__loader__") for name, module in modules.items()}
    compiled = {name.partition(".")[0] for name, loader in loaders.items() if isinstance(loader, ExtensionFileLoader)}
    names = {name for name in modules if "." not in name} - _NEVER_OWN - compiled
    return {name for name in names if any(map(_is_loose, _places(modules[name])))}


def _modules() -> dict[str, ModuleType]:
    """Read through `vars`, as a lazy module may import or warn for any attribute."""
    found = {name: module for name, module in sys.modules.copy().items() if isinstance(module, ModuleType)}
    return {name: module for name, module in found.items() if vars(module).get("__name__") == name}


def _places(module: ModuleType) -> list[str]:
    return [place for place in vars(module).get("__path__") or [vars(module).get("__file__")] if isinstance(place, str)]


@cache
def _is_loose(place: str) -> bool:
    """Whether a file or a package lies neither in site-packages nor among packages that pip has installed."""
    path = Path(place)
    is_beside_installed = path.is_dir() and any(path.parent.glob("*.dist-info"))
    return {"site-packages", "dist-packages"}.isdisjoint(path.parts) and not is_beside_installed


def _package_of(value: Any) -> str:
    return (getattr(value, "__module__", None) or "").partition(".")[0]


class _Packer(cloudpickle.Pickler):
    def pack(self, value: Any) -> None:
        self.memoised: list[Any] = []
        self.own, self._imported, sent = own_packages(), set[str](), set[str]()
        with ExitStack() as registered:
            for name in self.own - cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[name])
                registered.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
            self.dump(value)
            while due := self._imported & self.own - sent:  # whose functions may import more
                sent |= due
                self.dump({name: module for name, module in _modules().items() if name.partition(".")[0] in due})
            self.dump({})

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _MEMOISED) and self._copies(_package_of(value)):  # pickle would send only its name
            self.memoised.append(value)
            return _memoise, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, FunctionType) and self._copies(package := _package_of(value)):
            self._imported |= {name if name in sys.modules else package for name in _imports(value.__code__)}
        if isinstance(value, cached_property):  # which holds a lock before Python 3.12
            return cached_property, (value.func,), {"attrname": value.attrname}
        if hasattr(type(value), "_packs_itself"):  # here it is being packed already
            return object.__new__, (type(value),), vars(value)
        return super().reducer_override(value)

    def _copies(self, package: str) -> bool:
        return package in self.own or package == "__main__" or package not in sys.modules


def _imports(code: CodeType) -> Iterator[str]:
    """The first word of each import in a function. That of a relative import is not its package."""
    yield from (step.argval.partition(".")[0] for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    yield from (name for inner in code.co_consts if isinstance(inner, CodeType) for name in _imports(inner))


def _memoise(function: Any, options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)

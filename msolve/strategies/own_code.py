"""The code behind an own heuristic: hashing it, and packing it for workers that have never seen it.

Both follow the user's own code and stop at libraries. Own code is the heuristic's package, notebook cells and scripts,
and single-file modules that are not installed.
"""

import dis
import hashlib
import io
import numbers
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from enum import Enum
from functools import lru_cache, partial
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

_PLAIN = (type(None), str, bytes, numbers.Number, range, slice, Enum, PurePath)
_DEEPEST = 200  # levels of nesting, well within the recursion limit
_MEMOISED = type(lru_cache(print))


def code_hash(value: Any) -> str:
    """A hash of a function's instructions and of the own functions and data it uses, the same in every process.

    It reads bytecode, as source may be missing or edited since it ran. Comments, docstrings and line numbers do not
    count. A library's objects count only by their type.
    """
    return _Hasher(_package_of(value)).digest(value)


def pack(value: Any, heuristics: Iterable[Any]) -> bytes:
    """Pickle `value`, with the own code behind `heuristics` by value if possible, or else by its modules' names."""
    packages = {_package_of(heuristic) for heuristic in heuristics if heuristic}
    with suppress(Exception), ExitStack() as registered:
        for name, module in list(sys.modules.items()):
            unregistered = name not in cloudpickle.list_registry_pickle_by_value()
            is_own = any(_is_own(name, package) for package in packages)
            if is_own and _is_loose(module) and module.__name__ == name and unregistered:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        return _Packer.dumps(value)
    return _Packer.dumps(value)


class _Packer(cloudpickle.Pickler):
    @classmethod
    def dumps(cls, value: Any) -> bytes:
        file = io.BytesIO()
        cls(file).dump(value)
        return file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _MEMOISED) and _is_own(value.__module__, ""):  # pickle would send only its name
            return _memoise, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _memoise(function: Any, options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


def _package_of(value: Any) -> str:
    inner = value.func if isinstance(value, partial) else value
    return (getattr(inner, "__module__", None) or "").partition(".")[0]


def _is_loose(module: ModuleType | None) -> bool:
    """Whether a module is a Python file that belongs neither to an installed package nor to Python or msolve."""
    path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    if module is None or not isinstance(path, str) or not path.endswith(".py"):
        return False
    installed = {"site-packages", "dist-packages"}.intersection(path.split(os.sep))
    return not installed and module.__name__.partition(".")[0] not in {"msolve", *sys.stdlib_module_names}


def _is_own(name: str | None, package: str) -> bool:
    if name is None or name == "__main__" or name not in sys.modules:
        return True
    if name.partition(".")[0] == package:
        return package != "msolve" and package not in sys.stdlib_module_names
    return "." not in name and _is_loose(sys.modules[name]) and not hasattr(sys.modules[name], "__path__")


def _names(code: CodeType, operations: tuple[str, ...]) -> Iterator[str]:
    """The names that `code`, and the code nested in it, loads with these operations."""
    for step in dis.get_instructions(code):
        if step.opname in operations:
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _names(step.argval, operations)


def _operand(code: CodeType, step: dis.Instruction) -> Any:
    """`argval` alone misses the names of keyword arguments on Python 3.11."""
    return code.co_consts[step.arg] if step.opcode in dis.hasconst and step.arg is not None else step.argval


class _Hasher:
    def __init__(self, package: str) -> None:
        self._package = package
        self._seen: dict[int, tuple[Any, str]] = {}  # holds each value, so that its id is not reused

    def digest(self, value: Any, depth: int = 0) -> str:
        if isinstance(value, _PLAIN):
            return repr(value)
        if depth > _DEEPEST:
            return type(value).__name__
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "cycle"
            text = repr([type(value).__name__, *(self.digest(part, depth + 1) for part in self._parts(value))])
            self._seen[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()[:16]
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        match value:
            case list() | tuple():
                return list(value)
            case set() | frozenset():
                return sorted(map(self.digest, value))  # their order changes from process to process
            case dict() | MappingProxyType():
                return list(value.items())
            case CodeType():
                steps = [step for step in dis.get_instructions(value) if step.opname not in ("NOP", "EXTENDED_ARG")]
                return [value.co_varnames, *((step.opname, _operand(value, step)) for step in steps)]
            case partial():
                return [value.func, value.args, value.keywords]
            case MethodType():
                return [value.__func__, value.__self__]
            case property():
                return [value.fget]
            case ModuleType():
                return [value.__name__]
            case FunctionType() if self._owns(value.__globals__.get("__name__")):
                return [value.__code__, value.__defaults__, value.__kwdefaults__, *self._used_by(value)]
            case type() if self._owns(value.__module__):
                members = [
                    item for item in vars(value).items() if isinstance(item[1], FunctionType) or item[0][:2] != "__"
                ]
                return [value.__bases__, *members]
            case type():
                return [value.__name__]
        if self._owns(type(value).__module__):
            slots = [getattr(value, slot, None) for slot in getattr(value, "__slots__", ())]
            return [type(value), getattr(value, "__dict__", None), *slots]
        if hasattr(value, "__array__"):
            with suppress(Exception):  # such as a tensor on a GPU
                array = np.asarray(value)
                content = array.tolist() if array.dtype.hasobject else hashlib.sha256(array.tobytes()).digest()
                return [str(array.dtype), array.shape, content]
        return [getattr(value, "__name__", None), getattr(value, "__wrapped__", None)]

    def _used_by(self, function: FunctionType) -> Iterator[Any]:
        """The globals and closure variables that a function reads, and what it reads from own modules."""
        scope, code = function.__globals__, function.__code__
        used = [scope[name] for name in _names(code, ("LOAD_GLOBAL", "LOAD_NAME")) if name in scope]
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not assigned yet
                used.append(cell.cell_contents)
        attributes = list(_names(code, ("LOAD_ATTR", "LOAD_METHOD")))
        for value in used:  # grows as own modules are opened
            yield value
            if isinstance(value, ModuleType) and self._owns(value.__name__):
                members = [vars(value)[name] for name in attributes if name in vars(value)]
                used += [member for member in members if not any(member is known for known in used)]

    def _owns(self, module: str | None) -> bool:
        return _is_own(module, self._package)

"""The hash by which a stored run knows an own heuristic. It follows the user's own code, and stops at libraries."""

import dis
import hashlib
import numbers
import operator
import re
from array import array
from collections import ChainMap, UserDict, UserList, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial, partialmethod
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from msolve.board import Minefield, Position, Rules
from msolve.parallel.packing import MEMOISED, is_local, is_own, package_of
from msolve.strategies.record import Strategy

SCHEME = 2
FIRST_HASHES: dict[str, str] = {}  # of this process's heuristics: the hash of scheme 1, by today's
_PLAIN = (type(None), str, bytes, numbers.Number, range, slice, Enum, PurePath)
_DEEPEST = 200  # levels of nesting, well within the recursion limit
_HOLDERS = (SimpleNamespace, ChainMap, UserDict, UserList, cached_property, partialmethod, Rules, Position, Minefield)
_NOT_PLAYED = ("__annotate_func__", "__annotate__", "__firstlineno__", "__doc__")  # what Python adds to a class


def code_hash(value: Any, scheme: int = SCHEME, is_parameter: bool = False) -> str:
    """A hash of a function's instructions and of the own functions and data it uses, the same in every process.

    It reads bytecode, as source may be missing or edited since it ran. Comments, docstrings and line numbers do not
    count. A library's objects count only by their type, but one that `is_parameter` counts by its data too.
    """
    if scheme == 1:
        return _FirstHasher(package_of(value)).digest(value)
    is_code = not is_parameter or isinstance(value, FunctionType | partial | type | MEMOISED)
    return _Hasher(package_of(value) if is_code else "", package_of(value)).digest(value)


def heuristic_hash(function: Any) -> str:
    """Its `code_hash`. That of scheme 1 is taken at the same moment, as playing may change what the function uses."""
    code = code_hash(function)
    FIRST_HASHES[code] = code_hash(function, scheme=1)
    return code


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


class _FirstHasher:
    """Scheme 1, by which msolve 0.1.0 stored its runs. It must stay as it is, or those would not resume."""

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
        return is_own(module, self._package)


class _Hasher(_FirstHasher):
    """Scheme 2 sees more. Where scheme 1 saw all that there was, the hash is the same."""

    def __init__(self, package: str, data_package: str) -> None:
        super().__init__(package)
        self._data_package = data_package
        self._owned: dict[str | None, bool] = {}

    def digest(self, value: Any, depth: int = 0) -> str:
        has_own_class = isinstance(value, _PLAIN) and self._owns(type(value).__module__)
        return super().digest(value, depth) + (super().digest(type(value), depth + 1) if has_own_class else "")

    def _parts(self, value: Any) -> list[Any]:
        kind, parts = type(value), super()._parts(value)
        match value:
            case Strategy():
                return [value.identity, value.function]
            case deque() | array() | bytearray():
                return [*value, *parts]
            case re.Pattern() | operator.itemgetter() | operator.attrgetter() | operator.methodcaller():
                return [repr(value)]
            case CodeType():  # a class body stores its first line and its docstring, each in two steps
                stores = {at for at, part in enumerate(parts) if part[:1] == ("STORE_NAME",) and part[1] in _NOT_PLAYED}
                return [part for at, part in enumerate(parts) if not {at, at + 1} & stores]
            case type() if self._owns(value.__module__):
                return [parts[0], *(member for member in parts[1:] if member[0] not in _NOT_PLAYED)]
            case FunctionType() | MEMOISED() if self._owns(value.__module__):  # type: ignore[misc]
                return parts + [item for item in vars(value).items() if not item[0].startswith(("__", "cache_param"))]
            case list() | tuple() | set() | frozenset() | dict():
                own_class = [kind, _attributes(value)] if self._owns(kind.__module__) else []
                return parts + own_class + ([value.default_factory] if isinstance(value, defaultdict) else [])
            case FunctionType() | type() | partial() | MethodType() | property() | ModuleType():
                return parts
        if self._owns(kind.__module__):
            return [kind, _attributes(value), *parts[2:]]
        is_data = kind.__module__.partition(".")[0] == self._data_package and not hasattr(value, "__array__")
        if is_data and not hasattr(value, "__dict__"):  # a compiled class, such as a decision tree's
            with suppress(Exception):
                return [kind, value.__getstate__()]
        if isinstance(value, np.ndarray) and value.dtype.names:  # the bytes between its fields are arbitrary
            return [value[name] for name in value.dtype.names]
        return [kind, _attributes(value)] if is_data or isinstance(value, _HOLDERS) else parts

    def _owns(self, module: str | None) -> bool:
        if module not in self._owned:
            self._owned[module] = super()._owns(module) or is_local(str(module))
        return self._owned[module]


def _attributes(value: Any) -> dict[str, Any] | None:
    """An object's attributes, without those that it caches as it plays."""
    held = getattr(value, "__dict__", None)
    cached = [name for name in held or () if isinstance(getattr(type(value), name, None), cached_property)]
    return {name: it for name, it in vars(value).items() if name not in cached} if cached else held

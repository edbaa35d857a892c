"""The memory that kernels work in: named records, and structs of arrays that are passed by address."""

import mmap
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast, dataclass_transform

import numba
import numpy as np
from llvmlite import ir
from numba import extending
from numba.core.typing.templates import AttributeTemplate
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]  # where one is declared, a comment says what it holds and what indexes it
Record = Any  # one element of an array of records: `record.field` in a kernel, `record["field"]` in Python

_WORD = ir.IntType(64)
_WORDS_PER_FIELD = 3  # its address and, for an array, its one or two sides


def record(**fields: Any) -> np.dtype:
    """The dtype of a named record."""
    return np.dtype(list(fields.items()), align=True)


def new_record(dtype: np.dtype, **values: Any) -> Record:
    """One record that kernels can change in place; fields not given are zero."""
    return np.array([tuple(values.get(name, 0) for name in dtype.names or ())], dtype)[0]


def reserve(size: int, dtype: DTypeLike) -> Array:
    """A large array of zeros that costs only the pages that are touched, and gives them back when it is dropped.

    `np.zeros` does not serve: once glibc has freed such a block, it takes the next from its heap and clears it whole.
    Huge pages save a hard count a third of its time, but would be wasted on easy ones, which need under a megabyte.
    """
    memory = mmap.mmap(-1, size * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError, ValueError):  # the system has none, or the array is too short
        memory.madvise(mmap.MADV_HUGEPAGE, 2**20)
    return np.frombuffer(memory, dtype)


@dataclass_transform(frozen_default=True)
class Struct:
    """Named arrays, records and other structs, declared as in a dataclass.

    A kernel receives one pointer, to a table of the fields' addresses. A NamedTuple would be taken apart into hundreds
    of arguments at every call, which slows both the call and its compiling.

    Arrays must be C-contiguous with at most two dimensions, and every instance must have the types of the first.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)

    def __post_init__(self) -> None:
        kind: Any = type(self)
        if not hasattr(kind, "_numba_type_"):
            kind._numba_type_ = _StructType(kind.__name__, {name: numba.typeof(it) for name, it in vars(self).items()})
        memories = [getattr(it, "_words", it.base if isinstance(it, np.void) else it) for it in vars(self).values()]
        table = np.array([(it.ctypes.data, it.shape[0], it.shape[-1]) for it in cast(list[Array], memories)], np.uint64)
        vars(self).update(_words=table, _address=table.ctypes.data)


class _StructType(numba.types.Type):
    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(name)

    @cached_property
    def key(self) -> str:
        return repr((self.name, [(name, kind.key) for name, kind in self.fields.items()]))


extending.register_model(_StructType)(extending.models.OpaqueModel)


@extending.unbox(_StructType)
def _address_of(_kind: _StructType, struct: Any, unboxing: Any) -> Any:
    address = unboxing.pyapi.object_getattr_string(struct, "_address")
    pointer = unboxing.pyapi.long_as_voidptr(address)
    unboxing.pyapi.decref(address)
    return extending.NativeValue(pointer)


@extending.infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _StructType

    def generic_resolve(self, kind: _StructType, name: str) -> Any:
        return kind.fields.get(name)


@extending.lower_getattr_generic(_StructType)
def _read_field(context: Any, builder: Any, kind: _StructType, pointer: Any, name: str) -> Any:
    field, first_word = kind.fields[name], list(kind.fields).index(name) * _WORDS_PER_FIELD

    def load(word: int, read_as: Any) -> Any:
        value = builder.load(builder.gep(builder.bitcast(pointer, read_as.as_pointer()), [_WORD(first_word + word)]))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # so it may be kept in a register
        return value

    if not isinstance(field, numba.types.Array):
        return load(0, context.get_value_type(field))
    array, shape = context.make_array(field)(context, builder), [load(1 + axis, _WORD) for axis in range(field.ndim)]
    size, data = context.get_abi_sizeof(context.get_data_type(field.dtype)), load(0, array.data.type)
    strides = [*(builder.mul(side, _WORD(size)) for side in shape[1:]), _WORD(size)]
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()

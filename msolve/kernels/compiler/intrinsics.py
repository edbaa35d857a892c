"""What kernels need and Numba lacks: two bit instructions, and a look for Ctrl-C."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

_intrinsic = cast(Callable[[Any], Callable[..., int]], extending.intrinsic)


@_intrinsic
def check_interrupt(_typing_context: Any) -> Any:
    """Run Python's signal handlers, so that Ctrl-C raises KeyboardInterrupt out of the running kernel."""

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        python, returns_int = context.get_python_api(builder), ir.FunctionType(ir.IntType(32), [])
        lock = python.gil_ensure()
        raised = builder.call(cgutils.get_or_insert_function(builder.module, returns_int, "PyErr_CheckSignals"), [])
        python.gil_release(lock)
        with builder.if_then(cgutils.is_not_null(builder, raised), likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate


@_intrinsic
def count_bits(_typing_context: Any, _bits: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), lambda _context, builder, _signature, bits: builder.ctpop(*bits)


@_intrinsic
def lowest_bit(_typing_context: Any, _bits: Any) -> Any:
    """The place of the lowest set bit."""
    return types.int64(types.int64), lambda _context, builder, _signature, bits: builder.cttz(*bits, cgutils.true_bit)

"""What kernels need and Numba lacks: two bit instructions, sums in vector registers, and a look for Ctrl-C."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

_VECTOR = ir.VectorType(ir.FloatType(), 8)
LANES = 3 * _VECTOR.count  # sums at a time. Each waits for its last addition, so one vector leaves the processor idle

_intrinsic = cast(Callable[[Any], Callable[..., int]], extending.intrinsic)


@_intrinsic
def check_interrupt(_typing_context: Any) -> Any:
    """Run Python's signal handlers, so that Ctrl-C raises KeyboardInterrupt out of the running kernel."""

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        python, returns_int = context.get_python_api(builder), ir.FunctionType(ir.IntType(32), [])
        lock = python.gil_ensure()
        check = cgutils.get_or_insert_function(builder.module, returns_int, "PyErr_CheckSignals")
        check.attributes.add("cold")  # or the loops around it would give up their registers for its sake
        raised = builder.call(check, [])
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


@_intrinsic
def add_up_rows(_typing_context: Any, factors: Any, matrix: Any, _first: Any, sums: Any) -> Any:
    """Fill in LANES `sums` from `first` on: the last row, plus each factor times its row in turn, but at least 0.

    The sums stay in registers meanwhile, which no loop in Numba achieves. All is float32, and no index is checked.
    """

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        arrays = (factors, values[0]), (matrix, values[1]), (sums, values[3])
        inputs, weights, outputs = (context.make_array(kind)(context, builder, value) for kind, value in arrays)
        rows, columns = cgutils.unpack_tuple(builder, weights.shape)

        def vectors(array: Any, row: Any) -> list[Any]:
            start = builder.gep(array.data, [builder.add(builder.mul(row, columns), values[2])])
            start = builder.bitcast(start, _VECTOR.as_pointer())
            return [builder.gep(start, [rows.type(index)]) for index in range(LANES // _VECTOR.count)]

        def spread(number: Any) -> Any:
            first = builder.insert_element(_VECTOR(None), number, cgutils.int32_t(0))
            return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, _VECTOR.count)(None))

        last_row = vectors(weights, builder.sub(rows, rows.type(1)))
        totals = [cgutils.alloca_once_value(builder, builder.load(it, align=4)) for it in last_row]
        with cgutils.for_range(builder, inputs.nitems) as loop:
            factor = spread(builder.load(builder.gep(inputs.data, [loop.index])))
            for total, row in zip(totals, vectors(weights, loop.index), strict=True):
                term = builder.fmul(factor, builder.load(row, align=4))
                builder.store(builder.fadd(builder.load(total), term), total)
        for total, output in zip(map(builder.load, totals), vectors(outputs, rows.type(0)), strict=True):
            is_negative = builder.fcmp_ordered("<", total, _VECTOR(None))
            builder.store(builder.select(is_negative, _VECTOR(None), total), output, align=4)
        return context.get_dummy_value()

    return types.none(factors, matrix, types.intp, sums), generate

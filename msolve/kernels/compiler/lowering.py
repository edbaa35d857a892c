"""Three promises that kernels make to LLVM, as Numba turns them into its code.

- An index in a variable is never negative, so no access pays for counting from the end.
- Loops are short unless marked as `long_loops`. Unrolled and vectorised copies would cost them more than they save.
- No integer array or record is a view of another kind, so writing one kind leaves what was read of the others valid.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import compiler, compiler_machinery, lowering, typed_passes
from numba.core.ir import SetAttr


def _unsigned(signature: Any, index: Any) -> Any:
    array, _, *value = signature.args
    if isinstance(array, types.Array) and isinstance(index, types.Integer) and not isinstance(index, types.Literal):
        return signature.replace(args=(array, types.uintp, *value))
    return signature


def _kind_of_element(array: Any) -> str | None:
    return str(array.dtype) if isinstance(array, types.Array) and isinstance(array.dtype, types.Integer) else None


def _kind_of_field(record: Any, field: str) -> str | None:
    return f"{field} of {list(record.fields)}" if isinstance(record, types.Record) else None


def _is_local(pointer: Any) -> bool:
    while isinstance(pointer, (ir.GEPInstr, ir.CastInstr)):
        pointer = pointer.operands[0]
    return isinstance(pointer, ir.AllocaInstr)


class _Lowering(lowering.Lower):
    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        with self._accessing(_kind_of_element(signature.args[0])):
            return super().lower_getitem(
                result, expression, array, index, _unsigned(signature, self.typeof(index.name))
            )

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        with self._accessing(_kind_of_element(signature.args[0])):
            return super().lower_setitem(array, index, value, _unsigned(signature, self.typeof(index.name)))

    def lower_expr(self, result: Any, expression: Any) -> Any:
        reads_field = expression.op == "getattr"
        with self._accessing(reads_field and _kind_of_field(self.typeof(expression.value.name), expression.attr)):
            return super().lower_expr(result, expression)

    def lower_inst(self, statement: Any) -> Any:
        writes_field = isinstance(statement, SetAttr)
        with self._accessing(writes_field and _kind_of_field(self.typeof(statement.target.name), statement.attr)):
            return super().lower_inst(statement)

    def post_lower(self) -> None:
        """LLVM reads a loop's hints from the jump back to its start, and ignores them on any other."""
        super().post_lower()
        hints = [("llvm.loop.unroll.runtime.disable",), ("llvm.loop.interleave.count", ir.IntType(32)(1))]
        if not hasattr(self.func_ir.func_id.func, "has_long_loops"):
            hints.append(("llvm.loop.vectorize.width", ir.IntType(32)(1)))
        loop = ir.MDValue(self.module, [], name=str(len(self.module.metadata)))
        loop.operands = loop, *map(self.module.add_metadata, hints)  # the format asks that it name itself first
        for block in self.function.blocks:
            if isinstance(block.terminator, (ir.Branch, ir.ConditionalBranch)):
                block.terminator.set_metadata("llvm.loop", loop)

    @contextmanager
    def _accessing(self, kind: Any) -> Iterator[None]:
        """Tag the loads and stores that are written meanwhile. Those without a tag may touch any memory."""
        instructions, add, offset = self.builder.block.instructions, self.module.add_metadata, ir.IntType(64)(0)
        before = len(instructions)
        yield
        for instruction in instructions[before:] if kind else ():
            if isinstance(instruction, (ir.LoadInstr, ir.StoreInstr)) and not _is_local(instruction.operands[-1]):
                node = add([kind, add(["msolve"]), offset])
                instruction.set_metadata("tbaa", add([node, node, offset]))


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):
    _name = "msolve_lowering"
    lowering_class = _Lowering


class KernelCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        [steps] = super().define_pipelines()
        steps.passes = [(_LoweringPass if it is typed_passes.NativeLowering else it, name) for it, name in steps.passes]
        steps.finalize()
        return [steps]

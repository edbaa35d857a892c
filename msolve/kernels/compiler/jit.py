"""The decorators that make a function a kernel.

Kernels allocate nothing: Python hands them their arrays. That lets them run without reference counting, which would
otherwise cost more than the work in the small functions, and lets an interrupt leave them at any depth.
"""

import gc
from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
import numpy as np
from numba.core.registry import CPUDispatcher

from msolve.errors import MsolveError

from .cache import KernelCache
from .lowering import KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

wide = cast(Callable[[Any], int], np.int64)  # in a kernel, `int(x)` keeps a small field's type, and its overflow

# The last two have no documented equal: they leave out reference counting, and a wrapper that nothing here calls.
_OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_NO_CODE = llvmlite.binding.parse_assembly("")


def _widen(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.int64 if isinstance(kind, numba.types.Integer) and kind.bitwidth < 64 else kind


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        if numba.config.DISABLE_JIT:
            raise MsolveError("this needs the kernels, which run only when compiled: unset NUMBA_DISABLE_JIT")
        super().__init__(function, targetoptions=_OPTIONS | options, pipeline_class=KernelCompiler)
        self._cache, self.is_inline = KernelCache(self), "forceinline" in options

    def get_call_template(self, arguments: Any, named: dict[str, Any]) -> Any:
        """Take all small integers and constants as int64. Numba would compile a callee again for each such type."""
        return super().get_call_template(tuple(map(_widen, arguments)), {name: _widen(named[name]) for name in named})

    def compile(self, signature: Any) -> Any:
        """Compile or load the kernel for these types. The garbage collector, which would add a tenth, is paused.

        Numba copies a callee's code into each of its callers, and optimises it there once more, which takes a third of
        the time. So the code of all but inline kernels is withheld, and callers reach it by its symbol.
        """
        collecting = gc.isenabled()
        gc.disable()
        try:
            function = super().compile(signature)
        except Exception as error:
            raise MsolveError(f"the kernel {self.__name__} cannot be built with Numba {numba.__version__}") from error
        finally:
            if collecting:
                gc.enable()
        if not self.is_inline:
            self.overloads[tuple(signature)].library._shared_module = _NO_CODE
        return function


def long_loops(function: Function) -> Function:
    """Under one of the other decorators: let the compiler vectorise this function's loops."""
    vars(function)["has_long_loops"] = True
    return function


def entry(function: Function) -> Function:
    """A kernel that Python calls. Other kernels may call it too."""
    return cast(Function, _Kernel(function, nogil=True))


def kernel(function: Function) -> Function:
    """A kernel that only kernels may call, which spares it the wrapper for Python."""
    return cast(Function, _Kernel(function, no_cpython_wrapper=True))


def inline(function: Function) -> Function:
    """A kernel small and hot enough to be merged into the machine code of its callers."""
    return cast(Function, _Kernel(function, no_cpython_wrapper=True, forceinline=True))

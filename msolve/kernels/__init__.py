"""The one door to the only Numba code. The rest of the package uses the names in __init__.pyi, and nothing deeper.

They speak in Cells, arrays and plain values. Each loads on first use, so importing this module does not load Numba.
"""

import lazy_loader

from msolve.errors import MsolveError

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    try:
        return _load(name)
    except ImportError as error:  # such as a Numba that does not fit the installed NumPy
        raise MsolveError(f"the kernels cannot be built: {error}") from error

"""Exact Minesweeper probabilities, strong play, and a lab for win-rate experiments.

The names are listed in __init__.pyi, where editors read them too. Each loads on first use, so that `import msolve`
stays free of Numba, pandas and matplotlib.
"""

import lazy_loader

import msolve.version  # noqa: F401  # it notes the time, to tell whether the source is edited later

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
_NOT_STARRED = {"__version__", "board", "brainfuck", "codingame", "errors", "lab", "viz"}
__all__ = [name for name in _names if name not in _NOT_STARRED]

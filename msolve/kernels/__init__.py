"""The one door to the only Numba code. The rest of the package uses the names in __init__.pyi, and nothing deeper.

They speak in Cells, arrays and plain values. Each loads on first use, so importing this module does not load Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

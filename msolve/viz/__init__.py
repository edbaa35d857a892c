"""Pictures of boards and results. Values reach them through their own `.plot()`; `Board` is the interactive one."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

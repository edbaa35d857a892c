"""CodinGame's Minesweeper puzzle: a bot ready to submit, and a referee for any bot."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

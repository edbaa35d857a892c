"""Brainfuck Minesweeper, a programming game by KaleidoscopeFive: the machine, tournaments and example programs."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

from .widget import Board as Board

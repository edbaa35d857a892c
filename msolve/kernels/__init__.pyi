from .board_search import (
    MOST_BOARD_CELLS as MOST_BOARD_CELLS,
    Archive as Archive,
    Attempt as Attempt,
    BoardSearch as BoardSearch,
)
from .brainfuck import TAPE_CELLS as TAPE_CELLS, Interpreter as Interpreter, fold_source as fold_source
from .evaluation.features import FEATURES as FEATURES, LEAF_FEATURES as LEAF_FEATURES
from .game.dealing import deal_mines as deal_mines, draw_start as draw_start
from .game_loop import GameLoop as GameLoop, Snapshot as Snapshot, Status as Status, draw_layout as draw_layout
from .guessing.endgame import MOST_ENDGAME_LAYOUTS as MOST_ENDGAME_LAYOUTS
from .guessing.regions import MOST_ENDGAME_CELLS as MOST_ENDGAME_CELLS
from .guessing.whole_board import mirror_images as mirror_images
from .no_guess import NoGuessDealer as NoGuessDealer, always_needs_guess as always_needs_guess
from .playouts import PlayoutLoop as PlayoutLoop
from .searcher import Choice as Choice, Searcher as Searcher
from .solver import Solver as Solver, cell_of as cell_of, quick_odds as quick_odds, square_of as square_of
from .streams import strategy_stream as strategy_stream

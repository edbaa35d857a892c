from . import board as board, brainfuck as brainfuck, codingame as codingame, errors as errors, lab as lab, viz as viz
from .board import Cell as Cell, Minefield as Minefield, Position as Position, Rules as Rules
from .dealing import deal as deal
from .errors import (
    BudgetExceeded as BudgetExceeded,
    FormatError as FormatError,
    InconsistentPosition as InconsistentPosition,
    MsolveError as MsolveError,
    StrategyError as StrategyError,
)
from .game import Game as Game, Move as Move, Replay as Replay
from .inference.analysis import Analysis as Analysis, analyze as analyze
from .inference.answers import Counted as Counted, Deduced as Deduced, Stats as Stats, count as count, deduce as deduce
from .inference.constraints import Constraints as Constraints
from .inference.explanation import Explanation as Explanation
from .inference.features import Endgame as Endgame
from .inference.stacks import probabilities as probabilities
from .lab.compare import compare as compare, expected_wins as expected_wins
from .lab.gaps.diagnose import diagnose as diagnose
from .lab.gaps.report import Diagnosis as Diagnosis
from .lab.gaps.worst import Mistake as Mistake
from .lab.paired_results import Comparison as Comparison
from .lab.perfect import PerfectPlay as PerfectPlay, perfect_play as perfect_play
from .lab.regret import regret as regret
from .lab.results import Results as Results
from .lab.search.fit import fit as fit
from .lab.search.report import Fit as Fit
from .lab.simulate import simulate as simulate
from .lab.sweep import Sweep as Sweep, sweep as sweep
from .learning.labelled_positions import Labels as Labels, labelled_positions as labelled_positions
from .learning.tuner import tune as tune
from .reviews.review import Review as Review, review as review
from .strategies.advice import Advice as Advice
from .strategies.games import play as play
from .strategies.next_move import advise as advise
from .strategies.record import Strategy as Strategy
from .strategies.registry import batched as batched, strategy as strategy, tweak as tweak
from .version import __version__ as __version__

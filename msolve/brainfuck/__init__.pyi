from .fields import deal as deal
from .machine import Event as Event, Run as Run, run as run, trace as trace
from .scoring import Outcome as Outcome, standard_score as standard_score
from .source import EXAMPLES as EXAMPLES, example as example
from .standings import Round as Round, Tournament as Tournament
from .tournaments import tournament as tournament

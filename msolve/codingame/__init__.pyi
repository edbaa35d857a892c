from .bundle import export as export
from .refereeing import referee as referee
from .results import RefereeResults as RefereeResults

"""The ways a refereed game can end."""

from enum import StrEnum


class Verdict(StrEnum):
    """Why a game ended. `RefereeResults` explains each."""

    WON = "won"
    MINE = "mine"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    BAD_OUTPUT = "bad output"
    OUT_OF_RANGE = "out of range"
    TURN_LIMIT = "turn limit"
    INPUT_NOT_READ = "input not read"
    STDOUT_FLOOD = "stdout flood"
    STDERR_FLOOD = "stderr flood"


class Forfeit(Exception):
    """The bot has lost by breaking the protocol."""

    def __init__(self, verdict: Verdict, detail: str) -> None:
        super().__init__(verdict, detail)
        self.verdict, self.detail = verdict, detail

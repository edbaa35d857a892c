"""One game between a program and the puzzle's rules."""

from collections.abc import Sequence
from typing import NamedTuple

from msolve.board import Cell, Rules
from msolve.codingame.contestant import contestant
from msolve.codingame.protocol import CLUES, HEIGHT, MAX_TURNS, MINES, UNOPENED, WIDTH, read_points, write_board
from msolve.codingame.verdicts import Forfeit, Verdict
from msolve.game import Game

RULES = Rules(width=WIDTH, height=HEIGHT, mines=MINES, first_click="opening")


class Limits(NamedTuple):
    first_turn_ms: float
    turn_ms: float


class Match(NamedTuple):
    """How a game went. `detail` and `stderr` explain a forfeit, and are empty otherwise."""

    verdict: Verdict
    clicks: list[Cell]
    turn_ms: list[float]
    detail: str = ""
    stderr: str = ""


def play_match(command: Sequence[str], seed: int, number: int, limits: Limits) -> Match:
    """Run the program on the lab's board for that seed and game number."""
    game = Game(RULES, seed=seed, game=number)
    board = [UNOPENED] * (WIDTH * HEIGHT)
    clicks: list[Cell] = []
    with contestant(command) as bot:
        try:
            while not game.over:
                if (turn := len(clicks) + 1) > MAX_TURNS:
                    raise Forfeit(Verdict.TURN_LIMIT, f"the board is not cleared after {MAX_TURNS} turns")
                answer = bot.ask(write_board("".join(board)), limits.turn_ms if clicks else limits.first_turn_ms)
                if not (points := read_points(answer)):
                    raise Forfeit(Verdict.BAD_OUTPUT, f"fewer than two integers in {answer[:60]!r}")
                clicks.append(_on_board(*points[0]))
                for cell in game.open(clicks[-1]):
                    board[cell.row * WIDTH + cell.col] = CLUES[game.minefield.clues[cell]]
                for flag in () if game.over else points[1:]:  # as in the puzzle, a click that ends the game comes first
                    _on_board(*flag)
        except Forfeit as forfeit:
            return Match(forfeit.verdict, clicks, bot.turn_ms, f"turn {turn}: {forfeit.detail}", bot.stderr)
    return Match(Verdict.WON if game.won else Verdict.MINE, clicks, bot.turn_ms)


def _on_board(x: int, y: int) -> Cell:
    if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
        raise Forfeit(Verdict.OUT_OF_RANGE, f"x = {x}, y = {y} is off the {WIDTH}x{HEIGHT} board")
    return Cell(y, x)

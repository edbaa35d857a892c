"""Minesweeper as a Gymnasium environment. Importing this module registers "msolve/Minesweeper-v0"."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, Cell, Position, Rules, whole_number
from msolve.dealing import FIRST_TRAINING_GAME, MAX_SEED, check_seed, deal, first_game
from msolve.errors import MsolveError
from msolve.game import Game
from msolve.inference.stacks import probabilities

try:
    import gymnasium
except ImportError as error:
    raise ImportError("msolve.gym needs Gymnasium: install msolve with the extra [gym]") from error

Clues = NDArray[np.int8]


class MinesweeperEnv(gymnasium.Env[Clues, Any]):
    """What `gymnasium.make("msolve/Minesweeper-v0", **options)` makes after `import msolve.gym`.

    The observation is the clues [row, col], with -1 where hidden. Action row * width + col opens that cell. A win is
    rewarded with 1 and all else with 0, so the mean return is the win rate. A click on an open cell changes nothing,
    and an episode is truncated after as many steps as there are cells.

    Each `info` holds the `seed`, the number of the `game`, whether it is `won`, and an `action_mask` with 1 for each
    hidden cell. `env.unwrapped` has `action_masks` and `position`.

    Args:
        rules: The Rules, or the name of a level.
        flood_fill: Whether a zero opens its neighbours.
        odds: Whether each `info` holds the exact `probabilities` of a mine, with 0 on open cells, and on all
            cells before a protected first click.
        render_mode: None, or "ansi" for the board as text.
        lab_boards: Whether to deal the boards of `simulate`, in place of training boards that the lab never uses.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (Gymnasium declares it)

    def __init__(
        self,
        rules: Rules | str = "expert",
        flood_fill: bool = True,
        odds: bool = False,
        render_mode: str | None = None,
        lab_boards: bool = False,
    ) -> None:
        self.rules = rules if isinstance(rules, Rules) else Rules.level(rules)
        if not self.rules.safe_cells:
            raise MsolveError(f"{self.rules} has no cell to open")
        if render_mode not in (None, "ansi"):
            raise MsolveError(f'render_mode must be None or "ansi", not {render_mode!r}')
        self.render_mode, self._flood_fill, self._odds = render_mode, flood_fill, odds
        self._cells, self._first_game = self.rules.width * self.rules.height, first_game(lab_boards)
        self.observation_space = gymnasium.spaces.Box(HIDDEN, 8, self.rules.shape, np.int8)
        self.action_space = gymnasium.spaces.Discrete(self._cells)
        self._clues = np.full(self.rules.shape, HIDDEN, np.int8)
        self._seed: int | None = None
        self._number, self._steps, self._is_over = -1, 0, True

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Clues, dict[str, Any]]:
        """Start game 0 of a `seed`, or else the next game. `options={"game": i}` starts game i.

        Without any seed so far, it draws one.
        """
        if unknown := sorted((options or {}).keys() - {"game"}):
            raise MsolveError(f'the only option of reset is "game", not {unknown[0]!r}')
        super().reset(seed=None if seed is None else (seed := check_seed(seed)))
        if seed is not None or self._seed is None:
            self._seed, self._number = int(self.np_random.integers(MAX_SEED)) if seed is None else seed, -1
        self._number = whole_number((options or {}).get("game", self._number + 1), "game", 0, FIRST_TRAINING_GAME - 1)
        self._game: Game | None = None
        self._clues[:], self._steps, self._is_over = HIDDEN, 0, False
        return self._clues.copy(), self._info(won=False)

    def step(self, action: int) -> tuple[Clues, float, bool, bool, dict[str, Any]]:
        """Open the cell of an `action`. The mines are dealt at the first click."""
        if self._is_over or self._seed is None:
            raise MsolveError("no game is under way: call reset")
        cell = Cell(*divmod(whole_number(np.asarray(action)[()], "action", 0, self._cells - 1), self.rules.width))
        self._game = self._game or Game(deal(self.rules, cell, seed=self._seed, game=self._first_game + self._number))
        field = self._game.minefield
        lost = bool(field.mask[cell])
        for opened in () if lost else self._game.open(cell) if self._flood_fill else [cell]:
            self._clues[opened] = field.clues[opened]
        won, self._steps = bool(np.count_nonzero(self._clues == HIDDEN) == self.rules.mines), self._steps + 1
        truncated = self._steps >= self._cells and not (won or lost)
        self._is_over = won or lost or truncated
        return self._clues.copy(), float(won), won or lost, truncated, self._info(won)

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action that opens a hidden cell, under the name that masking learners look for."""
        return self._clues.ravel() == HIDDEN

    @property
    def position(self) -> Position:
        """What the agent sees, for `analyze` or `advise`."""
        return Position(self._clues, self.rules.mines)

    def render(self) -> Any:
        """The board as text, if the render mode is "ansi"."""
        return str(self.position) if self.render_mode else None

    def _info(self, won: bool) -> dict[str, Any]:
        info: dict[str, Any] = {
            "action_mask": self.action_masks().astype(np.int8),
            "seed": self._seed,
            "game": self._number,
            "won": won,
        }
        if self._odds:  # not NaN on open cells, which Gymnasium's checks and most learners choke on
            is_at_risk = self._game is not None or self.rules.first_click == "any"
            info["probabilities"] = np.nan_to_num(probabilities(self._clues, self.rules.mines)) * is_at_risk
        return info


gymnasium.register("msolve/Minesweeper-v0", entry_point="msolve.gym:MinesweeperEnv")

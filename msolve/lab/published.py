"""The win rates that others have published for the strategies that msolve has from the literature."""

from typing import Any, NamedTuple

from msolve.board import LEVELS, FirstClick, Rules
from msolve.lab.setup import Setup
from msolve.strategies import registry
from msolve.strategies.record import Strategy

_TU, _MINESOLVE = "README of b1f6c1c4/MineSweeperProb", "README of totte174/minesolve"
_TINY, _BEGINNER, _INTERMEDIATE, _EXPERT = _LEVELS = (
    (8, 8, 10),
    *(LEVELS[name] for name in ("beginner", "intermediate", "expert")),
)


class Published(NamedTuple):
    """A figure for a strategy's own first click. One that is second hand comes from a survey, not from the source."""

    strategy: Strategy
    rules: Rules
    win_rate: float
    reach: float | None  # half the width of its 95% interval; None if it is second hand
    source: str

    @property
    def is_second_hand(self) -> bool:
        return self.reach is None


def _figures(
    name: str, percents: dict[Any, float], source: str, reach: float | None, first: FirstClick = "safe", **settings: Any
) -> list[Published]:
    strategy, share = registry.strategy(name, **settings), reach and reach / 100
    boards = (Rules(width=width, height=height, mines=mines, first_click=first) for width, height, mines in percents)
    return [
        Published(strategy, rules, rate / 100, share, source)
        for rules, rate in zip(boards, percents.values(), strict=True)
    ]


def _on_all_levels(*percents: float) -> dict[Any, float]:
    return dict(zip(_LEVELS, percents, strict=True))


PUBLISHED = [
    *_figures("tu", _on_all_levels(81.635, 91.678, 78.123, 39.616), _TU, 0.01),
    *_figures("tu", _on_all_levels(81.771, 91.695, 78.230, 40.047), _TU, 0.01, endgame=256),
    *_figures("tu", _on_all_levels(90.146, 97.145, 88.927, 52.784), _TU, 0.01, "opening"),
    *_figures("tu", _on_all_levels(90.345, 97.167, 89.076, 53.450), _TU, 0.01, "opening", endgame=256),
    *_figures("minesolve", {_EXPERT: 39.002}, _MINESOLVE, 0.03, depth=1),
    *_figures("minesolve", {_EXPERT: 40.272}, _MINESOLVE, 0.03, depth=2),
    *_figures("minesolve", {_EXPERT: 40.680}, _MINESOLVE, 0.10, depth=3),
    *_figures("tu", {_EXPERT: 35.56}, "Tu et al. 2017", None, filters="P"),
    *_figures("tu", {_EXPERT: 39.25}, "Tu et al. 2017", None, filters="PS"),
    *_figures("tu", {_EXPERT: 39.60}, "Tu et al. 2017", None, filters="PSE"),
    *_figures("dssp", {_BEGINNER: 68.19, _INTERMEDIATE: 35.92, _EXPERT: 0.89}, "Becerra 2015", None),
    *_figures("studholme", {_TINY: 80.0, _EXPERT: 33.9}, "Studholme 2000", None),
]


def published_for(setup: Setup) -> list[tuple[Published, bool]]:
    """The figures for a run's rules, each with whether it is of the run's strategy. A set start has none."""
    figures = [figure for figure in PUBLISHED if figure.rules == setup.rules and setup.start is None]
    return [(figure, figure.strategy == setup.strategy) for figure in figures]

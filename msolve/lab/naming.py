"""What strategies are called in tables and charts."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from pathlib import PurePath
from typing import Any

from msolve.errors import MsolveError
from msolve.lab.reports import Report
from msolve.lab.store.parameters import STAND_IN
from msolve.strategies import registry
from msolve.strategies.builtin import perfect
from msolve.strategies.record import Strategy, StrategyLike
from msolve.wording import distinct, listing

Strategies = StrategyLike | Iterable[StrategyLike] | Mapping[str, StrategyLike]


def label(strategy: Strategy) -> str:
    """Its name, and the settings that are not the usual ones: `best(effort=2)`. A tweak's usual base is `best`."""
    usual: dict[str, Any]
    usual = {"deduction": strategy.deduction if strategy.base else "none" if strategy.is_batched else "exact"}
    if (strategy.kind, strategy.name) == ("built-in", perfect.NAME):  # its parameters only repeat the rules
        return strategy.name
    if strategy.kind == "built-in":
        with suppress(MsolveError):  # a version that this msolve does not have shows all its settings
            latest = registry.built_in(strategy.name).version
            usual = _settings(registry.built_in(strategy.name, strategy.version)) | {"version": latest}
    settings = _settings(strategy)
    unusual = [f"{key}={short(it)}" for key, it in settings.items() if key not in usual or it != usual[key]]
    if strategy.base and label(strategy.base) != "best":
        unusual.insert(0, f"base={label(strategy.base)}")
    return f"{strategy.name}({', '.join(unusual)})" if unusual else strategy.name


def short(value: Any) -> str:
    """A parameter in at most 20 characters or, if it is a model or the like, as its <type>."""
    if isinstance(value, str) and (stand_in := STAND_IN.match(value)):
        return f"<{stand_in[1]}>"
    if not isinstance(value, str | Number | list | tuple | dict | set | PurePath | Enum | None):
        return f"<{type(value).__name__}>"
    text = " ".join(str(value).split())
    return text if len(text) <= 20 else f"{text[:17]}..."


def odds_note(frame: Any) -> list[str]:
    """A line on the strategies of a comparison's or a sweep's frame that knew more than their deduction gives."""
    names = list(frame["strategy"][frame["read_exact_odds"]].unique()) if "read_exact_odds" in frame else []
    return [f"{listing(names)} read the exact odds"] if names else []


def named(strategies: Any) -> dict[str, Any]:
    """One strategy, a list or a dict of them, as Strategy objects by distinct names. Results stand for themselves."""
    if isinstance(strategies, Mapping):
        return dict(zip(distinct(map(str, strategies)), map(_resolve, strategies.values()), strict=True))
    several = isinstance(strategies, Iterable) and not isinstance(strategies, str)
    found = [_resolve(spec) for spec in (strategies if several else [strategies])]
    names = distinct(label(spec) if isinstance(spec, Strategy) else spec.name for spec in found)
    return dict(zip(names, found, strict=True))


def _resolve(spec: Any) -> Any:
    return spec if isinstance(spec, Report) else registry.strategy(spec)


def _settings(strategy: Strategy) -> dict[str, Any]:
    marks = {key: getattr(strategy, key) for key in ("deduction", "version", "code")}
    return strategy.parameters | {key: value for key, value in marks.items() if value is not None}

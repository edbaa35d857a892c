"""What strategies and runs are called in tables, charts and folders."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msolve
from msolve.strategies.base import Strategy


def label(strategy: Strategy) -> str:
    """Its name, and the settings that are not the usual ones: `best(effort=2)`."""
    from msolve.strategies.registry import BUILT_IN

    built_in = strategy.function is None and strategy.name in BUILT_IN
    usual = _settings(BUILT_IN[strategy.name] if built_in else Strategy(strategy.name, code=strategy.code))
    unusual = [f"{key}={text:.20}" for key, text in _settings(strategy).items() if text != usual.get(key)]
    return f"{strategy.name}({', '.join(unusual)})" if unusual else strategy.name


def named(strategies: Any) -> dict[str, Any]:
    """One strategy, a list or a dict of them, as Strategy objects by distinct names. Results stand for themselves."""
    if isinstance(strategies, Mapping):
        return dict(zip(distinct(map(str, strategies)), map(_resolve, strategies.values()), strict=True))
    several = isinstance(strategies, Iterable) and not isinstance(strategies, str)
    found = [_resolve(spec) for spec in (strategies if several else [strategies])]
    names = distinct(label(spec) if isinstance(spec, Strategy) else spec.name for spec in found)
    return dict(zip(names, found, strict=True))


def distinct(names: Iterable[str], joint: str = " #") -> list[str]:
    """The names, with a number after each repeat."""
    taken: list[str] = []
    for name in names:
        candidate, number = name, 1
        while candidate in taken:
            number += 1
            candidate = f"{name}{joint}{number}"
        taken.append(candidate)
    return taken


def folder_names(labels: Iterable[str]) -> list[str]:
    """A distinct and harmless folder name for each label."""
    return distinct(("-".join(re.findall(r"\w+", name.lower()))[:120] or "run" for name in labels), "_")


def _resolve(spec: Any) -> Any:
    return spec if isinstance(spec, msolve.Results) else msolve.strategy(spec)


def _settings(strategy: Strategy) -> dict[str, str]:
    settings = strategy.parameters | {key: getattr(strategy, key) for key in ("deduction", "version", "code")}
    return {key: " ".join(str(value).split()) for key, value in settings.items()}

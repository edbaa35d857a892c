"""A stored run goes on with the version of a built-in strategy that began it."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from msolve.lab.setup import Setup
from msolve.output import FilePath
from msolve.strategies import registry
from msolve.strategies.record import Strategy, lineage


def as_begun(setups: Collection[Setup], out: FilePath | None, depth: int = 1) -> list[Setup]:
    """The setups of one command. If `out` holds one with an earlier version, all go back, so that they still compare.

    None does if the command asks for a version, or if the folder holds the latest one too. `depth` is as in
    `store.runs_inside`.
    """
    if out is None:
        return list(setups)
    from msolve.lab.store.folder import runs_inside

    stored = [lineage(setup.strategy)[-1].identity for setup in runs_inside(Path(out).expanduser(), depth).values()]
    roots = [lineage(setup.strategy)[-1] for setup in setups]
    earlier = [registry.earlier_version(root) for root in roots]
    pairs = [(root, old) for root, old in zip(roots, earlier, strict=True) if old]
    begun = next((old for _, old in pairs if old.identity in stored), None)
    if begun is None or any(root.identity in stored for root, _ in pairs):
        return list(setups)
    if any(root.is_pinned and root.name == begun.name for root in roots):
        return list(setups)
    notice = f"{out} was begun with version {begun.version} of {begun.name}, and goes on with it"
    warnings.warn(f"{notice}; for the latest version, choose another folder", stacklevel=3)
    return [
        replace(setup, strategy=_with_root(setup.strategy, old)) if old else setup
        for setup, old in zip(setups, earlier, strict=True)
    ]


def _with_root(strategy: Strategy, root: Strategy) -> Strategy:
    return replace(strategy, base=_with_root(strategy.base, root)) if strategy.base else root

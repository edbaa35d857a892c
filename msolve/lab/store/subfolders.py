"""Which subfolder each run of a comparison or a sweep is stored in."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import count
from pathlib import Path

from msolve.lab.setup import Setup
from msolve.output import FilePath


def run_folders(out: FilePath | None, titled: Collection[tuple[str, Setup]]) -> list[Path | None]:
    """For each setup the folder that holds its run already, wherever it stood in the list, or else one by its title."""
    if out is None:
        return [None] * len(titled)
    from msolve.lab.store.folder import runs_inside

    held, holding = runs_inside(root := Path(out).expanduser()), defaultdict(list)
    for name, setup in held.items():
        holding[_key(setup)].append(name)
    schemes = sorted({setup.hash_scheme for setup in held.values()}, reverse=True)
    found = []
    for _, setup in titled:
        homes = (holding[_key(replace(setup, hash_scheme=scheme))] for scheme in schemes)
        found.append(next((names.pop(0) for names in homes if names), None))
    taken = set(found)
    return [root / (name or _new_name(*entry, held, taken)) for name, entry in zip(found, titled, strict=True)]


def _key(setup: Setup) -> tuple[int, str]:
    return setup.hash_scheme, json.dumps(setup.describe(), sort_keys=True)


def _new_name(title: str, setup: Setup, held: dict[str, Setup], taken: set[str | None]) -> str:
    """A harmless name. Titles such as 0.1 and -0.1 give the same, so it passes over the runs of other parameters.

    It does not pass over a run of other code or of another seed: the store refuses that, and tells the difference.
    """
    stem = "-".join(re.findall(r"\w+", title.lower()))[:120] or "run"
    for name in (f"{stem}_{number}" if number > 1 else stem for number in count(1)):
        differences = setup.differences(held[name]) if name in held and name not in taken else []
        if name not in taken and not any(it.startswith(("strategy.parameters", "strategy.name")) for it in differences):
            break
    taken.add(name)
    return name

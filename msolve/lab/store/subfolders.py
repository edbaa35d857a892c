"""Which subfolder each run of a comparison or a sweep is stored in."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from msolve.errors import MsolveError
from msolve.lab.setup import Setup
from msolve.lab.store.parameters import without_hashes
from msolve.lab.store.played import check_none_left_behind, check_not_asked_again
from msolve.output import FilePath


def run_folders(out: FilePath | None, titled: Sequence[tuple[str, Setup]], resume: bool) -> list[Path | None]:
    """For each setup the folder that holds its run already, wherever it stood in the list, or else one by its title.

    Two functions of a user can have the same record, so theirs is only ever a folder of their title.
    """
    if out is None:
        return [None] * len(titled)
    from msolve.lab.store.folder import runs_inside

    held, alike = runs_inside(root := Path(out).expanduser()), defaultdict(list)
    for name, setup in held.items():
        alike[_key(setup)].append(name)
    asked = defaultdict(list)
    for title, setup in titled:
        asked[_key(setup), _family(title)].append(setup)
    found: list[str | None] = []
    for title, setup in titled:
        homes = [name for name in alike[_key(setup)] if not setup.differences(held[name])]
        if setup.strategy.kind != "built-in":
            twins = [name for name in homes if _family(name) == _family(title)]
            homes = [name for name in homes if re.fullmatch(rf"{_stem(title)}(_\d+)?", name)]
            rivals = (it for it in asked[_key(setup), _family(title)] if not it.differences(held[homes[0]]))
            if resume and homes and (len(twins) > 1 or len(list(rivals)) > 1):
                raise MsolveError(
                    f"several runs look like {title}, so resume cannot tell which folder of {out} is whose: "
                    "leave resume out, or name the strategies in a dict and choose another folder"
                )
        found.append(next((name for name in homes if name not in found), None))
        if found[-1]:  # now, as a sweep opens some of its folders late
            check_not_asked_again(setup, root / found[-1], resume)
    taken = set(found)
    unused = {name: setup for name, setup in (held | runs_inside(root, "")).items() if name not in taken}
    for setup in (setup for name, (_, setup) in zip(found, titled, strict=True) if not name):
        check_none_left_behind(setup, root, unused)
    return [root / (name or _new_name(*entry, held, taken)) for name, entry in zip(found, titled, strict=True)]


def _key(setup: Setup) -> str:
    """The same for setups that have no differences, whether a number is written as 2 or as 2.0."""
    return json.dumps(json.loads(json.dumps(without_hashes(setup.describe())), parse_int=float), sort_keys=True)


def _stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:120] or "run"


def _family(title: str) -> str:
    """Without the numbers that tell runs of one title apart."""
    return re.sub(r"[-_]\d+(?=[-_]|$)", "", _stem(title))


def _new_name(title: str, setup: Setup, held: dict[str, Setup], taken: set[str | None]) -> str:
    """A harmless name. Titles such as 0.1 and -0.1 give the same, so it passes over the runs of other parameters.

    It does not pass over a run of another version or seed: the store refuses that, and tells the difference.
    """
    for name in (_stem(title) + f"_{number}" * (number > 1) for number in count(1)):
        keys = setup.differences(held[name]) if name in held and name not in taken else {}
        is_other = any(key.startswith(("strategy.parameters", "strategy.name")) for key in keys)
        if name not in taken and (not is_other or {"seed", "strategy.version"} & keys.keys()):
            break
    taken.add(name)
    return name

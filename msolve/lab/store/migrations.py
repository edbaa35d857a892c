"""What formats 1 and 2 stored, brought up to date as it is loaded. No other code knows of them."""

from typing import Any

from msolve.lab.store.parameters import without_hashes

_WITHOUT_NETWORK = ("random", "single-clue", "safest", "dssp", "studholme", "tu", "minesolve")
_WITH_NETWORK = ("lookahead", "best", "deep")
_NO_NARROW_SEARCH = {"narrow_layouts": 0, "narrow_work": 20_000_000, "narrow_rivals": 8, "narrow_width": 2}


def migrate(described: dict[str, Any]) -> dict[str, Any]:
    """A setup's description in today's format."""
    if "kind" in described["strategy"]:
        return described
    return described | {"strategy": _strategy(described["strategy"], described["engine"] == "outside")}


def added_column(name: str, outcomes: Any) -> Any:
    """A column that a shard lacks. Its `guesses` were all the strategy's choices, the proven ones too."""
    return {"choices": outcomes["guesses"], "checksum": 0, "read_odds": False}[name]


def _strategy(old: dict[str, Any], is_outside: bool = False) -> dict[str, Any]:
    """The kind was not stated. The hashes of a user's code and objects, and of a bot's files, now mean nothing."""
    new = {key: old[key] for key in ("name", "version", "deduction")} | {
        "parameters": without_hashes(old["parameters"])
    }
    if is_outside:
        return new | {"kind": "program", "version": None}
    if "base" in old:
        return new | {"kind": "tweak", "base": _strategy(old["base"])}
    if old["name"] in _WITHOUT_NETWORK and old["version"] == "1" and not old["code"]:
        return new | {"kind": "built-in"}
    if old["name"] in _WITH_NETWORK and "endgame_layouts" in old["parameters"]:
        added = {} if "narrow_layouts" in old["parameters"] else _NO_NARROW_SEARCH
        return new | {"kind": "built-in", "code": old["code"], "parameters": old["parameters"] | added}
    return new | {"kind": "model" if old.get("is_batched") else "heuristic"}

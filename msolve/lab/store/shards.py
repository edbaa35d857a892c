"""One Parquet file of a stored run. docs/file-formats.md states the format, which every release must read."""

import hashlib
import json
import re
from typing import Any

import numpy as np
import pandas  # noqa: F401  # or pyarrow imports it for the first shard, which Ctrl-C may be waiting for
import pyarrow as pa
import pyarrow.parquet as pq

from msolve.lab.games import MOVE, Games, name_losses
from msolve.lab.store import migrations
from msolve.lab.transcripts import Transcript
from msolve.strategies.outcomes import outcome_with
from msolve.strategies.own.agent import Exchange

NAME = re.compile(r"games-\d{12}-\d{12}-[0-9a-f]{16}\.parquet")  # any other file is the user's
_NUMBERS = {"game": "int64", "won": "bool", "guesses": "int32", "opened": "int32", "fallbacks": "int32"}
_NUMBERS |= {"choices": "uint16", "checksum": "uint16", "read_odds": "bool"}
_SETUP_KEY, _SOURCE_KEY = b"msolve.setup", b"msolve.source"


class Damaged(Exception):
    """A shard is not as it was written."""


def encode(games: Games, setup: dict[str, Any], source: str) -> tuple[str, bytes]:
    """A shard's name and content. `source` is the hash of the msolve that played the games, or empty."""
    columns = {name: pa.array(games.outcomes[name], kind) for name, kind in _NUMBERS.items()}
    columns["loss"] = pa.array(games.losses, pa.string()).take(pa.array(games.outcomes["loss"]))
    columns |= {name: pa.array(games.outcomes[name]) for name in games.extras}
    if games.moves:
        moves = [games.moves[game] for game in games.numbers.tolist()]
        columns["clicks"] = pa.array([clicks["cell"].tolist() for clicks in moves], pa.list_(pa.int32()))
        columns["guessed"] = pa.array([clicks["guess"].tolist() for clicks in moves], pa.list_(pa.bool_()))
    if games.transcripts:
        calls = [[call._asdict() for call in games.transcripts[game]] for game in games.numbers.tolist()]
        columns["transcript"] = pa.array(calls, pa.list_(pa.struct(dict.fromkeys(Exchange._fields, pa.string()))))
    file = pa.BufferOutputStream()
    pq.write_table(
        pa.table(columns, metadata={_SETUP_KEY: json.dumps(setup), _SOURCE_KEY: source}),
        file,
        compression="zstd",
        use_dictionary=["guesses", "opened", "fallbacks", "choices", "loss"],
        column_encoding={"game": "DELTA_BINARY_PACKED"},
    )
    content = file.getvalue().to_pybytes()
    return f"games-{games.numbers[0]:012}-{games.numbers[-1]:012}-{_digest(content)}.parquet", content


def decode(name: str, content: bytes) -> tuple[Games, dict[str, Any], str]:
    """A shard's games, and the setup and the source that they were played with."""
    if not name.endswith(f"-{_digest(content)}.parquet"):
        raise Damaged
    try:
        table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
        metadata = table.schema.metadata
        return _games_of(table), json.loads(metadata[_SETUP_KEY]), metadata.get(_SOURCE_KEY, b"").decode()
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise Damaged from error


def _games_of(table: Any) -> Games:
    outcomes = np.zeros(table.num_rows, outcome_with(table.column_names))
    for name in (*_NUMBERS, *Games(outcomes).extras):
        outcomes[name] = (
            table[name].to_numpy() if name in table.column_names else migrations.added_column(name, outcomes)
        )
    coded = table["loss"].combine_chunks().dictionary_encode(null_encoding="encode")
    names = coded.dictionary.to_pylist()
    losses = name_losses(names)
    outcomes["loss"] = np.array([losses.index(name) for name in names])[coded.indices.to_numpy()]
    moves = {}
    if "clicks" in table.column_names:
        for game, cells, guessed in zip(table["game"], table["clicks"], table["guessed"], strict=True):
            moves[game.as_py()] = np.array(list(zip(cells.as_py(), guessed.as_py(), strict=True)), MOVE)
    transcripts = {}
    if "transcript" in table.column_names:
        for game, calls in zip(table["game"], table["transcript"], strict=True):
            transcripts[game.as_py()] = Transcript(Exchange(**call) for call in calls.as_py())
    return Games(outcomes, losses, moves, transcripts)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]

"""CPU times, and the unit of speed: a call is ms-toollib's median time for an expert position."""

import json
import time
from pathlib import Path

import ms_toollib
import numpy as np

import msolve

_FILE = Path(__file__).resolve().parent.parent / "data" / "positions" / "play.jsonl"
_RECORDS = map(json.loads, _FILE.read_text().splitlines())
POSITIONS = [msolve.Position.parse("\n".join(row["rows"]), 99) for row in _RECORDS if row["kind"] == "expert"]


def seconds(work, *inputs):
    began = time.process_time()
    work(*inputs)
    return time.process_time() - began


def call_seconds(positions=POSITIONS):
    boards = [np.where(position.hidden, 10, position.clues).tolist() for position in positions]
    return np.median([seconds(ms_toollib.cal_probability_onboard, board, 99) for board in boards])

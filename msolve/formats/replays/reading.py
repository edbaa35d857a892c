"""Telling the replay formats apart by their content."""

import io
import json

from msolve.errors import FormatError
from msolve.formats import mbf
from msolve.formats.replays import avf, evf, mvf, rawvf, rmv
from msolve.formats.replays.recording import Recording


def read_recording(data: str | bytes) -> Recording:
    if isinstance(data, bytes):
        if mbf.is_mbf(data):
            raise FormatError("an MBF file holds a minefield but no game; Minefield.read takes it")
        for starts, read in ((rmv.MAGIC, rmv.read_rmv), (mvf.STARTS, mvf.read_mvf), (evf.VERSIONS, evf.read_evf)):
            if data.startswith(starts):
                return read(data)
        if avf.is_avf(data):
            return avf.read_avf(data)
        data = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()
    if board := rawvf.BOARD.search(data):
        return rawvf.read_rawvf(data, board.start())
    raise FormatError("this is not a replay that msolve reads: AVF, EVF 3 or 4, MVF, RAWVF or RMV")

"""The weights that value a position, as a small JSON file. experiments/fit_network.py makes the shipped ones."""

import json
import os
from collections.abc import Collection
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.errors import FormatError

Layers = tuple[NDArray[np.float32], ...]  # a row for each input, then the bias
FORMAT = "msolve-network-1"
_MAX_BYTES = 16 * 2**20
_FIRST_FEATURES = 70  # a file with fewer is filled up, as stored runs hold the hash of that


def read(path: str | os.PathLike[str] | None = None) -> bytes:
    """The checked content of a network file, by default the shipped one."""
    if path is None:
        return files(__package__).joinpath("network.json").read_bytes()
    with Path(path).open("rb") as file:
        content = file.read(_MAX_BYTES)
    layers, listed = decode(content), json.loads(content)["features"]
    return encode(layers, listed if len(listed) >= _FIRST_FEATURES else None)


def encode(layers: Layers, features: Collection[str] | None = None) -> bytes:
    """The one spelling of a network, whose hash stored runs hold. A new feature must not change that of an old file."""
    rows = [index for index, name in enumerate(kernels.FEATURES) if features is None or name in features]
    layers = layers[0][[*rows, -1]], *layers[1:]
    rounded = [[[float(f"{weight:.5g}") for weight in row] for row in layer] for layer in layers]
    stored = {"format": FORMAT, "features": [kernels.FEATURES[row] for row in rows], "layers": rounded}
    return json.dumps(stored, separators=(",", ":")).encode()


@lru_cache(maxsize=4)
def decode(content: Any) -> Layers:
    features = kernels.FEATURES  # outside the `try`, as a fault of the kernels is none of the file
    try:
        stored = json.loads(content)
        fits, rows = stored["format"] == FORMAT, [features.index(name) for name in stored["features"]]
        first, second, output = layers = tuple(np.array(layer, np.float32) for layer in stored["layers"])
        sizes = len(rows), first.shape[1], second.shape[1], 1
    except (ValueError, TypeError, LookupError, RecursionError, OverflowError):
        raise FormatError("this is not a network file; msolve.tune writes one") from None
    shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(sizes)]
    if not fits or [first.shape, second.shape, output.shape] != shapes:
        raise FormatError(f"the network file does not have the format {FORMAT}, with its features and three layers")
    if not all(np.isfinite(layer).all() for layer in layers):
        raise FormatError("the network file holds weights that are not finite numbers")
    inputs = np.zeros((len(kernels.FEATURES) + 1, first.shape[1]), np.float32)  # absent features count for nothing
    inputs[[*rows, -1]] = first
    return inputs, second, output

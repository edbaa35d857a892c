"""The release, and the hash of its source by which stored runs and workers know the very same msolve."""

import hashlib
import os
import time
from functools import cache
from pathlib import Path

__version__ = "0.5.0"
_IMPORTED = time.time()


@cache
def source_hash() -> str:
    """After an edit to a running msolve, its files no longer tell what runs, and the hash is one that nothing has."""
    package = Path(__file__).parent
    paths = sorted([*package.rglob("*.py"), *package.rglob("*.json")], key=Path.as_posix)
    if not paths or any(_IMPORTED < path.stat().st_mtime <= time.time() for path in paths):
        return os.urandom(8).hex()
    return hashlib.sha256("\0".join(path.read_text(encoding="utf-8") for path in paths).encode()).hexdigest()[:16]

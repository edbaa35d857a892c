"""The benchmarks take their arguments and save their tables as the experiments do."""

import runpy
from pathlib import Path

_shared = runpy.run_path(str(Path(__file__).resolve().parent.parent / "experiments" / "_common.py"))
ROOT, arguments, save = _shared["ROOT"], _shared["arguments"], _shared["save"]

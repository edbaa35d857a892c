"""The bar on stderr, and its estimate of the time left."""

import sys
import time
from typing import Any

from tqdm import tqdm

_STALE_SHARE = 0.2  # of the time so far: its pace is that of starting up, or of games that were stored


class Bar(tqdm):
    """Lively in a terminal, calmer in a notebook, and sparse in a log. Quick runs show none."""

    def __init__(self, total: int, shown: bool, unit: str) -> None:
        self._began, self._laps, self._rate = time.monotonic(), [(0.0, 0)], 0.0
        terminal = bool(sys.stderr) and sys.stderr.isatty()
        interval = 0.1 if terminal else 1 if "ipykernel" in sys.modules else 5
        layout = "{l_bar}{bar}| {n:,}/{total:,} {unit}s [{elapsed}<{remaining}, {rate_fmt}]"
        options = {"unit": unit, "unit_scale": True, "bar_format": layout, "smoothing": 0.1, "miniters": 1}
        super().__init__(total=total, disable=not shown, delay=0.3 if terminal else 2, mininterval=interval, **options)

    def end_round(self) -> None:
        """Jobs of different speeds have each had a turn. Only the pace of whole rounds tells the time left."""
        now = time.monotonic() - self._began
        since, before = max(lap for lap in self._laps if lap[0] <= _STALE_SHARE * now)
        self._laps.append((now, self.n))
        self._rate = (self.n - before) / max(now - since, 1e-3)

    @property
    def format_dict(self) -> dict[str, Any]:
        shown = super().format_dict
        return shown | {"rate": self._rate or shown.get("rate")}

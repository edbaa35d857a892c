"""What the experiments share: their arguments, and where their tables and charts go."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def arguments(description: str | None, **defaults: int | float | str) -> argparse.Namespace:
    """Parse --out, --workers, and one option for each keyword: `arguments(__doc__, games=10_000, seed=2000)`."""
    parser = argparse.ArgumentParser(description=description)
    for name, default in defaults.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=type(default), default=default, help="default: %(default)s"
        )
    if "workers" not in defaults:
        parser.add_argument("--workers", type=int, help="cores for games that run in parallel (default: all)")
    parser.add_argument(
        "--out", type=Path, default=ROOT, help="writes OUT/data and OUT/docs/img (default: the repository)"
    )
    return parser.parse_args()


def save(name: str, out: Path, table: Any, chart: Any = None) -> None:
    """Print a DataFrame and write it to OUT/data/NAME.csv; write an Axes or Figure to OUT/docs/img/NAME.png."""
    print(table.to_string(index=False, max_rows=60))
    table.to_csv(_place(out / "data" / f"{name}.csv"), index=False, float_format="%.6g")
    if chart is not None:
        chart.figure.savefig(_place(out / "docs" / "img" / f"{name}.png"), dpi=150, bbox_inches="tight")


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"writing {path}")
    return path

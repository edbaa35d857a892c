"""The notebooks run, and read well as they are stored."""

import runpy

import nbformat
import pytest
from reference import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
executed = runpy.run_path(str(ROOT / "notebooks" / "refresh.py"))["executed"]


def pictures_by_cell(notebook):
    return [sum("image/png" in output.get("data", {}) for output in cell.get("outputs", [])) for cell in notebook.cells]


def test_there_are_five():
    assert len(NOTEBOOKS) == 5


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_and_is_stored_with_its_pictures(path, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)  # the kernel picks its own
    stored = nbformat.read(path, as_version=4)
    assert pictures_by_cell(executed(path, games=100)) == pictures_by_cell(stored)
    assert sum(pictures_by_cell(stored)) >= 2
    assert path.stat().st_size < 250_000
    assert str(ROOT) not in path.read_text(encoding="utf-8")

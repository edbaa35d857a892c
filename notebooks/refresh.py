"""Run the notebooks and store them with small pictures: python notebooks/refresh.py [NOTEBOOK...]"""

import base64
import io
import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image
from traitlets.config import Config

_SECONDS_A_CELL = 600  # the first run compiles the kernels


def executed(path: Path, games: int | None = None) -> nbformat.NotebookNode:
    """The notebook with fresh outputs, less what only a live session can use: progress bars and widgets.

    `games` cuts every run to that length, for a quick check.
    """
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells if games else ():
        cell.source = re.sub(r"games=[\d_]+", f"games={games}", cell.source)
    NotebookClient(
        notebook,
        timeout=_SECONDS_A_CELL,
        record_timing=False,
        store_widget_state=False,
        config=Config(KernelManager={"ip": "127.0.0.1"}),
    ).execute(cwd=path.parent)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [_still(output) for output in cell.outputs if _is_result(output)]
    notebook.metadata.language_info = {"name": "python"}
    return notebook


def _is_result(output: nbformat.NotebookNode) -> bool:
    return output.get("name") != "stderr" and "application/vnd.jupyter.widget-view+json" not in output.get("data", {})


def _still(output: nbformat.NotebookNode) -> nbformat.NotebookNode:
    data = output.get("data", {})
    if "msolve-still" in data.get("text/html", ""):  # a board that nobody has played needs only its PNG
        del data["text/html"]
    if "image/png" in data:
        image, smaller = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))), io.BytesIO()
        image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(smaller, "png", optimize=True)
        data["image/png"] = base64.b64encode(smaller.getvalue()).decode()
    return output


if __name__ == "__main__":
    for notebook_path in map(Path, sys.argv[1:] or sorted(Path(__file__).parent.glob("*.ipynb"))):
        nbformat.write(executed(notebook_path), notebook_path)
        print(notebook_path)

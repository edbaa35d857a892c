"""The interactive board in real JupyterLab, driven through headless Chromium."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from fractions import Fraction
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright
from reference import ROOT, all_layouts, position_of

pytestmark = pytest.mark.browser

PATIENCE = 90  # seconds; CI machines can be slow
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SAFE, MINE, BLAST, HIDDEN = "#8fdcd0", "#aeb7c6", "#d7191c", "#c3cad6"

EDITED = ["????", "121?", "000?"]
NOTEBOOK = f"""\
import numpy as np
import msolve
from msolve.game import Move
from msolve.viz import Board
field = msolve.Minefield(np.array([[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]]))
Board(field)
---
Board(msolve.Position({position_of(EDITED, 2).clues.tolist()}, 2))
---
Board(msolve.Replay(field, (Move((2, 0), True), Move((0, 1), False), Move((0, 2), True)), won=False))
---
msolve.analyze(msolve.Position({position_of(EDITED, 2).clues.tolist()}, 2))"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A JupyterLab of our own, with settings of its own, that has the notebook."""
    folder = tmp_path_factory.mktemp("lab")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in NOTEBOOK.split("\n---\n")])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "boards.ipynb")
    token = secrets.token_hex()
    homes = {name: str(folder / f".{name}") for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")}
    environment = {**os.environ, **homes, "JUPYTER_RUNTIME_DIR": str(folder / ".runtime")}
    environment |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True"]
    command += ["--ServerApp.jpserver_extensions=jupyter_lsp=False"]
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text())):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"{found[0]}/lab/tree/boards.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(PATIENCE)


@pytest.fixture(scope="module")
def page(address):
    """The notebook, run. Any request past our own server is stopped, and fails the tests."""
    chromium = os.environ.get("MSOLVE_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "install Chromium, or name it in MSOLVE_CHROMIUM"
    own, foreign = urlsplit(address).netloc, []
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1200, "height": 1800})
        page.set_default_timeout(PATIENCE * 1000)
        page.route(
            lambda url: url.startswith("http") and urlsplit(url).netloc != own,
            lambda route: (foreign.append(route.request.url), route.abort()),
        )
        page.goto(address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(".msolve-board")).to_have_count(3)
        yield page
        browser.close()
    assert not foreign


class BoardOnPage:
    """One of the notebook's boards; all have 3 rows and 4 columns."""

    def __init__(self, page, number):
        self.root = page.locator(".msolve-board").nth(number)
        self.stack, self.title, self.about = (
            self.root.locator(f".msolve-{part}") for part in ("stack", "title", "about")
        )

    def _place(self, row, col):
        side = self.stack.bounding_box()["width"] / 4.5
        return {"x": (col + 0.75) * side, "y": (row + 0.75) * side}

    def click(self, row, col, **options):
        self.stack.click(position=self._place(row, col), **options)

    def hover(self, row, col):
        self.stack.hover(position=self._place(row, col))

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def colour(self, row, col, canvas=0, across=0.2):
        """The pixel near the top of a cell, clear of its glyph."""
        script = """(canvas, [x, y]) => {
            const side = canvas.width / 4.5;
            return [...canvas.getContext("2d").getImageData(x * side, y * side, 1, 1).data];
        }"""
        pixel = self.stack.locator("canvas").nth(canvas).evaluate(script, [col + 0.25 + across, row + 0.42])
        return "#" + bytes(pixel[:3]).hex() if pixel[3] else None


def test_play_flag_lose_undo_and_win(page):
    board = BoardOnPage(page, 0)
    board.hover(1, 1)
    expect(board.about).to_contain_text("1/6 = 16.6666…%")
    board.click(2, 0)
    expect(board.title).to_contain_text("Advised by safest: (0, 1), safe")
    assert [board.colour(0, col) for col in range(4)] == [MINE, SAFE, MINE, SAFE]

    board.click(0, 0, button="right")
    board.click(0, 0)  # the flag guards it
    board.click(0, 2)
    expect(board.title).to_have_text("Lost: (0, 2) was a mine")
    assert board.colour(0, 2) == BLAST
    expect(page.locator(".lm-Menu")).to_have_count(0)

    board.press("Undo")
    expect(board.title).to_contain_text("Advised by safest: (0, 1)")
    board.press("Open advised cell")
    expect(board.title).to_contain_text("Advised by safest: (0, 3)")
    board.click(0, 3)
    expect(board.title).to_have_text("Won")


def test_edit_ask_why_and_undo(page):
    board = BoardOnPage(page, 1)
    board.hover(0, 1)
    expect(board.about).to_contain_text(re.compile(r"\(0, 1\) is safe.*\(1, 0\)"))
    assert board.colour(1, 0, canvas=1, across=0.04) == "#e69f00"  # the ring around a clue of the proof

    board.root.get_by_label("Mines", exact=True).fill("7")
    page.keyboard.press("Enter")
    expect(board.title).to_have_text("Impossible position")
    expect(board.about).to_contain_text("the mine total is 7")
    assert board.colour(0, 0) == HIDDEN
    board.press("Undo")
    expect(board.title).to_contain_text("2 mines. Advised")

    board.click(1, 1)  # 2 becomes 3, which nothing fits
    expect(board.title).to_have_text("Impossible position")
    page.keyboard.press("1")
    expect(board.title).to_contain_text("Advised")
    board.click(1, 1, modifiers=["Shift"])  # 1 becomes 0
    expect(board.title).to_have_text("Impossible position")
    page.keyboard.press("?")
    expect(board.title).to_contain_text("Advised")
    layouts = all_layouts(position_of(["????", "1?1?", "000?"], 2))
    board.hover(0, 2)
    expect(board.about).to_contain_text(f"{Fraction(sum(int(one.mask[0, 2]) for one in layouts), len(layouts))} = ")
    expect(page.locator(".jp-CodeCell")).to_have_count(4)  # as a shortcut, 1 would have made this cell a heading


def test_step_through_a_replay(page):
    board = BoardOnPage(page, 2)
    expect(board.title).to_have_text("Move 1 of 3: guess (2, 0), 16.7% risk")
    board.press("Forward")
    expect(board.title).to_have_text("Move 2 of 3: open (0, 1)")
    board.press("Next guess")
    expect(board.title).to_have_text("Move 3 of 3: guess (0, 2), 100% risk")
    board.root.get_by_role("slider").fill("3")
    expect(board.title).to_contain_text("Lost after 3 moves")
    assert board.colour(0, 2) == BLAST


@pytest.mark.parametrize(("theme", "light_text"), [("Dark", True), ("Light", False)])
def test_text_follows_the_theme(page, theme, light_text, tmp_path):
    page.evaluate(
        "theme => window.jupyterapp.commands.execute('apputils:change-theme', {theme})", f"JupyterLab {theme}"
    )
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    expect(page.locator(".jp-RenderedImage img")).to_be_visible()
    page.screenshot(path=tmp_path / "lab.png")
    red = BoardOnPage(page, 2).about.evaluate("text => parseInt(getComputedStyle(text).color.match(/\\d+/))")
    assert (red > 128) == light_text

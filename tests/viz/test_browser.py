"""The interactive board in real JupyterLab, driven through headless Chromium.

The tests share one notebook and its kernel, which the last of them ends.
"""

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

from msolve import Position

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
Board(msolve.Position(np.full((3, 4), -1), 2))
---
msolve.analyze(msolve.Position({position_of(EDITED, 2).clues.tolist()}, 2))"""
SESSION = "window.jupyterapp.shell.currentWidget.sessionContext"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def address(folder):
    """A JupyterLab of our own, with settings of its own, that has the notebook."""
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
        page = browser.new_page(viewport={"width": 1000, "height": 2000}, permissions=["clipboard-read"])
        page.set_default_timeout(PATIENCE * 1000)
        page.route(
            re.compile(
                f"^https?://(?!{re.escape(own)}/)"
            ),  # unlike a function, a pattern spares our own requests a trip
            lambda route: (foreign.append(route.request.url), route.abort()),
        )
        page.goto(address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        run(page, "notebook:run-all-cells")
        expect(page.locator(".msolve-board")).to_have_count(4)
        expect(page.locator(".jp-RenderedImage img")).to_be_visible()
        yield page
        browser.close()
    assert not foreign


def run(page, command, **arguments):
    page.evaluate("given => void window.jupyterapp.commands.execute(...given)", [command, arguments])


def save(page):
    """Press Ctrl+S, and return the notebook that this sends to the server."""
    with page.expect_response(lambda reply: reply.request.method == "PUT" and "/contents/" in reply.url) as saving:
        page.keyboard.press("Control+s")
    return nbformat.from_dict(saving.value.request.post_data_json["content"])


class BoardOnPage:
    """One of the notebook's boards; all have 3 rows and 4 columns.

    A board ignores moves while its kernel lags, so each action here waits for the answer to the one before.
    """

    def __init__(self, page, number):
        self.page, self.cell = page, page.locator(".jp-CodeCell").nth(number)
        self.root = self.cell.locator(".msolve-board")
        self.mines = self.root.get_by_label("Mines", exact=True)
        self.stack, self.title, self.about = (
            self.root.locator(f".msolve-{part}") for part in ("stack", "title", "about")
        )

    def _place(self, row, col):
        box = self.stack.bounding_box()
        side = box["width"] / 4.5
        return box["x"] + (col + 0.75) * side, box["y"] + (row + 0.75) * side

    def settle(self):
        expect(self.root).to_have_attribute("aria-busy", "false")

    def click(self, row, col, **options):
        self.hover(row, col)
        self.page.mouse.click(*self._place(row, col), **options)
        self.settle()

    def hover(self, row, col):
        self.page.mouse.move(*self._place(row, col))
        self.settle()

    def press(self, name):
        self.settle()
        self.root.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def type(self, *keys):
        for key in keys:
            self.settle()
            self.page.keyboard.press(key)
        self.settle()

    def copied(self, form="text"):
        self.press(f"Copy {form}")
        return Position.parse(self.page.evaluate("navigator.clipboard.readText()"))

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

    for _ in range(2):  # the same mistake again brings no new view
        board.mines.fill("-1")
        board.type("Enter")
        expect(board.about).to_contain_text("not -1")
        expect(board.mines).to_have_value("2")
    board.mines.fill("7")
    board.type("Enter")
    expect(board.title).to_have_text("Impossible position")
    expect(board.about).to_contain_text("the mine total is 7")
    assert board.colour(0, 0) == HIDDEN
    board.press("Undo")
    expect(board.title).to_contain_text("2 mines. Advised")

    board.click(1, 1)  # 2 becomes 3, which nothing fits
    expect(board.title).to_have_text("Impossible position")
    board.type("1")
    expect(board.title).to_contain_text("Advised")
    page.keyboard.down("Shift")
    board.click(1, 1)  # 1 becomes 0
    page.keyboard.up("Shift")
    expect(board.title).to_have_text("Impossible position")
    board.type("?")
    expect(board.title).to_contain_text("Advised")
    layouts = all_layouts(position_of(["????", "1?1?", "000?"], 2))
    board.hover(0, 2)
    expect(board.about).to_contain_text(f"{Fraction(sum(int(one.mask[0, 2]) for one in layouts), len(layouts))} = ")
    board.type("x")
    expect(page.locator(".jp-CodeCell")).to_have_count(5)  # as a shortcut, x would have cut this cell


def test_step_through_a_replay(page):
    board = BoardOnPage(page, 2)
    expect(board.title).to_have_text("Move 1 of 3: forced guess (2, 0), 16.7% risk")
    board.press("Next needless")
    expect(board.title).to_have_text("Move 3 of 3: needless guess (0, 2), 100% risk, fatal")
    slider = board.root.get_by_role("slider")
    slider.focus()
    board.type("ArrowLeft")
    expect(board.title).to_have_text("Move 2 of 3: proven (0, 1)")
    slider.hover()
    page.mouse.down()
    board.settle()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"], box["y"])
    expect(board.title).to_contain_text("Lost after 3 moves")  # before the button is released
    page.mouse.up()
    assert board.colour(0, 2) == BLAST


def test_pointing_and_typing_needs_no_click(page):
    board, other = BoardOnPage(page, 3), BoardOnPage(page, 4).cell
    other.focus()
    board.hover(0, 0)
    page.keyboard.type("00")  # the notebook's shortcut for a restart
    expect(board.root.get_by_role("button", name="Undo")).to_be_enabled()
    board.press("Copy text")
    board.hover(0, 1)
    board.type("0")
    board.mines.fill("3")
    board.hover(2, 3)
    board.type("1")
    typed = position_of(["00??", "????", "???1"], 3)
    assert board.copied() == board.copied("link") == typed
    expect(page.locator(".jp-Dialog")).to_have_count(0)

    code = other.locator(".cm-content")
    code.click()
    board.hover(1, 1)
    board.type("End", "7")
    board.hover(1, 2)
    board.type("8")
    expect(code).to_contain_text("78")  # code that is being written keeps its digits
    board.title.click()
    board.type("ArrowRight")
    expect(board.stack).to_be_focused()
    assert board.copied() == typed


def test_ctrl_s_saves_and_escape_leaves(page):
    board = BoardOnPage(page, 3)
    board.click(2, 0)
    saved = save(page)
    assert Position.parse(saved.cells[3].outputs[1].data["text/plain"].partition("\n")[2]) == board.copied()
    board.click(2, 0)
    board.type("Escape")
    expect(board.cell).to_be_focused()
    board.type("ArrowUp")
    expect(BoardOnPage(page, 2).cell).to_be_focused()


def test_shift_enter_is_the_notebooks(page):
    board = BoardOnPage(page, 3)
    board.click(1, 0)
    page.keyboard.press("Shift+Enter")
    expect(BoardOnPage(page, 4).cell).to_be_focused()
    expect(board.root.get_by_role("button", name="Undo")).to_be_disabled()  # the cell has run, and made a new board
    assert board.copied().hidden.all()


def test_a_busy_kernel_shows_and_no_click_piles_up(page, folder):
    board, release = BoardOnPage(page, 3), folder / "release"
    before = board.copied()
    code = f"import os, time\nwhile not os.path.exists({str(release)!r}): time.sleep(0.05)"
    page.evaluate(f"code => void {SESSION}.session.kernel.requestExecute({{code}})", code)
    try:
        expect(board.about).to_contain_text("Waiting for the kernel")
        board.stack.click()
    finally:
        release.touch()
    assert board.copied() == before
    expect(board.root).not_to_have_class(re.compile("stalled"))


def test_text_follows_the_theme(page):
    about, red = BoardOnPage(page, 2).about, "text => parseInt(getComputedStyle(text).color.match(/\\d+/))"
    assert about.evaluate(red) < 128
    run(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Dark")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    assert about.evaluate(red) > 128


def test_a_notebook_reopened_without_its_kernel_shows_the_board_as_it_was_left(page):
    board = BoardOnPage(page, 3)
    still = board.cell.locator(".msolve-still")
    board.hover(1, 2)
    board.type("2")
    left, title = board.copied(), board.title.inner_text()
    expect(still).to_be_attached()
    expect(still).to_be_hidden()
    save(page)
    page.evaluate(f"{SESSION}.shutdown()")
    expect(board.about).to_contain_text("The kernel has stopped")

    page.evaluate("window.jupyterapp.shell.currentWidget.dispose()")
    run(page, "docmanager:open", path="boards.ipynb")
    error = board.cell.get_by_text("model not found")
    expect(error).to_be_attached()
    expect(error).to_be_hidden()
    expect(still.locator("b")).to_have_text(title)
    expect(still.locator("img")).to_be_visible()
    assert still.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
    assert Position.parse(still.locator("pre").text_content()) == left
    assert Position.parse(still.locator("a").get_attribute("href")) == left

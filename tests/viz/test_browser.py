"""The interactive board in real JupyterLab, in headless Chromium and Firefox.

The tests of a browser share a notebook, in which each puts its board. The one on saving ends its first kernel.
"""

import io
from contextlib import contextmanager
from fractions import Fraction

import nbformat
import numpy as np
import pytest
import skins
from jupyter_page import NOTEBOOK, BoardOnPage, NotebookPage, browser, jupyterlab, until
from reference import all_layouts, position_of
from selenium.webdriver import Keys

from msolve import Position, Rules

pytestmark = pytest.mark.browser

SAFE, MINE, BLAST, HIDDEN, AMBER = "#8fdcd0", "#aeb7c6", "#d7191c", "#c3cad6", "#e69f00"
PREAMBLE = """\
import os, time
import ipywidgets, msolve, numpy as np
from msolve.viz import Board
field = msolve.Minefield([[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
def blank(rows=3, cols=4):
    return msolve.Position(np.full((rows, cols), -1), 2)
def gated(function):
    def call(*arguments):
        while os.path.exists("gate"):
            time.sleep(0.02)
        return function(*arguments)
    return call"""
BROWSERS = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("chromium", "firefox")]


@pytest.fixture(scope="module", params=BROWSERS)
def page(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "boards.ipynb"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)
    with jupyterlab(path.parent) as (address, token), browser(request.param) as driver:
        driver.set_window_size(1100, 900)
        driver.get(f"{address}/lab/tree/{path.name}?token={token}")
        page = NotebookPage(driver, path)
        page.wait_for_kernel()
        page.start(PREAMBLE)
        yield page


def board_of(page, code):
    page.run(code)
    return BoardOnPage(page)


def new_board(page, arguments):
    return board_of(page, f"board = Board({arguments})\nboard")


@contextmanager
def closed_gate(page):
    """Meanwhile, the kernel's `gated` functions wait."""
    gate = page.path.with_name("gate")
    gate.touch()
    try:
        yield gate
    finally:
        gate.unlink(missing_ok=True)


def stored(notebook):
    return Position.parse(notebook.cells[0].outputs[1].data["text/plain"].partition("\n")[2])


def test_play_flag_lose_undo_and_win(page):
    page.script("performance.clearResourceTimings()")
    board = new_board(page, "field")
    board.hover(1, 1)
    board.says("about", "1/6 = 16.6666…%")
    board.click(2, 0)
    board.says("title", "Advised by safest: (0, 1), safe")
    assert [board.colour(0, col) for col in range(4)] == [MINE, SAFE, MINE, SAFE]

    board.click(0, 0, button="right")
    board.says("count", "Mines left: 1")
    board.click(0, 0)  # the flag guards it
    board.click(0, 2)
    board.says("title", "Lost: (0, 2) was a mine")
    assert board.colour(0, 2) == BLAST
    assert not page.all(".lm-Menu")

    board.press("Undo")
    board.press("Open advised cell")
    board.says("title", "Advised by safest: (0, 3)")
    board.click(0, 3)
    board.says("title", "Won")
    foreign = "return performance.getEntriesByType('resource').filter(({name}) => new URL(name).origin !== origin)"
    assert page.script(foreign) == []


def test_edit_ask_why_undo_and_copy(page):
    board = new_board(page, r"msolve.Position.parse('????\n121?\n000?', mines=2)")
    board.hover(0, 1)
    board.says("about", "(0, 1) is safe")
    board.says("key", "clue in the proof")
    assert board.colour(1, 0, canvas=1, across=0.04) == AMBER

    board.click(1, 1)  # this only fetches the keyboard
    board.click(1, 1)  # 2 becomes 3, which nothing fits
    board.says("title", "Impossible position")
    assert (board.position().clues[1, 1], board.colour(0, 0)) == (3, HIDDEN)
    page.act().key_down(Keys.SHIFT).click().key_up(Keys.SHIFT).perform()
    board.says("title", "Advised")
    board.type("?5")
    board.type("z", holding=Keys.CONTROL)
    position = position_of(["????", "1?1?", "000?"], 2)
    layouts = all_layouts(position)
    board.hover(0, 2)
    board.says("about", f"{Fraction(sum(int(one.mask[0, 2]) for one in layouts), len(layouts))} = ")

    for form in ("text", "link"):
        board.press(f"Copy {form}")
        box = page.script("const box = document.createElement('textarea'); document.body.append(box); return box")
        page.script("arguments[0].focus({preventScroll: true})", box)
        page.type("v", holding=Keys.CONTROL)
        assert Position.parse(until(lambda box=box: box.get_property("value"))) == position
        page.script("arguments[0].remove()", box)


def test_keys_go_where_the_board_says(page):
    board = new_board(page, "blank()")
    board.hover(0, 0)
    assert board.keyboard() == "notebook"
    board.type("7")
    sources = page.sources()
    assert sources[-1] == "7"

    board.click(0, 0)
    assert board.keyboard() == "board"
    board.type(f"00{Keys.RIGHT}f{Keys.RIGHT}1xdd")  # in the notebook, 00 restarts, x cuts and dd deletes
    page.act().move_to_element(board.part("title")).perform()  # the frame stays where it was
    board.type(f"{Keys.DOWN}2")
    for modifier in (Keys.SHIFT, Keys.CONTROL, Keys.ALT):
        board.type(Keys.ENTER, holding=modifier)
    board.says("about", "Press Escape first")
    assert board.position() == Position(position_of(["0?1?", "??2?", "????"], 2).clues, 2, [(0, 1)])
    assert (page.sources(), page.all(".jp-Dialog")) == (sources, [])

    board.type(Keys.ESCAPE)
    assert board.keyboard() == "notebook"
    until(lambda: page.driver.switch_to.active_element, board.cell)
    page.type(Keys.ENTER, holding=Keys.SHIFT)
    until(lambda: page.evaluate("board.position.hidden.all()"), "True")  # the cell has run, and made a new board


def test_the_mines_box_keeps_the_keyboard_until_enter(page):
    board = new_board(page, "blank(5, 6)")
    mines = board.find("input")
    board.click(0, 0)
    board.type("1")
    before = board.position()
    mines.click()
    board.type("a", holding=Keys.CONTROL)
    board.hover(2, 2)
    assert board.keyboard() == "Mines"
    board.type("23")
    board.type(Keys.ENTER, holding=Keys.SHIFT)
    assert (board.keyboard(), board.position()) == ("board", Position(before.clues, 23))
    board.type("u")
    assert (mines.get_property("value"), board.position()) == ("2", before)

    mines.click()
    board.type(f"{Keys.HOME}-")
    board.says("about", "not -2")
    board.type(Keys.ENTER)
    assert (mines.get_property("value"), board.position()) == ("2", before)


def test_paste_and_drop_a_screenshot(page):
    rng = np.random.default_rng(1)
    position, _ = skins.played(Rules.beginner(), rng)
    skins.draw(position, "classic", rng).image.save(file := io.BytesIO(), "PNG")
    board = new_board(page, "blank()")
    board.click(0, 0)
    sources = page.sources()
    if page.driver.name == "firefox":  # whose clipboard holds only text when it is headless
        board.drop(file.getvalue())
    else:
        page.copy_picture(file.getvalue())
        page.type("v", holding=Keys.CONTROL)
    board.says("title", "10 mines")
    assert (board.position(), board.keyboard(), page.sources()) == (position, "board", sources)
    board.press("Show picture")
    assert board.find(".msolve-stack img").is_displayed()
    board.type("u")
    board.says("title", "2 mines")

    board.drop(file.getvalue(), padding=16 * 2**20)
    board.says("about", "larger than 16 MB")
    board.drop(file.getvalue(), padding=11 * 2**20)  # more than the server takes in one message
    board.says("title", "10 mines")


def test_a_clue_lands_under_the_mouse_after_a_scroll_and_under_the_frame_after_arrows(page):
    board = new_board(page, "blank(60, 4)")
    board.click(2, 1)
    board.scroll(2, 1, 100)
    pixels = until(lambda: board.part("scroll").get_property("scrollTop"))
    row = 2 + round(pixels / 20)  # so tall a board has its smallest cells
    board.type("1")
    board.type(Keys.UP * (row - 1) + "2")  # which scrolls it back beneath the mouse
    clues = board.position().clues
    assert (clues[row, 1], clues[1, 1], (clues >= 0).sum()) == (1, 2, 2)


def test_step_through_a_review(page):
    moves = "(msolve.Move((2, 0), True), msolve.Move((0, 1), False), msolve.Move((0, 2), True))"
    board = new_board(page, f"msolve.review(msolve.Replay(field, {moves}, won=False))")
    board.says("title", "Move 1 of 3: forced guess (2, 0), 16.7% risk")
    board.press("Next needless")
    board.says("title", "Move 3 of 3: needless guess (0, 2), 100% risk, fatal")
    assert board.button("Next guess").get_attribute("aria-disabled") == "true"
    board.hover(1, 1)
    board.says("about", "(1, 1) shows 2")
    board.says("warning", "Missed: (0, 3) is safe")
    board.says("key", "missed safe cell")

    for key, title in [(Keys.LEFT, "Move 2 of 3: proven"), (Keys.UP, "Move 1 of"), (Keys.RIGHT, "Move 2 of")]:
        board.type(key)
        board.says("title", title)
    board.type(Keys.UP, holding=Keys.SHIFT)
    board.says("about", "(0, 1) is safe")
    slider = board.find("input")
    page.act().click_and_hold(slider).move_by_offset(slider.size["width"] // 2, 0).perform()
    board.says("title", "Lost after 3 moves")  # before the button is released
    page.act().release().perform()


def test_a_long_deal_says_so_and_takes_no_blind_click(page):
    board = new_board(page, "msolve.Rules(width=4, height=3, mines=2), no_guess=True")
    page.evaluate("setattr(board._mode, '_dealt', gated(lambda *_: field))")
    board.hover(2, 0)
    with closed_gate(page):
        page.act().click().perform()
        board.says("about", "Dealing a board that needs no guess")
        page.script("return new Promise(done => setTimeout(done, 1000))")  # the board's own timer comes first
        page.type(Keys.UP * 2 + Keys.ENTER)  # on a mine
        assert "Dealing" in board.part("about").text
        assert "stalled" not in board.part("board").get_attribute("class")
    assert board.position() == position_of(["????", "1211", "0000"], 2)
    board.says("title", "Advised")


def test_a_long_count_loses_no_key_and_ctrl_s_waits_for_it(page):
    board = new_board(page, "blank(5, 6)")
    page.evaluate("setattr(board, '_analyze', gated(board._analyze))")
    board.find("input").click()
    board.type("a", holding=Keys.CONTROL)

    def type_and_save():
        with closed_gate(page):
            page.type("1")
            board.says("about", "Counting")
            page.type("7")
            page.type("s", holding=Keys.CONTROL)

    assert stored(page.saved(type_and_save)).mines == 17


def test_a_busy_kernel_shows_and_no_click_piles_up(page):
    board = new_board(page, "field")
    with closed_gate(page):
        page.start("gated(int)()")
        board.says("about", "Waiting for the kernel")
        board.part("stack").click()
    assert board.position().hidden.all()
    assert "stalled" not in board.part("board").get_attribute("class")


def test_the_board_comes_back_by_itself_after_a_lost_answer(page):
    board = new_board(page, "blank()")
    board.settle()
    page.evaluate("setattr(board, 'send', lambda reply: 'id' in reply and delattr(board, 'send'))")
    board.hover(1, 1)
    board.says("about", "(1, 1) is a mine with chance 1/6")


def test_a_board_that_is_not_saved_says_so_and_offers_its_text(page):
    board = board_of(page, "board = Board(blank())\nipywidgets.HBox([board])")
    board.click(1, 1)
    board.type("2")
    board.says("unsaved", "will not keep this board")
    board.find("summary").click()
    assert Position.parse(until(lambda: board.find("pre").text)) == board.position()


def test_the_true_board_is_saved_after_a_reload_and_after_reopening(page):
    def reopen():
        page.script(f"{NOTEBOOK}.dispose()")
        page.command("docmanager:open", path=page.path.name)

    def come_back(how):
        how()
        page.wait_for_kernel()

    board = new_board(page, "blank()")
    page.saved()
    for col, how in enumerate([page.driver.refresh, reopen]):
        come_back(how)
        board = BoardOnPage(page)
        board.click(0, col)
        board.type("1")
        assert page.script(f"return {NOTEBOOK}.model.dirty")
        assert not any(board.part(name).is_displayed() for name in ("still", "unsaved"))
        assert stored(page.saved()) == board.position()
    left, title = position_of(["11??", "????", "????"], 2), board.part("title").text
    page.script(f"return {NOTEBOOK}.sessionContext.shutdown()")
    board.says("about", "The kernel has stopped")

    come_back(reopen)
    until(lambda: "model not found" in board.cell.get_property("textContent"))
    board.says("still", "The board as it was left. ")
    assert "model not found" not in board.cell.text
    assert board.find("b").text == title
    assert page.script("return arguments[0].decode().then(() => arguments[0].naturalWidth)", board.find("img")) > 100
    assert Position.parse(board.find("pre").get_property("textContent")) == left
    assert Position.parse(board.find("a").get_attribute("href")) == left


def test_text_follows_the_theme(page):
    board = board_of(page, "import msolve\nmsolve.viz.Board(msolve.Rules.beginner())")

    def red():
        return page.script("return parseInt(getComputedStyle(arguments[0]).color.match(/\\d+/))", board.part("about"))

    assert red() < 128
    page.command("apputils:change-theme", theme="JupyterLab Dark")
    until(red, lambda value: value > 128)

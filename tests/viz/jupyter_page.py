"""A JupyterLab of our own, the browsers that open it, and what a user does there."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import nbformat
from reference import ROOT
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from msolve import Position

PATIENCE = 45  # seconds; CI machines can be slow
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
KERNEL = f"{NOTEBOOK}.sessionContext.session.kernel"
_CELL = f"{NOTEBOOK}.content.widgets[0].node"
_CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-smooth-scrolling",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),  # root cannot start it otherwise
]
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "general.smoothScroll": False,
    # The rest save time, as it paints without a GPU, and would start processes for pages that never come.
    "layout.frame_rate": 20,
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "browser.cache.disk.enable": False,
}


def until(read, expected=bool):
    """Wait until `read()` gives what is `expected`: a value, or one that passes a test. Returns it."""
    deadline, found = time.monotonic() + PATIENCE, None
    while time.monotonic() < deadline:
        with suppress(StaleElementReferenceException):
            found = read()
            if expected(found) if callable(expected) else found == expected:
                return found
        time.sleep(0.05)
    raise AssertionError(f"expected {expected!r}, but found {found!r}")


@contextmanager
def jupyterlab(folder):
    """Serve `folder` with settings of its own. Gives the address and the token."""
    token = secrets.token_hex()
    settings = folder / ".JUPYTER_CONFIG_DIR" / "lab" / "user-settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')  # its question covers the page
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(folder / f".{name}") for name in homes}
    environment |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True"]
    command += ["--ServerApp.jpserver_extensions=jupyter_lsp=False"]
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        found = until(lambda: re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text()) or server.poll())
        assert server.poll() is None, log.read_text()
        yield found[0], token
    finally:
        server.terminate()
        server.wait(PATIENCE)


def _program(variable, *names):
    """Selenium is always told where a program is, or it would try to download one."""
    path = os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
    assert path, f"install {names[0]}, or name it in {variable}"
    return path


def browser(name):
    """Headless "chromium" or "firefox", which can look up no host."""
    os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")
    if name == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = _program("MSOLVE_CHROMIUM", "chromium", "chromium-browser")
        options.arguments.extend(_CHROMIUM_FLAGS)
        return webdriver.Chrome(options, webdriver.ChromeService(_program("MSOLVE_CHROMEDRIVER", "chromedriver")))
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("MSOLVE_FIREFOX", "firefox", "firefox-esr")
    options.add_argument("--headless")
    options.preferences.update(_FIREFOX_PREFERENCES)
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("MSOLVE_GECKODRIVER", "geckodriver")))


class NotebookPage:
    """The notebook at `path`, open in a browser."""

    def __init__(self, driver, path):
        self.driver, self.path = driver, path

    def script(self, code, *arguments):
        return self.driver.execute_script(code, *arguments)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def command(self, name, **arguments):
        self.script("window.jupyterapp.commands.execute(...arguments)", name, arguments)

    def wait_for_kernel(self):
        status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        until(lambda: self.script(f"return {status}"), "idle")
        until(lambda: self.all("#jupyterlab-splash"), [])

    def evaluate(self, expression):
        """The `str` of a Python expression in the kernel."""
        request = "{code: '', silent: true, user_expressions: {value: arguments[0]}}"
        value = self.script(
            f"return {KERNEL}.requestExecute({request}).done.then(reply => reply.content.user_expressions.value)",
            f"str({expression})",
        )
        return eval(value["data"]["text/plain"])

    def sources(self):
        return self.script(f"return [...{NOTEBOOK}.model.cells].map(cell => cell.sharedModel.getSource())")

    def act(self):
        return ActionChains(self.driver, duration=0)

    def type(self, keys, holding=None):
        actions = self.act()
        (actions.key_down(holding).send_keys(keys).key_up(holding) if holding else actions.send_keys(keys)).perform()

    def copy_picture(self, data):
        """Put a PNG on the clipboard, which a page may do just after a click or a key."""
        self.script(
            "return navigator.clipboard.write([new ClipboardItem({'image/png': "
            "new Blob([new Uint8Array(arguments[0])], {type: 'image/png'})})])",
            list(data),
        )

    def saved(self, save=None):
        """The file after Ctrl+S, or after another way to `save`."""
        self.script(
            f"window.saving = new Promise(done => {NOTEBOOK}.context.saveState.connect("
            "(_, state) => state === 'completed' && done()))"
        )
        save() if save else self.type("s", holding=Keys.CONTROL)
        self.script("return window.saving")
        return nbformat.read(self.path, as_version=4)

    def run(self, code):
        """Make this the only cell, and run it as Shift+Enter does, which leaves the cursor in an empty cell below."""
        self.script(
            f"""const notebook = {NOTEBOOK}.content, shared = notebook.model.sharedModel;
            shared.insertCell(0, {{cell_type: "code", source: arguments[0]}});
            notebook.activeCellIndex = 0;
            shared.deleteCellRange(1, shared.cells.length)""",
            code,
        )
        self.command("notebook:run-cell-and-select-next")

    def start(self, code):
        """Have the kernel run code that is in no cell."""
        self.script(f"{KERNEL}.requestExecute({{code: arguments[0]}})", code)


class BoardOnPage:
    """The first cell's board. A game ignores moves while its kernel lags, so each action waits for its answer."""

    def __init__(self, page):
        self.page = page
        until(lambda: self.part("stack").rect["height"])
        self.shape = [len(self.part(name).find_elements("css selector", "span")) for name in ("rows", "cols")]
        self.show()

    @property
    def cell(self):
        return self.page.script(f"return {_CELL}")

    def find(self, selector):
        return until(lambda: self.page.script(f"return {_CELL}.querySelector(arguments[0])", selector))

    def part(self, name):
        return self.find(f".msolve-{name}")

    def show(self):
        """Scroll to the board, and wait until the notebook has stopped moving it."""
        self.page.script(
            """const [root] = arguments, frame = () => new Promise(requestAnimationFrame);
            return (async () => {
                for (let rested = 0, top; rested < 3; await frame()) {
                    root.scrollIntoView({block: "nearest"});
                    rested = top === (top = root.getBoundingClientRect().top) ? rested + 1 : 0;
                }
            })()""",
            self.part("board"),
        )

    def says(self, name, text):
        until(lambda: self.part(name).text, lambda found: text in found)

    def settle(self):
        until(lambda: self.page.script(f"return {_CELL}.querySelector('.msolve-board').ariaBusy"), "false")

    def _place(self, row, col):
        box = self.page.script("return arguments[0].getBoundingClientRect().toJSON()", self.part("stack"))
        side = box["width"] / (self.shape[1] + 0.5)
        return round(box["x"] + (col + 0.75) * side), round(box["y"] + (row + 0.75) * side)

    def hover(self, row, col):
        actions = self.page.act()
        actions.w3c_actions.pointer_action.move_to_location(*self._place(row, col))
        actions.perform()
        self.settle()

    def click(self, row, col, button="left"):
        self.hover(row, col)
        actions = self.page.act()
        (actions.context_click() if button == "right" else actions.click()).perform()
        self.settle()

    def scroll(self, row, col, pixels):
        """Turn the wheel over a cell."""
        self.page.act().scroll_from_origin(ScrollOrigin.from_viewport(*self._place(row, col)), 0, pixels).perform()

    def drop(self, data, padding=0):
        """Drop a file of `data` and so many zeros. WebDriver cannot drag one in from outside."""
        script = """const [target, bytes, padding] = arguments, dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes), new Uint8Array(padding)], "shot.png"));
            const options = {dataTransfer, bubbles: true, cancelable: true};
            return ["dragover", "drop"].some(type => target.dispatchEvent(new DragEvent(type, options)))"""
        browser_opens_it = self.page.script(script, self.part("stack"), list(data), padding)
        assert not browser_opens_it

    def press(self, name):
        self.settle()
        self.button(name).click()
        self.settle()

    def button(self, name):
        return self.cell.find_element("xpath", f".//button[text()='{name}']")

    def type(self, keys, holding=None):
        for key in keys:
            self.settle()
            self.page.type(key, holding=holding)
        self.settle()

    def keyboard(self):
        """Who the board says has the keyboard."""
        return re.match(r"Keys go to the (\w+)", self.part("keyboard").text)[1]

    def position(self):
        """What the kernel has on the board that it calls `board`."""
        self.settle()
        return Position.parse(self.page.evaluate("board.position.to_link()"))

    def colour(self, row, col, canvas=0, across=0.2):
        """The pixel near the top of a cell, clear of its glyph."""
        script = """const [canvas, cols, x, y] = arguments, side = canvas.width / (cols + 0.5);
            return [...canvas.getContext("2d").getImageData(x * side, y * side, 1, 1).data]"""
        layer = self.find(f"canvas:nth-of-type({canvas + 1})")
        pixel = self.page.script(script, layer, self.shape[1], col + 0.25 + across, row + 0.42)
        return "#" + bytes(pixel[:3]).hex() if pixel[3] else None

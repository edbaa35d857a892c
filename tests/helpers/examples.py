"""The one collector of the manual's examples."""

import doctest
import io
import re
import shlex
import subprocess
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

from commands import cli
from reference import ROOT

FEW_GAMES = 100  # the least that `fit` takes


class Example(NamedTuple):
    language: str
    code: str
    shown: str | None


def examples(page):
    """The fenced blocks of a page, each with the `text` block that directly follows it."""
    blocks = re.findall(r"(?ms)^```(\w*)\n(.*?)^```\n(\n```text\n(.*?)^```\n)?", page)
    return [Example(language, code, shown if has_output else None) for language, code, has_output, shown in blocks]


def output_of(example, names):
    """Run it among the `names` that earlier examples left. If it shows no output, it plays only a few games."""
    code = example.code
    if example.shown is None:
        code = re.sub(r"(games[= ])([\d_]+)", lambda found: f"{found[1]}{min(int(found[2]), FEW_GAMES)}", code)
    with redirect_stdout(io.StringIO()) as printed:
        {"python": _python, "pycon": _dialogue, "sh": _shell}[example.language](code, names)
    return printed.getvalue()


def _python(code, names):
    if file := re.match(r"# (\w+\.py)\n", code):
        Path(file[1]).write_text(code, encoding="utf-8")
    exec(code, names)


def _dialogue(code, names):
    test, report = doctest.DocTestParser().get_doctest(code, names, "example", None, 0), []
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test, out=report.append, clear_globs=False)
    assert attempted > failed == 0, "".join(report)
    names |= test.globs


def _shell(code, _names):
    for line in code.splitlines():
        match shlex.split(line.removeprefix("python -m "), comments=True):
            case ["msolve", *words, ">", file]:
                Path(file).write_text(cli("", *words).text, encoding="utf-8")
            case ["msolve", *words]:
                print(cli("", *words).text, end="")
            case ["make", target]:  # these install msolve or run the tests, so they can only be looked up here
                subprocess.run(["make", "--dry-run", target], cwd=ROOT, check=True, capture_output=True)
            case words:
                assert words == ["pip", "install", "."]

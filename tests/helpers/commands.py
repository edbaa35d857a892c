"""The one way in which tests run `msolve`, an experiment, or any Python."""

import io
import json
import os
import runpy
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from reference import ROOT

from msolve.cli import main


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def text(self):
        """The output of a command that must have succeeded."""
        assert self.status == 0, self.err
        return self.out

    @property
    def json(self):
        return json.loads(self.text)

    def is_refusal(self, cause):
        """Whether it ended as bad input must: with exit status 2, and nothing but one line that names the cause."""
        return (self.status, self.out, self.err.count("\n")) == (2, "", 1) and cause in self.err


def cli(line, *arguments, stdin=b""):
    """Run `msolve` in this process. `line` is split at spaces, and each further argument is one word."""
    typed = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin))
    status = 0
    with patch("sys.stdin", typed), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            main([*line.split(), *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
    return Done(status, out.getvalue(), err.getvalue())


def python(*arguments, stdin="", cwd=None, **environment):
    """Run a fresh interpreter, which can import the tests' helpers."""
    environment = (
        os.environ | {"PYTHONPATH": str(ROOT / "tests" / "helpers")} | {key: str(it) for key, it in environment.items()}
    )
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace"
    )
    return Done(done.returncode, done.stdout, done.stderr)


def experiment(line, out):
    """Run a script of experiments/ or benchmarks/ in this process, writing below `out`."""
    name, *options = line.split()
    (folder,) = (folder for folder in (ROOT / "experiments", ROOT / "benchmarks") if (folder / f"{name}.py").exists())
    with patch("sys.path", [str(folder), *sys.path]), patch("sys.argv", [name, *options, f"--out={out}"]):
        runpy.run_path(str(folder / f"{name}.py"), run_name="__main__")

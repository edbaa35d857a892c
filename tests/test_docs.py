"""The README's and the manual's examples run, and their links and tables hold."""

import inspect
import re
import runpy
import shutil
import textwrap

import pytest
from commands import python, run_examples
from reference import ROOT

from msolve.lab.gaps.kinds import REMEDIES
from msolve.strategies.builtin.parameters import PARAMETERS

REFERENCE = runpy.run_path(str(ROOT / "docs" / "reference.py"))


def test_the_readme_prints_what_it_shows(capsys):
    """Its whole run takes minutes, so this plays the first games, whose interval must hold the result shown."""
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    run_examples(text.replace("games=20_000", "games=600").replace("games=5_000", "games=60"))
    printed, diagnosed = capsys.readouterr().out.split("safest against best")
    shown, diagnosis = re.findall(r"```text\n(.*?)```", text, re.DOTALL)
    assert re.findall("[a-z]{2,}", printed) == re.findall("[a-z]{2,}", shown.replace("<1e-15", ""))
    (_, low, high), (difference, *_) = (map(float, re.findall(r"[+-]\d\.\d\d", it)) for it in (printed, shown))
    assert low < difference < high
    low, high = map(float, re.search(r"\((\S+) to (\S+)\)", diagnosed).groups())
    assert low < float(re.search(r"(\S+) points behind", diagnosis)[1]) < high


def test_the_story_of_an_idea():
    text = (ROOT / "docs" / "improving.md").read_text(encoding="utf-8")
    names = run_examples(re.sub(r"games=[\d_]+", "games=100", text).replace("Rules.expert", "Rules.beginner"))
    assert names["fitted"].strategy.name == "fixed"
    assert all(f"| {kind} |" in text for kind in REMEDIES)


def test_the_examples_of_grading():
    names = run_examples((ROOT / "docs" / "grading.md").read_text(encoding="utf-8").replace("=20", "=2"))
    assert (len(names["tasks"]), names["results"].games) == (10, 2)


def test_the_example_of_a_game():
    names = run_examples((ROOT / "docs" / "games.md").read_text(encoding="utf-8"))
    assert names["game"].over
    assert names["replay"].minefield == names["game"].minefield


@pytest.mark.quick
def test_the_manual_lists_every_parameter():
    text = (ROOT / "docs" / "strategy.md").read_text(encoding="utf-8")
    for name, parameter in PARAMETERS.items():
        lookahead = "" if parameter.lookahead is None else f"{parameter.lookahead:,.10g}"
        assert f"| `{name}` | {lookahead} | {parameter.best:,.10g} | {parameter.meaning} |" in text


@pytest.mark.quick
@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.quick
def test_the_reference_is_current():
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == REFERENCE["page"](), "run `make reference`"


@pytest.mark.quick
def test_docstrings_explain_every_parameter():
    entries = [entry for module in REFERENCE["MODULES"] for entry in REFERENCE["entries"](module)]
    assert len(entries) > 100
    for name, value in entries:
        text = inspect.getdoc(value)
        assert text, name
        listed = {word for names in re.findall(r"(?m)^    ([\w, ]+):", text) for word in names.split(", ")}
        parameters = {parameter.name for parameter in REFERENCE["parameters"](value) or ()}
        assert parameters <= listed | set(re.findall(r"`(\w+)", text)), name
        assert "Args:" not in text or listed <= parameters, name


def test_the_steps_for_adding_a_strategy(tmp_path):
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    guesser, registration = re.findall(r"```python\n(.*?)\n *```", text, re.DOTALL)
    folder = shutil.copytree(ROOT / "msolve", tmp_path / "msolve") / "strategies"
    (folder / "builtin" / "progress.py").write_text(textwrap.dedent(guesser))
    registry = folder / "registry.py"
    registry.write_text(f"{registry.read_text()}\n{textwrap.dedent(registration)}\n")
    run = "-m", "msolve", "compare", "safest", "progress,weight=0", "progress", "--level=beginner", "--games=300"
    safest, plain, keen = python(*run, "--json", "--out=runs").json["strategies"]
    assert safest["losses"] == plain["losses"] != keen["losses"]
    assert "progress" in python("-m", "msolve", "replay", "runs/progress").text
    assert "a guess" in python("-m", "msolve", "analyze", "-", "--mines=1", "--strategy=progress", stdin="?1?").text

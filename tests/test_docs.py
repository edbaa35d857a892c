"""The README's and the manual's examples run, and their links and tables hold."""

import re

import pytest
from reference import ROOT

from msolve.strategies.parameters import PARAMETERS


def run_examples(text):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    return names


def test_the_readme_prints_what_it_shows(capsys):
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    run_examples(text)
    assert f"```text\n{capsys.readouterr().out}```" in text


def test_the_example_of_a_game():
    names = run_examples((ROOT / "docs" / "games.md").read_text(encoding="utf-8"))
    assert names["game"].over
    assert names["replay"].minefield == names["game"].minefield


def test_the_manual_lists_every_parameter():
    text = (ROOT / "docs" / "strategy.md").read_text(encoding="utf-8")
    for name, parameter in PARAMETERS.items():
        assert f"| `{name}` | {parameter.lookahead:,.10g} | {parameter.best:,.10g} | {parameter.meaning} |" in text


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []

"""The README's and the manual's examples print what they show, and their links, tables and figures hold."""

import inspect
import re
import runpy
import shutil
from contextlib import contextmanager, nullcontext

import pytest
from clusters import local_cluster
from examples import Example, examples, output_of
from reference import ROOT

REFERENCE, RESULTS = (runpy.run_path(str(ROOT / "docs" / f"{name}.py")) for name in ("reference", "results"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SCHEDULER = "tcp://127.0.0.1:8786"


def text_of(page):
    return page.read_text(encoding="utf-8")


@contextmanager
def own_scheduler():
    with local_cluster() as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in text_of(page)], ids=lambda page: page.name)
def test_examples_print_what_they_show(page):
    shutil.copytree(ROOT / "data" / "examples", "data/examples")
    text, names = text_of(page), {"__name__": "__main__"}
    with own_scheduler() if SCHEDULER in text else nullcontext(SCHEDULER) as address:
        found = examples(text.replace(SCHEDULER, address))
        assert sum(2 if example.shown is None else 4 for example in found) == text.count("```")
        for example in found:
            printed = output_of(example, names)
            assert example.shown is None or printed == example.shown, example.code


@pytest.mark.quick
def test_the_collector_notices_a_wrong_example():
    assert examples("```sh\nls\n```\n\n```text\na\n```\n\n```python\n1\n```\n") == [
        ("sh", "ls\n", "a\n"),
        ("python", "1\n", None),
    ]
    for language, code in [("pycon", ">>> 1\n2\n"), ("sh", "msolve analyze absent.txt"), ("sh", "ls")]:
        with pytest.raises(AssertionError):
            output_of(Example(language, code, None), {})


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", text_of(page)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.quick
@pytest.mark.parametrize("page", [*PAGES, *sorted(ROOT.glob("notebooks/*.ipynb"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)


@pytest.mark.quick
def test_the_reference_is_current():
    assert text_of(ROOT / "docs" / "reference.md") == REFERENCE["page"](), "run `make docs`"


@pytest.mark.quick
@pytest.mark.parametrize("page", RESULTS["PAGES"], ids=lambda page: page.name)
def test_the_figures_are_those_of_the_experiments(page):
    text = text_of(page)
    assert RESULTS["filled"](text) == text, "run `make docs`"
    assert RESULTS["filled"](text.replace("%", "0%")) != text.replace("%", "0%")


@pytest.mark.quick
def test_the_results_lead_to_every_table_and_chart():
    text = text_of(ROOT / "docs" / "results.md")
    assert [table.name for table in ROOT.glob("data/*.csv") if f"/{table.name})" not in text] == []
    manual = "".join(map(text_of, PAGES))
    assert [picture.name for picture in ROOT.glob("docs/img/*") if f"img/{picture.name})" not in manual] == []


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

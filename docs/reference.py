"""Write reference.md from the docstrings of all that msolve exports. A test fails when the page is out of date."""

import ast
import inspect
import re
import textwrap
from functools import cached_property
from pathlib import Path

import msolve

MODULES = (msolve, msolve.brainfuck, msolve.codingame, msolve.viz)
# Users get these from a call and do not make them, so their constructors are not shown.
RETURNED = {"Advice", "Analysis", "Comparison", "Endgame", "Event", "Explanation", "Labels", "RefereeResults"}
RETURNED |= {"Results", "Round", "Run", "Strategy", "Sweep", "Tournament"}
RETURNED |= {"Counted", "Deduced", "Diagnosis", "Fit", "Mistake", "PerfectPlay", "Review", "Stats"}
RETURNED |= {"Blunder", "Grades", "Task"}
HEADER = "# API reference\n\n`make reference` writes this page from the docstrings. Editors show the types."


def members(kind):
    """Its public methods and properties, with those of its bases that have no entry of their own."""
    exported = {getattr(module, name) for module in MODULES for name in module.__all__} - {kind}
    described = {base for other in exported.intersection(kind.__mro__) for base in other.__mro__}
    found = {}
    for base in kind.__mro__:
        for name, member in (
            vars(base).items() if base.__module__.startswith("msolve") and base not in described else ()
        ):
            is_property = isinstance(member, property | cached_property)
            if not name.startswith("_") and (is_property or inspect.isroutine(member)):
                found.setdefault(name, member if is_property else getattr(kind, name))
    return found.items()


def entries(module):
    """(name, value) for its functions, and then for its classes and their members."""
    exported = [(f"{module.__name__}.{name}", getattr(module, name)) for name in module.__all__]
    yield from (entry for entry in exported if inspect.isfunction(entry[1]))
    for name, kind in (entry for entry in exported if inspect.isclass(entry[1])):
        yield name, kind
        yield from ((f"{kind.__name__}.{member}", value) for member, value in members(kind))


def parameters(value):
    """None for what is not called."""
    if not callable(value) or value.__name__ in RETURNED or (inspect.isclass(value) and issubclass(value, Exception)):
        return None
    return [parameter for parameter in inspect.signature(value).parameters.values() if parameter.name != "self"]


def signature(value):
    if (listed := parameters(value)) is None:
        return ""
    plain = str(inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in listed]))
    returns = getattr(ast.parse(textwrap.dedent(inspect.getsource(value))).body[0], "returns", None)
    result = ast.unparse(returns) if returns else "None"
    return re.sub(r"<function (\w+) at \w+>", r"\1", plain) + ("" if result == "None" else f" -> {result}")


def description(value):
    """The docstring, with its list of arguments or attributes as a Markdown list."""
    prose, *listed = re.split(r"\n(?:Args|Attributes):\n", inspect.getdoc(value))
    items = re.findall(r"(?m)^    ([\w, ]+): (.*(?:\n        .*)*)", "".join(listed))
    lines = [f"- `{names.replace(', ', '`, `')}`: {' '.join(text.split())}" for names, text in items]
    return "\n".join([prose, *lines])


def page():
    parts = [HEADER]
    for module in MODULES:
        parts.append(f"## {module.__name__}")
        for name, value in entries(module):
            if name.startswith("msolve."):
                parts.append(f"### {name}")
            if signature(value) or not name.startswith("msolve."):
                parts.append(f"`{name.removeprefix(module.__name__ + '.')}{signature(value)}`")
            parts.append(description(value))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")

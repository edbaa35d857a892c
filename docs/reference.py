"""Write reference.md from the docstrings of the public names and the strategies. A test keeps it current."""

import ast
import inspect
import re
import textwrap
from functools import cached_property
from pathlib import Path

import msolve
import msolve.gym
from msolve.strategies import registry
from msolve.strategies.builtin.parameters import PARAMETERS
from msolve.strategies.guesser import usual_start
from msolve.wording import listing

MODULES = (msolve, msolve.brainfuck, msolve.codingame, msolve.gym, msolve.viz)
# Users get these from a call and do not make them, so their constructors are not shown.
RETURNED = {"Advice", "Analysis", "Comparison", "Endgame", "Event", "Explanation", "Labels", "RefereeResults"}
RETURNED |= {"Results", "Round", "Run", "Strategy", "Sweep", "Tournament"}
RETURNED |= {"Counted", "Deduced", "Diagnosis", "Fit", "Mistake", "PerfectPlay", "Review", "Stats"}
RETURNED |= {"Blunder", "Grades", "Task"}
HEADER = "# API reference\n\n`make docs` writes this page from the docstrings. Editors show the types."


def public_names(module):
    return ["MinesweeperEnv"] if module is msolve.gym else module.__all__


def members(kind):
    """Its public methods and properties, with those of its bases that have no entry of their own."""
    exported = {getattr(module, name) for module in MODULES for name in public_names(module)} - {kind}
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
    exported = [(f"{module.__name__}.{name}", getattr(module, name)) for name in public_names(module)]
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


def table(header, rows):
    first, *others = (f"| {' | '.join(row)} |" for row in [header, *rows])
    return "\n".join([first, "|---" * len(header) + "|", *others])


def number(value):
    return f"{int(value):,}" if float(value).is_integer() else f"{value:g}"


def strategies():
    """The registry as a table, then each guesser's docstring and its parameters, and the table of those of `best`."""
    built_in, guessers = registry.BUILT_IN, registry._GUESSERS
    yield "## Strategies"
    yield 'Set a parameter as in `msolve.strategy("best", effort=4)`, or as `best,effort=4` in a command.'
    rows = [
        [f"`{name}`", it.description, it.deduction, inspect.getdoc(guessers[name].first_click)]
        for name, it in built_in.items()
    ]
    yield table(["Strategy", "Play", "Deduction", "First click"], rows)
    yield " ".join(inspect.getdoc(usual_start).split())
    for guesser in dict.fromkeys(guessers.values()):
        names = [name for name in built_in if guessers[name] is guesser]
        yield f"### {listing(names)}"
        if ".published." in guesser.__module__:  # its module names the source
            yield inspect.getdoc(inspect.getmodule(guesser)).partition("\n\n")[0]
        yield description(guesser)
        own = {key: value for key, value in built_in[names[0]].parameters.items() if key not in PARAMETERS}
        if own:
            yield f"By default it has {listing([f'`{key}={value!r}`' for key, value in own.items()])}."
    names = [name for name, it in built_in.items() if PARAMETERS.keys() <= it.parameters.keys()]
    yield f"### Parameters of {listing(names)}"
    yield "A switch is 0 or 1. The shortlist picks the candidates."
    rows = [
        [f"`{key}`", *(number(built_in[name].parameters[key]) for name in names), parameter.meaning]
        for key, parameter in PARAMETERS.items()
    ]
    yield table(["Parameter", *(f"`{name}`" for name in names), "Meaning"], rows)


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
    return "\n\n".join([*parts, *strategies()]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")

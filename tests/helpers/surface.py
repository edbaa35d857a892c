"""All that a program can name in msolve: each function's parameters, each class's members, each command's flags."""

import dataclasses
import inspect

import click

import msolve
from msolve import brainfuck, cli, codingame, viz


def parameters(function):
    """Each as Python writes it, without its annotation; "*" stands before those that only a keyword can give."""
    written = []
    for parameter in inspect.signature(function).parameters.values():
        default = getattr(parameter.default, "__name__", repr(parameter.default))
        written += ["*"] * (parameter.kind == parameter.KEYWORD_ONLY and "*" not in written)
        written.append(parameter.name + ("" if parameter.default is parameter.empty else f"={default}"))
    return written


def members(name, value):
    kind = type(value)
    fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
    for member in {*dir(value), *fields} - {*dir(tuple), *dir(object)}:
        found = inspect.getattr_static(kind, member, None)
        is_method = inspect.isfunction(found) or isinstance(found, classmethod | staticmethod)
        if not member.startswith("_"):
            yield f"{name}.{member}", parameters(getattr(kind, member)) if is_method else []


def flags(name, command):
    yield name, ["*", *(flag for option in command.params for flag in option.opts + option.secondary_opts)]
    if isinstance(command, click.Group):
        context = click.Context(command)
        for part in command.list_commands(context):
            yield from flags(f"{name} {part}", command.get_command(context, part))


def returned_values():
    rules, quiet = msolve.Rules(width=4, height=4, mines=2), {"workers": 1, "progress": False}
    analysis = msolve.analyze(msolve.Position.parse("?1??", mines=1))
    results, field = msolve.simulate(rules, "safest", 1, **quiet), brainfuck.deal(rules)
    tournament = brainfuck.tournament(["runner"], rules, rounds=1, **quiet)
    yield from (rules, analysis, analysis.position, analysis.explain((0, 3)), analysis.endgame(), field[0], field[1])
    yield from (msolve.Game(rules), results, results.strategy, results.replay(0), results.replay(0).moves[0])
    yield from (msolve.advise(analysis.position), msolve.labelled_positions(rules, games=1, **quiet))
    yield from (msolve.compare([results, results]), msolve.sweep(rules, "safest", 1, **quiet))
    yield from (tournament, tournament.round(), brainfuck.run(".", *field), next(brainfuck.trace(".", *field)))
    yield codingame.referee("true", 1)


def surface():
    found = dict(flags("$ msolve", cli._msolve))
    for module in (msolve, brainfuck, codingame, viz):
        for name in module.__all__:
            value = getattr(module, name)
            is_error = inspect.isclass(value) and issubclass(value, Exception)
            found[f"{module.__name__}.{name}"] = parameters(value) if callable(value) and not is_error else []
    for value in returned_values():
        found.update(members("Strategy" if isinstance(value, msolve.Strategy) else type(value).__name__, value))
    return found

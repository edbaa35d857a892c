"""msolve grade"""

from pathlib import Path
from typing import Any

import click

from msolve.cli import options, runs
from msolve.cli.options import Texts

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("grade", epilog=options.STRATEGY_NOTE)
@click.argument("path", metavar="TASKS", type=_FILE)
@click.argument("spec", metavar="[STRATEGY]", required=False)
@click.option("--answers", type=_FILE, help='In place of a STRATEGY: JSON Lines with an "id" and a "reply" each.')
@options.set_option
@options.worst_option
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of a strategy that guesses at random.")
@click.option("--out", type=_FILE, help="Add each answer to this .jsonl file as it comes. An old file needs --resume.")
@click.option("--resume", is_flag=True, help="Vouch that the code is unchanged, so that the answers in --out count.")
@runs.unstored_run_options
def command(
    path: Path, spec: str | None, answers: Path | None, settings: Texts, worst: int, scheduler: str | None, **rest: Any
) -> None:
    """Grade a strategy's or a model's answers to tasks.

    TASKS is a file that `msolve tasks` wrote. STRATEGY may also name an agent that `msolve.agent` made. Answers that
    you have collected elsewhere go in --answers.

    \b
      msolve grade tasks.jsonl single-clue --worst 3
      msolve grade tasks.jsonl model.py:player --out answers.jsonl --workers 8
      msolve grade tasks.jsonl --answers replies.jsonl --plot grades.png
    """
    from msolve.lab.grading.grade import grade
    from msolve.lab.grading.tasks import Tasks

    if bool(spec) == bool(answers):
        raise click.UsageError("give either a STRATEGY or --answers")
    if answers and (rest["out"] or settings):
        raise click.UsageError("--out and --set are for a STRATEGY, not for --answers")
    as_json, csv, plot = (rest.pop(name) for name in ("as_json", "csv", "plot"))
    tasks = Tasks.load(path)
    with runs.executor_at(scheduler) as executor:
        if answers:
            grades = tasks.grade(answers, answers.stem)
        else:
            grades = grade(options.parse_strategy(str(spec), settings), tasks, executor=executor, **rest)
    grades._examples = grades.worst(worst) if worst else []
    runs.report(grades, as_json, csv, plot)

"""msolve tasks"""

from pathlib import Path
from typing import Any

import click

from msolve.cli import options


@click.command("tasks")
@click.option("--save", type=options.OutputFile(), required=True, help="The .jsonl file to write.")
@options.rules_options
@options.count_option("--per-level", default=100, help="How many tasks to draw of each difficulty.")
@click.option(
    "--only", type=options.CountType(least=1, most=5), multiple=True, help="Draw only this difficulty. May be repeated."
)
@options.seed_option
@options.workers_option
@options.progress_option
def command(save: Path, only: tuple[int, ...], **rest: Any) -> None:
    """Write positions from real play as tasks for `msolve grade`.

    Each task has a prompt, an answer key and a difficulty. It takes a single clue (1), two clues (2), more clues (3),
    the mine total (4), or a guess whose best choice is known (5). The file and --per-level call that difficulty a
    level, while --level is the size of the board.

    \b
      msolve tasks --save tasks.jsonl --level intermediate --per-level 50
    """
    from msolve.lab.grading.drawing import graded_positions
    from msolve.lab.grading.levels import LEVELS
    from msolve.wording import plural

    (tasks := graded_positions(levels=only or LEVELS, **rest)).save(save)
    click.echo(f"wrote {plural(len(tasks), 'task')} to {save}", err=True)

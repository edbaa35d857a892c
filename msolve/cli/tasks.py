"""msolve tasks"""

from pathlib import Path
from typing import Any

import click

from msolve.cli import options


@click.command("tasks")
@click.option("--save", type=options.OutputFile(), required=True, help="The .jsonl file to write.")
@options.rules_options
@click.option("--per-level", type=int, default=100, show_default=True, help="How many positions each level gets.")
@click.option("--only", type=click.IntRange(1, 5), multiple=True, help="Draw only this level. May be repeated.")
@options.seed_option
@options.workers_option
@options.progress_option
def command(save: Path, only: tuple[int, ...], **rest: Any) -> None:
    """Write positions from real play, graded by difficulty, with their prompts and answer keys.

    The levels are 1 single clues, 2 two clues, 3 more clues, 4 the mine total, and 5 a guess that can be solved.

    \b
      msolve tasks --save tasks.jsonl --level intermediate --per-level 50
    """
    from msolve.lab.grading.drawing import graded_positions
    from msolve.lab.grading.levels import LEVELS
    from msolve.wording import plural

    (tasks := graded_positions(levels=only or LEVELS, **rest)).save(save)
    click.echo(f"wrote {plural(len(tasks), 'task')} to {save}", err=True)

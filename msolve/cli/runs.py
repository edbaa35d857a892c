"""What the commands that play many games share: where the games run, and where the results go."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from msolve.cli import options, outputs
from msolve.errors import MsolveError
from msolve.lab.setup import SCORES

_CONNECT_SECONDS = 10

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Store the games in this folder as they finish. The same command then goes on where it stopped.",
)
resume_option = click.option(
    "--resume",
    is_flag=True,
    help="Vouch that the code is unchanged. Otherwise the games in --out are played again as a check, unless this "
    "very msolve played them with a built-in strategy.",
)
_worker_options = options.stack(
    click.option(
        "--workers",
        type=int,
        help="How many cores to use, or how many calls of an agent run at once.  [default: all cores, but one call]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster of this scheduler."),
)
_report_options = options.stack(
    click.option("--plot", type=options.OutputFile(), help="Save a chart (.png, .svg, .pdf)."),
    click.option("--csv", type=options.OutputFile(), help="Save the result as a table (.csv)."),
    options.json_option,
    options.progress_option,
)
unstored_run_options = options.stack(_worker_options, _report_options)
run_options = options.stack(
    click.option(
        "--score",
        type=click.Choice(SCORES),
        help="Count the wins, or score the expected wins, which takes the luck out of each game and so needs fewer "
        "games.  [default: wins]",
    ),
    options.engine_option("sweep"),
    _worker_options,
    out_option,
    resume_option,
    _report_options,
)


def run(
    call: Callable[..., Any],
    scheduler: str | None,
    as_json: bool,
    chart: dict[str, Any] | None = None,
    **arguments: Any,
) -> None:
    """Make the library's call and report it."""
    csv, plot = arguments.pop("csv"), arguments.pop("plot")
    if arguments["score"] is None:  # the call has its own default
        del arguments["score"]
    if arguments["out"]:
        outputs.claim(arguments["out"], "--out")
    with executor_at(scheduler) as executor:
        result = call(executor=executor, **arguments)
    report(result, as_json, csv, plot, **chart or {})


def report(result: Any, as_json: bool, csv: Path | None = None, plot: Path | None = None, **chart: Any) -> None:
    """Print a result, and then write its files."""
    try:
        click.echo(options.json_text(result.to_dict()) if as_json else result)
    finally:  # also if the reader of the output has gone
        if csv:
            result.to_csv(csv)
        if plot:
            pictures().save(result.plot(**chart), plot)


def pictures() -> Any:
    """The module that saves pictures, loaded only when one is wanted."""
    import matplotlib

    from msolve.viz import style

    matplotlib.use("agg")
    return style


def executor_at(address: str | None) -> Any:
    """A context with the client of a Dask scheduler, or with None."""
    if not address:
        return nullcontext()
    try:
        from distributed import Client
    except ImportError:
        raise MsolveError("--scheduler needs Dask: install msolve with the extra [dask]") from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs tracebacks when a scheduler is lost
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MsolveError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    if not client.nthreads():
        click.echo(f"msolve: the scheduler at {address} has no workers yet; waiting for one", err=True)
    return client

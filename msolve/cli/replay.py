"""`msolve replay`: one game, and for a lost one the fatal guess beside its alternatives."""

import warnings
from dataclasses import asdict, replace
from heapq import nlargest
from pathlib import Path
from typing import Any

import click
from numpy.typing import NDArray

from msolve.board import Cell, Rules, cells_of
from msolve.cli import options
from msolve.cli.options import Texts
from msolve.cli.runs import pictures
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Replay
from msolve.inference.analysis import Analysis, analyze
from msolve.lab.results import Results
from msolve.reviews.review import review
from msolve.strategies.games import replay_game
from msolve.viz import faces, scenes, terminal
from msolve.wording import percent

_ALTERNATIVES = 5
_OUTLOOK = ("progress", "next_safety", "win_chance")
_SEARCHED_GAMES = 1000
Found = tuple[dict[str, Any], Replay, Results | None]  # which game it is, the game, and its stored run
_SETUP = (*options.BOARD_OPTIONS, "first_click", "seed", "start", "engine")
_NOTES = f"""
The alternatives are the five best other cells: safe ones first, then by win chance where the endgame can be solved, and
then by risk. Progress is the chance that a click frees another cell, and next safety that of surviving it and the next
one. A game that ended without a mine shows its final board.

{options.STRATEGY_NOTE}

--json gives game, seed, strategy, rules, won, loss, guesses, moves, minefield, position (before the fatal click, if
any), fatal and alternatives. The last two have cell, risk, mine, progress, next_safety and win_chance, with null for
what is past the budget. --review and --transcript each add a key of their name.
"""


@click.command("replay", epilog=_NOTES)
@click.argument("folder", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--game", type=int, help="The game's number, counted from zero.  [default: the first lost game]")
@options.rules_options
@options.strategy_option("spec", help="Who plays; see below.  [default: the folder's, or best]")
@options.set_option
@options.seed_option
@options.start_option
@options.engine_option("sweep")
@click.option("--plot", type=options.OutputFile(), help="Save the board shown, as .png, .svg or .pdf.")
@click.option("--gif", type=options.OutputFile(), help="Save the whole game as an animation.")
@click.option("--review", "grade", is_flag=True, help="Also grade each move, as `msolve review` does.")
@click.option("--transcript", is_flag=True, help="Also show what the agent of FOLDER was asked, and what it replied.")
@options.json_option
def command(
    folder: Path | None, plot: Path | None, gif: Path | None, grade: bool, transcript: bool, as_json: bool, **which: Any
) -> None:
    """Show a strategy's game, and the guess that lost it.

    The game is played again from the options of `msolve simulate` and its number, or comes from the run that --out
    stored in FOLDER. A folder holds no code, so name your own function again with --strategy. For a game that a person
    has recorded, use `msolve review`.

    \b
      msolve replay --level beginner --strategy safest
      msolve replay --level beginner --game 17 --gif game.gif
      msolve replay runs/safest --plot fatal.png
    """
    if folder and not folder.is_dir():
        raise MsolveError(f"{folder} is a file, not the folder of a stored run; `msolve review` reads a recorded game")
    if transcript and not folder:
        raise click.UsageError("--transcript needs the FOLDER of an agent's run")
    about, replay, results = _stored(folder, **which) if folder else _played(**which)
    calls = results.transcript(about["game"]) if results and transcript else None
    analysis, choices = _fatal_guess(replay)
    scene = _scene(replay, analysis, choices)
    if as_json:
        report = about | {"rules": asdict(about["rules"])} | _report(replay, analysis, choices)
        report |= {} if calls is None else {"transcript": [call._asdict() for call in calls]}
        click.echo(options.json_text(report | {"review": review(replay).to_dict()} if grade else report))
    else:
        _print_text(about, replay, scene, analysis, choices)
        if grade:
            click.echo(f"\n{review(replay)}")
        if calls:
            click.echo(f"\n{calls}")
    if plot:
        from msolve.viz.boards import card

        pictures().save(card(scene), plot)
    if gif:
        replay.save_gif(gif)


def _played(game: int | None, rules: Rules, spec: str | None, settings: Texts, seed: int, **how: Any) -> Found:
    if (strategy := options.parse_strategy(spec or "best", settings)).is_agent:
        raise click.UsageError("an agent would be asked anew: give the FOLDER of its stored run")
    for number in range(_SEARCHED_GAMES) if game is None else [game]:
        replay = replay_game(rules, strategy, seed, number, **how)
        if game is not None or not replay.won:
            return {"game": number, "seed": seed, "strategy": strategy.name, "rules": rules}, replay, None
    raise MsolveError(f"none of the first {_SEARCHED_GAMES:,} games is lost; choose one with --game")


def _stored(folder: Path, game: int | None, spec: str | None, settings: Texts, **_: Any) -> Found:
    for name in options.typed_options(*_SETUP):
        raise click.UsageError(f"the stored run decides --{name.replace('_', '-')}: leave it out, or the folder")
    if settings:
        raise click.UsageError("the stored run decides --set: leave it out, or the folder")
    results = Results.load(folder)
    if game is None:
        lost = results.frame.game[~results.frame.won]
        if lost.empty:
            raise MsolveError(f"{folder} holds no lost game; choose one with --game")
        game = int(lost.iloc[0])
    about = {"game": game, "seed": results.seed, "strategy": results.name, "rules": results.rules}
    if results.layouts:
        about["layouts"] = results.layouts
    if results.position:
        about["from_position"] = str(results.position).splitlines()
    strategy = options.parse_strategy(spec) if spec and options.is_tweak(spec) else spec
    return about, results.replay(game, strategy), results


def _fatal_guess(replay: Replay) -> tuple[Analysis | None, list[dict[str, Any]]]:
    """Its odds and `_choices`. There is none in a win, or when a refereed bot broke a rule."""
    if not (replay.moves and replay.minefield.mask[replay.moves[-1].cell]):
        return None, []
    try:
        analysis = analyze(replay.position(-1))
    except BudgetExceeded:
        warnings.warn("the odds of the fatal guess are past the budget", stacklevel=1)
        return None, [{"cell": replay.moves[-1].cell, "risk": None, "mine": True} | dict.fromkeys(_OUTLOOK)]
    return analysis, _choices(analysis, replay)


def _choices(analysis: Analysis, replay: Replay) -> list[dict[str, Any]]:
    """The fatal cell, then the best others: by win chance in a solved endgame, else the safest."""
    fatal, outlook = replay.moves[-1].cell, _outlook(analysis)
    others = [cell for cell in cells_of(analysis.position.hidden & ~analysis.mine_mask) if cell != fatal]

    def merit(cell: Cell) -> list[float]:
        win, later = (outlook[name][cell] if name in outlook else 0 for name in ("win_chance", "next_safety"))
        return [bool(analysis.safe_mask[cell]), *(round(x, 12) for x in (win, -analysis.probabilities[cell], later))]

    return [
        {"cell": cell, "risk": float(analysis.probabilities[cell]), "mine": bool(replay.minefield.mask[cell])}
        | {name: float(outlook[name][cell]) if name in outlook else None for name in _OUTLOOK}
        for cell in [fatal, *nlargest(_ALTERNATIVES, others, key=merit)]
    ]


def _outlook(analysis: Analysis) -> dict[str, NDArray[Any]]:
    """Those of the lookahead features that the budget allows."""
    try:
        arrays = analysis.progress, analysis.next_safety, analysis.win_chances
    except BudgetExceeded:
        return {}
    return {name: array for name, array in zip(_OUTLOOK, arrays, strict=True) if array is not None}


def _scene(replay: Replay, analysis: Analysis | None, choices: list[dict[str, Any]]) -> scenes.Scene:
    if analysis is None:
        return scenes.of_replay(replay)
    scene = scenes.of_move(replay, len(replay.moves) - 1, analysis)
    return replace(scene, marks={"alternative": [choice["cell"] for choice in choices[1:]], **scene.marks})


def _report(replay: Replay, analysis: Analysis | None, choices: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "won": replay.won,
        "loss": replay.loss,
        "guesses": replay.guesses,
        "fatal": choices[0] if choices else None,
        "alternatives": choices[1:],
        "position": str(analysis.position if analysis else replay.position()).splitlines(),
        "minefield": str(replay.minefield).splitlines(),
        "moves": [move._asdict() for move in replay.moves],
    }


def _print_text(
    about: dict[str, Any], replay: Replay, scene: scenes.Scene, analysis: Analysis | None, choices: list[dict[str, Any]]
) -> None:
    which = "Layout {game} of {layouts:,}" if "layouts" in about else "Game {game} of seed {seed}"
    click.echo(f"{which}: {{strategy}} on {{rules}}".format(**about) + ", from a position" * ("from_position" in about))
    if analysis:
        click.echo(scenes.outcome(replay))
    colour, width = terminal.stdout_settings()
    click.echo(terminal.render_scene(scene, colour, width=width), color=colour)
    if analysis is None:
        return
    known = [name for name in _OUTLOOK if choices[0][name] is not None]
    rows = [["", "cell", "risk", *(name.replace("_", " ") for name in known), "it was"]]
    for number, choice in enumerate(choices):
        label, cell = {0: "fatal guess", 1: "alternatives"}.get(number, ""), choice["cell"]
        figures = [faces.risk_text(analysis, cell), *map(_percent, map(choice.get, known))]
        rows.append([label, str(tuple(cell)), *figures, "a mine" if choice["mine"] else "safe"])
    click.echo("".join(f"\n{label:12}" + "".join(f"{text:>13}" for text in texts) for label, *texts in rows))
    if analysis.safe:
        click.echo(f"\nNo guess was needed: {analysis.explain(choices[1]['cell'])}")


def _percent(chance: Any) -> str:
    return percent(chance, certain=round(chance, 12) in (0, 1))

"""Write the figures of results.md and of the README from the tables in data/. A test fails when they are out of date.

What stands between `<!-- name -->` and `<!-- end -->` is written by the function of that name.
"""

import re
import textwrap
from pathlib import Path

import pandas as pd

from msolve import Rules
from msolve.wording import percent_range

ROOT = Path(__file__).resolve().parent.parent
PAGES = ROOT / "README.md", ROOT / "docs" / "results.md"
EXPERT = str(Rules.expert())
HILL = {EXPERT: "41.13% ± 0.03", str(Rules.expert("opening")): "54.3%"}  # as DavidNHill/JSMinesweeper publishes them


def data(name):
    return pd.read_csv(ROOT / "data" / f"{name}.csv")


def table(header, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([f"| {header} |", "|---" * (header.count("|") + 1) + "|", *lines])


def paragraph(text, indent=""):
    return textwrap.fill(" ".join(text.split()), 120, subsequent_indent=indent, break_on_hyphens=False)


def roughly(number, digits=2):
    return f"{float(f'{number:.{digits}g}'):,g}"


def rate(row):
    """A counted win rate with all that it rests on."""
    interval = percent_range(row.low, row.high)
    return f"{row.win_rate:.2%} of {row.games:,.0f} games (95% interval {interval}, seed {row.seed:.0f})"


def small_boards():
    return data("perfect_play").query("width * height <= 20")


def screenshot_counts():
    counts = data("screenshots").set_index("skin")
    return counts.assign(pictures=counts.right + counts.right_after_asking + counts.refused + counts.wrong)


def headlines():
    best, speeds = data("record").query("strategy == 'best' and rules == @EXPERT").iloc[0], data("speed")
    ms, shots = speeds.set_index("work").ms, screenshot_counts().sum()
    facts = [
        f"""On expert, from a safe first click, `best` wins {rate(best)}. The best published figure that we know is
        David Hill's {HILL[EXPERT]}.""",
        f"""On boards of up to 20 cells, `best` is on average {100 * small_boards().gap_best.mean():.1f} points from
        perfect play.""",
        f"""On one core, the exact odds of an expert position take {roughly(ms["sat, median position"], 1)} ms, and
        `best` plays {roughly(1000 / ms["best, a game"])} expert games a second.""",
        f"""Of {shots.pictures:.0f} new screenshots, {shots.right + shots.right_after_asking:.0f} were read right
        ({shots.right_after_asking:.0f} of them once their size was given), {shots.refused:.0f} were refused, and
        {shots.wrong:.0f} were read wrong.""",
    ]
    return "\n".join(paragraph(f"- {fact}", "  ") for fact in facts)


def record():
    rows = [
        (f"`{it.strategy}`", it.rules, f"{it.games:,}", it.seed, f"{it.win_rate:.2%}", percent_range(it.low, it.high))
        for it in data("record").itertuples()
    ]
    return table("Strategy | Rules | Games | Seed | Win rate | Interval", rows)


def hill():
    safe, opening = HILL.values()
    return paragraph(
        f"""David Hill's solver (DavidNHill/JSMinesweeper) is published to win {safe} on expert from a safe first click,
        and {opening} with an opening."""
    )


def deep():
    rows = [
        (it.rules, f"{it.games:,}", it.seed, f"{100 * it.gain:+.3f}", f"{100 * it.low:+.3f} to {100 * it.high:+.3f}")
        for it in data("deep").query("group == 'all'").itertuples()
    ]
    return table("Rules | Games | Seed | Gain in points | Interval", rows)


def literature():
    runs = data("literature")
    return paragraph(
        f"""All {len(runs)} win rates (seed {runs.seed[0]}) lie within {100 * runs.difference.abs().max():.2f} points of
        the published ones, and {(~runs.differs).sum()} agree within their intervals. Of the published figures,
        {runs.second_hand.sum()} come from a survey and not from the papers, so their own uncertainty is not known."""
    )


def perfect_play():
    boards, rows = small_boards(), []
    for name in ("safest", "tu", "best"):
        gaps = 100 * boards[f"gap_{name}"]
        worst = boards.loc[gaps.idxmax()]
        rows.append(
            (f"`{name}`", f"{gaps.mean():.2f}", f"{gaps.max():.1f}, on {worst.width}x{worst.height}/{worst.mines}")
        )
    return table(f"Strategy | Mean gap on {len(boards)} boards, in points | Largest gap", rows)


def regret():
    rows = [
        (it.strategy, it.endgames, it.seed, f"{100 * it.mean_regret:.2f}", f"{it.perfect_moves:.0%}")
        for it in data("regret").itertuples()
    ]
    return table("Strategy | Endgames | Seed | Points given away by a move | Perfect moves", rows)


def screenshots():
    counts = screenshot_counts()
    names = {"real": "Real games", "drawn": "Skins that the project draws"}
    sources = {"drawn: heldout": "A drawn skin that development never saw"}
    groups = counts.groupby(lambda skin: sources.get(skin) or names[skin.partition(":")[0]], sort=False).sum()
    columns = ["pictures", "right", "right_after_asking", "refused", "wrong", "cut_right", "cut_wrong"]
    header = "Pictures | Right | Right with `size=` | Refused | Wrong | Cut: right | Cut: wrong"
    return table(f"Seed {counts.seed.iloc[0]} | {header}", groups[columns].itertuples())


def language_model():
    players = data("language_model")
    rows = [
        (it.player.replace("_", " "), it.wins, percent_range(it.low, it.high), ", ".join(map(str, right)))
        for it, right in zip(players.itertuples(), players.filter(like="right_at").to_numpy(), strict=True)
    ]
    seed, games, tasks = players.loc[0, ["seed", "games", "per_level"]]
    return table(f"Seed {seed} | Wins in {games} games | Interval | Right at levels 1 to 5, of {tasks} each", rows)


def codingame():
    run = data("codingame").iloc[0]
    return paragraph(
        f"""The exported bot wins {rate(run)}, with {run.timeouts:.0f} timeouts. Its slowest first turn took
        {run.first_worst_ms:.0f} ms, and its slowest later turn {run.later_worst_ms:.0f} ms."""
    )


def brainfuck():
    rows = [
        (it.level, f"{it.rounds:,}", it.seed, f"{it.clear_rate:.2%}", percent_range(it.clear_low, it.clear_high))
        for it in data("brainfuck_leaderboard").query("program == 'solver'").itertuples()
    ]
    return table("Level | Fields | Seed | Cleared by `solver` | Interval", rows)


def speed():
    rows = [(it.work, roughly(it.ms), roughly(it.calls)) for it in data("speed").itertuples()]
    return table("Work | ms | Calls", rows)


def lab_cost():
    rows = [(it.work, it.yardstick, roughly(it.ratio)) for it in data("lab_cost").itertuples()]
    return table("Work | Against | Ratio", rows)


def filled(text):
    return re.sub(r"(?s)<!-- (\w+) -->.*?<!-- end -->", lambda it: _marked(it[1]), text)


def _marked(name):
    return f"<!-- {name} -->\n{globals()[name]()}\n<!-- end -->"


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page.read_text(encoding="utf-8")), encoding="utf-8")

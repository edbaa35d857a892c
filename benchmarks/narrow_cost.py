"""How does the cost of a narrow problem grow with ten times the sums? Each time is the least of a few, on one core.

The two sizes take turns, so that a change in the machine's pace hits both alike. Ten times the sums give ten times as
many fractions, each with ten times the digits. Under a total each state also has ten times as many counts, so one long
component grows faster, and is only tried at a tenth of the size.
"""

import random
import time

import pandas as pd
from _common import arguments, save

import msolve


def chain(size):
    return [((2 * i, 2 * i + 1, 2 * i + 2), 1) for i in range(size)]


def shuffled_chain(size):
    rng = random.Random(0)
    labels = rng.sample(range(2 * size + 1), 2 * size + 1)
    return rng.sample([([labels[cell] for cell in cells], need) for cells, need in chain(size)], size)


def ring(size):
    return [([cell % (2 * size) for cell in cells], need) for cells, need in chain(size)]


def ladder(size):
    return [((2 * i, 2 * i + 1, 2 * i + 2, 2 * i + 3, -1 - i), 2) for i in range(size)]


def tree(size):
    return [((i, 2 * i + 1, 2 * i + 2, -1 - i), 1) for i in range(size)]


def strip(size):
    """Three rows of a board, with a 2 in every other cell of the middle one."""
    return [([(r, 2 * i + c) for r in range(3) for c in range(3) if (r, c) != (1, 1)], 2) for i in range(size)]


def small_parts(size):
    """Pairs of sums that overlap, in 27 shapes."""
    rng, sums = random.Random(0), []
    for part in range(size):
        left, shared, right = (rng.randint(1, 3) for _ in range(3))
        cells = [(part, cell) for cell in range(left + shared + right)]
        sums += [(cells[: left + shared], 1), (cells[left:], 1)]
    return sums


def problem_of(sums, work):
    """A total is the likeliest one, which leaves the most to count. An interior has as many cells as the sums name."""
    problem = msolve.Constraints(sums)
    if "total" not in work:
        return problem
    cells = [*problem.cells, *(f"interior {cell}" for cell in problem.cells if "interior" in work)]
    counted = msolve.count(msolve.Constraints(sums, cells))
    return msolve.Constraints(sums, cells, round(sum(float(counted.exact(cell)) for cell in cells)))


def seconds(work, problem):
    fresh = msolve.Constraints(problem.sums, problem.cells, problem.mines)
    began = time.process_time()
    (msolve.deduce if work == "deduce" else msolve.count)(fresh)
    return time.process_time() - began


def measure(shape, work, size):
    problems = [problem_of(shape(it), work) for it in (size // 10, size)]
    try:
        small, large = pd.DataFrame([[seconds(work, it) for it in problems] for _ in range(args.rounds)]).min()
    except msolve.BudgetExceeded:
        small = large = float("nan")
    times = {"seconds_at_a_tenth": small, "seconds": large, "ratio": round(large / small, 1)}
    return {"shape": shape.__name__, "work": work, "size": size, **times}


args = arguments(__doc__, size=1_000, rounds=3)
works = [(work, size) for work in ("deduce", "count") for size in (args.size, 10 * args.size)]
works += [("count with a total", args.size), ("count with a total and an interior", args.size)]
shapes = chain, shuffled_chain, ring, ladder, tree, strip, small_parts
save("narrow_cost", args.out, pd.DataFrame([measure(shape, *work) for shape in shapes for work in works]).round(4))

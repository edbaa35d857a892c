"""Perfect play by trying every move in every position, with no bound, symmetry or shortcut."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product


def around(cell):
    return {(cell[0] + down, cell[1] + across) for down, across in product((-1, 0, 1), repeat=2)} - {cell}


def layouts_on(cells, mines):
    return frozenset(map(frozenset, combinations(sorted(cells), mines)))


@cache
def wins(layouts, hidden):
    """One layout is won. A cell that is safe in all of them is free to open, so that is never worse than a guess."""
    if len(layouts) == 1:
        return 1
    safe = hidden - frozenset.union(*layouts)
    return max(wins_after(cell, layouts, hidden) for cell in ([min(safe)] if safe else hidden))


def wins_after(cell, layouts, hidden):
    by_clue, near = defaultdict(set), around(cell)
    for layout in layouts:
        if cell not in layout:
            by_clue[len(layout & near)].add(layout)
    return sum(wins(frozenset(part), hidden - {cell}) for part in by_clue.values())


def start_values(rules):
    """The win chance after each first click that leaves room for the mines."""
    cells, values = frozenset(product(range(rules.height), range(rules.width))), {}
    for start in cells:
        kept_free = {"any": set(), "safe": {start}, "opening": {start} | around(start)}[rules.first_click]
        if layouts := layouts_on(cells - kept_free, rules.mines):
            values[start] = Fraction(wins_after(start, layouts, cells), len(layouts))
    return values


def fitting_layouts(position):
    cells = set(product(range(position.height), range(position.width)))
    hidden = frozenset(cell for cell in cells if position.hidden[cell])
    clues = [(around(cell), position.clues[cell]) for cell in cells - hidden]
    layouts = layouts_on(hidden, position.mines)
    return frozenset(it for it in layouts if all(len(it & near) == clue for near, clue in clues)), hidden


def position_value(position):
    layouts, hidden = fitting_layouts(position)
    return Fraction(wins(layouts, hidden), len(layouts))

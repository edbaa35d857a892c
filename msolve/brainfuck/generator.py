"""Writes the example program `solver`.

The tape holds a record for each tile, column after column, with walls between the columns. A clue keeps count of the
safe tiles and the mines that it still needs, so every rule is written once for both kinds. The program tries its rules
from the cheapest up, and starts over as soon as one has news: single clues, pairs of clues, a search of all layouts
when few tiles are left, and a guess.

Nearly all steps go into walking between columns, so records are short and only clues that changed are looked at again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from msolve import kernels
from msolve.brainfuck.assembler import Assembler

SAFE, MINE = KINDS = 0, 1

# The fields of a record. Pairs are indexed by kind. At the two ends, home and the far one, TILE and SETTLED are zero.
TILE = 0  # one on tiles and walls
VERDICT = 1, 2  # the tile is of this kind, and its neighbours have yet to hear
CHANGED = 3  # the single-clue rule has to look here
UNPAIRED = 4  # and so has the pair rule
NEWS = 5  # carried home: there is a new verdict
UNCOUNTED = 6  # a mine that MINES still includes
SHARED = 7  # unknown tiles that a clue shares with the one under the pair rule
SETTLED = 8  # one where the kind is known, and on walls
NEED = 9, 10  # how many unknown neighbours are of this kind
SWITCH, SPARE = 11, 12  # the assembler's
LIVE = 13  # a clue with unknown neighbours
UNKNOWN = 14
X, Y = 15, 16
SIZE = 17

# Steps borrow fields that are zero while they run.
COLUMNS, WALLS, X_AGAIN = CHANGED, UNPAIRED, LIVE  # laying out
SLACK = CHANGED  # the pair rule
LEFT, UNTRIED, TAKEN, RISK = (CHANGED, UNPAIRED), VERDICT, (NEWS, UNCOUNTED), SHARED  # the search
FOUND, UNSEEN, ANY_LIVE, TOO_MANY = VERDICT, (LEFT[SAFE], NEWS), LEFT[MINE], RISK  # taking stock
HOT, COLD, SHARE, QUOTA, STEPS = CHANGED, UNPAIRED, NEWS, UNCOUNTED, VERDICT[SAFE]  # the estimate

# The game's five numbers lie just before home. The start's two cells are reused.
START_X, START_Y, WIDTH, HEIGHT, MINES = range(-SIZE, -SIZE + 5)
LAYOUTS, PLAYING = START_X, START_Y

FORWARD, BACK = SIZE, -SIZE
ROWS = 16, 32  # one copy of the program for each: lower columns make shorter walks
BASE = 7  # of the two-digit counters
SEARCH_TILES, SEARCH_LAYOUTS = 2 * BASE - 1, 20  # larger searches lose more games to the step limit than they win
EVEN_RISK = 9  # the estimate of a one-in-two chance


class _Writer(Assembler):
    """The program for fields of up to `rows` rows."""

    def __init__(self, rows: int) -> None:
        super().__init__(SIZE, SPARE, SWITCH, pointer=START_X)
        self.rows = rows
        self.column = (rows + 1) * SIZE
        self.around = [x * self.column + y * SIZE for x in (1, 0, -1) for y in (1, 0, -1) if x or y]

    def play(self, guessing: bool) -> None:
        columns = kernels.TAPE_CELLS // self.column - 5  # the rest is margin, which the pair rule looks into
        with (
            self.when(WIDTH),  # a side of 256 reads 0, and 255 mines may be more
            self.when(HEIGHT),
            self.unless(WIDTH, above=columns),
            self.unless(HEIGHT, above=self.rows),
            self.unless(MINES, above=254),
        ):
            self.lay_out()
            self.add(NEWS)
            with self.once(NEWS):  # and again while a round leaves news
                self.single_clues()
                self.pairs()
                with self.unless(NEWS):
                    self.when_stuck(guessing)
        self.at(START_X, "")  # where the next copy begins; WIDTH is zero if this one played

    # Walking

    @contextmanager
    def sweep(self, way: int, *carried: int) -> Iterator[None]:
        """Visit every tile from one end to the other, taking some fields along."""

        def step() -> None:
            for field in carried:
                self.move(field, field + way)
            self.shift(way)

        step()
        with self.loop(TILE):
            yield
            step()

    def skip(self, field: int, way: int) -> None:
        """Go on to the next record where the field is zero."""
        self.shift(way)
        with self.loop(field):
            self.shift(way)

    @contextmanager
    def unknown_tiles(self, way: int) -> Iterator[None]:
        """Like `sweep`, but quicker, as it stops only at unknown tiles."""
        self.skip(SETTLED, way)
        with self.loop(UNKNOWN):
            yield
            self.skip(SETTLED, way)

    def add_around(self, field: int, amount: int) -> None:
        for near in self.around:
            self.add(field + near, amount)

    # Laying out

    def lay_out(self) -> None:
        """Both coordinates count down along the tape, so the first rows of a column are its walls."""
        self.comment("Lay out the tiles")
        self.clear(START_X, START_Y)
        first = self.column + 2 * SIZE
        self.move(WIDTH, COLUMNS + first)
        self.add(WALLS + first, self.rows + 1)
        self.move(HEIGHT, WALLS + first, times=-1)
        self.shift(FORWARD)
        self.outer_wall()
        with self.each(COLUMNS):
            copies = [row + field for row in range(0, self.column, SIZE) for field in (X_AGAIN, X)]
            self.move(COLUMNS, *copies, COLUMNS + self.column)
            self.copy(WALLS, WALLS + self.column)
            for y in range(self.rows, -1, -1):
                self.tile_or_wall(y)
        self.clear(WALLS)
        self.outer_wall()
        self.skip(TILE, BACK)

    def outer_wall(self) -> None:
        for _ in range(self.rows + 2):
            self.wall()
            self.add(TILE)
            self.shift(FORWARD)

    def wall(self) -> None:
        self.add(SETTLED)
        self.add_around(NEED[SAFE], -1)

    def tile_or_wall(self, y: int) -> None:
        with self.each(WALLS):
            self.move(WALLS, WALLS + FORWARD)
            self.wall()
        with self.unless(SETTLED):
            self.add(NEED[SAFE], 8)
            self.add(UNKNOWN)
            self.add(Y, y)
            self.at(X, ",+")  # zero unless the start opened this tile
            with self.once(X):
                self.add(VERDICT[SAFE])
        self.move(X_AGAIN, X)
        self.add(TILE)
        self.shift(FORWARD)

    # Deducing

    def single_clues(self) -> None:
        """Carry out all verdicts and all that follows from single clues. After each, back up to see what it changed."""
        self.comment("Single clues")
        behind = min(self.around) + BACK
        with self.sweep(FORWARD):
            for kind in KINDS:
                with self.once(VERDICT[kind]):
                    self.settle(kind)
                    self.shift(behind)
            with self.once(CHANGED):
                self.add(UNPAIRED)
                for kind in KINDS:
                    with self.when(LIVE), self.unless(NEED[1 - kind]):
                        self.clear(LIVE, UNPAIRED)
                        with self.when(NEED[kind]):
                            for near in self.around:
                                with self.when(UNKNOWN + near):
                                    self.add(VERDICT[kind] + near)
                            self.shift(behind)

    def settle(self, kind: int) -> None:
        """Open the tile or note its mine, and tell the neighbours."""
        self.add(SETTLED)
        self.add(UNKNOWN, -1)
        if kind == MINE:
            self.add(UNCOUNTED)
        else:
            self.at(X, ".,")
            with self.each(X):
                self.add(NEED[MINE])
                self.add(NEED[SAFE], -1)
            self.add(LIVE)
            self.add(CHANGED)
        for near in self.around:
            self.add(NEED[kind] + near, -1)
            with self.when(LIVE + near):
                self.add(CHANGED + near)

    def pairs(self) -> None:
        """Compare changed clues with those that share two or more unknown tiles, until that gives news."""
        self.comment("Pairs of clues")
        partners = sorted({near + step for near in self.around for step in self.around} - {0})
        with self.sweep(BACK, NEWS), self.when(UNPAIRED), self.unless(NEWS):
            self.clear(UNPAIRED)
            for near in self.around:
                with self.when(UNKNOWN + near):
                    for step in filter(lambda step: near + step, self.around):
                        self.add(SHARED + near + step)
            for partner in partners:
                with self.when(SHARED + partner, above=1), self.when(LIVE + partner):
                    for kind in KINDS:
                        self.compare(partner, kind)
                self.clear(SHARED + partner)

    def compare(self, partner: int, kind: int) -> None:
        """If the shared tiles take all that we need of one kind and the partner of the other, the rest is settled."""
        self.copy(NEED[1 - kind], SLACK + partner)
        self.copy(NEED[kind] + partner, SLACK + partner)
        self.copy(SHARED + partner, SLACK + partner, times=-1)
        with self.unless(SLACK + partner):
            ours, theirs = set(self.around), {partner + step for step in self.around}
            for near in sorted((ours ^ theirs) - {0, partner}):
                with self.when(UNKNOWN + near):
                    self.add(VERDICT[kind if near in ours else 1 - kind] + near)
                    self.add(NEWS)
        self.clear(SLACK + partner)

    def when_stuck(self, guessing: bool) -> None:
        """Leaves no news, which ends the program, when only mines are left or when it may not guess."""
        self.take_stock()
        with self.when(TOO_MANY):
            self.add(PLAYING)
            with self.unless(ANY_LIVE):
                self.stop_if_only_mines()
        self.clear(ANY_LIVE)
        with self.unless(TOO_MANY):
            self.copy(MINES, LEFT[MINE])
            self.copy(MINES, LEFT[SAFE], times=-1)
            with self.when(LEFT[SAFE]):
                self.add(PLAYING)
                self.search()
        self.clear(*LEFT)
        with self.once(PLAYING):
            with self.unless(TOO_MANY):
                with self.unknown_tiles(FORWARD), self.unless(RISK):
                    self.add(VERDICT[SAFE])
                with self.sweep(BACK, NEWS):
                    self.copy(VERDICT[SAFE], NEWS)
            if guessing:
                with self.once(TOO_MANY):
                    self.estimate()
                with self.unless(NEWS):
                    self.guess()
            self.forget_risks()

    # The endgame

    def take_stock(self) -> None:
        """Update MINES, and count the unknown tiles into LEFT[SAFE]. Each unit carried is a walk, hence two digits."""
        self.comment("Count what is left")
        self.skip(TILE, FORWARD)
        with self.sweep(BACK, *FOUND, *UNSEEN, ANY_LIVE, TOO_MANY):
            with self.each(UNCOUNTED):
                self.count(*FOUND)
            with self.when(LIVE), self.unless(ANY_LIVE):
                self.add(ANY_LIVE)
            with self.when(UNKNOWN), self.unless(TOO_MANY):
                self.count(*UNSEEN)
                with self.when(UNSEEN[1], above=SEARCH_TILES // BASE):
                    self.clear(UNSEEN[1])
                    self.add(TOO_MANY)
        self.move(FOUND[0], MINES, times=-1)
        self.move(FOUND[1], MINES, times=-BASE)
        self.move(UNSEEN[1], UNSEEN[0], times=BASE)

    def count(self, low: int, high: int) -> None:
        self.add(low)
        with self.when(low, above=BASE - 1):
            self.clear(low)
            self.add(high)

    def stop_if_only_mines(self) -> None:
        """One more than the mines outlasts a count of the unknown tiles only if none of them is safe."""
        self.copy(MINES, LEFT[MINE])
        self.add(LEFT[MINE])
        with self.sweep(FORWARD, LEFT[MINE]):
            self.reduce(LEFT[MINE], UNKNOWN)
        with self.once(LEFT[MINE]):
            self.skip(TILE, BACK)
            self.clear(PLAYING)
            self.skip(TILE, FORWARD)
        self.skip(TILE, BACK)

    def search(self) -> None:
        """Backtrack over the unknown tiles. RISK counts the layouts with a mine there, unless they are TOO_MANY."""
        self.comment("Search all layouts")
        self.advance()
        with self.loop(UNKNOWN):
            for kind in KINDS:
                with self.each(UNTRIED[kind]):
                    self.add(TAKEN[kind])
                    self.add_around(NEED[kind], -1)
                    self.advance(kind)
            with self.unless(UNTRIED[SAFE]), self.unless(UNTRIED[MINE]):  # go back a tile and undo it
                with self.unless(UNKNOWN):
                    self.count_layout()
                self.clear(*LEFT)
                self.skip(SETTLED, BACK)
                for kind in KINDS:
                    with self.each(TAKEN[kind]):
                        self.add_around(NEED[kind], 1)
        self.clear(LAYOUTS)

    def advance(self, taken: int | None = None) -> None:
        """Hand what is LEFT to the next unknown tile, go there, and note the kinds that it can be."""
        for kind in KINDS:
            for number in self.cases(LEFT[kind], SEARCH_TILES):
                self.add(SPARE, number)
                self.skip(SETTLED, FORWARD)
                self.add(LEFT[kind], number)
                self.skip(SETTLED, BACK)
            self.move(SPARE, LEFT[kind])
        self.skip(SETTLED, FORWARD)
        if taken is not None:
            self.add(LEFT[taken], -1)
        for kind in KINDS:
            with self.when(LEFT[kind]):
                self.add(UNTRIED[kind])
        for near in self.around:
            with self.when(LIVE + near):
                for kind in KINDS:
                    with self.unless(NEED[kind] + near):
                        self.clear(UNTRIED[kind])

    def count_layout(self) -> None:
        """The search has reached the far end. Past SEARCH_LAYOUTS, leave it nothing more to try."""
        with self.unknown_tiles(BACK):
            self.copy(TAKEN[MINE], RISK)
        self.add(LAYOUTS)
        with self.when(LAYOUTS, above=SEARCH_LAYOUTS):
            self.add(TOO_MANY)
            with self.unknown_tiles(FORWARD):
                self.clear(*UNTRIED, RISK)
            self.skip(TILE, BACK)
        self.skip(TILE, FORWARD)

    # Guessing

    def estimate(self) -> None:
        """Tiles of a clue that is half mines or more are HOT. A clue spreads the mines that those leave on the rest."""
        self.comment("Estimate risks")
        with self.sweep(FORWARD), self.when(LIVE):
            self.copy(NEED[SAFE], SHARE)
            self.reduce(SHARE, NEED[MINE])
            with self.unless(SHARE):
                self.add_around(HOT, 1)
            self.clear(SHARE)
        with self.sweep(BACK), self.when(LIVE):
            for near in self.around:
                with self.when(UNKNOWN + near), self.unless(HOT + near):
                    self.add(COLD)
            with self.when(COLD):
                self.spread()
            self.clear(COLD)
        with self.unknown_tiles(FORWARD):
            with self.once(HOT):
                self.add(RISK, EVEN_RISK + 1)
            with self.unless(RISK):  # no clue here: corners first, then edges, as they are zeros more often
                self.copy(NEED[SAFE], RISK)
        with self.sweep(BACK), self.when(SETTLED):
            self.clear(HOT, RISK)

    def spread(self) -> None:
        """With half a mine on each hot tile, the cold ones hold (mines + cold - safe) / 2."""
        self.copy(NEED[MINE], QUOTA)
        self.copy(COLD, QUOTA)
        self.reduce(QUOTA, NEED[SAFE])
        self.move(QUOTA, SHARE, times=EVEN_RISK)
        self.add(SHARE)
        with self.each(SHARE):  # divides by COLD
            with self.unless(QUOTA):
                self.copy(COLD, QUOTA)
                self.add(STEPS)
            self.add(QUOTA, -1)
        self.clear(QUOTA)
        for steps in self.cases(STEPS, EVEN_RISK):
            self.add_around(RISK, steps)

    def guess(self) -> None:
        """Lower all risks by one until an unknown tile's reaches zero. Settled tiles start there, and so wrap."""
        self.comment("Guess")
        self.add(NEWS)
        with self.unknown_tiles(FORWARD):
            self.add(RISK)
        self.skip(TILE, BACK)
        with self.loop(NEWS):  # which only home has
            self.add(RISK)
            self.skip(TILE, FORWARD)
            self.shift(BACK)
            self.add(RISK, -1)
            with self.loop(RISK):
                self.shift(BACK)
                self.add(RISK, -1)
        self.add(VERDICT[SAFE])
        self.skip(TILE, BACK)
        self.clear(RISK)

    def forget_risks(self) -> None:
        with self.unknown_tiles(FORWARD):
            self.clear(RISK)
        with self.sweep(BACK):
            self.at(RISK, "[+]")  # the short way back from a wrap


@cache
def solver(guessing: bool = True) -> str:
    """The source of the solver. Without guessing it halts where it finds no certainly safe tile."""
    return "Made by msolve: open the start\n.\n" + "".join(_copy_for(rows, guessing) for rows in ROWS)


def _copy_for(rows: int, guessing: bool) -> str:
    writer = _Writer(rows)
    writer.comment(f"Fields of up to {rows} rows")
    writer.play(guessing)
    return writer.source()

"""Perfect play where the layouts can be listed: a search of the tree of guesses.

A layout is a bit mask over up to 64 places. A node of the search is a set of layouts in which a guess is due, and its
value is how many of them perfect play wins. A move splits the set into parts by its clue. The safe places of a part
split it further, for free, until each part is one layout, which is won, or is stuck, and so a node again.

Strategies give the search up after a count of work, so that count is part of their play. The savings that would change
it are made only where `status.prunes` is set: dominated moves, and bounding all parts before searching any. A whole
board adds its symmetries, and an archive of the memos of other searches.

regions.py and whole_board.py list the layouts. The CodinGame bot has a plain twin of this, codingame/endgame.py.
"""

import numpy as np

from ..compiler.intrinsics import count_bits, lowest_bit
from ..compiler.jit import entry, inline, kernel, long_loops, wide
from ..compiler.structs import Array, Record, Struct, new_record, record, reserve
from ..counting.sweep import spend

BITS = 64
MOST_ENDGAME_LAYOUTS = 1_000_000  # that a user may ask for
ANY = -1  # in place of a forced first move
_MINED = 9  # in place of a clue
_LEAST_ARCHIVED = 8  # layouts. A smaller node is searched about as soon as it is fetched
_DEPTHS, _MOST_PARTS = BITS + 2, 8 * BITS + 1

PLACE = record(square=np.int64, around=np.int64)  # a bit of the layouts, and the bits of its neighbours
STAGE = record(group=np.int64, bit=np.int64, starts_component=np.bool_)  # a group, and its first place
MEMO = record(serial=np.int64, mined=np.int64, layout=np.int64, wins=np.int32, size=np.uint16, exact=np.bool_)
# Some layouts, with the places whose clue they share, those that any of them mines, and those on which they differ.
PART = record(start=np.uint32, size=np.int32, seen=np.int64, mined=np.int64, uncertain=np.int64)
STUCK = record(start=np.uint32, size=np.int32, bound=np.int32)  # a part that needs a guess, and the most it can win
STATUS = record(
    places=np.int64,
    stages=np.int64,
    interior=np.int64,
    layouts=np.int64,
    room=np.int64,  # for so many layouts
    log_layouts=np.float64,  # known even if they are too many to list
    serial=np.int64,  # numbers the searches, so that none sees another's memos
    work=np.int64,  # left; negative once the search has given up
    unused=np.int64,  # the work that it had left when it gave up for a full journal
    width=np.int64,  # how many guesses a node tries, the safest first
    best=np.int64,  # the place chosen by the node that returned last
    noted=np.int64,  # memos in the journal
    keeps_journal=np.bool_,
    prunes=np.bool_,
)


class EndgameTree(Struct):
    """Some layouts, and the room to search them."""

    status: Record
    places: Array  # by bit: a PLACE
    neighbours: Array  # by 256 times a byte's index plus its value: the places beside any of its bits
    stages: Array  # a region's groups in the order of the sweep
    layouts: Array  # a stack: each node's set, followed by the parts that its move has split it into
    parts: Array  # by depth: a stack of each PART that is yet to be looked at
    stuck: Array  # each STUCK part of a move, from half the index at which the move's layouts start
    bins: Array  # in which a split sorts the layouts: one for each clue, and one for a mine
    ends: Array  # by bin: where its next layout goes
    memos: Array  # a hash table of MEMO: a node's value, or an upper bound of it
    tags: Array  # a byte of each memo's key. These fit the processor's cache, and spare most looks at a memo
    risks: Array  # by depth: for each binary digit, the places at which it is set in the count of the mined layouts
    images: Array  # by symmetry, and 256 times a byte's index plus its value: the bits to which it moves
    archive: Array  # a hash table of MEMO with two slots for each key, which the search only reads
    journal: Array  # each MEMO that is worth adding to the archive. The search gives up when this is full

    def squares(self) -> list[int]:
        """For Python: the listed region's squares, by bit."""
        return self.places["square"][: self.status["places"]].tolist()


def new_endgame(room: int, memos: int, prunes: bool = False) -> EndgameTree:
    """A tree for `room` layouts. `memos` is a power of two."""
    room = max(room, 2)
    stack = _DEPTHS * min(room, MOST_ENDGAME_LAYOUTS)  # past that, sets shrink fast enough to need no more
    return EndgameTree(
        new_record(STATUS, room=room, prunes=prunes),
        np.zeros(BITS, PLACE),
        np.zeros(BITS // 8 * 256, np.int64),
        np.zeros(BITS, STAGE),
        reserve(stack, np.int64),
        reserve(_DEPTHS * _MOST_PARTS, PART).reshape(_DEPTHS, _MOST_PARTS),
        reserve(stack // 2 if prunes else 1, STUCK),
        reserve((_MINED + 1) * room, np.int64),
        np.zeros(_MINED + 1, np.uint32),
        reserve(memos, MEMO),
        reserve(memos, np.uint8),
        np.zeros((_DEPTHS, 32), np.int64),
        np.zeros((0, 0), np.int64),
        np.zeros(0, MEMO),
        np.zeros(0, MEMO),
    )


def memos_for(layouts: int) -> int:
    return min(16 << layouts.bit_length(), 1 << 22)


@inline
def varies(layouts: Array, around: int) -> bool:
    """Whether the layouts differ in how many mines they have on these bits."""
    first = count_bits(layouts[0] & around)
    for index in range(1, len(layouts)):  # noqa: SIM110 (no generators in kernels)
        if count_bits(layouts[index] & around) != first:
            return True
    return False


@inline
@long_loops
def _mined_and_uncertain(layouts: Array) -> tuple[int, int]:
    """The places that some layout mines, and those of them that another does not."""
    mined, always = 0, -1
    for index in range(len(layouts)):
        mined, always = mined | layouts[index], always & layouts[index]
    return mined, mined & ~always


@inline
def _image(table: Array, size: int, bits: int) -> int:
    """The union of what a table holds for each of the first `size` bytes of the bits."""
    image = 0
    for byte in range(size):
        image |= table[byte << 8 | bits >> 8 * byte & 255]
    return image


@inline
def _tabulate_neighbours(endgame: EndgameTree) -> None:
    for bit in range(endgame.status.places):
        row, half = bit >> 3 << 8, 1 << (bit & 7)
        for lower in range(row, row + half):
            endgame.neighbours[lower + half] = endgame.neighbours[lower] | endgame.places[bit].around


@inline
def _free_move(endgame: EndgameTree, layouts: Array, mined: int, uncertain: int, seen: int) -> tuple[int, int]:
    """The first safe place that tells the layouts apart, or ANY; and `seen` with all that were looked at."""
    unseen = _image(endgame.neighbours, BITS // 8, uncertain) & ~mined & ~seen
    while unseen:
        bit = lowest_bit(unseen)
        unseen, seen = unseen ^ 1 << bit, seen | 1 << bit
        if varies(layouts, endgame.places[bit].around):
            return bit, seen
    return ANY, seen


@inline
@long_loops
def _split(endgame: EndgameTree, layouts: Array, start: int, bit: int, seen: int, parts: Array, count: int) -> int:
    """Sort the layouts by the clue of a place, put them at `start`, and stack the parts that are neither won nor lost.

    The lowest clue comes on top. Returns the new `count` of the parts.
    """
    around, ends, clues = endgame.places[bit].around, endgame.ends, 0
    for clue in range(_MINED + 1):
        ends[clue] = clue * len(layouts)
    for index in range(len(layouts)):
        layout = layouts[index]
        clue = _MINED if layout >> bit & 1 else count_bits(layout & around)
        end = ends[clue]
        endgame.bins[end], ends[clue], clues = layout, end + 1, clues | 256 >> clue
    while clues:
        clue = 8 - lowest_bit(clues)
        part, first, mined, always = parts[count], clue * len(layouts), 0, -1
        size = wide(ends[clue]) - first
        for index in range(size):
            endgame.layouts[start + index] = layout = endgame.bins[first + index]
            mined, always = mined | layout, always & layout
        part.start, part.size, part.seen, part.mined, part.uncertain = start, size, seen, mined, mined & ~always
        start, count, clues = start + size, count + (size > 1), clues & clues - 1  # no branch to miss
    return count


@inline
@long_loops
def _where_safe(layouts: Array, bit: int, around: int) -> tuple[int, int]:
    """Of the layouts in which a place is safe: the set of its clues, and the places that they mine."""
    clues = mined = 0
    for index in range(len(layouts)):
        is_safe = ~layouts[index] >> bit & 1
        clues, mined = clues | is_safe << count_bits(layouts[index] & around), mined | layouts[index] & -is_safe
    return clues, mined


@inline
def _count_risks(layouts: Array, risks: Array) -> int:
    """Count the layouts that mine each place, all places at once: `risks[k]` gets bit k of each count.

    Returns how many bits the counts have. Up to 15 layouts at a time are summed in registers.
    """
    digits = 4
    while len(layouts) >> digits:
        risks[digits], digits = 0, digits + 1
    for first in range(0, len(layouts), 15):
        ones = twos = fours = eights = 0
        for index in range(first, min(first + 15, len(layouts))):
            carry = layouts[index]
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, eights = fours ^ carry, eights | fours & carry
        if first == 0:
            risks[0], risks[1], risks[2], risks[3] = ones, twos, fours, eights
            continue
        carry = 0
        for digit in range(digits):
            old = risks[digit]
            risks[digit], carry = old ^ ones ^ carry, old & ones | carry & (old ^ ones)
            ones, twos, fours, eights = twos, fours, eights, 0
    return digits


@inline
def _safest(among: int, risks: Array, digits: int) -> tuple[int, int]:
    """The first of the places that the fewest layouts mine, and how many do."""
    mined = 0
    for digit in range(digits - 1, -1, -1):
        safer = among & ~risks[digit]
        among, mined = safer if safer else among, 2 * mined + (safer == 0)
    return lowest_bit(among), mined


@inline
def _identity(endgame: EndgameTree, layouts: Array, mined: int) -> tuple[int, int]:
    """A node's safe places and any one layout identify it. Its mirror images all give the least such pair."""
    least, layout, size = mined, layouts[0], endgame.images.shape[1] >> 8
    for symmetry in range(len(endgame.images)):
        images = endgame.images[symmetry]
        image = _image(images, size, mined)
        if image <= least:
            least, layout = image, layout if image == least else _image(images, size, layouts[0])
            for index in range(len(layouts)):
                layout = min(layout, _image(images, size, layouts[index]))
    return least, layout


@inline
def key_of(mined: int, layout: int) -> int:
    """Its bits from 36 up give the node's slot in a table."""
    return (mined * 0x2545F4914F6CDD1D ^ layout) * 0x1B873593CC9E2D51


@inline
def _settles(memo: Record, mined: int, layout: int, bar: int) -> bool:
    return memo.mined == mined and memo.layout == layout and (memo.exact or memo.wins <= bar)


@kernel
def _wins(
    endgame: EndgameTree, summary: Record, start: int, size: int, top: int, depth: int, bar: int, only: int
) -> int:
    """How many of the `size` layouts at `start` perfect play wins. A result up to `bar` is only an upper bound.

    The stack is free from `top` on. Unless `only` forces the first move, no free move is left.
    """
    status, layouts, any_move = endgame.status, endgame.layouts[start : start + size], wide(ANY)
    mined, uncertain = _mined_and_uncertain(layouts)
    places, layout = _identity(endgame, layouts, mined)
    key = key_of(places, layout)
    slot, tag = (key >> 36) & (len(endgame.memos) - 1), np.uint8((key >> 28) + status.serial)
    memo = endgame.memos[slot]
    known = depth > 0 and endgame.tags[slot] == tag and memo.serial == status.serial  # a memo holds no move
    if known and _settles(memo, places, layout, bar):
        return wide(memo.wins)
    if len(endgame.archive) and depth > 0 and size >= _LEAST_ARCHIVED:
        pair = (key >> 36) & (len(endgame.archive) - 2)
        for archived in endgame.archive[pair : pair + 2]:
            if _settles(archived, places, layout, bar):
                return wide(archived.wins)
    moves, risks, parts = uncertain if only == ANY else 1 << only, endgame.risks[depth], endgame.parts[depth]
    digits = _count_risks(layouts, risks)
    spend(summary, size)
    best, choice = wide(only == ANY), _safest(moves, risks, digits)[0] if moves else 0  # any guess wins one layout
    tries, tried, above = status.width, 0, top + size
    if above > len(endgame.layouts):
        status.work = -1
    while moves and tries and status.work >= 0:
        bit, lost = _safest(moves, risks, digits)
        moves ^= 1 << bit
        bound, goal = size - lost, max(best, bar)
        if bound <= goal:
            best = max(best, bound)
            break
        clues, still_mined = _where_safe(layouts, bit, endgame.places[bit].around)
        status.work -= size
        if clues & (clues - 1) == 0 and only == ANY:
            continue  # a dead square: opening it can wait, as it tells nothing
        if status.prunes and tried & ~still_mined:
            continue  # a dominated one: a move that was tried is safe wherever this is, and so could come first
        tries, tried = tries - 1, tried | 1 << bit
        count = _split(endgame, layouts, top, bit, (~mined if only == ANY else 0) | 1 << bit, parts, 0)
        stuck, waiting = endgame.stuck[top >> 1 :], 0
        while count and bound > goal:
            count -= 1
            part = parts[count]
            first, many = wide(part.start), wide(part.size)
            shown = endgame.layouts[first : first + many]
            free, seen = _free_move(endgame, shown, part.mined, part.uncertain, part.seen)
            if free != ANY:
                spend(summary, many)
                if status.work < 0:
                    bound -= many
                    continue
                status.work -= many
                if many > 2:
                    count = _split(endgame, shown, first, free, seen, parts, count)
            elif not status.prunes:
                bound -= many - _wins(endgame, summary, first, many, above, depth + 1, goal - bound + many, any_move)
            else:
                most = _wins(endgame, summary, first, many, above, depth + 1, many, any_move) if many > 2 else 1
                stuck[waiting].start, stuck[waiting].size, stuck[waiting].bound = first, many, most
                bound, waiting = bound - many + most, waiting + (most > 1)
        least = 1
        while waiting and least < size and bound > goal:  # the small ones first, to leave the large ones a high bar
            for node in stuck[:waiting]:
                if least < node.size <= 4 * least and bound > goal:
                    first, many, needed = wide(node.start), wide(node.size), goal - bound + node.bound
                    bound -= node.bound - _wins(endgame, summary, first, many, above, depth + 1, needed, any_move)
            least *= 4
        if bound > best:
            best, choice = bound, bit
    if only == ANY:
        memo.serial, memo.mined, memo.layout, memo.wins, memo.exact = status.serial, places, layout, best, best > bar
        endgame.tags[slot] = tag
        if status.keeps_journal and tried and size >= _LEAST_ARCHIVED and status.work >= 0:
            memo.size = min(size, 0xFFFF)
            endgame.journal[status.noted] = memo
            status.noted += 1
            if status.noted == len(endgame.journal):
                status.unused, status.work = status.work + 1, -1
    status.best = choice
    return best


@entry
def wins_above(endgame: EndgameTree, summary: Record, only: int, bar: int, width: int) -> int:
    """The listed layouts that are won after a first move at place `only` or ANY; -1 if the work ran out.

    Each node tries `width` guesses, so BITS is perfect play. A result up to `bar` is only an upper bound.
    """
    status, zero = endgame.status, wide(0)
    status.width = width
    _tabulate_neighbours(endgame)
    if only == ANY:
        layouts = endgame.layouts[: status.layouts]
        mined, uncertain = _mined_and_uncertain(layouts)
        only = _free_move(endgame, layouts, mined, uncertain, zero)[0]
    wins = _wins(endgame, summary, zero, status.layouts, status.layouts, zero, bar, only)
    return wins if status.work >= 0 else -1

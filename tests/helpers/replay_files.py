"""Small writers of the replay formats. Each takes a minefield and events: (kind, milliseconds, row, col)."""

import struct
from math import cos, sin, sqrt

import numpy as np

NAME = b"Secret Name"
CODES = {
    kind: code for code, kind in enumerate(["mv", "lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m"], 1)
}
GESTURES = {"open": "lc lr", "flag": "rc rr", "chord": "mv lc rc lr rr", "middle": "mc mr"}


def script(*gestures):
    """Events for (gesture, row, col), a second apart. A gesture is one of GESTURES, or kinds of event."""
    return [
        (kind, 1000 * second + 10 * index, row, col)
        for second, (gesture, row, col) in enumerate(gestures)
        for index, kind in enumerate(GESTURES.get(gesture, gesture).split())
    ]


def pixels(events, size=16):
    return [(kind, time, size * col + size - 1, size * row + 3) for kind, time, row, col in events]


def places(cells, first):
    return struct.pack(">H", len(cells)) + bytes(number + first for row, col in cells for number in (col, row))


def board(field, first):
    return bytes([field.width, field.height]) + places(np.argwhere(field.mask).tolist(), first)


def rawvf(field, events, header="", size=16):
    lines = [f"{time / 1000:.3f} {kind} ({x} {y})\n" for kind, time, x, y in pixels(events, size)]
    sizes = f"Width: {field.width}\nHeight: {field.height}\nMines: {field.mines}\n"
    rows = str(field).replace(".", "0")
    return f"Player: {NAME.decode()}\n{sizes}{header}\nBoard:\n{rows}\nEvents:\n{''.join(lines)}".encode()


def avf(field, events, marks=False):
    level = {(8, 8, 10): 3, (30, 16, 99): 5}.get((field.width, field.height, field.mines), 6)
    size = struct.pack(">BBH", field.width - 1, field.height - 1, field.mines) * (level == 6)
    data = b"\x34\x1e\x01\x0c\x1f" + bytes([level]) + size + bytes((np.argwhere(field.mask) + 1).ravel().tolist())
    data += bytes([7, ord("["), 9, 17 if marks else 127, 40]) + b"[%d|1.1.2020.10:00:00:0000|B9T9.00]\4\3" % (level - 3)
    codes = {"mv": 1, "lc": 3, "lr": 5, "rc": 9, "rr": 17, "mc": 33, "mr": 65, "sc": 11}
    for kind, time, x, y in pixels(events):
        seconds = time // 1000 + 1
        data += bytes([codes[kind], x >> 8, seconds & 255, x & 255, time % 1000 // 10, y >> 8, seconds >> 8, y & 255])
    return data + b"\1" + bytes(7) + b"cs=" + NAME


def rmv(field, events, version, ending=16, flags=(), marks=False, mode=0):
    size, (left, top) = (16, (12, 56)) if version == 1 else (24, (0, 0))
    video = b"".join(
        struct.pack(">Ixhh", CODES[kind] << 24 | time, x + left, y + top)
        + (b"\x09\0\0" if version == 1 else b"\x1c\0\0")
        for kind, time, x, y in pixels(events, size)
    )
    video += struct.pack(">I", ending << 24 | events[-1][1])
    properties = bytes([marks, 0, mode, 3, *[0, 0, size] * (version == 2)])
    sections = [b"release", bytes([0, 1, len(NAME)]) + NAME, bytes(4) + board(field, 0), places(flags, 0), properties]
    sections = [b"\nNAME:" + NAME + b"#3BV:9#\n", *sections] if version == 1 else [*sections, bytes(2)]
    rest = struct.pack(">6HIH", *map(len, sections), len(video), 4) + b"".join(sections) + video + b"hash"
    start = b"*rmv" + struct.pack(">H", version) + b"\1\5" * (version == 2)
    return start + struct.pack(">I", len(start) + 4 + len(rest)) + rest


def evf(field, events, version, summary=0x80, mode=0, between=b""):
    """In version 4, the bytes `between` follow each event."""
    data = struct.pack(">5BHBHH", version, summary, 0x80, field.height, field.width, field.mines, 20, mode, 0)
    bits, events = np.packbits(field.mask).tobytes(), pixels(events, 20)
    if version == 3:
        data += bytes(3) + b"\0".join([b"program", NAME, b"", b"", b"1", b"2", b"XX", NAME, bits])
        return (
            data
            + b"".join(struct.pack(">IHH", CODES[kind] << 24 | time, x, y) for kind, time, x, y in events)
            + b"\xff"
        )
    data += bytes(4) + b"XX" + bytes(16) + b"program\0" + b"converter\0utf-8\0" * bool(summary & 8) + NAME + bytes(3)
    data += struct.pack(">H", len(NAME)) + NAME + bits + bytes(2)
    for (_, *before), (kind, *now) in zip([("", 0, 0, 0), *events], events, strict=False):
        wait, right, down = np.subtract(now, before).tolist()
        data += struct.pack(">BH", 255, wait - 5) if wait > 255 else b""
        data += struct.pack(">BBhh", CODES[kind], 5 if wait > 255 else wait, right, down) + between
    return data + bytes(3)


def mvf(field, events, year, marks=False, key=4321):
    """The year is None for release 0.96."""
    down, samples = set(), []
    for kind, time, x, y in pixels(events):
        down = down if kind == "mv" else down | {kind[0]} if kind[1] == "c" else down - {kind[0]}
        samples.append((time, x, y, *(button in down for button in "lmr")))
    samples = samples if year == 2007 else samples[1:]  # from the release of the first click
    if year is None:
        data = board(field, 0) + bytes([marks, 0])
        for time, x, y, left, middle, right in [*samples[:-1], samples[-1][:3] + samples[-2][3:]]:
            data += struct.pack(">BBBHHx", time // 1000, time % 1000 // 10, left + 2 * middle + 4 * right, x, y)
        return data + struct.pack(">HB", time // 1000, time % 1000 // 10) + NAME.ljust(100) + bytes(22)

    size = 5 if year == 2005 else 6
    data = (b"\x11Minesweeper Clone\x092004-%d" % year).ljust(96 if year == 2005 else 83, b"\1") + bytes([marks])
    data += board(field, 1) + bytes([len(NAME)]) + NAME + struct.pack(">H", key) + len(samples).to_bytes(3)
    a, b = sqrt(key), sqrt(key + 1000)
    c, d = sqrt(a + 1000), sqrt(b + 1000)
    values = [cos(c + 1000), sin(sqrt(b)), cos(c), sin(sqrt(a) + 1000), cos(d), sin(d)][:size]
    digits = "".join(f"{abs(value):.8f}"[2:] for value in values)
    order = [place for digit in "0123456789" for place in range(8 * size) if digits[place] == digit]
    for time, x, y, left, middle, right in samples:
        if year == 2005:
            fields = y | x << 9 | time % 1000 // 10 << 18 | time // 1000 << 25
        else:
            fields = y + 32 | x + 32 << 11 | time << 22
        plain = right | middle << 1 | left << 2 | fields << 3
        data += sum((plain >> bit & 1) << place for bit, place in enumerate(order)).to_bytes(size, "little")
    return data + bytes(20)

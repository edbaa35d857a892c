"""Puzzles on square, torus and hexagonal grids: reading, counting, drawing, and the command."""

import pickle
import random
from fractions import Fraction
from itertools import product
from math import dist

import numpy as np
import pytest
from commands import cli
from reference import ROOT, assignments, reference_cases

from msolve import Constraints, FormatError, InconsistentPosition, MsolveError, count, deduce

pytestmark = pytest.mark.quick

HEX = (ROOT / "data" / "examples" / "hex.txt").read_text()


def centre(cell):
    return cell[1] + cell[0] % 2 / 2, cell[0] * 3**0.5 / 2


def touch(one, other, shape, topology):
    """By geometry, not by offsets."""
    if topology == "hex":
        return dist(centre(one), centre(other)) == pytest.approx(1)
    gaps = np.abs(np.subtract(one, other))
    return max(np.minimum(gaps, shape - gaps) if topology == "torus" else gaps) == 1


@pytest.mark.parametrize("topology", ["square", "torus", "hex"])
def test_small_grids_against_brute_force(topology):
    rng = random.Random(topology)
    for _ in range(60):
        shape = rng.randint(1, 4), rng.randint(2, 4)
        places = rng.sample(list(product(*map(range, shape))), shape[0] * shape[1])
        hidden = sorted(places[: rng.randint(1, min(len(places) - 1, 9))])
        mined, grid, sums = {cell for cell in hidden if rng.random() < 0.4}, np.full(shape, "?"), []
        for place in places[len(hidden) :]:
            near = [cell for cell in hidden if touch(cell, place, shape, topology)]
            grid[place] = "_" if rng.random() < 0.25 else len(mined.intersection(near))
            sums += [(near, int(grid[place]))] if grid[place] != "_" else []
        indent, gap, mines = " " * (topology == "hex"), rng.choice(["", " ", ","]), rng.choice([None, len(mined)])
        text = "\n".join(indent * (row % 2) + gap.join(cells) for row, cells in enumerate(grid))
        problem, layouts = Constraints.parse(text, mines, topology), assignments(sums, hidden, mines)
        counted = count(problem)
        assert (list(problem.cells), counted.layouts) == (hidden, len(layouts)), text
        assert all(counted.exact(cell) == Fraction(sum(cell in it for it in layouts), len(layouts)) for cell in hidden)
        assert deduce(problem).safe == set(hidden).difference(*assignments(sums, hidden))


@pytest.mark.parametrize(
    "text",
    [
        HEX.replace(" ", ""),
        "\n".join(line.strip().replace(" ", "\t") for line in HEX.splitlines()),
        "A puzzle\n\n" + HEX.replace("?", ".").replace("\n", "\r\n"),
        HEX.replace("\n", "\n    "),  # as in triple quotes
        repr(HEX.splitlines()),
        "\n".join(f"{row}  {line}" for row, line in enumerate(HEX.splitlines())),
        "\n".join(" " * (row % 2 * 2) + line.strip().replace(" ", "   ") for row, line in enumerate(HEX.splitlines())),
    ],
)
def test_a_hex_puzzle_as_people_write_it(text):
    assert Constraints.parse(text, topology="hex") == Constraints.parse(HEX, topology="hex")


@pytest.mark.parametrize(
    ("text", "topology", "cause"),
    [
        (" ? 1\n? ?\n 1 ?", "hex", "line 1 and line 2 are out of line"),
        ("? 1\n ? ?\n  1 ?", "hex", "line 2 and line 3 are out of line"),
        ("0   ? 1 ?\n1  ? ? ?\n2   ? 3 ?\n3  ? ? ?\n4   ? ? ?", "hex", "line 1 and line 2 are out of line"),
        ("? 1 ?\n   ? ? ?\n? ? ?", "hex", "out of line"),
        ("? 1 ?\n ? ? 2\n ? ? ?\n  1 ? ?", "hex", "out of line"),
        ("_ _ _\n_ 1 F\n_ _ _", "square", "give hidden='_'"),
        ("_1_\n___", "square", "give hidden='_'"),
        ("?1", "cube", "topology must be one of square, torus, hex"),
    ],
)
def test_grids_that_could_be_misread_are_refused(text, topology, cause):
    with pytest.raises(MsolveError, match=cause):
        Constraints.parse(text, topology=topology)


def test_a_total_is_stated_or_absent_but_never_assumed():
    assert Constraints.parse("?????????\n" * 9).mines is None
    assert Constraints.parse("Mines: 1\n?1?").mines == 1
    assert count(Constraints.parse("_1_\n___", hidden="_")).layouts == 5
    with pytest.raises(FormatError, match="states a total of 1"):
        Constraints.parse("Mines: 1\n?1?", 2)


def test_holes_and_clues_are_no_cells_and_clashes_are_located():
    counted = pickle.loads(pickle.dumps(count(Constraints.parse(HEX, 11, "hex"))))
    for cell, cause in [((0, 0), "is a hole"), ((0, 3), "already revealed"), ((7, 0), "outside")]:
        with pytest.raises(MsolveError, match=cause):
            counted.exact(cell)
    with pytest.raises(InconsistentPosition, match=r"the 7 at \(1, 1\) cannot be satisfied"):
        deduce(Constraints.parse("???\n?7?\n???", topology="hex"))


def stamps(ax, symbol):
    return {tuple(place) for it in ax.collections if it.get_gid() == symbol for place in it.get_offsets().tolist()}


def test_pictures_shift_odd_rows_and_wrap_a_torus():
    hexagons = count(Constraints.parse("0??\n??_", topology="hex")).plot()
    assert (stamps(hexagons, "safe"), stamps(hexagons, "hole")) == ({(1, 0), (0.5, 1)}, {(2.5, 1)})
    assert stamps(hexagons, "50%") == {(2, 0), (1.5, 1)}
    torus = deduce(Constraints.parse("0???\n????\n????\n????", topology="torus"))
    assert stamps(torus.plot(), "0") == {(0, 0), (4, 0), (0, 4), (4, 4)}
    assert stamps(torus.explain((3, 3)).plot(), "asked") == {(3, 3), (-1, 3), (3, -1), (-1, -1)}


def test_the_command_counts_puzzles():
    text = cli("analyze - --topology hex --mines 11 --explain 2,1", stdin=HEX).text
    assert "\n0          33   1   1  33\n1         *   3  67" in text
    assert "30 layouts" in text
    assert "(2, 1) is safe because of" in text
    report = cli("analyze - --no-total --json", stdin="Mines: 1\n?1??_").json
    assert (report["mines"], report["layouts"], report["probabilities"]) == (None, "4", [[0.5, None, 0.5, 0.5, None]])
    assert "certainly safe: (0, 1)." in cli("analyze - --deduce", stdin="0F?").text
    assert cli("analyze - --deduce --json", stdin="0F?").json["wrong_flags"] == [[0, 1]]
    assert cli("analyze - --topology torus --no-total --trust-flags --json", stdin="1F??").json["safe"] == [[0, 3]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--topology hex", "--no-total"),
        ("--no-total --mines 1", "not both"),
        ("--deduce --playouts 5", "--playouts does not go with"),
        ("--no-total --explain 0,1", "revealed"),
    ],
)
def test_the_command_refuses(options, cause):
    assert cli(f"analyze - {options}", stdin="?1?").is_refusal(cause)


def test_past_its_budget_the_command_points_to_deduce():
    lattice, record = reference_cases("wide")[8]
    assert cli("analyze - --mines 420 --budget 50000", stdin=str(lattice)).is_refusal("--deduce")
    safe = [list(divmod(cell, lattice.width)) for cell in record["safe"]]
    assert cli("analyze - --deduce --json", stdin=str(lattice)).json["safe"] == safe
    assert f"Safe: {tuple(safe[0])}, " in cli("analyze - --deduce --mines 420", stdin=str(lattice)).text

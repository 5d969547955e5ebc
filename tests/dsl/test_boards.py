"""Grids in every layout and numbering, and areas drawn as an outline."""

from itertools import product
from math import dist, sqrt

import pytest

from chitlang.dsl.graphs import breadth_first
from chitlang.interpreter import RulesError

SHIFTS = [f"{parity} {lines}" for lines in ("columns", "rows") for parity in ("even", "odd")]


def hexes_of(rules, *lines):
    board = "".join(f"    {line}\n" for line in lines)
    program = rules(f"use hexes\nboard field of Hex:\n{board}").program
    return {thing.position: thing for thing in program.things.values() if "Hex" in thing.kinds}


def centre(position, shift):
    parity, lines = shift.split()
    line, along = position if lines == "columns" else position[::-1]
    point = line * sqrt(3) / 2, along + (line % 2 == (parity == "odd")) / 2
    return point if lines == "columns" else point[::-1]


@pytest.mark.parametrize("shift", SHIFTS)
def test_neighbours_and_distances_are_those_of_the_drawn_map(rules, shift):
    hexes = hexes_of(rules, f"6 by 5 hexes, {shift} shifted")
    for one, other in product(hexes.values(), repeat=2):
        apart = dist(centre(one.position, shift), centre(other.position, shift))
        assert (other in one.printed["neighbours"]) == (apart == pytest.approx(1))
    for start in hexes.values():
        steps = {start: 0}
        for here in breadth_first([start], lambda each: each.printed["neighbours"]):
            assert start.distance(here) == steps[here]
            for there in here.printed["neighbours"]:
                steps.setdefault(there, steps[here] + 1)


@pytest.mark.parametrize("shift", SHIFTS)
def test_a_direction_holds_its_line(rules, shift):
    hexes = hexes_of(rules, f"5 by 5 hexes, {shift} shifted")
    for direction in range(6):
        line = [hexes[3, 3]]
        line += [line[-1].printed["around"][direction]]
        line += [line[-1].printed["around"][direction]]
        ends = centre(line[0].position, shift), centre(line[-1].position, shift)
        assert dist(*ends) == pytest.approx(2)


@pytest.mark.parametrize(
    ("numbering", "second_row"),
    [
        ("column from @0000 to @0201", ["0001", "0101", "0201"]),
        ("row from @0101 to @0203", ["0201", "0202", "0203"]),
        ("column from @1029 to @1228", ["1028", "1128", "1228"]),
        ("row from @A9 to @B11", ["B9", "B10", "B11"]),
        ("column from @Z1 to @BB2", ["Z2", "AA2", "BB2"]),
    ],
)
def test_a_board_takes_its_printed_numbers(rules, numbering, second_row):
    hexes = hexes_of(rules, "3 by 2 hexes", f"numbered by {numbering}")
    assert [hexes[column, 2].name for column in (1, 2, 3)] == second_row


ISLES = """
use areas
board isles of Area:
    table:
        | name  | mark |
        | north | "n"  |
        | east  | "e"  |
        | west  | "w"  |
        | south | "s"  |
    outline:
        1 ".nne"
        2 "wwse"
"""


def borders(rules):
    areas = [thing for thing in rules.program.things.values() if "Area" in thing.kinds]
    return {area.name: {each.name for each in area.printed["neighbours"]} for area in areas}


def test_areas_border_those_that_they_touch_side_to_side(rules):
    assert borders(rules(ISLES)) == {
        "north": {"east", "west", "south"},
        "east": {"north", "south"},
        "west": {"north", "south"},
        "south": {"north", "east", "west"},
    }


def test_listed_neighbours_beat_the_outline(rules):
    ferry = """
        mod "Ferry" for game
        change west: neighbours = [north, south, east]
        change east: neighbours = [north, south, west]
    """
    assert "east" in borders(rules(ISLES, ferry))["west"]


def test_a_mod_can_replace_a_board(rules):
    mod = """
        mod "Two isles" for game
        replace board isles of Area:
            table:
                | name | neighbours |
                | one  | two        |
                | two  | one        |
    """
    assert borders(rules(ISLES, mod)) == {"one": {"two"}, "two": {"one"}}


@pytest.mark.parametrize(
    ("line", "title"),
    [("Area reef: neighbours = [west]", "One-way border"), ("Area reef", "Unreachable place")],
)
def test_a_place_that_a_mod_adds_is_checked_with_the_map(rules, line, title):
    with pytest.raises(RulesError, match=title):
        rules(ISLES, f'mod "Reef" for game\n{line}')


def test_lines_give_areas_their_borders_and_roads_both_ways(rules):
    loaded = rules("""
        use areas
        kind Town is Area:
            tracks: list of Town
        board vale of Town:
            line neighbours: ash bay cove
            line tracks: cove bay
            table:
                | name |
                | ash  |
                | bay  |
                | cove |
    """)
    things = loaded.program.things
    assert borders(loaded) == {"ash": {"bay"}, "bay": {"ash", "cove"}, "cove": {"bay"}}
    assert [things[name].printed["tracks"] for name in ("ash", "bay", "cove")] == [
        (),
        (things["cove"],),
        (things["bay"],),
    ]


def test_a_line_adds_a_border_to_an_outline(rules):
    assert "east" in borders(rules(ISLES + "    line neighbours: west east\n"))["west"]


def cells(rules, grid, *parts, kind="Hex"):
    lines = "".join(f"    {line}\n" for line in (grid, *parts))
    things = rules(f"use hexes\nuse squares\nboard b of {kind}:\n{lines}").program.things
    return {name: thing for name, thing in things.items() if thing.is_on_grid}


def near(cell):
    return {each.name for each in cell.printed["neighbours"]}


def test_a_hole_is_no_place_and_nobodys_neighbour(rules):
    layer = ["layer:", '    "." blank', '    "#" off the map', '    1 ".#."', '    2 ".#."']
    board = cells(rules, "3 by 2 hexes", *layer)
    assert sorted(board) == ["0101", "0102", "0301", "0302"]
    assert near(board["0101"]) == {"0102"}


@pytest.mark.parametrize(
    ("grid", "kind"),
    [
        ("6 by 3 hexes, wrapped east to west", "Hex"),
        ("5 by 4 hexes, odd rows shifted, wrapped north to south", "Hex"),
        ("6 by 5 hexes, wrapped east to west, wrapped north to south", "Hex"),
        ("5 by 4 squares, wrapped east to west, wrapped north to south", "Square"),
    ],
)
def test_on_a_wrapped_board_distance_is_the_fewest_steps(rules, grid, kind):
    board = cells(rules, grid, kind=kind)
    for start in board.values():
        steps, queue = {start: 0}, [start]
        for cell in queue:
            for other in cell.printed["neighbours"]:
                if other not in steps:
                    steps[other] = steps[cell] + 1
                    queue.append(other)
        assert steps == {other: start.distance(other) for other in board.values()}


def test_the_seam_joins_the_edges(rules):
    board = cells(rules, "6 by 3 hexes, wrapped east to west")
    assert near(board["0102"]) == {"0101", "0103", "0201", "0202", "0601", "0602"}


def test_an_odd_number_of_columns_cannot_wrap(rules):
    with pytest.raises(RulesError, match="an even number of columns"):
        cells(rules, "5 by 3 hexes, wrapped east to west")


@pytest.mark.parametrize(
    ("grid", "corners", "cell", "neighbours"),
    [
        ("6 by 4 hexes, even rows shifted", "row from @A1 to @D8", "B3", "A2 A3 B2 B4 C3 C4"),
        ("6 by 4 hexes, even rows shifted", "row from @A3 to @D7", "B4", "A4 A5 B3 B5 C3 C4"),
        ("4 by 5 hexes", "column from @A1 to @D7", "B3", "A2 A3 B2 B4 C3 C4"),
        ("3 by 3 hexes", "column from @0103 to @0301", "0103", "0102 0203"),
    ],
)
def test_numbers_may_slant_or_run_upward(rules, grid, corners, cell, neighbours):
    assert near(cells(rules, grid, f"numbered by {corners}")[cell]) == set(neighbours.split())


def test_squares_can_be_numbered_like_a_chessboard(rules):
    layer = ["layer:", '    "." blank', '    2 ".."', '    1 ".."']
    board = cells(
        rules, "2 by 2 squares", "numbered by column from a2 to b1", *layer, kind="Square"
    )
    assert board["a1"].position == (1, 2)

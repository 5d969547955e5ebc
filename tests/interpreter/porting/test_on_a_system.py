"""Several files in one command, making a game on a system."""

import json
from pathlib import Path

import pytest

from chitlang.interpreter import load

GRID = ",1,2,3\n1,clear,woods,clear\n2,clear,clear,town\n"
UNITS = "name,army,attack,movement,start hex\nFoot,North,2,3,101\nHorse,South,3,5,302\n"


@pytest.fixture
def ported(chit):
    def run(*options, units=UNITS, more=()):
        Path("grid.csv").write_text(GRID)
        Path("units.csv").write_text(units)
        files = ("grid.csv", "units.csv", *more, "--as", "Hex", "--as", "Unit")
        result = chit("import", *files, "--system", "odds-table", "--out", "mine", *options)
        assert Path("mine").exists() == (result.exit_code == 0)
        return result.output

    return run


def test_a_grid_and_counters_play_at_once_with_the_stronger_army_first(ported, chit):
    assert json.loads(ported("--json"))["to_do"] == []
    things = load("mine").start(seed=1).view(0)["things"]
    assert [things[name]["fields"]["owner"] for name in ("horse", "foot")] == [
        "player_1",
        "player_2",
    ]
    assert chit("play", "mine", "--seats", "greedy,greedy", "--seed", 1).exit_code == 0


def test_a_table_takes_the_systems_results_and_may_lie_either_way(ported):
    Path("crt.csv").write_text("odds \\ die,1-3,4-6\n1:1,DR,AE\n2:1,DE,DR*\n")
    said = ported("--as", "combat_result", more=["crt.csv"])
    assert "New in Result: dr_star" in said
    assert "| 4 to 6 | ae  | dr_star |" in Path("mine/crt.chit").read_text()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("302", "909", "Row 3, column E: `909` is not a Hex"),
        ("start hex", "start hex,defense", "is this the system's `defence`?"),
        ("South,3", "South,", "Row 3, column C: this is empty"),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(ported, old, new, words):
    assert words in " ".join(ported(units=UNITS.replace(old, new)).split())


def test_what_the_system_still_needs_is_listed(ported):
    [wanting] = json.loads(ported("--json", units="name,army,attack\nFoot,North,2\n"))["to_do"]
    assert "needs a `movement`" in json.dumps(wanting)


def with_table(ported, table):
    Path("crt.csv").write_text(table)
    return " ".join(ported("--as", "combat_result", more=["crt.csv"]).split())


@pytest.mark.parametrize(
    "table",
    [
        "Odds,1-3,4-6\n1:1,DR,AE\n2:1,DE,EX\n",
        "Die,1:1,2:1,Die\n1-3,DR,DE,1-3\n4-6,AE,EX,4-6\n",
        "Die,1:1,2:1\n1-3,DR,DE\n4-6,AE,EX\nAttacks at less than 1:1 are not allowed,,\n",
    ],
)
def test_a_table_is_read_as_it_is_printed(ported, table):
    with_table(ported, table)
    assert "| 4 to 6 | ae  | ex  |" in Path("mine/crt.chit").read_text()


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("Odds,1,2\n1,DR,AE\n2,DE,DR\n", "could lie either way"),
        ("Die,0,+1\n1-3,DR,AE\n4-6,DE,DR\n", "`+1` is a difference"),
        ("Die,-1,0\n1-3,DR,AE\n4-6,DE,DR\n", "`-1` is a difference"),
        ("Die,1:1,2:1\n2-7,DR,AE\n8-12,DE,DR\n", "replaces combat_dice"),
    ],
)
def test_a_table_that_could_be_misread_is_queried(ported, table, words):
    assert words in with_table(ported, table)


def test_section_headings_and_footnotes_are_no_counters(ported):
    units = UNITS.replace("Foot", "INFANTRY,,,,\nFoot").replace("Horse", "South,,,,\nHorse")
    said = " ".join(ported(units=units + "* may not stack,,,,\n").split())
    assert "A2 `INFANTRY`, A4 `South`, A6 `* may not stack`" in said
    assert "stack" not in Path("mine/units.chit").read_text()


def test_columns_with_one_heading_go_by_their_letters(ported):
    units = "name,army,attack,movement,attack\nFoot,North,2,3,1\n"
    assert "--column E=" in " ".join(ported(units=units).split())
    ported("--column", "E=spare", units=units)
    assert "spare: Whole" in Path("mine/units.chit").read_text()


def test_terrain_goes_to_the_field_that_holds_it_and_any_tribes_play_at_once(chit):
    Path("grid.csv").write_text(",1,2,3,4,5\n1,,,lake,,\n2,,forest,,,\n")
    Path("tribes.csv").write_text("name,letter,border\nElk,E,#ff0000\nOwl,O,#0000ff\n")
    Path("clans.csv").write_text("name,tribe,combat,magic,movement\nAxe,Elk,5,3,3\nBow,Owl,4,2,5\n")
    sheets = "grid.csv tribes.csv clans.csv --as Hex --as Tribe --as Clan"
    chit("import", *sheets.split(), "--system", "hero-wars", "--out", "mine")
    assert "ground = lake" in Path("mine/grid.chit").read_text()
    assert chit("play", "mine", "--seats", "greedy,greedy", "--seed", 1).exit_code == 0


def test_a_table_for_other_dice_is_written_only_once_they_are_given(ported, chit):
    Path("crt.csv").write_text("Die,1:1,2:1\n2-7,DR,AE\n8-12,DE,DR\n")
    given = "--as", "combat_result"
    assert "--set NAME=NUMBER" in " ".join(ported(*given, more=["crt.csv"]).split())
    assert "no value `combat_dise`" in ported(*given, "--set", "combat_dise=2", more=["crt.csv"])
    assert not Path("mine").exists()
    ported(*given, "--set", "combat_dice=2", more=["crt.csv"])
    assert "replace value combat_dice = 2" in Path("mine/game.chit").read_text()
    assert chit("play", "mine", "--seats", "greedy,greedy", "--seed", 1).exit_code == 0

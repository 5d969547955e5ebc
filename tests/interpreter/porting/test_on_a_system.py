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

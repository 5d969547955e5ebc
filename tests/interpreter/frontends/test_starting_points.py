"""`chit new mod --start`, and `--rule` in words."""

import json

import pytest
from marks import slow_if

GAMES = ("tin-isle", "five-gods", "kestrel-ford", "dragon-tithe", "kralorela", "nomad-gods")
STARTS = ("unit", "action", "table", "scenario")


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("game", [slow_if(game != GAMES[0], game, game) for game in GAMES])
def test_each_starting_point_checks_tests_and_plays(chit, tmp_path, game, start):
    file = tmp_path / "ours.chit"
    assert chit("new", "mod", game, file, "--start", start).exit_code == 0
    checked = json.loads(chit("check", file, "--json").stdout)
    assert checked == {"diagnostics": [], "warnings": []}
    tested = json.loads(chit("test", file, "--only", file, "--json").stdout)
    assert (tested["passed"], tested["failures"]) == (1, [])
    assert chit("fmt", "--check", file).exit_code == 0
    scenario = file.read_text().partition("--scenario ")[2].partition(".")[0]
    more = ("--scenario", scenario) if scenario else ()
    played = chit(
        "sim",
        file,
        *more,
        "--games",
        1,
        "--seats",
        "greedy,greedy",
        "--workers",
        1,
        "--seed",
        1,
        "--traced",
        0,
    )
    assert played.exit_code == 0, played.output


def test_a_rule_can_be_asked_for_in_words(chit, tmp_path):
    file = tmp_path / "ours.chit"
    assert chit("new", "mod", "five-gods", file, "--rule", "capital defence walls").exit_code == 0
    assert "replace rule capital_walls" in file.read_text()


def test_a_game_with_no_starting_points_says_so(chit, tmp_path):
    result = chit("new", "mod", "tic-tac-toe", tmp_path / "ours.chit", "--start", "unit")
    assert result.exit_code == 1 and "no starting point" in result.stderr


@pytest.mark.parametrize("system", ["nations", "odds-table", "hero-wars"])
def test_a_game_of_your_own_has_its_systems_new_unit(chit, tmp_path, system):
    game, file = tmp_path / "ours", tmp_path / "unit.chit"
    chit("new", "game", game, "--system", system)
    assert chit("new", "mod", game, file, "--start", "unit").exit_code == 0
    tested = json.loads(chit("test", game, "--mod", file, "--only", file, "--json").stdout)
    assert (tested["passed"], tested["failures"]) == (1, [])

"""What `chit new` writes works as it stands."""

import json

import pytest

from chitlang.dsl.loading.catalogue import shipped_systems


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tic-tac-toe", "five-gods"])
def test_a_new_mod_checks_plays_and_tests(chit, tmp_path, game):
    file = tmp_path / "our rules.chit"
    assert chit("new", "mod", game, file).exit_code == 0
    assert "replace rule" in file.read_text()
    assert [chit(verb, game, "--mod", file).exit_code for verb in ("check", "play", "test")] == [
        0
    ] * 3
    assert "already exists" in chit("new", "mod", game, file).stderr


def test_a_new_game_checks_plays_tests_and_fuzzes(chit, tmp_path):
    folder = tmp_path / 'my "game" {1}'
    assert chit("new", "game", folder).exit_code == 0
    assert chit("play", folder).exit_code == chit("fuzz", folder, "--games", 3).exit_code == 0
    report = json.loads(chit("test", folder, "--mutate", "--json").stdout)
    assert (report["failed"], report["unfired"], report["unpinned"]) == (0, [], [])


def test_the_example_that_comes_with_a_rule_is_one_that_cites_it(chit, write, tmp_path):
    game = write("""
        value might = 1
        rule drill [4.1] "Drill adds 2":
            might += 2
        scenario basic:
            players 2
            play: end drawn
        example "short" [3]:
            expect might > 0
        example "drill brings it to three" [4.1]:
            expect might is 3
    """)
    chit("new", "mod", game, file := tmp_path / "ours.chit", "--rule", "drill")
    assert 'replace example "drill brings it to three"' in file.read_text()


@pytest.mark.slow
@pytest.mark.parametrize("system", shipped_systems())
def test_a_new_game_on_a_system_checks_plays_tests_and_fuzzes(chit, tmp_path, system):
    folder = tmp_path / "mine"
    assert chit("new", "game", folder, "--system", system).exit_code == 0
    assert chit("check", folder).stdout == "Mine: no mistakes found.\n"
    report = json.loads(chit("test", folder, "--mutate", "--json").stdout)
    assert (report["passed"] > 0, report["failed"], report["unpinned"]) == (True, 0, [])
    assert (
        json.loads(chit("fuzz", folder, "--games", 1, "--seed", 1, "--json").stdout)["failures"]
        == []
    )

"""The two small games, against OpenSpiel's counts of their moves. long_runs.py walks further."""

import pytest
from playouts import CONNECT_FOUR, TIC_TAC_TOE, walk_tree

from chitlang.dsl.loading.files import RULESETS
from chitlang.interpreter import load


def test_tic_tac_toe_tree():
    assert walk_tree(load("tic-tac-toe").start(), 7)[0] == TIC_TAC_TOE[:7]


def test_connect_four_tree():
    assert walk_tree(load("connect-four").start(), 6)[0] == CONNECT_FOUR[:6]


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four"])
def test_a_classic_fits_on_a_page(game):
    assert len((RULESETS / game / f"{game}.chit").read_text().splitlines()) <= 35


def test_a_mod_may_colour_the_discs_as_it_could_in_the_release(tmp_path):
    (mod := tmp_path / "blue.chit").write_text(
        'mod "Blue" for connect-four\nrule blue "All is blue":\n    colour(_) = "blue"\n'
    )
    game = load("connect-four", [mod]).start()
    game.choose("d1")
    sight = game.sight(0)
    assert {sight.colour(each) for each in (sight.named("d6"), sight.viewer)} == {"blue"}

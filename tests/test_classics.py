"""The expected counts are OpenSpiel 2.0.2's. tests/long_runs.py walks further."""

import pytest
from playouts import walk_tree

from chitlang.dsl.files import RULESETS
from chitlang.interpreter import load

TIC_TAC_TOE = [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]
CONNECT_FOUR = [7, 49, 343, 2401, 16807, 117649, 823536, 5673234]


def test_tic_tac_toe_tree():
    assert walk_tree(load("tic-tac-toe").start(), 7)[0] == TIC_TAC_TOE[:7]


def test_connect_four_tree():
    assert walk_tree(load("connect-four").start(), 6)[0] == CONNECT_FOUR[:6]


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four"])
def test_a_classic_fits_on_a_page(game):
    assert len((RULESETS / game / f"{game}.chit").read_text().splitlines()) <= 35

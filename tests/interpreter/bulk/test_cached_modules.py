"""A compiled module is used again for the very same rules, and for no others."""

from unittest.mock import Mock

import pytest

from chitlang.dsl import cache, limits
from chitlang.dsl.parsing import parser
from chitlang.interpreter import load, rules
from chitlang.interpreter.compiler.wasm import machine

GAME = """game "Fixed"
value victor: Whole = 1
scenario basic:
    players 2
    play:
        seat(1) chooses way from [1, 2] "Which way?"
        end won by seat(victor)
"""


@pytest.fixture
def translations(tmp_path, monkeypatch):
    parser.keywords()  # The grammar is made before the folder moves, so that it is not kept there.
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(machine, "_translated", spy := Mock(wraps=machine._translated))
    return spy


def afresh(game, mods=()):
    rules._engine.cache_clear()
    return load(game, mods)


def test_the_same_rules_are_translated_once(translations):
    first, second = (afresh("tin-isle").playouts(10, 1, ["greedy"]) for _ in range(2))
    assert (first, translations.call_count) == (second, 1)


def test_a_change_to_the_rules_or_a_limit_is_heeded(translations, write, monkeypatch):
    game = write(GAME, "fixed")
    assert afresh(game).playouts(8, 1).wins == [8, 0]
    mod = write('rule turned "A test":\n    victor += 1\n')
    assert afresh(game, [mod]).playouts(8, 1).wins == [0, 8]
    assert afresh(write(GAME.replace("= 1", "= 2"), "fixed")).playouts(8, 1).wins == [0, 8]
    monkeypatch.setattr(limits, "STEPS", 100_000)
    afresh(game).playouts(8, 1)
    assert translations.call_count == 4


def test_a_damaged_module_is_made_again(translations, write, tmp_path):
    game = write(GAME)
    afresh(game).playouts(8, 1)
    for file in (tmp_path / "parsed").iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    assert (afresh(game).playouts(8, 1).wins, translations.call_count) == ([8, 0], 2)

"""Built-ins are charged by the size of their input. support/charges.py times these cases."""

import pytest
from charges import FLAT, GROWING, UNREPEATABLE, steps_for

from chitlang.interpreter.runtime.registry import BUILTINS


@pytest.mark.parametrize("name", GROWING)
def test_the_charge_grows_with_the_input(name):
    case = GROWING[name]
    small, large = (steps_for(case, size) for size in (400, 4000))
    assert large > (1.5 if name == "forced choice" else 3) * small


@pytest.mark.parametrize("name", FLAT)
def test_what_takes_no_longer_costs_little_more(name):
    small, large = (steps_for(FLAT[name], size) for size in (400, 4000))
    assert small <= large < 2 * small


def test_every_built_in_has_a_case():
    in_play = {name for name, each in BUILTINS.items() if ".runtime." in each.function.__module__}
    timed = {name for case in (GROWING | FLAT).values() for name in case.builtins.split()}
    assert timed | UNREPEATABLE == in_play


@pytest.mark.parametrize(
    ("light", "heavy"),
    [
        ("in wholes", "in fractions"),
        ("total", "total of fractions"),
        ("distinct", "distinct fractions"),
        ("sorted", "sorted fractions"),
        ("memo key", "memo key, fractions"),
        ("table", "table of odds"),
    ],
)
def test_fractions_cost_more_than_whole_numbers(light, heavy):
    assert steps_for(GROWING[heavy], 400) > 2 * steps_for(GROWING[light], 400)


def test_fractions_sort_exactly(rules):
    game = rules(f"""
        value near(n: Whole) = 1 / ({10**29} + n)
        scenario basic:
            players 2
            play: log "{{sorted([2, 1, 3], given n: near(n))}}"
    """).start()
    assert game.log()[0].text == "3, 2 and 1"

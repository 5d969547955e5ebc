import pytest

from chitlang.interpreter import RulesError, load
from chitlang.interpreter.testing.examples import run_examples

GAME = """
    kind Nation:
        friends: list of Nation
        rival: maybe Nation
        size: Whole = 1
    kind Leader:
        nation: Nation

    table of Nation:
        | name  | friends     | rival |
        | picts | scots, huns | huns  |
        | scots | -           | -     |
        | huns  | picts       | -     |
    table of Nation:
        | at   | size |
        | huns | 5    |
    change huns: rival = picts
    Nation danes: friends = [huns, scots]

    Leader attila:
        nation = huns
        rule scourge "Everyone is afraid":
            courage(_) -= 1
    Leader bruce: nation = scots

    value courage(nation): Whole = 0
    rule fierce "Some are braver":
        courage(huns) += 3
        courage(picts) += 1
    table bonus(nation, foe: Nation): Whole:
        |                    | huns | picts, scots, danes |
        | huns               | 0    | 1                   |
        | picts, scots       | 2    | 3                   |
        | danes              | 4    | 5                   |
"""


def test_what_belongs_to_a_thing_goes_with_it(rules):
    mod = """
        mod "No Huns" for game
        remove huns
        example "all trace is gone":
            expect all Nation is [danes, picts, scots] and all Leader is [bruce]
            expect picts.friends is [scots] and danes.friends is [scots] and picts.rival is nothing
            expect courage(picts) is 1 and courage(scots) is 0 and bonus(scots, danes) is 3
    """
    assert [result.failure for result in run_examples(rules(GAME, mod))] == [None]


def test_what_is_given_to_another_stays(rules):
    mod = 'mod "Turncoat" for game\nremove huns\nchange attila: nation = picts'
    assert "attila" in rules(GAME, mod).program.things


def test_another_mod_that_needs_it_is_a_clash(rules):
    other = 'mod "Two" for game\nrule horde "More":\n    courage(huns) += 1'
    with pytest.raises(RulesError, match="`huns` is gone"):
        rules(GAME, 'mod "One" for game\nremove huns', other)


@pytest.mark.parametrize(("game", "name"), [("kralorela", "chestelo"), ("nomad-gods", "full")])
def test_a_nation_or_a_scenario_can_be_taken_from_a_shipped_game(write, game, name):
    program = load(game, [write(f'mod "Less" for {game}\nremove {name}')]).program
    assert name not in {*program.things, *program.scenarios}

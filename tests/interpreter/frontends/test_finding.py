"""`chit find`."""

import json

import pytest
from marks import slow_if

from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.index.hooks import Hooks
from chitlang.dsl.index.searching import Index, stems
from chitlang.dsl.loading.catalogue import shipped_games
from chitlang.interpreter import load


def test_words_are_known_by_their_stems():
    assert stems("The rivers' MotionRune step_cost 7.10") == stems(
        "river motion runes steps costs 7.10"
    )


@pytest.fixture(scope="module")
def prax():
    return Index(Glossary(load("nomad-gods").program.rulebook))


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("ridges", "climbing"),
        ("stacking limits", "may_stack"),
        ("leaving rivers", "leaving_a_river"),
        ("movement points", "allowance"),
        ("who can retreat", "can_retreat"),
        ("zones of control", "has_zone"),
        ("terrain cost", "entry_cost"),
        ("rallying", "may_rally"),
        ("6.5.1", "zone_to_zone"),
        ("melee", "melee"),
        ("supply range", "support_reach"),
        ("shooting uphill", "firing_uphill"),
        ("zoc", "has_zone"),
        ("kill a unit", "eliminate"),
    ],
)
def test_a_players_words_find_the_name_among_the_first_five(prax, words, name):
    assert name in [term.key for term in prax.search(words)[:5]]


def test_a_hook_is_told_with_all_that_bears_on_it(chit):
    found = json.loads(chit("find", "five-gods", "invasion_bonus", "--json").stdout)["matches"][0]
    assert found["parameters"] == ["player: Player", "province: Province"]
    assert "bonus (add)" in found["stages"] and "racial_bonus" in found["bent_by"]
    assert "armies_needed" in found["asked_by"]
    assert found["to_copy"] in chit("find", "five-gods", "invasion_bonus").stdout.replace(
        "\n      ", "\n"
    )


def test_comments_and_mods_are_searched_but_not_what_is_repealed(chit, write):
    mod = write(
        'mod "M" for five-gods\nrepeal capital_walls\n# For the zeppelins\nvalue lift = 1\n'
    )

    def names(words):
        found = json.loads(chit("find", "five-gods", words, "--mod", mod, "--json").stdout)
        return [match["name"] for match in found["matches"]]

    assert names("zeppelin") == ["lift"]
    assert "capital_walls" not in names("capital walls")


@pytest.mark.parametrize("game", [slow_if(g == "nomad-gods", g, g) for g in shipped_games()])
def test_every_line_to_copy_checks(write, game):
    program = load(game).program
    hooks = Hooks(glossary := Glossary(program.rulebook), program)
    described = map(hooks.describe, Index(glossary).weights)
    lines = [hook.to_copy for hook in described if not hook.to_copy.startswith("repeal")]
    modded = load(game, [write(f'mod "All" for {game}\n' + "\n".join(lines) + "\n")]).program
    assert len(modded.rules) > len(program.rules) + 20

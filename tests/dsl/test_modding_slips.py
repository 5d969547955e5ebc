"""What a first house rule runs into."""

import json
import re

import pytest

from chitlang.dsl.diagnostics import RulesError
from chitlang.interpreter import load

GAME = """game "Marsh"
use stacks
tag ground "Rules by which ground hinders"
value toll(unit): Whole = 1
Box tin
Unit frog: place = tin
Unit mule: place = tin
rule marsh "Marsh costs 1 more":
    tagged ground
    toll(_) += 1
rule hopping "Frogs ignore the ground":
    exempt frog from ground
script settle:
    while waiting: choose "1"
scenario basic:
    players 2
    play:
        seat(1) chooses n from [1, 2] "Which?"
        end drawn
example "it ends":
    play
    settle()
    expect game_over
"""


@pytest.fixture
def mod(tmp_path):
    (tmp_path / "marsh.chit").write_text(GAME)

    def written(text, name="ours.chit"):
        (tmp_path / name).write_text(f'mod "{name}" for marsh\n{text}\n')
        return tmp_path / name

    return written


def failures(chit, *arguments):
    return [
        each["message"]
        for each in json.loads(chit("test", *arguments, "--json").stdout)["failures"]
    ]


def test_a_replacement_keeps_its_tags_through_every_layer(chit, mod):
    mod('replace rule marsh "2 more":\n    toll(_) += 2', "deep.chit")
    text = 'use "deep.chit"\nreplace rule marsh "3 more":\n    toll(_) += 3\n'
    assert (
        failures(chit, mod(text + 'example "e":\n    expect [toll(frog), toll(mule)] is [1, 4]'))
        == []
    )


def test_a_replacement_with_tags_of_its_own_keeps_no_others(chit, mod):
    text = 'tag wet "Wet"\nreplace rule marsh "2 more":\n    tagged wet\n    toll(_) += 2\n'
    assert failures(chit, mod(text + 'example "e":\n    expect toll(frog) is 3')) == []


def test_a_text_can_be_added_to(chit, mod):
    rules = 'rule one "1":\n    headline += "Rain."\nrule two "2":\n    headline += " Wind."\n'
    assert failures(chit, mod(rules + 'example "e":\n    expect headline is "Rain. Wind."')) == []


@pytest.mark.parametrize(
    "clause", ['headline = "{headline} Rain."', "toll(unit) += 1 when toll(unit) > 1"]
)
def test_a_clause_that_asks_its_own_question_is_refused_with_a_way_out(mod, clause):
    with pytest.raises(RulesError, match="This goes round") as refusal:
        load(mod(f'rule loop "L":\n    {clause}'))
    assert "`apart from loop`" in str(refusal.value)
    assert load(mod('rule loop "L":\n    toll(unit) += 1 when (toll(unit) apart from loop) > 1'))


def test_a_misspelt_first_value_is_an_unknown_name(mod):
    with pytest.raises(RulesError, match="Did you mean `frog`"):
        load(mod("var pet = forg"))


def test_a_box_may_have_the_name_of_a_script(chit, mod):
    text = 'Box waiting\nexample "e":\n    mule.place = waiting\n    expect waiting.stack is [mule]'
    assert failures(chit, mod(text)) == []


def test_a_mod_may_have_its_games_name(chit, tmp_path):
    for name in ("five-gods", "other"):
        (tmp_path / f"{name}.chit").write_text(f'mod "{name}" for five-gods\nremove tsunami\n')
        assert "tsunami" not in load(tmp_path / f"{name}.chit").program.things


def test_only_takes_a_whole_path(chit, mod):
    file = mod('example "e":\n    expect toll(mule) is 2')
    assert json.loads(chit("test", file, "--only", file, "--json").stdout)["passed"] == 1


def test_a_piece_off_the_map_is_said_to_be_so(chit, mod):
    text = 'Unit toad "Toad":\n    place = tin\n    exempt self from marsh\n'
    result = chit("test", mod(text + 'example "e":\n    expect toll(toad) is 1'))
    assert "Toad is not in play, so its own rules are left out" in result.stdout
    assert "not in play" in str(load(mod(text)).start().why("toll toad", None))


def test_a_rule_that_faults_has_fired(chit, mod, tmp_path):
    text = 'rule bad "B":\n    title(_) = "{1 / 0 * toll(mule)}"'
    found = json.loads(chit("fuzz", mod(text), "--games", 1, "--out", tmp_path, "--json").stdout)
    assert found["failures"] and "bad" not in found["unfired"]


CLASH = 'kind Ox is Thing:\n    title(self) = "Ox"\nOx ox\nrule naming "N":\n    title(_) = "It"\n'
HINTED = {
    "a conflict with a kind's rule": CLASH + 'example "e":\n    expect "{ox}" is not ""',
    "two rules in no order": """event dawn
rule one "1":
    after dawn: seat(1) chooses n from [1, 2] "?"
rule two "2":
    after dawn: seat(2) chooses n from [1, 2] "?"
example "e":
    play dawn()""".replace("event dawn", 'event dawn:\n    log "Dawn"'),
    "a part of the library": "value die = d6",
}


@pytest.mark.parametrize("text", HINTED.values(), ids=HINTED)
def test_each_line_that_a_hint_offers_mends_the_trouble(chit, mod, text):
    result = chit("test", mod(text))
    hint = " ".join(result.output.partition("Hint:")[2].split())
    lines = re.findall(r"`((?:use|\w+ overrides|\w+ precedes) \w+)`", hint)
    assert result.exit_code == 1 and lines
    for line in lines:
        assert chit("test", mod(f"{line}\n{text}")).exit_code == 0, line


def test_an_option_may_do_nothing(chit, mod):
    text = """procedure ask:
    seat(1) chooses "Well?":
        default option wait "Wait"
        option go "Go" when toll(mule) > 0: log "Gone"
        option dither "Dither" when toll(mule) > 0
example "e":
    play ask()
    choose "Wait"
    expect not waiting and not logged(seat(1), "Gone")"""
    assert failures(chit, mod(text)) == []
    assert chit("fmt", mod(text)).exit_code == 0


def test_check_warns_of_a_piece_that_bends_its_own_setting_up(chit, write):
    piece = 'Clan hill_folk "Hill folk":\n    tribe = empire, combat = 1, magic = 1, movement = 1\n'
    mod = f'mod "M" for dragon-tithe\n{piece}    forbid musters(self)\n    allowance(self) += 1\n'
    told = " ".join(chit("check", write(mod)).stdout.split())
    assert "`musters` is asked while setting up" in told and "1 clause may come too late" in told
    line = told.partition("of its own: ")[2].partition(" The Dragon")[0]
    moved = f'rule home "At home":\n    {line}\n'
    mended = chit("check", write(mod.replace("    forbid musters(self)\n", "") + moved))
    assert mended.stdout.strip().endswith("no mistakes found.")

"""What the fuzzer counts as reached: rules that changed a result, and pairs."""

import json
from pathlib import Path

import pytest

TOWER = Path(__file__).with_name("planted") / "tower.chit"

EFFECTS = """
game "Effects"

var bumps = 0
var tally = 0
value score: Whole = 2
value size: Whole = 2
permission may_go = bumps > 100
permission may_stay
permission may_leave
event bump:
    bumps += 1
event rest:
    tally += 1

rule adding "Changes it":
    score += 1
rule idle_zero "Adds nothing":
    score += 0
rule idle_limit "Is never met":
    score at most 9
rule idle_setting "Sets what it was":
    size = 2
rule idle_overruled "Loses to the ban":
    allow may_go
rule banning "Decides it":
    forbid may_go
rule staying "Decides it":
    forbid may_stay
rule idle_set_aside "Never counts":
    forbid may_leave
rule sparing "Sets it aside":
    exempt from idle_set_aside
rule telling "Writes in the log":
    after bump: log "Bumped"
rule idle_reaction "Writes what was there":
    before bump: tally = tally
rule idle_proceeding "Only hands it on":
    instead of bump: proceed
rule preventing "Does nothing, in place of something":
    instead of rest: tally = tally
rule ending "Only ends the game":
    whenever bumps is 3: end drawn

scenario basic:
    players 1
    play:
        while yes:
            seat(1) chooses n from [1, 2] "{score} {size} {may_go} {may_stay} {may_leave}"
            rest()
            bump()
"""

SPECIALS = """
mod "Specials" for tower

kind Fray:
    sides: list of Unit

event clash(fray):
    log "They clash"

event vanish(unit):
    log "{unit} vanishes"

rule frays "A wound is a fray":
    before wound(unit): clash(new Fray(sides = [unit]))

extend ogre:
    rule ogre_rage "It hits hard, and leaves no body":
        attack(self, _) += 1
        after die(self): vanish(self)

extend witch:
    rule witch_frailty "She is easy to hit":
        attack(_, self) += 1

Rare Unit wisp:
    attack(self, _) += 1

invariant no_wisp "The wisp never comes" = not in_play(wisp)
"""


@pytest.fixture
def fuzz(chit, tmp_path):
    return lambda *more: chit("fuzz", "--seed", 1, "--out", tmp_path / "out", *more)


def test_a_rule_is_exercised_only_if_it_changed_a_result(fuzz, write):
    game = write(EFFECTS)
    report = json.loads(fuzz(game, "--games", 1, "--json").stdout)
    idle = ["limit", "overruled", "proceeding", "reaction", "set_aside", "setting", "zero"]
    assert report["unexercised"] == [f"idle_{name}" for name in idle]
    assert report["unfired"] == ["idle_set_aside"]
    assert "Fired, but changed no result: idle_limit, " in fuzz(game, "--games", 1).stdout


def test_pairs_come_from_the_rules_and_those_not_reached_are_named(fuzz, write):
    arguments = TOWER, "--mod", write(SPECIALS), "--only", "tower", "--games", 25
    report = json.loads(fuzz(*arguments, "--json").stdout)
    missed = {(*pair["specials"], pair["target"]) for pair in report["unreached_pairs"]}
    procedures = {target for *specials, target in missed if specials == ["wisp"]}
    assert {"wound", "die", "clash"} <= procedures
    assert not {"vanish", "pay", "player_turn.action"} & procedures
    assert {("ogre", "wisp", "attack"), ("wisp", "witch", "attack")} <= missed
    assert not {("ogre", "witch", "attack"), ("ogre", "clash"), ("witch", "wound")} & missed
    assert report["pairs"] == 3 * len(procedures) + 3


def test_the_text_names_a_few_pairs(fuzz, write):
    told = fuzz(TOWER, "--mod", write(SPECIALS), "--games", 1).stdout
    assert "Pairs reached: " in told and "together on attack: " in told

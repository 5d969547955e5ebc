"""`chit check` names what can never apply, and nothing that can."""

import json

import pytest

GAME = """
game "Dead letters"

kind Soldier:
    strength: Whole = 1
    var wounds = 0
trait Mounted for Soldier
trait Armoured for Soldier
trait Winged for Soldier
kind Recruit is Soldier
kind Ghost is Soldier
Mounted Soldier rider: strength = 3
Armoured Soldier guard

value attack(soldier): Whole = 1
permission may_rest(soldier)
permission may_fly(soldier) = no
event wound(soldier):
    soldier.wounds += 1
event heal(soldier):
    soldier.wounds = 0
event haunt:
    new Ghost(strength = 0)
procedure nurse:
    heal(rider)

rule riders_ride "A rider never rests":
    forbid may_rest(mounted)

rule on_trial "The clause in question":
    {}

scenario basic:
    players 1
    play:
        wound(new Recruit(strength = 9))
"""

DEAD = {
    "attack(winged) += 1": "no `Winged` is declared, and none is ever made",
    "attack(ghost) += 1": "no `Ghost` is declared",
    "attack(mounted) += 1 when mounted is Armoured": "`Mounted` and `Armoured`",
    "attack(mounted) += 1 unless mounted is Mounted": "contradict",
    "attack(s) += 1 when s.wounds > 2 and s.wounds <= 2": "contradict",
    "attack(s) += 1 when s.wounds is 1 and (s.wounds is 2 or 0 > s.wounds)": "contradict",
    "attack(s) += 1 when s is rider and s is guard": "contradict",
    "attack(mounted) += 1 when mounted.strength > 3": "no `Mounted` passes",
    "attack(_) += 1 when no": "never true",
    "allow may_rest(mounted)": "starts as yes",
    'after heal(_): log "Better"': "no scenario ever comes to `heal`",
    "exempt armoured from riders_ride": "`riders_ride` never applies in these cases",
}
LIVE = [
    "attack(recruit) += 1",
    "attack(s) += 1 when s.strength > 3",
    "attack(mounted) += 1 when mounted.wounds > 3",
    "attack(s) += 1 when s.wounds > 2 and s.wounds <= 3",
    "attack(s) += 1 when s.wounds / 2 > 1 and s.wounds / 2 < 2",
    "attack(s) += 1 when s is Winged or s is Mounted",
    "attack(s) += 1 unless s is Winged",
    "attack(s) += 1 unless s.wounds > 2 and s.wounds < 2",
    "allow may_fly(mounted)",
    'after wound(_): log "Worse"',
    "exempt rider from riders_ride",
]


@pytest.fixture
def warnings(chit, write):
    def check(clause):
        result = chit("check", write(GAME.format(clause)), "--json")
        assert result.exit_code == 0, result.stdout
        return json.loads(result.stdout)["warnings"]

    return check


@pytest.mark.parametrize("clause", DEAD)
def test_a_clause_that_can_never_apply_is_named(warnings, clause):
    (found,) = warnings(clause)
    assert DEAD[clause] in found["message"]
    assert (found["line"], found["severity"]) == (
        GAME.lstrip().split("\n").index("    {}") + 1,
        "warning",
    )


@pytest.mark.parametrize("clause", LIVE)
def test_one_that_can_is_not(warnings, clause):
    assert warnings(clause) == []


def test_it_is_told_without_failing(chit, write):
    result = chit("check", write(GAME.format("attack(winged) += 1")))
    assert result.exit_code == 0 and "warning: This can never apply" in result.stdout
    assert "but 1 clause can never apply" in result.stdout


def test_a_modder_is_told_only_of_the_mods_clauses(chit, write):
    clause = "cf(unit) *= 2 when unit.combat > 2 and unit.combat < 2"
    mod = write(f'mod "M" for nomad-gods\nrule idle "Never":\n    {clause}\n')
    assert "but 1 clause can never apply" in chit("check", mod).output

"""`why ways` lists the callers of an event, with their exemptions."""

import pytest

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter import load

GAME = """
game "Ways"

tag panic "Rules of flight"
kind Soldier:
    var steps = 0
trait Winged for Soldier "It flies over walls":
    exempt self from walls
Winged Soldier hawk

permission may_enter(soldier)
rule walls "Nobody passes the wall":
    forbid may_enter(soldier) when soldier.steps > 3
rule tolls "Only the first step is free":
    forbid may_enter(soldier) when soldier.steps > 0 and not during march

event enter(soldier):
    soldier.steps += 1
invariant gate "Only those who may, enter"
    before enter(soldier) = may_enter(soldier)

procedure put(soldier):
    enter(soldier)
event march(soldier):
    put(soldier)
event retreat(soldier):
    enter(soldier)
procedure unused:
    enter(hawk)

rule rout "A march ends in flight":
    tagged panic
    after march(soldier): retreat(soldier)
rule headlong "Panic knows no walls":
    exempt from walls when during panic
rule forced "A retreat needs no leave":
    exempt from gate when during retreat

scenario basic:
    players 1
    play:
        seat(1) chooses n from [1, 2] "Ready?"
        march(hawk)
        retreat(hawk)
"""


@pytest.fixture
def game(write):
    return load(write(GAME)).start(seed=1)


def test_each_way_has_its_own_exemptions(game):
    answer = game.why("why ways enter", 0)
    told = {way.text: [e.text.partition(", by")[0] for e in way.parts] for way in answer.parts}
    assert answer.text == "2 ways into `enter`"
    assert told == {
        "Law `gate`": [],
        "From march, then put": ["Exempt from `tolls`"],
        "From retreat": [
            "Exempt from `gate`",
            "Exempt from `tolls`, if it comes within march",
            "Exempt from `walls`, if it comes within panic",
        ],
        "By any way": ["Exempt from `walls`"],
    }
    assert GAME.lstrip().split("\n")[answer.parts[1].source.line - 1] == "    put(soldier)"


def test_a_misspelt_event_is_refused(game):
    with pytest.raises(ChitError, match="Did you mean `enter`"):
        game.why("ways entre", 0)


def test_it_can_be_asked_of_a_save(game, chit, tmp_path):
    game.save(save := tmp_path / "game.json")
    assert "From rout" in chit("why", save, "ways", "into", "retreat").stdout

"""The fuzzer's check that a piece's name settles nothing."""

import json

import pytest

GAME = """
game "Names"

kind Camp
kind Soldier:
    strength: Whole = 1
    var camp: maybe Camp listed in soldiers
    var is_tired = no
Camp home, away
Soldier anna, bert: camp = home
Soldier carl: strength = 2, camp = home
var score = 0
var roster: list of Soldier = []

scenario basic:
    players 2
    play:
        seat(1) chooses n from [1, 2] "Ready?"
{}
        seat(1) chooses m from [1, 2] "Done?"
        end won by seat(if score > 1 then 1 else 2)
"""

SOUND = {
    "pieces that are alike": "(the first(home.soldiers - [carl])).camp = away",
    "the order of a list": "roster = all Soldier",
    "the order of the log": 'for each s in all Soldier: log "{s}"',
    "a die that counts along a list": '(the nth(all Soldier, roll(3, "Who"))).camp = away',
    "a loop that rolls": 'for each s in all Soldier: score += s.strength * roll(2, "Luck")',
    "a loop that stops in the middle": """
for each s in all Soldier:
    if s is bert: seat(1) chooses k from [1, 2] "Rest?"
    s.is_tired = yes""",
    "a while loop that stops in the middle": """
while some t in all Soldier has not t.is_tired:
    let s = the first(each t in all Soldier where not t.is_tired)
    if s is bert: seat(1) chooses k from [1, 2] "Rest?"
    s.is_tired = yes""",
    "things made in another order": """
for each s in all Soldier: new Soldier(strength = s.strength, camp = away)""",
}
UNSOUND = {
    "(the first(all Soldier)).camp = away": "`anna.camp` becomes away, or with other names is home",
    "score = (the last(home.soldiers)).strength": "`score` becomes 2, or with other names is 1",
    'seat(1) chooses s from take(all Soldier, 2) "Who?"': "what is on offer here",
    "unmake(the first(all Soldier))": "the position here",
    "if n > 0: end won by seat((the first(all Soldier)).strength)": "who wins after this",
}


@pytest.fixture
def failures(chit, write, tmp_path):
    def run(lines):
        game = write(
            GAME.format("\n".join(f"        {line}" for line in lines.strip().split("\n")))
        )
        result = chit("fuzz", game, "--seed", 1, "--games", 4, "--json", "--out", tmp_path / "out")
        return json.loads(result.stdout)["failures"]

    return run


@pytest.mark.parametrize("case", SOUND)
def test_no_false_alarm(failures, case):
    assert failures(SOUND[case]) == []


@pytest.mark.parametrize("line", UNSOUND)
def test_a_name_that_settles_something_is_found(failures, line):
    (found,) = failures(line)
    assert f"Renaming the pieces changes the outcome: {UNSOUND[line]}" in found["message"]
    assert (
        "becomes" not in found["message"]
        or found["line"] == GAME.lstrip().split("\n").index("{}") + 1
    )

"""New rules from this point on."""

import json
from textwrap import dedent

import pytest

from chitlang.interpreter import FaultError, RefusedError, load, resume

WAR = """
    game "War"
    use stacks
    Place home, field, hospital
    kind Soldier is Unit:
        power: Whole
        var wounds = 0
    Soldier anna, bert: power = 2, place = field
    var turn = 1
    option last_turn = 5
    value damage = 1
    permission may_strike(soldier)
    procedure fight(player):
        let able = each soldier in all Soldier where may_strike(soldier)
        player chooses soldier from able "Whom?"
        soldier.wounds += damage
        log "{soldier} is hit"
    sequence game_turn:
        step start:
            log "Turn {turn}"
        step battle:
            fight(seat(1))
        step rest:
            turn += 1
    scenario basic:
        players 2
        play:
            while turn <= last_turn: game_turn()
            end drawn
"""
WEATHER = """
    mod "Weather" for war
    var is_wet = no
    rule weather "It may rain":
        after game_turn.start:
            is_wet = roll(2, "Weather") is 1
"""


@pytest.fixture
def war(write):
    def rules(*changes, mods=()):
        text = dedent(WAR)
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return load(write(text, "war"), [write(mod) for mod in mods])

    return rules


def lines(game):
    return [line.text for line in game.log()]


def played(game, *ids):
    for id_ in ids:
        game.choose(id_)
    return game


def fields(game, name):
    return game.view(0)["things"][name]["fields"]


def test_weather_that_starts_on_turn_three_has_none_before_it(war, tmp_path):
    game = played(war().start(seed=1), "anna")
    game.amend(war(mods=[WEATHER]))
    played(game, "anna", "anna").save(file := tmp_path / "war.json")
    told = [line.partition(":")[0] for line in lines(resume(file)) if "hit" not in line]
    change = "The rules change from here on"
    assert told == ["Turn 1", "Turn 2", change, "Turn 3", "Weather", "Turn 4", "Weather"]
    movers = [move["by"] for move in json.loads(file.read_text())["moves"]]
    assert movers == ["1", "amendment", "1", "chance", "1", "chance"]


def test_what_is_under_way_finishes_in_its_old_text_and_calls_the_new(war):
    game = war().start(seed=1)
    game.amend(war(("is hit", "is struck"), ("damage = 1", "damage = 3")))
    assert game.finishing == ["fight"]
    played(game, "anna", "bert")
    assert [line for line in lines(game) if " is " in line] == ["anna is hit", "bert is struck"]
    assert fields(game, "anna")["wounds"] == 3 and not game.finishing


def test_old_text_survives_a_second_amendment_that_moves_every_field(war, tmp_path):
    game = war().start(seed=1)
    game.amend(war(("is hit", "is struck")))
    game.amend(war(("is hit", "falls"), ("var turn", "var aaa = 0\nvar turn")))
    game.save(file := tmp_path / "war.json")
    assert "anna is hit" in lines(again := played(resume(file), "anna"))
    assert fields(again, "anna")["wounds"] == 1


def test_the_open_decision_follows_the_new_rules(war):
    game = war().start(seed=1)
    game.amend(war(mods=['mod "M" for war\nrule spare "x":\n    forbid may_strike(anna)\n']))
    assert [option.id for option in game.decision.options] == ["bert"]
    assert "spare" in str(game.why("not anna", 0))


def test_it_adds_fields_pieces_and_steps(war):
    game = played(war().start(seed=1), "bert")
    game.amend(
        war(
            ("var wounds = 0", "var wounds = 0\n    var morale = 3"),
            ("var turn", "Soldier abel: power = 9, place = field, morale = 7\nvar turn"),
            ("    step rest:", '    step supply:\n        log "Supply"\n    step rest:'),
        )
    )
    assert (fields(game, "bert")["wounds"], fields(game, "bert")["morale"]) == (1, 3)
    assert fields(game, "field")["stack"] == ["anna", "bert", "abel"]
    assert lines(played(game, "abel", "abel")).count("Supply") == 1
    assert fields(game, "abel")["morale"] == 7


def test_fields_keep_their_values_when_their_defaults_change(war):
    game = war().start(seed=1)
    game.amend(war(("wounds = 0", "wounds = 4"), ("var turn = 1", "var turn = 3")))
    assert (fields(game, "anna")["wounds"], game.view(0)["variables"]["turn"]) == (0, 1)


@pytest.mark.parametrize(("options", "turns"), [({}, 2), ({"last_turn": 4}, 4)])
def test_an_option_follows_the_rules_unless_the_players_chose_it(war, options, turns):
    game = war().start(seed=1, options=options)
    game.amend(war(("last_turn = 5", "last_turn = 2")))
    assert played(game, *["anna"] * turns).over


def test_the_scenarios_own_play_takes_up_its_new_text(war):
    game = played(war().start(seed=1), "anna")
    game.amend(war(("end drawn", "end won by seat(2)")))
    assert played(game, *["anna"] * 4).winners == [1]


def test_things_made_in_play_carry_over(war):
    made = (
        "        while turn",
        "        let x = new Soldier(power = 6, place = home)\n        while turn",
    )
    game = war(made).start(seed=1)
    game.amend(war(made, ("power: Whole", "power: Whole\n    speed: Whole = 4")))
    assert fields(game, "soldier#3").items() >= {"power": 6, "speed": 4, "place": "home"}.items()
    assert fields(played(game, "soldier#3"), "soldier#3")["wounds"] == 1


@pytest.mark.parametrize(
    "fault",
    [
        ("value damage = 1", "value damage = round_up(1 / (turn - 1))"),
        ("+= damage", "+= round_up(1 / (turn - 1))"),
    ],
    ids=["in a rule to come", "in the one under way"],
)
def test_it_is_the_way_past_a_faulty_rule(war, fault, tmp_path):
    game = war(fault).start(seed=1)
    with pytest.raises(FaultError):
        game.choose("anna")
    game.amend(war())
    played(game, "anna").save(file := tmp_path / "war.json")
    assert fields(resume(file), "anna")["wounds"] == 1


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([("anna, bert", "anna")], "remove `bert`, which is in play"),
        ([("scenario basic", "scenario other")], "no scenario `basic`"),
        ([("players 2", "players 3")], "not for 2 players"),
        ([("step battle", "step clash")], "`game_turn.battle` is under way"),
        ([("wounds = 0", "wounds = no"), ("wounds += damage", "wounds = yes")], "is now yes or no"),
        ([("var turn", 'invariant few "x" = count(field.stack) < 2\nvar turn')], "`few` is broken"),
    ],
)
def test_what_cannot_apply_is_refused_and_changes_nothing(war, changes, reason):
    game = war().start(seed=1)
    before = game.as_text()
    with pytest.raises(RefusedError, match=reason):
        game.amend(war(*changes))
    assert game.as_text() == before


HURT = """mod "Hurt" for war
rule notice "x":
    whenever soldier.wounds > 0 for any soldier:
        log "Hurt"
"""


@pytest.mark.parametrize(
    "change",
    [
        ("notice", "renamed"),
        (
            "    whenever",
            '    whenever soldier.wounds > 9 for any soldier:\n        log "Dead"\n    whenever',
        ),
    ],
)
def test_a_whenever_that_has_fired_does_not_fire_again(war, change):
    game = played(war(mods=[HURT]).start(seed=1), "anna")
    game.amend(war(mods=[HURT.replace(*change)]))
    assert lines(played(game, "anna")).count("Hurt") == 1


def test_a_mod_that_is_dropped_takes_its_own_deck_with_it():
    game = load("five-gods", ["omens"]).start(seed=1)
    game.amend(load("five-gods"))
    assert "without “" in lines(game)[-1]


def test_a_piece_that_is_out_of_play_can_go(war):
    spare = ("var turn", "Box reserve\nUnit wagon: place = reserve\nvar turn")
    game = war(spare).start(seed=1)
    game.amend(war(("var turn", "Box reserve\nvar turn")))
    assert "reserve" not in game.view(0)["things"]


def test_it_is_undone_like_a_move_and_explained(war):
    game = played(war().start(seed=1), "anna")
    before = game.as_text()
    game.amend(war(("var turn", "var aaa = 0\nvar turn")))
    assert "Fight" in str(game.why("anna is hit", 0))
    assert "when the rules last changed" in str(game.why("anna.wounds", 0))
    game.undo()
    assert game.as_text() == before


def test_resume_from_now_adds_a_mod_to_the_saves_own_rules(war, chit, write, tmp_path):
    played(war().start(seed=1), "anna").save(file := tmp_path / "war.json", ["human"])
    (tmp_path / "war.chit").unlink()
    for text in (WEATHER, WEATHER.replace('"Weather") is', '"Sky") is')):
        result = chit("resume", file, "--mod", write(text), "--from-now", typed=["1"])
        assert result.exit_code == 0
    rolls = [line.partition(":")[0] for line in lines(resume(file)) if "rolled" in line]
    assert rolls == ["Weather", "Sky"]


@pytest.mark.parametrize(
    ("change", "decisions", "cause"),
    [
        (("damage = 1", "damage = if turn < 2 then 1 else 2"), 1, "`wounds` comes out otherwise"),
        (
            ('log "{soldier} is hit"', 'log "{soldier} is {if turn < 3 then 1 else 2}"'),
            0,
            "was: anna is hit",
        ),
        (("var turn", "Soldier abel: power = 1, place = field\nvar turn"), 3, "is saved"),
    ],
)
def test_a_replay_stops_at_the_first_result_that_differs(
    war, chit, tmp_path, change, decisions, cause
):
    played(war().start(seed=1), "anna", "bert", "anna").save(
        old := tmp_path / "old.json", ["human"]
    )
    war(change)
    result = chit(
        "resume", old, "--rules", tmp_path / "war.chit", "--save", new := tmp_path / "new.json"
    )
    assert cause in result.output
    assert resume(new).decisions == decisions

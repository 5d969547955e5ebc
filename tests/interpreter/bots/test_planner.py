"""The default opponent tries what the goals do not know."""

import json
from random import Random

import pytest

from chitlang.interpreter import load
from chitlang.interpreter.bots import answer, bot_named
from chitlang.interpreter.bulk.orders import Lineup
from chitlang.interpreter.series import Series

RACE = """game "Race"
use dice
extend Player:
    var score = 0
replace value prospects(player): Fraction = player.score / 4
goal hurry "Further is better":
    prefer steps in run by steps
event run(player):
    player chooses steps from [1, 2] "How far?"
    player.score += steps + roll(d6, "")
scenario basic "The highest score after five turns wins":
    players 2
    play:
        for each turn in 1 to 5:
            for each player in players: run(player)
        end won by highest(players, given player: player.score)
"""
OFFER = """mod "Offer" for race
var debt = 0
rule offer "The first player may strike a bargain":
    before run(player) when player is seat(1):
        player chooses "A bargain?":
            option bargain "Take it":
                {}
            default option pass "No":
                return
rule reckoning "A debt is felt at the very end":
    after run(player) when player is seat(2) and debt is not 0 and seat(2).score > 12:
        seat(1).score -= debt
"""


@pytest.fixture
def modded(tmp_path):
    def files(effect):
        (tmp_path / "race.chit").write_text(RACE)
        (mod := tmp_path / "offer.chit").write_text(OFFER.format(effect))
        return mod

    return files


@pytest.mark.parametrize(
    ("effect", "least", "most"),
    [
        ("player.score += 2", 20, 20),
        ("player.score -= 2", 0, 0),
        ("debt = -6", 18, 20),
        ("debt = 6", 0, 2),
        ("player.score += 1\n                debt = 30", 0, 2),
        ('log "Nothing happens"', 0, 0),
    ],
)
def test_it_takes_a_good_bargain_and_leaves_a_bad_one(modded, effect, least, most):
    rules, planner = load(modded(effect)), bot_named("planner")
    taken = [planner(rules.start(seed=seed), Random(seed)).id for seed in range(20)]
    assert least <= taken.count("bargain") <= most


def test_greedy_still_passes(modded):
    assert answer(bot_named("greedy"), load(modded("player.score += 2")).start()).id == "pass"


def test_both_back_ends_plan_alike(modded):
    opening = load(modded("debt = -2")).start(dice="manual")
    series = Series(opening, 3, [Lineup(("planner", "planner"), ((), ()))])
    assert all(series.in_machine(n, keeps_moves=True) == series.in_python(n) for n in range(3))


def test_both_back_ends_plan_alike_when_the_budget_runs_out(modded):
    mod = modded("debt = -2")
    mod.with_name("race.chit").write_text(RACE.replace("[1, 2]", "1 to 90"))
    series = Series(load(mod).start(dice="manual"), 3, [Lineup(("planner",) * 2, ((), ()))])
    assert all(series.in_machine(n, keeps_moves=True) == series.in_python(n) for n in range(2))


def test_among_secrets_python_plays_only_the_games_that_offer_something_new(modded):
    mod = modded("debt = -2")
    game = mod.with_name("race.chit")
    game.write_text(RACE.replace("score = 0", "score = 0 secret unless viewer is self"))
    mod.write_text(mod.read_text().replace("is seat(1):", "is seat(1) and player.score is 4:"))
    series = Series(load(mod).start(dice="manual"), 3, [Lineup(("planner",) * 2, ((), ()))])
    quick = {n: series.in_machine(n, keeps_moves=True) for n in range(20)}
    assert all(each == series.in_python(n) for n, each in quick.items() if each)
    assert {each.decisions for each in quick.values() if each} == {10}
    assert {series.in_python(n).decisions for n, each in quick.items() if not each} == {11}


def test_it_is_greedy_in_the_shipped_games():
    rules = load("tin-isle")
    assert rules.playouts(8, 1, ["planner"] * 2) == rules.playouts(8, 1, ["greedy"] * 2)


def test_sim_counts_actions_and_owns_up_to_one_that_nobody_took(chit, modded):
    def compared(effect):
        mod = modded(effect)
        game, usual = mod.with_name("race.chit"), ("--games", 10, "--seed", 1, "--workers", 1)
        return json.loads(chit("sim", game, "--compare", mod, *usual, "--json").stdout)["compare"]

    good, bad = compared("player.score += 2"), compared("player.score -= 2")
    assert bad["actions"] == {"bargain": {"offered": 50, "taken": 0}}
    assert good["actions"]["bargain"]["taken"] >= 45
    assert "nobody took `bargain`" in bad["verdict"] and "nobody" not in good["verdict"]


@pytest.mark.slow
def test_it_gives_secret_orders_with_no_goal_for_them(write):
    mods = ["secret-orders", write('mod "Untaught" for five-gods\nrepeal sealed_plans')]
    game, planner = load("five-gods", mods).start(seed=1), bot_named("planner")
    while not any("Create an army: " in line for line in map(str, game.log(None))):
        assert game.moment.decisions < 100
        game.choose(answer(planner, game))


@pytest.mark.slow
def test_it_makes_for_the_place_that_a_new_scenario_names(chit, tmp_path):
    chit("new", "mod", "nomad-gods", mod := tmp_path / "race.chit", "--start", "scenario")
    played = load(mod).playouts(20, 1, ["planner", "random"], "race")
    assert played.wins[0] >= 18


def test_a_goal_for_a_new_option_is_not_second_guessed(modded):
    mod = modded("player.score -= 2")
    mod.write_text(mod.read_text() + 'goal keen "Keen":\n    prefer bargain in offer by 1\n')
    assert answer(bot_named("planner"), load(mod).start()).id == "bargain"


MINES = """mod "Mines" for tin-isle
rule cornered "Three mines win":
    after nation_turn(nation) when every mine in {} has mine.stack is not empty:
        end won by nation.leader
"""


@pytest.mark.parametrize(
    ("written", "names"),
    [("all Mine", ["crags", "fells", "stannary"]), ("[fells]", ["fells"]), ("all Area", [])],
)
def test_the_places_that_decide_a_game_are_known_however_they_are_named(write, written, names):
    places = load(write(MINES.format(written))).engine.decisive_in("ages")
    assert [place.name for place in places] == names


def test_sim_says_which_rule_ended_the_games(chit, write):
    usual = "--games", 2, "--seed", 1, "--workers", 1, "--json"
    found = json.loads(chit("sim", write(MINES.format("[crags]")), *usual).stdout)
    assert found["endings"] == {"cornered": 2}


HUNT = """mod "Hunt" for nomad-gods
scenario hunt "Kill the khan":
    players 2
    play:
        let far = the first(each hex in all Hex where hex.is_passable and distance(hex, paps) is 12)
        for each unit in [bison_a, bison_b, bison_c]:
            unit.owner = seat(1)
            unit.place = paps
        morocanth_khan.owner = seat(2)
        morocanth_khan.place = far
        for each round in 1 to 5:
            player_turn(seat(1))
            if {}: end won by seat(1)
        end won by seat(2)
    rule rooted "He stands his ground, and nobody goes hungry":
        forbid can_retreat(_)
        forbid needs_support(_)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "test",
    [
        "not in_play(morocanth_khan)",
        "no unit in seat(2).units_on_map is Khan",
        "dead_pile.stack is not empty",
    ],
)
def test_it_hunts_the_piece_that_a_new_scenario_names(write, test):
    played = load(write(HUNT.format(test))).playouts(20, 1, ["planner", "planner"], "hunt")
    assert played.wins[0] >= 18

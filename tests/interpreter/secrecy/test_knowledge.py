"""Odds and imagined games use all that a seat could have worked out, and no more."""

from fractions import Fraction

import pytest

from chitlang.interpreter.analysis.odds import Query, of_game

BLOCKS = """
    use stacks
    Place east, west, marsh
    kind Block is Unit:
        power: Whole
        var shown = no
        var steps = 1
    Block foot: power = 2
    Block horse: power = 5
    var won = no
    value victory = won
    value guard = the (the top(east)) as Block
    rule fog "Blocks stand with their backs to seat 1":
        forbid may_see(player, block) when player is seat(1) and not block.shown
        disguise(block) = "a block"
    event battle:
        seat(1) chooses way from [1, 2] "Fight how?"
        won = {test}
    {more}
    scenario basic:
        players 2
        play:
            {setup}
            battle()
            end drawn
"""
ROLL = 'roll(6, "Die") > guard.power'
DEPLOY = [
    'seat(2) chooses picked from all Block "East?"',
    "picked.place = east",
    "for each other in all Block - [picked]: other.place = west",
]
BY_NAME = ["foot.place = east", "horse.place = west"]
LOOK = ["foot.shown = yes", 'seat(1) chooses word from [1, 2] "Seen?"', "foot.shown = no"]
GLIMPSE = ["foot.shown = yes", 'log "Power {foot.power}"', "foot.shown = no"]
WAIT = 'seat(1) chooses word from [1, 2] "Wait?"'
STEPS = 'seat(2) chooses number from 1 to 4 "How strong?"'
DRY = 'invariant dry(block) "No horse in the east" = block is not horse or block.place is not east'

# The foot is beaten on 3 to 6, and the horse on a 6.
CASES = {
    "deployed unseen": (DEPLOY, ROLL, "", Fraction(5, 12)),
    "set up by name": (BY_NAME, ROLL, "", Fraction(5, 12)),
    "told by a scout": ([*DEPLOY, 'reveal "Power {guard.power}"'], ROLL, "", Fraction(2, 3)),
    "seen and hidden again": ([*DEPLOY, *LOOK], ROLL, "", Fraction(2, 3)),
    "set up by name, and seen": ([*BY_NAME, *LOOK], ROLL, "", Fraction(2, 3)),
    "glimpsed in the opening": ([*BY_NAME, *GLIMPSE], ROLL, "", Fraction(2, 3)),
    "glimpsed within a move": ([*BY_NAME, WAIT, *GLIMPSE], ROLL, "", Fraction(2, 3)),
    "ruled out by an invariant": (BY_NAME, ROLL, DRY, Fraction(2, 3)),
    "a choice kept in a hidden thing": (
        ["foot.place = east", STEPS, "foot.steps = number"],
        "guard.steps > 3",
        "",
        Fraction(1, 4),
    ),
    "a choice that leaves a secret field as it was": (
        [STEPS, "bid = number"],
        "bid > 3",
        "var bid = 1 secret unless viewer is seat(2)",
        Fraction(1, 4),
    ),
    "a choice printed on a hidden thing": (
        [STEPS, "let made = new Block(power = number, place = east)"],
        "(the (first(each block in all Block where block not in [foot, horse]))).power > 3",
        "",
        Fraction(1, 4),
    ),
}


def at_the_battle(rules, setup, test, more=""):
    text = BLOCKS.format(setup="\n            ".join(setup), test=test, more=more)
    game = rules(text).start(seed=1)
    while game.decision.prompt != "Fight how?":
        game.choose(game.decision.options[0])
    return game


@pytest.mark.parametrize("case", CASES)
def test_exact_odds_use_just_what_the_seat_knows(rules, case):
    *parts, chance = CASES[case]
    odds = of_game(at_the_battle(rules, *parts), 0, Query(of="victory"))
    assert odds.basis.startswith("Exact")
    assert odds.outcomes["yes"] == chance


@pytest.mark.parametrize(
    ("setup", "guards"), [(DEPLOY, {"foot", "horse"}), ([*DEPLOY, *LOOK], {"foot"})]
)
def test_an_imagined_game_remembers_a_block_that_was_seen(rules, setup, guards):
    game = at_the_battle(rules, setup, ROLL)
    views = (game.imagine(0, seed).view(1) for seed in range(20))
    assert {view["things"]["east"]["fields"]["stack"][0] for view in views} == guards


@pytest.mark.parametrize(
    "setup",
    [
        [*BY_NAME, 'reveal "Power {guard.power}"'],
        [*BY_NAME, "for each n in 1 to 3000:", f"    {WAIT}", *GLIMPSE],
    ],
    ids=["told", "too long to look through"],
)
def test_what_cannot_be_recalled_is_allowed_for(rules, setup):
    odds = of_game(at_the_battle(rules, setup, ROLL), 0, Query(of="victory", samples=20))
    low, high = odds.intervals["yes"]
    assert low < 100 * 2 / 3 < high


def test_a_secret_link_keeps_a_thing_off_its_holders_list(rules):
    more = """
    extend Block:
        var escorting: maybe Place listed in escorts secret unless viewer is seat(2)
    """
    choice = ['seat(2) chooses spot from [west, marsh] "Escort?"', "horse.escorting = spot"]
    game = at_the_battle(rules, ["foot.place = east", *choice], ROLL, more)
    assert game.view(1)["things"]["west"]["fields"]["escorts"] == ["horse"]
    assert not {"west", "marsh"} & game.view(0)["things"].keys()
    imagined = (game.imagine(0, seed).view(1)["things"].keys() for seed in range(20))
    assert {"west", "marsh"} <= set().union(*imagined)


def test_why_does_not_name_an_event_that_a_hidden_things_kind_chose(rules):
    more = """
    event charge:
        clatter()
    event plod:
        clatter()
    event clatter:
        log "Noise"
    """
    setup = [*DEPLOY, "if picked.power > 2: charge()", "else: plod()"]
    game = at_the_battle(rules, setup, ROLL, more)
    assert "plod" in str(game.why("Noise", 1))
    assert "plod" not in str(game.why("Noise", 0))

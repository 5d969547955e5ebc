"""The computer players."""

from random import Random

import pytest

from chitlang.interpreter import load
from chitlang.interpreter.bots import answer, bot_named
from chitlang.interpreter.bulk import machines, tree

GREEDY = bot_named("greedy")
PICKING = """
    procedure pick(player):
        player chooses number from 1 to 5 "Which?" default 2
        if number is 4: end won by player
    scenario basic:
        players 2
        play: pick(seat(1))
"""
GOAL = """
    goal middling "Near three":
        prefer number in pick by 10 - (number - 3) * (number - 3)
"""


def choices(bot, game, tries=12):
    return {bot(game, Random(seed)).id for seed in range(tries)}


def test_greedy_follows_the_goals(rules):
    assert choices(GREEDY, rules(PICKING + GOAL).start()) == {"3"}


def test_where_goals_are_silent_it_takes_the_default(rules):
    assert choices(GREEDY, rules(PICKING + GOAL.rstrip() + " when player.seat is 2").start()) == {
        "2"
    }


def test_with_no_goals_it_takes_a_win(rules):
    assert choices(GREEDY, rules(PICKING).start()) == {"4"}


def test_a_mod_adds_to_the_goals_or_replaces_them(rules):
    more = 'mod "M" for game\ngoal high "High":\n    prefer number in pick by 9 * number'
    other = 'mod "M" for game\nreplace goal middling "Low":\n    prefer number in pick by -number'
    assert choices(GREEDY, rules(PICKING + GOAL, more).start()) == {"5"}
    assert choices(GREEDY, rules(PICKING + GOAL, other).start()) == {"1"}


def test_a_goal_lapses_when_a_mod_rewrites_its_decision(rules):
    mod = """
        mod "Words" for game
        replace procedure pick(player):
            player chooses number from ["one", "two"] "Which?" default "two"
    """
    assert choices(GREEDY, rules(PICKING + GOAL, mod).start()) == {"two"}


def test_search_overrules_a_goal_that_loses(rules):
    assert choices(bot_named("search:200"), rules(PICKING + GOAL).start(), 3) == {"4"}


CHEATING = {
    "a hidden piece": """
        kind Cup is Place
        Cup left, right
        kind Pea:
            worth: Whole
            var cup: maybe Cup listed in peas
        Pea gold: worth = 1
        Pea lead: worth = 0
        rule covered "Nobody sees the peas":
            forbid may_see(_, pea)
        procedure guess(player):
            gold.cup = draw(all Cup, "")
            lead.cup = the first(all Cup - [the gold.cup])
            player chooses cup from all Cup "Which?"
            if cup is gold.cup: end won by player
        goal peek "Look under the cups":
            prefer cup in guess by total(pea.worth for each pea in cup.peas)
    """,
    "a secret field": """
        var number = 0 secret
        procedure guess(player):
            number = roll(2, "")
            player chooses said from [1, 2] "Which?"
            if said is number: end won by player
        goal peek "Read the number":
            prefer said in guess by 1 when said is number
    """,
    "a coming die": """
        procedure guess(player):
            player chooses said from [1, 2] "Which?"
            if said is roll(2, "The die"): end won by player
    """,
}


@pytest.mark.parametrize("bot", ["greedy", "search:30"])
@pytest.mark.parametrize("secret", CHEATING)
def test_a_choice_does_not_depend_on_what_the_bot_cannot_know(rules, bot, secret):
    scenario = "scenario basic:\n            players 2\n            play: guess(seat(1))"
    loaded, picks, wins = rules(CHEATING[secret].rstrip() + f"\n        {scenario}"), set(), set()
    for seed in range(12):
        game = loaded.start(seed=seed)
        picks.add(pick := bot_named(bot)(game, Random(1)).id)
        game.choose(pick)
        wins.add(bool(game.winners))
    assert (len(picks), wins) == (1, {True, False})


@pytest.mark.parametrize("seat", [0, 1])
def test_search_never_loses_at_tic_tac_toe(seat):
    """Against every possible reply, from openings that cover the rest by symmetry."""
    search, waiting, seen = (
        bot_named("search", timed=False),
        [load("tic-tac-toe").start(seed=1)],
        set(),
    )
    while waiting:
        game = waiting.pop()
        assert game.winners in ([], [seat])
        if game.over or game.digest() in seen:
            continue
        seen.add(game.digest())
        replies = game.decision.options
        if game.decision.player == seat:
            replies = [answer(search, game)]
        elif not game.decisions:
            replies = ["a1", "a2", "b2"]
        for reply in replies:
            waiting.append(game.clone())
            waiting[-1].choose(reply)


@pytest.mark.parametrize(
    ("name", "scenario", "players"),
    [("nomad-gods", "basic", 2), ("five-gods", "basic", 5), ("kralorela", "history", 4)],
)
def test_greedy_beats_random_seats(name, scenario, players):
    game = load(name).start(scenario, players, seed=1)
    while not game.over:
        game.choose(answer(bot_named("random") if game.decision.player else GREEDY, game))
    assert game.winners == [0]


def test_a_win_is_seen_through_forced_choices(rules):
    forced = 'player chooses _ from [1] "Sure?"\n        if number is 4'
    loaded = rules(PICKING.replace("if number is 4", forced))
    assert choices(GREEDY, loaded.start()) == {"4"}
    assert loaded.playouts(20, seed=1, seats=["greedy", "random"]).wins == [20, 0]


RACE = """
    var number = 0 secret
    procedure pick(player):
        number = roll(2, "")
        player chooses pick from 1 to 5 "Which?"
        if pick is {}: end won by player
        end won by seat(2)
    goal middling "Near three":
        prefer pick in pick by 10 - (pick - 3) * (pick - 3)
    scenario basic:
        players 2
        play: pick(seat(1))
"""


@pytest.mark.parametrize(("winning", "is_cut_short"), [(3, True), (4, False)])
def test_a_race_stops_once_the_goals_choice_leads(rules, monkeypatch, winning, is_cut_short):
    game, asked, grown = rules(RACE.format(winning)).start(seed=1), [], tree.grown
    monkeypatch.setattr(machines, "obstacle", lambda *_: "Counted here")
    monkeypatch.setattr(tree, "grown", lambda *given: asked.append(given[-1]) or grown(*given))
    assert bot_named("search:600")(game, Random(1)).id == str(winning)
    assert (sum(asked) < 100) is is_cut_short

"""The twin-game check: over generated games it finds nothing, and it does find what is planted."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from marks import slow_if
from programs import seeded
from secret_games import secret_games

from chitlang.interpreter import load
from chitlang.interpreter.runtime.position import digest
from chitlang.interpreter.testing.fuzzing.leaks import leak_from_deal, leak_from_moves


def first_leak(rules, seed):
    game, random = rules.start(seed=seed), Random(seed)
    while True:
        leak = leak_from_moves(game, random, True) or leak_from_deal(game, random, True)
        if leak or game.over:
            return leak
        game.choose(random.choice(game.decision.options))


@pytest.mark.parametrize("games", [slow_if(n > 10, n, str(n)) for n in (3, 80)])
def test_generated_games_keep_their_secrets(write, games):
    @seeded(games)
    @given(secret_games(), st.integers(0, 99))
    def check(text, seed):
        leak = first_leak(load(write(text)), seed)
        assert not leak, str(leak)

    check()


GAME = """
    use hands
    extend Card:
        rank: Whole
    Pile heap
    Deck deck: discards = heap
    table of Card:
        | name  | rank | pile |
        | jack  | 1    | deck |
        | queen | 2    | deck |
        | king  | 3    | deck |
    var omen = 0 secret
    extend Player:
        var mood = 0
    value held = the first(seat(2).hand)
    scenario basic:
        players 2
        play:
            omen = roll(2, "")
            deal_to(seat(2), deck)
            {}
            seat(1) chooses word from ["a", "b"] "Last?"
"""
PLANTED = {
    'log "It is a {held.rank}"': "this line of the log",
    'log "The omen is {omen}"': "this line of the log",
    'seat(1) chooses n from 1 to held.rank + 1 "How many?"': "what is asked here",
    'seat(1) chooses n from [1, 2] "Which?" default omen': "what is asked here",
}


@pytest.mark.parametrize("line", PLANTED)
def test_a_leak_is_found_from_the_opening_deal_on(rules, line):
    loaded = rules(GAME.format(line))
    leak = next(filter(None, (first_leak(loaded, seed) for seed in range(20))))
    assert leak.message.startswith(f"A secret leaks: {PLANTED[line]}")


@pytest.mark.parametrize(
    "line",
    [
        'reveal "It is a {held.rank}, under {omen}"',
        'if held.rank > 1: log "A bluff?"\n            else: log "A bluff?"',
        "if omen is 1: seat(1).mood = 1\n            else: seat(1).mood = 1",
    ],
)
def test_what_is_revealed_or_well_hidden_is_no_leak(rules, line):
    loaded = rules(GAME.format(line))
    assert not any(first_leak(loaded, seed) for seed in range(10))


def test_why_does_not_call_a_bluff(rules):
    loaded = rules(GAME.format('if held.rank > 1: log "Hm"\n            else: log "Hm"'))
    games = [loaded.start(seed=seed) for seed in range(10)]
    assert len({game.why("Hm", None) for game in games}) == 2
    assert len({game.why("Hm", 0) for game in games}) == 1


@pytest.mark.parametrize(
    ("name", "sabotage", "part"),
    [
        ("game.Game.imagine", lambda game, seat, seed: game, "an imagined game"),
        ("testing.fuzzing.shown.of_game", lambda game, *rest: game.digest(), "the odds"),
        ("game.Game.taken_back", lambda game, seats, is_alone: game.digest(), "may be undone"),
        ("testing.fuzzing.shown.why_line", lambda at, *line: digest(at.state), "for this line"),
        ("game.Game.why", lambda game, question, seat: game.digest(), "the answer to `why"),
    ],
)
def test_a_leak_of_our_own_is_found(rules, monkeypatch, name, sabotage, part):
    monkeypatch.setattr(f"chitlang.interpreter.{name}", sabotage)
    loaded = rules(GAME.format('log "Dealt"'))
    assert part in next(filter(None, (first_leak(loaded, seed) for seed in range(20)))).message

"""Intervals cover odds that are known, as often as they claim to."""

import re
from fractions import Fraction
from math import comb
from random import Random

import pytest

from chitlang.interpreter.analysis import sampling
from chitlang.interpreter.analysis.estimates import Tally
from chitlang.interpreter.analysis.intervals import at_least, at_most
from chitlang.interpreter.analysis.odds import Query, of_game
from chitlang.interpreter.secrecy import worlds

# With an edge of 1, which is one secret in four, half the dice win.
ASSAULT = """
    var edge = 0 secret
    var is_won = no
    value victory = is_won
    event assault:
        is_won = roll(6, "Assault") > 3 and edge is 1
    scenario basic:
        players 2
        play:
            edge = roll(4, "")
            if seat(1) agrees "Attack?": assault()
"""


def test_hits_and_misses_get_clopper_and_pearsons_interval():
    """At each end, what was seen or anything further out has odds of 2.5%."""
    low, high = at_least([1] * 3, 10), at_most([1] * 3, 10)

    def up_to(hits, odds):
        return sum(comb(10, n) * odds**n * (1 - odds) ** (10 - n) for n in range(hits + 1))

    assert (1 - up_to(2, low), up_to(3, high)) == pytest.approx((0.025, 0.025), abs=1e-4)


def test_four_guesses_that_agree_count_as_four():
    assert at_least([1] * 4, 4) == pytest.approx(0.025 ** (1 / 4), abs=1e-4)
    assert at_least([0.5] * 4, 4) == pytest.approx(0.025 ** (1 / 4) / 2, abs=1e-4)


@pytest.mark.parametrize("batches", [4, 11, 50])
@pytest.mark.parametrize(
    "shares",
    [
        [1, 1, 1, 1, 1, 0],
        [0.5, 0, 0, 0],
        [0.9] * 19 + [0],
        [0.1, 0.2, 0.3, 0.4, 1],
        [0.02] * 30 + [0.3] * 5 + [1],
    ],
)
def test_batches_of_any_shape_are_covered(shares, batches):
    random, truth, runs = Random(1), sum(shares) / len(shares), 200
    drawn = (random.choices(shares, k=batches) for _ in range(runs))
    covered = sum(at_least(each, batches) <= truth <= at_most(each, batches) for each in drawn)
    assert covered >= 0.95 * runs


@pytest.mark.parametrize("sides", [3, 10, 30, 100, 300])
def test_all_that_was_never_seen_is_covered(sides):
    random, runs, covered = Random(1), 100, 0
    for _ in range(runs):
        faces = [random.randrange(sides) for _ in range(40)]
        bound = Tally([{face: 1} for face in faces]).anything_else()
        covered += 100 * (1 - len(set(faces)) / sides) <= bound
    assert covered >= 0.95 * runs


@pytest.mark.parametrize(
    ("is_listed", "asked"),
    [
        (True, {"samples": 30, "steps": 10**6, "most_positions": 1}),
        (False, {"samples": 4}),
        (False, {"samples": 40, "steps": 60_000}),
        (False, {"samples": 40, "steps": 3_000}),
    ],
)
def test_the_odds_of_a_game_are_covered(rules, monkeypatch, is_listed, asked):
    if not is_listed:
        monkeypatch.setattr(worlds, "possible_worlds", lambda moment, seat: None)
    second_die = ASSAULT.replace("and edge is 1", 'and edge is 1 and roll(2, "More") > 0')
    game, runs, covered = rules(second_die).start(seed=1), 60, 0
    for seed in range(runs):
        found = of_game(game, 0, Query(of="victory", seed=seed, **asked), game.decision.options[0])
        low, high = found.intervals.get("yes", (0, found.anything_else))
        assert found.samples
        covered += low <= 12.5 <= high
    assert covered >= 0.95 * runs


def test_many_guesses_give_a_narrow_interval(rules, monkeypatch):
    game = rules(ASSAULT).start(seed=1)
    asked = game, 0, Query(of="victory"), game.decision.options[0]
    assert of_game(*asked).outcomes["yes"] == Fraction(1, 8)
    monkeypatch.setattr(worlds, "possible_worlds", lambda moment, seat: None)
    low, high = (found := of_game(*asked)).intervals["yes"]
    assert low < 12.5 < high < low + 10
    assert "in 200 guesses at what is hidden." in found.method


@pytest.mark.parametrize(("test", "truth"), [("edge > 0", 50), ("edge is 1", 12.5)])
def test_a_costly_battle_is_solved_again_only_if_a_secret_bears_on_it(
    rules, monkeypatch, test, truth
):
    monkeypatch.setattr(worlds, "possible_worlds", lambda moment, seat: None)
    monkeypatch.setattr(sampling, "_WORTH_PAIRING", 0)
    game = rules(ASSAULT.replace("edge is 1", test)).start(seed=1)
    found = of_game(game, 0, Query(of="victory", samples=200), game.decision.options[0])
    low, high = found.intervals["yes"]
    assert low < truth < high < low + 10
    assert ("deals solved" in found.method) is (truth != 50)


CARDS = """
    use hands
    extend Card:
        rank: Whole
    Pile heap
    Deck deck: discards = heap
    {cards}
    var is_won = no
    value victory = is_won
    event trick:
        seat(1) chooses way from [1, 2] "Lead?"
        is_won = some card in seat(2).hand has card.rank <= 4
    scenario basic:
        players 3
        play:
            for each round in 1 to 6:
                for each player in players: deal_to(player, deck)
            for each round in 1 to 2:
                seat(2) chooses card from seat(2).hand "Play?"
                play_card(card, heap)
            {learning}
            trick()
""".replace("{cards}", "\n    ".join(f"Card c{n}: rank = {n}, pile = deck" for n in range(1, 25)))
PASSED = """let gift = the first(highest(seat(1).hand, given card: -card.rank))
            gift.pile = nothing
            gift.holder = seat(2)"""
FAILS_TO_FOLLOW = """let low = each card in seat(2).hand where card.rank <= 4
            seat(2) chooses last from (if low is empty then seat(2).hand else low) "Follow?"
            play_card(last, heap)"""


@pytest.mark.slow
@pytest.mark.parametrize(("learning", "truth"), [(PASSED, 100), (FAILS_TO_FOLLOW, 0)])
def test_what_was_learned_in_play_is_covered(rules, learning, truth):
    """Seat 1 has passed a low card to seat 2, or has seen that seat 2 had none to play."""
    loaded, tried = rules(CARDS.replace("{learning}", learning)), 0
    for seed in range(8):
        game = loaded.start(seed=seed)
        had_low = (
            "c1" in (hand := game.view(0)["things"]["player_1"]["fields"]["hand"]) or "c2" in hand
        )
        while game.decision.prompt != "Lead?":
            game.choose(game.decision.options[0])
        followed = re.search(r"\bC[1-4]$", game.log(0)[-1].text)
        if had_low if truth else not followed:
            found = of_game(game, 0, Query(of="victory", samples=30))
            low, high = found.intervals.get("yes", (0, found.anything_else))
            assert low <= truth <= high < low + 40
            tried += 1
    assert tried > 1

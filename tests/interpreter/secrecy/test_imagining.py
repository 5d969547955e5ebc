"""An imagined game keeps all that a seat knows, and nothing that it does not."""

from collections import Counter
from fractions import Fraction

import pytest
from playouts import play_on, toward_the_paps

from chitlang.interpreter import load
from chitlang.interpreter.secrecy.worlds import possible_worlds


def played(loaded, *answers, **given):
    game = loaded.start(seed=1, **given)
    for answer in answers:
        game.choose(answer)
    return game


def endings(game, tries=40):
    """The last line that seat 1 reads, in each of some imagined games played out."""
    found = Counter()
    for seed in range(tries):
        imagined = game.imagine(0, seed)
        assert (imagined.view(0), imagined.log(0)) == (game.view(0), game.log(0))
        while not imagined.over:
            imagined.choose(imagined.decision.options[0])
        found[imagined.log(0)[-1].text] += 1
    return found


AIM = """
    extend Player:
        var aim: Whole = 0 secret unless viewer is self
        var bid: Whole = 0 secret unless viewer is self
    scenario basic:
        players 2
        option rounds "Rounds" = 3
        option is_open "Bids are shown" = no
        play:
            seat(2) secretly chooses picked from 1 to 4 "Your aim?"
            seat(2).aim = picked
            for each round in 1 to rounds:
                seat(1) chooses word from ["a", "b"] "Move?"
                seat(2) secretly chooses amount from 1 to 9 "Bid?"
                seat(2).bid = amount
                if is_open: reveal "The bid was {amount}"
            seat(1) chooses guess from ["x", "y"] "Guess?"
            reveal "{picked} {seat(2).aim}"
"""


@pytest.mark.parametrize(("rounds", "is_open"), [(8, False), (8, True), (150, False), (150, True)])
def test_a_secret_is_redealt_however_old(rules, rounds, is_open):
    game = played(rules(AIM), 3, *["a", 2] * rounds, options={"rounds": rounds, "is_open": is_open})
    assert set(endings(game, 16)) == {"1 1", "2 2", "3 3", "4 4"}


@pytest.mark.slow
def test_a_secret_is_redealt_beyond_the_effort_allowed(rules):
    game = played(rules(AIM), 3, *["a", 2] * 2500, options={"rounds": 2500, "is_open": True})
    assert len(endings(game, 6)) > 1


def test_what_is_imagined_owes_nothing_to_the_truth(rules):
    one, other = (played(rules(AIM), aim, *["a", aim] * 3) for aim in (1, 4))
    assert all(one.imagine(0, n).digest() == other.imagine(0, n).digest() for n in range(5))


SUMS = """
    var first_bid = 0 secret
    var second_bid = 0 secret
    scenario basic:
        players 3
        play:
            seat(2) {} chooses one from 1 to 4 "Bid?"
            seat(3) {} chooses other from 1 to 4 "Bid?"
            first_bid = one
            second_bid = other
            reveal "Together they bid {{one + other}}"
            seat(1) chooses word from ["a", "b"] "Move?"
            reveal "{{first_bid}} {{second_bid}}"
"""


def test_secrets_are_redealt_together_to_fit_a_clue(rules):
    game = played(rules(SUMS.format("secretly", "secretly")), 1, 3)
    assert set(endings(game)) == {"1 3", "2 2", "3 1"}
    assert [odds for _, odds in possible_worlds(game.moment, 0)] == [Fraction(1, 3)] * 3
    assert len(possible_worlds(game.moment, 1)) == 1


def test_an_ordinary_choice_that_goes_into_a_secret_field_is_redealt(rules):
    loaded = rules("""
        var plan = 0 secret
        scenario basic:
            players 2
            play:
                seat(2) chooses tens from [10, 20] "Tens?"
                seat(2) chooses ones from [1, 2] "Ones?"
                plan = tens + ones
                seat(1) chooses word from ["a", "b"] "Move?"
                reveal "{plan}"
    """)
    assert set(endings(played(loaded, 20, 1))) == {"11", "12", "21", "22"}


FACE_DOWN = """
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
        | ace   | 4    | deck |
    kind Bid:
        card: Card
    kind Wager:
        bid: Bid
    scenario basic:
        players 2
        play:
            {}
            seat(2) chooses card from seat(2).hand "Bid which, face down?"
            let rank = card.rank
            let wager = new Wager(bid = new Bid(card = card))
            seat(1) chooses word from ["call", "fold"] "Call?"
            reveal "{}"
"""
GIVEN = """for each given_card in all Card:
                given_card.pile = nothing
                given_card.holder = seat(2)"""
DEALT = "for each n in [1, 2, 2]: deal_to(seat(n), deck)"


@pytest.mark.parametrize("told", ["{wager.bid.card.rank}", "{rank}"])
@pytest.mark.parametrize("deal", [GIVEN, DEALT])
def test_a_face_down_card_is_redealt_wherever_it_is_held(rules, deal, told):
    game = rules(FACE_DOWN.format(deal, told)).start(dice="manual")
    while game.chance:
        game.choose(game.chance.outcomes[-1])
    game.choose(game.decision.options[0])
    # The last by name is the queen, which seat 1 draws.
    assert set(endings(game)) == ({"1", "2", "3", "4"} if deal is GIVEN else {"1", "3", "4"})


def test_the_worlds_of_a_deal_are_weighed_exactly(rules):
    game = rules(FACE_DOWN.format(DEALT, "")).start(seed=1)
    game.choose(game.decision.options[0])
    assert [odds for _, odds in possible_worlds(game.moment, 0)] == [Fraction(1, 6)] * 6


def test_blocks_of_different_kinds_change_places_though_a_rule_holds_them(rules):
    game = rules("""
        use stacks
        Place east, west
        kind Bomb is Unit:
            blast: Whole = 3
        Bomb bomb: place = east
        Unit scout: place = west
        rule fog "Units are face down":
            forbid may_see(_, unit)
        scenario basic:
            players 2
            play:
                seat(1) chooses target from all Unit "Attack which?"
                reveal "{if target is Bomb then target.blast else 0}"
    """).start()
    assert set(endings(game)) == {"0", "3"}


def test_an_imagined_game_is_no_way_round_for_another_seat(rules):
    imagined = played(rules(AIM), 3).imagine(1, 0)
    assert "aim" in imagined.view(1)["things"]["player_2"]["fields"]
    assert imagined.imagine(0, 0).why("player_2.aim", None).text.endswith("is 0")


def test_an_imagined_game_of_nomad_gods_looks_the_same_and_plays_on():
    game = play_on(load("nomad-gods").start(seed=4, players=3), 4, toward_the_paps, decisions=200)
    seat = game.decision.player
    imagined = [game.imagine(seat, seed) for seed in range(4)]
    assert all(
        (each.view(seat), each.log(seat)) == (game.view(seat), game.log(seat)) for each in imagined
    )
    assert len({each.digest() for each in imagined}) > 1
    assert play_on(imagined[0], 1).over

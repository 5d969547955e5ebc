"""Decisions that are open at once."""

from itertools import permutations
from random import Random

import pytest

from chitlang.interpreter import FaultError, RulesError, load, resume
from chitlang.interpreter.analysis.odds import Query, of_game
from chitlang.interpreter.bots import answer, bot_named

BIDS = """
    extend Player:
        var bids: list of Whole = []
    var most = 3
    value victory = total(seat(1).bids) > total(seat(2).bids)
    procedure auction:
        for each player in players at once:
            for each n in 1 to 2:
                player chooses bid from 1 to most "Bid {n}?"
                player.bids += [bid]
                log "{player} bids {bid}"
        roll(6, "Tie")
    scenario basic:
        players 2 to 3
        play:
            auction()
            seat(1) chooses n from [1, 2] "Again?"
            auction()
"""


def bid(game, seat, amount):
    game.choose(next(o for o in game.decision_of(seat).options if o.id == str(amount)))


def shown(game, seat):
    return game.view(seat), game.log(seat)


def test_the_result_is_the_same_in_any_order(rules, tmp_path):
    loaded, results = rules(BIDS), set()
    for order in set(permutations([0, 0, 1, 1, 2, 2])):
        game = loaded.start(players=3, seed=1)
        for seat in order:
            bid(game, seat, seat + 1)
        results.add((game.digest(), game.decisions, *game.log()))
    assert len(results) == 1
    assert [line.text[-1] for line in game.log()[:6]] == list("112233")


def test_each_sees_their_own_orders_and_nothing_of_the_others(rules):
    game = rules(BIDS).start(players=3, seed=1)
    assert [each.player for each in game.open_decisions] == [0, 1, 2]
    others = [(shown(game, s), s is None or game.imagine(s, 1).digest()) for s in (0, 2, None)]
    for amount in (3, 2):
        bid(game, 1, amount)
        assert [
            (shown(game, s), s is None or game.imagine(s, 1).digest()) for s in (0, 2, None)
        ] == others
    assert game.view(1)["things"]["player_2"]["fields"]["bids"] == [3, 2]
    assert [each.player for each in game.open_decisions] == [0, 2]
    assert "Auction" in str(game.why("bids", 1))


def test_odds_take_no_account_of_an_answer_that_is_waiting(rules):
    game = rules(BIDS).start(seed=1)
    bid(game, 1, 3)
    bid(game, 1, 3)
    bid(game, 0, 3)
    # With a 3 and a 1, three of the nine pairs of bids are lower.
    found = of_game(
        game, 0, Query(policy="random", of="victory", through="auction"), game.decision.options[0]
    )
    assert found.outcomes["yes"] * 3 == 1


def test_undo_and_saves_keep_the_order_of_answering(rules, tmp_path):
    game, digests = rules(BIDS).start(seed=1), []
    for seat in (1, 0, 1, 0):
        digests.append(game.digest())
        bid(game, seat, 2)
        game.save(file := tmp_path / "game.json")
        assert resume(file).digest() == game.digest()
    game = resume(file)
    while digests:
        game.undo()
        assert game.digest() == digests.pop()
    assert not game.can_undo


def test_a_person_takes_back_their_own_order_until_all_are_in(rules):
    game = rules(BIDS).start(seed=1)
    bid(game, 0, 1)
    bid(game, 1, 2)
    earlier = game.taken_back([0], is_alone=False)
    assert [each.prompt for each in earlier.open_decisions] == ["Bid 1?", "Bid 2?"]
    assert not earlier.may_take_back([0], is_alone=False)
    bid(game, 1, 2)
    bid(game, 0, 1)
    assert not any(game.may_take_back([seat], is_alone=False) for seat in (0, 1))
    assert game.taken_back([0], is_alone=True).decision.prompt == "Bid 2?"


def test_an_edit_keeps_the_orders_given_and_asks_again_for_any_ruled_out(rules, tmp_path):
    game = rules(BIDS).start(seed=1)
    bid(game, 1, 3)
    bid(game, 0, 1)
    before = game.digest()
    game.referee("most = 2")
    assert [(d.prompt, len(d.options)) for d in game.open_decisions] == [
        ("Bid 2?", 2),
        ("Bid 1?", 2),
    ]
    bid(game, 1, 2)
    game.save(file := tmp_path / "game.json")
    again = resume(file)
    assert again.digest() == game.digest()
    again.undo(), again.undo()
    assert again.digest() == before


def test_a_block_that_an_amendment_removes_still_finishes(rules):
    game = rules(BIDS).start(seed=1)
    game.amend(rules(BIDS.replace(" at once", "")))
    for seat in (1, 1, 0, 0):
        bid(game, seat, 1)
    assert game.decision.prompt == "Again?"


def test_undo_turn_leaves_the_others_orders(rules):
    game = rules(BIDS).start(players=3, seed=1)
    for seat in (2, 0, 2):
        bid(game, seat, 1)
    assert [d.prompt for d in game.before_turn([2]).open_decisions] == [
        "Bid 2?",
        "Bid 1?",
        "Bid 1?",
    ]


def test_each_part_can_choose_among_things_that_it_made(rules):
    game = rules(
        """
        kind Army:
            var owner: maybe Player listed in armies
        scenario basic:
            players 2
            play:
                for each player in players at once:
                    for each n in 1 to 2: new Army(owner = player)
                    player chooses army from player.armies "Disband which?"
                    unmake(army)
        """
    ).start(seed=1)
    game.choose("army#3")
    game.choose("army#4")
    assert game.over and {"army#4", "army#5"} < game.view(0)["things"].keys()


def test_the_fuzzer_takes_no_plain_field_for_a_leak(write, chit):
    assert chit("fuzz", write(BIDS), "--seed", 1, "--games", 5).exit_code == 0


def test_an_answer_that_an_earlier_part_rules_out_is_asked_for_again(rules, tmp_path):
    game = rules(
        BIDS.replace("player.bids += [bid]", "most -= 1").replace("1 to 2:", "[1]:")
    ).start(seed=1)
    bid(game, 1, 3)
    bid(game, 0, 1)
    assert (game.decision.player, len(game.decision.options)) == (1, 2)
    bid(game, 1, 2)
    game.save(file := tmp_path / "game.json")
    assert resume(file).digest() == game.digest()


def test_computer_players_do_not_all_draw_alike(rules):
    loaded, bot, same = rules(BIDS), bot_named("random"), 0
    for seed in range(30):
        game = loaded.start(seed=seed)
        same += len({answer(bot, game.for_seat(seat)).id for seat in (0, 1)}) == 1
    assert same < 20


@pytest.mark.parametrize(
    ("line", "error", "cause"),
    [
        ('roll(6, "")', FaultError, "Chance within"),
        ('seat(2) chooses x from [1, 2] "?"', FaultError, "Another player"),
        ("auction()", FaultError, "`at once` within"),
        ("if n is 1: return", RulesError, "Cannot leave"),
    ],
)
def test_a_part_waits_on_its_own_player_alone(rules, line, error, cause):
    with pytest.raises(error, match=cause):
        rules(BIDS.replace("player.bids += [bid]", line)).start(seed=1).choose(1)


def test_secret_orders_come_to_the_same_in_any_order():
    loaded, ends = load("five-gods", ["secret-orders"]), set()
    for order in range(3):
        game, most = loaded.start(seed=2), 0
        choices, random = [Random(seat) for seat in range(5)], Random(order)
        while sum(" orders: " in line.text for line in game.log()) < 15:
            most = max(most, len(game.open_decisions))
            decision = random.choice(game.open_decisions) if order else game.decision
            game.choose(choices[decision.player].choice(decision.options))
        ends.add((game.digest(), most, *(tuple(game.log(seat)) for seat in range(5))))
    assert len(ends) == 1 and most == 5

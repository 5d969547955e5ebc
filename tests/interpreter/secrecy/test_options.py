"""Options, lots and lists show a seat nothing of which hidden thing is which."""

from collections import Counter

import pytest

BLOCKS = """
    use stacks
    Place east, west
    Unit bomb, knight, scout
    var is_found = no
    rule fog "Only the knight is face up":
        forbid may_see(player, unit) when player is seat(1) and unit is not knight and not is_found
    scenario basic:
        players 2
        play:
            let is_east = chance(1/2, "")
            bomb.place = if is_east then east else west
            scout.place = if is_east then west else east
            {}
                is_found = yes
                log "It was {{target}}"
"""
PICKS = [
    'seat(1) chooses target from all Unit "Which?" shown as "{target} in {target.place}"'
    " default bomb\n            if yes:",
    'seat(1) chooses target from all Unit "Which?"\n            if yes:',
    'seat(1) chooses "Which of {all Unit}?":\n              default option hit "{target.place}"'
    " for each target in all Unit:",
    'seat(1) chooses target from ([unit, knight] for each unit in [bomb, scout]) "Which?"'
    "\n            if yes:",
]


def both_ways(loaded):
    games = [loaded.start(dice="manual") for _ in range(2)]
    for game, outcome in zip(games, ("yes", "no"), strict=True):
        game.choose(outcome)
    return games


@pytest.mark.parametrize("pick", PICKS)
def test_hidden_options_go_by_where_they_lie(rules, pick):
    one, other = both_ways(rules(BLOCKS.format(pick)))
    assert one.view(0) == other.view(0)
    assert one.decision.default == other.decision.default
    for game in (one, other):
        game.choose(next(each for each in game.decision.options if "hidden" in each.id))
    assert "bomb" in one.log(0)[-1].text
    assert "scout" in other.log(0)[-1].text


@pytest.mark.parametrize(
    "pick",
    [
        'seat(1) chooses place from (unit.place for each unit in all Unit) "Where?"'
        " default bomb.place",
        'let known = distinct(manned)\n            seat(1) chooses place from known "Where?"',
        'let place = the first(pick_exactly(seat(1), "Where?", manned, 1))',
    ],
)
def test_nor_do_the_places_of_hidden_things_come_in_their_order(rules, pick):
    pick += "\n            for each target in place.stack:"
    manned = "\n    use choices\n    value manned = unit.place for each unit in all Unit"
    one, other = both_ways(rules(manned + BLOCKS.format(pick)))
    assert one.view(0) == other.view(0)
    assert one.decision.default == other.decision.default


def test_any_other_order_of_places_is_kept(rules):
    pick = 'seat(1) chooses place from [west, east] "Where?"'
    pick += "\n            for each target in place.stack:"
    game = rules(BLOCKS.format(pick)).start()
    assert [option.id for option in game.decision.options] == ["west", "east"]


HAND = """
    use hands
    Card ace, king, queen, two
    var is_king_shown = no
    var row: list of Card = []
    rule face_up "The king may be shown":
        exempt card from close_to_the_chest when is_king_shown and card is king
    scenario basic:
        players 2
        play:
            for each card in all Card:
                card.holder = seat(2)
            {}
"""
TAKE = '\n                taken.holder = seat(1)\n            log "{seat(1).hand}"'


@pytest.mark.parametrize(
    ("choice", "results"),
    [
        ('seat(1) chooses taken from seat(2).hand "Which?"\n            if yes:', 4),
        (
            'seat(1) chooses "?":\n              option take "{taken}" for each taken in all Card:',
            4,
        ),
        (
            'seat(1) chooses pair from [take(all Card, 2), drop(all Card, 2)] "Which two?"'
            "\n            for each taken in pair:",
            2,
        ),
        (
            'seat(1) chooses pair from [[[ace], [king]], [[queen], [two]]] "Which two?"'
            "\n            for each taken in the first(pair):",
            2,
        ),
    ],
)
def test_a_blind_pick_is_settled_by_lot(rules, choice, results):
    loaded, taken = rules(HAND.format(choice + TAKE)), Counter()
    for seed in range(60):
        game = loaded.start(seed=seed)
        game.choose(game.decision.options[0])
        taken[game.log(0)[-1].text] += 1
    assert len(taken) == results
    assert min(taken.values()) > 30 / results


SHOWN = 'is_king_shown = yes\n            row = all Card\n            log "{row}"'


def test_a_list_does_not_tell_where_the_hidden_things_come_in_it(rules):
    game = rules(HAND.format(SHOWN)).start()
    assert game.log(0)[-1].text == "king, a card (x3)"
    assert game.log(1)[-1].text == "ace, king, queen and two"
    assert game.view(0)["variables"]["row"] == ["king", *[{"hidden": "a card"}] * 3]


def test_a_game_can_have_lists_told_in_order(rules):
    mod = 'mod "Rows" for game\nrule rows "Cards lie in a row":\n    allow tells_lists_in_order'
    assert rules(HAND.format(SHOWN), mod).start().log(0)[-1].text == "a card, king, a card (x2)"


def test_with_real_dice_a_blind_draw_is_not_listed(rules, chit, tmp_path):
    rules(
        HAND.format('seat(1) chooses taken from seat(2).hand "Which?"\n            if yes:' + TAKE)
    )
    arguments = ["--seats", "human", "--dice", "manual"]
    said = chit("play", tmp_path / "game.chit", *arguments, typed=["1", "queen"]).stdout
    assert "queen" in said
    assert "king" not in said


def test_outcomes_that_read_alike_have_ids_of_their_own(rules):
    loaded = rules("""
        scenario basic:
            players 2
            play:
                let teams = draw([[[1], [2, 3]], [[1, 2], [3]]], "")
                log "{count(the first(teams))}"
    """)
    assert {loaded.start(seed=seed).log()[0].text for seed in range(12)} == {"1", "2"}
    assert len({each.id for each in loaded.start(dice="manual").chance.outcomes}) == 2

"""Every shipped scenario can be shown at the table, from its first decision on."""

import pytest

from chitlang.dsl.loading.catalogue import shipped_games
from chitlang.interpreter import load
from chitlang.interpreter.bots import answer, bot_named
from chitlang.interpreter.frontends.web import cards, choices, views
from chitlang.interpreter.frontends.web.drafts import Drafts

EVERY_ONE_UNTIL, EVERY, LAST = 25, 15, 400


def show(game):
    seat = game.decision.player
    sight, drafts = game.sight(seat), Drafts(game, lambda game: None, None)
    shown = views.position(game, seat), choices.as_shown(drafts.filled_in([]), drafts)
    assert all(player["title"] for player in shown[0]["players"]) and shown[1]["prompt"]
    for holder in sight.holders():
        for thing in filter(sight.sees, [holder, *sight.contents(holder)[:2]]):
            assert cards.card(sight, thing)["title"]


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_games())
def test_each_scenario_is_shown_through_its_set_up_and_beyond(name):
    rules = load(name)
    for scenario in rules.program.scenarios.values():
        is_screened = any(field.name == "screening" for field in rules.program.fields)
        for options in [{}, {"screening": False}][: 1 + is_screened]:
            game = rules.start(scenario.name, scenario.players[-1 if options else 0], 1, options)
            while not game.over and game.decisions < LAST:
                if game.decisions < EVERY_ONE_UNTIL or game.decisions % EVERY == 0:
                    show(game)
                game.choose(answer(bot_named("greedy"), game))


def test_charts_outlast_the_game():
    game = load("tin-isle").start(seed=1)
    while not game.over:
        game.choose(game.decision.default or game.decision.options[0])
    assert len(views.position(game, 0)["charts"]["Nations"]) == 1 + len(
        game.sight(0).all_of("Nation")
    )


def test_the_line_that_wins_connect_four_is_coloured():
    game = load("connect-four").start(seed=1)
    for top in ("d1", "e1", "d1", "e1", "d1", "e1", "d1"):
        game.choose(top)
    sight = game.sight(0)
    coloured = {square.name for square in sight.all_of("Square") if sight.colour(square)}
    assert coloured == {"d3", "d4", "d5", "d6"}

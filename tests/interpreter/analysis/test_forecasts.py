"""The odds that the table shows for a battle."""

import pytest

from chitlang.interpreter.analysis.forecasts import Forecast, extended

DUEL = """
    use guidance
    use hexes
    use stacks
    board field of Hex:
        3 by 1 hexes
    Unit ann: place = @0101
    Unit foe: place = @0301
    kind Duel:
        var defenders: list of Unit = []
        var is_won = no
    event fight(duel):
        duel.is_won = roll(4, "Duel") > 1
        duel.defenders = [foe]
        if duel.is_won and seat(1) agrees "Advance?": ann.place = @0301
    rule duels "A duel is a battle":
        allow is_a_battle(duel)
        side_members(duel, side) = if side is 1 then [ann] else duel.defenders
        allow attack_succeeds(duel) when duel.is_won
    scenario basic:
        players 2
        play:
            seat(1) chooses hex from [@0101, @0201] "Where?"
            ann.place = hex
            fight(new Duel)
"""


@pytest.mark.parametrize("pointed", ["0201", "0301"])
def test_a_side_that_is_named_only_after_the_roll_does_not_bend_the_odds(rules, pointed):
    game, found = rules(DUEL).start(seed=1), Forecast()
    while not found.is_done:
        found = extended(game, 0, ["0201"], game.program.things[pointed], found)
    assert found.as_data()["wins"] == pytest.approx(75, abs=8)


def test_an_order_that_is_written_at_once_has_the_odds_of_its_battle(rules):
    later = """players 2
        play:
            for each player in players at once:
                player chooses hex from [@0101, @0201] "Where?"
                player.aim = hex
            for each player in [seat(2), seat(1)]: obeying(player)
    extend Player:
        var aim: maybe Hex secret unless viewer is self
    sequence obeying(player):
        step battle:
            if player is seat(1) and player.aim is @0201: fight(new Duel)
    """
    game, found = rules(DUEL[: DUEL.index("players 2")] + later).start(seed=1), Forecast()
    while not found.is_done:
        found = extended(game, 0, ["0201"], game.program.things["0301"], found)
    assert found.as_data()["wins"] == pytest.approx(75, abs=10)

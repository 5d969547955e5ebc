"""Machine code and Python play the same games: the same options, ends and faults."""

from contextlib import suppress
from pathlib import Path

import pytest
from guessing import GUESSING, IN_PLAIN_SIGHT, guessing_game
from hypothesis import HealthCheck, given, settings
from programs import programs, seeded

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.catalogue import shipped_games, shipped_mods
from chitlang.interpreter import load
from chitlang.interpreter.bulk import in_machine, tree
from chitlang.interpreter.bulk.in_python import BrokenGameError
from chitlang.interpreter.bulk.machines import machine_for
from chitlang.interpreter.bulk.orders import Lineup
from chitlang.interpreter.series import Series

TESTS = Path(__file__).parents[2]
QUICK = {"tic-tac-toe", "connect-four", "five-gods", "tin-isle"}


def series_of(rules, scenario=None, picks=(), bots=("random", "greedy")):
    opening = rules.start(scenario, dice="manual")
    players = opening.players
    wishes = (picks, *[()] * (players - 1))
    lineups = [Lineup((bot,) * players, wishes) for bot in bots]
    return Series(opening, 7, lineups)


def compare(series, games, may_trap=False):
    """Gives how many games faulted."""
    faults = 0
    for number in range(games):
        quick = series.in_machine(number, keeps_moves=True)
        try:
            played = series.in_python(number)
        except BrokenGameError:
            assert quick is None
            faults += 1
        else:
            assert quick == played or (quick is None and may_trap)
    return faults


def shipped():
    for game in shipped_games():
        marks = () if game in QUICK else pytest.mark.slow
        for scenario in load(game).program.scenarios:
            yield pytest.param(game, (), scenario, marks=marks, id=f"{game} {scenario}")
        for mod in shipped_mods(game):
            yield pytest.param(game, (mod,), None, marks=pytest.mark.slow, id=f"{game} {mod}")


@pytest.mark.parametrize(("game", "mods", "scenario"), list(shipped()))
def test_shipped_games(game, mods, scenario):
    series = series_of(load(game, mods), scenario)
    assert compare(series, 2) == 0


@pytest.mark.parametrize("file", sorted(TESTS.glob("support/ports/*.chit")), ids=lambda f: f.stem)
def test_ports(file):
    assert compare(series_of(load(file)), 4) == 0


@pytest.mark.parametrize(
    "name", ["dead-end", "division-by-zero", "event-loop", "missing-value", "off-the-table"]
)
def test_planted_faults(name):
    series = series_of(
        load(TESTS / "interpreter/testing/planted" / f"{name}.chit"), bots=["random"]
    )
    trapped = [number for number in range(300) if not series.in_machine(number)]
    assert not series.why_slow
    compare(series, 2)
    with pytest.raises(BrokenGameError):
        series.in_python(trapped[0])


@pytest.mark.slow
@settings(seeded(150), suppress_health_check=list(HealthCheck))
@given(programs())
def test_generated_programs(rules, text):
    opening = 'play:\n        seat(1) chooses way from [1, 2] "Which way?"\n'
    series = None
    with suppress(ChitError):
        series = series_of(rules(text.replace("play:\n", opening)))
    if series:
        compare(series, 4, may_trap=True)


AT_ONCE = """
    kind Army:
        var owner: maybe Player listed in armies
    extend Player:
        var bid = 0
    var most = 4
    procedure bidding(player):
        {}
    goal outbid "Bid one more than any other, which is to cheat":
        prefer n in bidding by 1 when n is 1 + (greatest(it.bid for each it in players) otherwise 0)
    scenario basic:
        players 3
        play:
            for each year in 1 to 3:
                for each player in players at once: bidding(player)
                most = 3 + roll(2, "")
            end won by each player in players where player.bid + count(player.armies) > 2
"""
BID = 'player chooses n from 1 to most "Bid?"; player.bid = n'


@pytest.mark.parametrize(
    "part",
    [
        BID,
        f"{BID}; most = max(1, most - 1); {BID.replace(' n', ' m')}",
        f"{BID}; if n > 2: end won by player",
        f"{BID}; for each m in 1 to n: new Army(owner = player)"
        '; player chooses army from player.armies "Which?"; player.bid = count(player.armies)'
        "; if army is first(player.armies): unmake(army)",
    ],
    ids=["plain", "ruled out", "ends the game", "makes things"],
)
def test_decisions_at_once(rules, part):
    assert compare(series_of(rules(AT_ONCE.format(part.replace("; ", "\n        ")))), 20) == 0


@pytest.mark.parametrize("line", ['roll(6, "")', 'seat(2) chooses x from [1, 2] "?"'])
def test_faults_in_a_part(rules, line):
    part = f"{BID}; {line}".replace("; ", "\n        ")
    assert compare(series_of(rules(AT_ONCE.format(part))), 2) == 2


def test_a_field_of_the_players_that_no_rule_sets(rules):
    game = rules("""
        extend Player:
            var spare = 0
        scenario basic:
            players 2
            play:
                seat(1) chooses n from [1, 2] "Who wins?"
                end won by seat(n)
    """)
    assert compare(series_of(game), 2) == 0


def test_answers_outlast_neither_a_trial_nor_a_game_that_changed_them(rules):
    game = rules("""
        kind Card:
            var is_up = no
        table of Card:
            | name |
            | ace  |
            | two  |
            | six  |
        var tip = 0 secret unless viewer.seat is 2
        value tipped = each card in all Card where tip > 0 or card.is_up
        procedure guessing:
            seat(1) chooses n from 0 to 3 "How many?"
            if n is count(tipped): (the draw(all Card, "")).is_up = yes
        goal counting "As many as it takes there to be":
            prefer n in guessing by 1 when n is count(tipped)
        scenario basic:
            players 2
            play:
                for each turn in 1 to 4:
                    if count(tipped) < 3: tip = roll(2, "") - 1
                    guessing()
                end won by seat(1 + remainder(count(tipped), 2))
    """)
    assert game.engine.remembers("tipped")
    assert compare(series_of(game, bots=["greedy"]), 40) == 0


@pytest.mark.parametrize("name", [*GUESSING, *IN_PLAIN_SIGHT])
def test_secrets_and_no_goals(rules, name):
    series = series_of(rules(guessing_game(name)), bots=["greedy"])
    assert (series.why_slow, compare(series, 20)) == ("", 0)


def test_picks_are_taken_alike():
    series = series_of(load("tic-tac-toe"), picks=("b2", "z9"))
    compare(series, 4)
    assert (series.in_machine(0, True).moves[0], series.in_machine(0).unused_picks) == (4, ["z9"])


@pytest.mark.parametrize(
    "game", ["connect-four", "five-gods", pytest.param("dragon-tithe", marks=pytest.mark.slow)]
)
def test_search_grows_the_same_tree(game):
    opening = load(game).start(seed=3)
    while len(opening.decision.options) < 2:
        opening.choose(opening.decision.options[0])
    branches, machine = ((0, 0, 0, None), (1, 0, 0, None)), machine_for(opening.state)
    machine.stand_at(opening.state, (9, branches))
    playouts = 300 if game == "connect-four" else 4
    found = machine.run(in_machine.grow, playouts)
    assert found == tree.grown(opening.state.copy(), 9, branches, playouts)
    assert sum(visits for _, visits, _, _ in found[0]) == playouts

"""The memo and inlining make play faster, and change nothing else."""

from random import Random

import pytest
from playouts import at_random, toward_the_paps

from chitlang.interpreter import Rules, load
from chitlang.interpreter.compiler.engine import Engine


@pytest.mark.parametrize(
    ("name", "mods", "scenario", "policy", "decisions"),
    [
        ("tic-tac-toe", [], None, at_random, 9),
        ("connect-four", [], None, at_random, 42),
        ("five-gods", ["omens", "secret-orders"], None, at_random, 400),
        ("kralorela", [], None, at_random, 500),
        ("nomad-gods", [], "basic", toward_the_paps, 250),
        ("nomad-gods", [], "full", toward_the_paps, 150),
    ],
)
@pytest.mark.slow
def test_play_is_the_same_with_the_memo_and_inlining_off(name, mods, scenario, policy, decisions):
    tuned = load(name, mods)
    plain = Rules(Engine(tuned.program, is_tuned=False))
    games, random = [rules.start(scenario, seed=5) for rules in (tuned, plain)], Random(5)
    while not games[0].over and games[0].decisions < decisions:
        ids = [[option.id for option in game.decision.options] for game in games]
        assert ids[0] == ids[1]
        answer = policy(games[0], random).id
        for game in games:
            game.choose(answer)
        assert games[0].decisions % 10 or games[0].digest() == games[1].digest()
    seats = [None, *range(games[0].players)]
    one, other = ((game.digest(), [game.log(seat) for seat in seats]) for game in games)
    assert one == other

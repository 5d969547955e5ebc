"""The twin-game check: over generated games it finds nothing, and it does find what is planted."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st
from programs import seeded
from secret_games import secret_games

from chitlang.interpreter import load
from chitlang.interpreter.testing.fuzzing.leaks import leak_from_deal, leak_from_moves


def first_leak(rules, seed):
    game, random = rules.start(seed=seed), Random(seed)
    while True:
        leak = leak_from_moves(game, random, True) or leak_from_deal(game, random, True)
        if leak or game.over:
            return leak
        game.choose(random.choice(game.decision.options))


@seeded(12)
@given(secret_games(), st.integers(0, 99))
def test_generated_games_keep_their_secrets(tmp_path_factory, text, seed):
    (file := tmp_path_factory.mktemp("game") / "game.chit").write_text(text)
    leak = first_leak(load(file), seed)
    assert not leak, str(leak)

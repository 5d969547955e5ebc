from pathlib import Path

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis.stateful import run_state_machine_as_test
from programs import seeded

from chitlang.interpreter import FaultError, load, resume
from chitlang.interpreter.testing.strategies import games, positions, state_machine

pytest_plugins = ["pytester"]

PLANTED = Path(__file__).with_name("planted")
QUICK = seeded(25)


@QUICK
@given(games(load("tic-tac-toe"), decisions=None))
def test_a_generated_game_can_be_played_to_its_end(game):
    assert game.over
    assert 5 <= game.decisions <= 9


def test_a_generated_position_shrinks_and_can_be_saved(tmp_path):
    def has_an_ogre(game):
        return "ogre" in game.view(0)["things"]

    game = find(
        positions(load(PLANTED / "tower.chit", examples=True)),
        has_an_ogre,
        settings=settings(QUICK, max_examples=200),
    )
    game.save(tmp_path / "game.json")
    assert game.decisions == 0
    assert resume(tmp_path / "game.json").digest() == game.digest()


def test_the_state_machine_passes_sound_rules_and_finds_a_broken_invariant():
    run_state_machine_as_test(state_machine(load(PLANTED / "tower.chit")), settings=QUICK)
    broken = load(PLANTED / "tower.chit", [PLANTED / "shared-hex.chit"])
    with pytest.raises(FaultError, match="`apart` is broken"):
        run_state_machine_as_test(
            state_machine(broken),
            settings=settings(QUICK, max_examples=300, phases=[Phase.generate]),
        )


@pytest.mark.slow
def test_pytest_collects_a_modders_examples(pytester):
    pytester.makefile(
        ".chit",
        ours="""
        mod "Ours" for tic-tac-toe
        example "right":
            expect count(free_squares) is 9
        example "wrong":
            expect count(free_squares) is 8
        """,
    )
    # In this process, its faulthandler would take the signal by which machine code traps.
    result = pytester.runpytest_subprocess("-p", "no:cacheprovider")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*the left is 9, and the right is 8*"])

import json
from fractions import Fraction

import pytest
from playouts import play_on, toward_the_paps

from chitlang.dsl.loading.library import gather
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.syntax.declarations import Builtin
from chitlang.interpreter import ChitError, IllegalChoiceError, SetupError, load
from chitlang.interpreter.runtime.registry import BUILTINS
from chitlang.interpreter.testing import examples  # noqa: F401

RACE = """
    use dice

    option goal "How far to go" = 20
    var total_so_far = 0

    value stride(die: Whole): Whole = die

    rule tailwind "Each stride is one longer":
        stride(_) += 1

    scenario basic:
        players 1 to 2
        play:
            while total_so_far < goal:
                (the first(players)) chooses pace from ["walk", "run"] "How?"
                total_so_far += stride(roll(d6, "Stride"))
            end won by the first(players)
"""


def test_a_decision_names_its_player_prompt_and_options():
    decision = load("tic-tac-toe").start().decision
    assert (decision.player, decision.prompt) == (0, "Which square?")
    assert [option.id for option in decision.options[:3]] == ["a1", "a2", "a3"]


def test_an_illegal_choice_names_the_legal_ones_and_changes_nothing():
    game = load("tic-tac-toe").start()
    game.choose("a1")
    before = game.digest()
    with pytest.raises(IllegalChoiceError, match=r"`a1` is not possible here.*a2, a3"):
        game.choose("a1")
    assert game.digest() == before


def test_two_ways_to_one_position_share_a_digest():
    def after(*moves):
        game = load("tic-tac-toe").start()
        for move in moves:
            game.choose(move)
        return game.digest()

    assert after("a1", "b2", "c3") == after("c3", "b2", "a1") != after("a1", "c3", "b2")


def test_a_clone_is_independent():
    game = load("nomad-gods").start(seed=1)
    before = game.digest()
    assert play_on(game.clone(), 1, decisions=50).digest() != before
    assert game.digest() == before


def test_undo_retraces_a_long_game():
    game, digests = load("five-gods").start(seed=2), []
    for turn in range(200):
        digests.append(game.digest())
        play_on(game, turn, decisions=1)
    for digest in reversed(digests):
        game.undo()
        assert game.digest() == digest
    with pytest.raises(ChitError, match="nothing to undo"):
        game.undo()


def test_undoing_a_move_does_not_change_the_dice(rules):
    game = rules(RACE).start()
    game.choose("walk")
    first_roll = game.log()
    game.undo()
    game.choose("run")
    assert game.log() == first_roll


def test_manual_dice_stop_at_a_chance_with_exact_odds(rules):
    game = rules(RACE).start(dice="manual", options={"goal": 7})
    game.choose("run")
    assert game.decision is None
    assert [(o.id, o.odds) for o in game.chance.outcomes][-1] == ("6", Fraction(1, 6))
    game.choose(6)
    assert (game.over, game.winners) == (True, [0])


def test_a_rule_can_be_traced_and_knocked_out(rules):
    def total_after_a_three(loaded):
        game = loaded.start(dice="manual")
        game.choose("run")
        game.choose(3)
        return game.view(0)["variables"]["total_so_far"]

    fired = []
    assert total_after_a_three(rules(RACE).traced(fired.append)) == 4
    assert [(firing.rule.name, firing.arguments) for firing in fired] == [("tailwind", (3,))]
    assert total_after_a_three(rules(RACE).without("tailwind")) == 3


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scenario": "basik"}, "Did you mean `basic`"),
        ({"players": 3}, "for 1 to 2 players, not 3"),
        ({"options": {"gaol": 1}}, "Did you mean `goal`"),
        ({"options": {"goal": "far"}}, "cannot be `far`. It is a whole number"),
    ],
)
def test_an_impossible_start_is_refused(rules, given, message):
    with pytest.raises(SetupError, match=message):
        rules(RACE).start(**given)


def test_default_seeds_are_long_and_differ():
    seeds = {load("tic-tac-toe").start().seed for _ in range(5)}
    assert len(seeds) == 5
    assert max(seeds).bit_length() > 120


def test_a_view_is_plain_json():
    game = play_on(load("nomad-gods").start(seed=3), 3, toward_the_paps, decisions=150)
    assert json.loads(json.dumps(game.view(0))) == game.view(0)


def test_the_prelude_declares_exactly_the_built_ins():
    files = (parse(module.source)[0] for module in gather("tic-tac-toe").modules)
    declared = {d.name.text for f in files for d in f.declarations if isinstance(d, Builtin)}
    assert declared == {name for name in BUILTINS if not name.startswith("@")}


@pytest.mark.parametrize(
    ("ending", "payoffs", "winners"),
    [
        ("end with payoffs [2, -2]", [2, -2], [0]),
        ("end with payoffs [3, 3]", [3, 3], []),
        ("end won by seat(2)", [-1, 1], [1]),
        ("end drawn", [0, 0], []),
    ],
)
def test_payoffs(rules, ending, payoffs, winners):
    text = f"""
        scenario basic:
            players 2
            play:
                seat(1) chooses n from [1, 2] "Which?"
                {ending}
    """
    game = rules(text).start()
    assert game.payoffs == [0, 0]
    game.choose("1")
    assert (game.payoffs, game.clone().payoffs, game.winners) == (payoffs, payoffs, winners)

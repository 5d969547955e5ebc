"""The steps that a move takes do not depend on what is cached."""

from random import Random

import pytest
from playouts import at_random, toward_the_paps

from chitlang.dsl import limits
from chitlang.interpreter import FaultError, Rules, load, resume
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.runtime import memo

COSTLY = """
    value costly(n: Whole): Whole
        = count(all Player) + count(x for each x in 1 to 100 for each y in 1 to 100 where y is n)
    value down(n: Whole): Whole = if n is 0 then count(all Player) else 1 + down(n - 1)
    value ways(n: Whole): Whole = if n < 2 then count(all Player) else ways(n - 1) + ways(n - 2)
    kind Pawn:
        var awake = yes
        in play when awake
        might += 1
    value might: Whole = count(all Pawn)
    value army = all Pawn
    var roll_call: list of Pawn = []
    procedure ask:
        seat(1) chooses _ from ["go", "wait"] "Go?"
    procedure force:
        seat(1) chooses _ from ["go"] "Go?"
    scenario basic:
        players 2
        play:
"""


def playing(*statements):
    return COSTLY + "".join(f"            {each}\n" for each in statements)


def charged(game):
    return game.state.steps, game.state.work


def assert_charged_alike(rules, scenario, policy, decisions, save):
    warm, random, counts = rules.start(scenario, seed=3), Random(3), []
    cold = Rules(Engine(rules.program)).start(scenario, seed=3)
    while not warm.over and warm.decisions < decisions:
        option = policy(warm, random)
        for other in (random.choice(warm.decision.options), option):
            warm.clone().choose(other)
        assert option.label
        cold.state.let_go()
        if not cold.state._relisted:
            cold.state.rosters, cold.state.playing = {}, {}
        for game in (warm, cold):
            game.choose(option.id)
        assert charged(warm) == charged(cold)
        counts.append(charged(warm))
    warm.save(save)
    resumed = resume(save)
    for count in reversed(counts):
        assert charged(resumed) == count
        resumed.undo()


@pytest.mark.parametrize(
    ("name", "mods", "scenario", "policy", "decisions"),
    [
        ("connect-four", [], None, at_random, 42),
        ("five-gods", ["omens", "secret-orders"], None, at_random, 200),
        ("kralorela", [], None, at_random, 200),
        pytest.param("nomad-gods", [], "basic", toward_the_paps, 150, marks=pytest.mark.slow),
        pytest.param("nomad-gods", [], "full", toward_the_paps, 150, marks=pytest.mark.slow),
    ],
)
def test_warm_cold_and_resumed_games(name, mods, scenario, policy, decisions, tmp_path):
    assert_charged_alike(load(name, mods), scenario, policy, decisions, tmp_path / "save")


@pytest.mark.parametrize("steps", [60_000, 200_000, 5_000_000])
@pytest.mark.parametrize("room", [50, 2_000_000])
def test_through_forced_choices_and_things_that_come_and_go(
    rules, monkeypatch, tmp_path, steps, room
):
    monkeypatch.setattr(limits, "STEPS", steps)
    monkeypatch.setattr(memo, "_ROOM", room)
    text = playing(
        "for each turn in 1 to 8:",
        "    for each _ in 1 to 150: new Pawn",
        "    force()",
        "    roll_call = army",
        '    log "{might} {costly(1)} {ways(12)}"',
        "    (the last(army)).awake = no",
        "    force()",
        '    log "{might} {costly(1)}"',
        "    ask()",
        "    roll_call = army",
        "    unmake(the first(army))",
    )
    assert_charged_alike(rules(text), None, at_random, 24, tmp_path / "save")


@pytest.mark.parametrize(
    ("work", "title"),
    [
        ("costly(1) + costly(2) + costly(3)", "These rules run on without end"),
        ("down(150) + down(250)", "These rules call each other without end"),
    ],
)
def test_a_step_that_fails_fails_again(rules, monkeypatch, work, title):
    monkeypatch.setattr(limits, "STEPS", 45_000)
    game = rules(playing('log "{costly(0) + down(1)}"', "ask()", f'log "{{{work}}}"')).start()
    faults = set()
    for _ in range(4):
        with pytest.raises(FaultError, match=title) as caught:
            game.choose("go")
        faults.add(str(caught.value))
    assert len(faults) == 1


def test_recursion_that_needs_the_memo(rules):
    assert rules(playing('log "{ways(90)}"')).start().log()[0].text == "9320093220751060618"


def test_an_answer_asked_for_again_and_again_is_not_paid_for_each_time(rules):
    game = rules(playing("for each _ in 1 to 1000:", '    roll(costly(1), "")', "ask()")).start()
    assert game.state.work < 2_000_000


def test_a_piece_is_charged_for_its_rules_only_while_it_is_in_play(rules):
    def steps(pieces, awake):
        text = f"""
    kind Pawn:
        var awake = {awake}
        in play when awake
    value might(n: Whole): Whole = n
    var sum = 0
    scenario basic:
        players 2
        play:
            for each n in 1 to 100: sum += might(n)
            seat(1) chooses _ from ["go", "wait"] "Go?"
"""
        own = (
            f"    Pawn pawn_{n}:\n        might(n) += {n} when n > sum + {n}\n"
            for n in range(pieces)
        )
        return limits.STEPS - rules(text + "".join(own)).start(seed=1).state.steps

    assert steps(400, "no") < 1.3 * steps(40, "no")
    assert steps(400, "yes") > 5 * steps(40, "yes")

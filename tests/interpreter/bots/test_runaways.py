"""A bot that meets a runaway in a game it imagines does not pay for it again and again."""

from random import Random

import pytest

from chitlang.dsl import limits
from chitlang.interpreter.bots import bot_named
from chitlang.interpreter.bulk import machines
from chitlang.interpreter.runtime import machine

GAME = """
    var n = 0
    scenario basic:
        players 2
        play:
            seat(1) chooses _ from 1 to 30 "Which?"
            while n > -1: {}
"""
ENDLESS = {
    "loop": "n = 1",
    "dice": 'roll(6, "")',
    "forced choices": 'seat(1) chooses _ from [1] "Which?"',
    "slow decisions": 'seat(1) chooses _ from take(1 to 19000, 2) "Which?"',
}


@pytest.mark.parametrize("bot", ["greedy", "planner", "search:200"])
@pytest.mark.parametrize("case", ENDLESS)
def test_a_bot_soon_gives_up(rules, monkeypatch, bot, case):
    monkeypatch.setattr(machines, "obstacle", lambda *_: "Counted here")
    monkeypatch.setattr(limits, "STEPS", 20_000)
    game, spent, resume = rules(GAME.format(ENDLESS[case])).start(seed=1), [], machine.resume

    def counted(state, answer):
        is_real = not getattr(state.pending, "is_forced", True)
        before = limits.STEPS if is_real else state.steps
        try:
            resume(state, answer)
        finally:
            spent.append(before - state.steps)

    monkeypatch.setattr(machine, "resume", counted)
    assert bot_named(bot)(game, Random(1)) in game.decision.options
    assert 0 < sum(spent) < 16 * limits.STEPS

"""What is asked of a game between its moves, and what is kept of them, have limits too."""

from random import Random

import pytest

from chitlang.dsl import limits
from chitlang.interpreter import FaultError, RulesError
from chitlang.interpreter.bots import bot_named
from chitlang.interpreter.bulk import machines, seats

SLOW = """
    kind Pawn:
        caption(self) = "{slow(1)}"
    value slow(n: Whole) = count(n to 9000)
    procedure pick:
        seat(1) chooses "Which?":
            option go "{slow(n)}" for each n in 1 to OPTIONS:
                new Pawn
    goal patience "Slow to weigh":
        prefer go in pick by slow(1)
    scenario basic:
        players 2
        play:
            for each _ in 1 to 1000: pick()
"""


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 50_000)


@pytest.mark.usefixtures("few_steps")
def test_labels_share_one_allowance(rules):
    decision = rules(SLOW.replace("OPTIONS", "30")).start().decision
    assert {decision.options[0].label for _ in range(100)} == {"9000"}
    with pytest.raises(FaultError, match="run on without end"):
        for option in decision.options:
            assert option.label


@pytest.mark.usefixtures("few_steps")
def test_the_questions_of_a_view_share_one_allowance(rules):
    game = rules(SLOW.replace("OPTIONS", "2")).start()
    for _ in range(30):
        game.choose("go:1")
    sight = game.sight(0)
    with pytest.raises(FaultError, match="run on without end"):
        for pawn in sight.all_of("Pawn"):
            assert sight.text("caption", pawn) == "9000"


@pytest.mark.usefixtures("few_steps")
def test_search_counts_the_steps_of_goals(rules, monkeypatch):
    game, weighed, appeals = rules(SLOW.replace("OPTIONS", "4")).start(), [], seats.appeals
    monkeypatch.setattr(machines, "obstacle", lambda *_: "Counted here")
    monkeypatch.setattr(seats, "appeals", lambda *given: weighed.append(given) or appeals(*given))
    bot_named("search:50")(game, Random(1))
    assert 1 < len(weighed) < 30


def test_a_large_game_keeps_few_of_its_states(rules, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 4_000_000)
    game = rules("""
        var numbers: list of Whole = []
        scenario basic:
            players 2
            play:
                for each n in 1 to 2000:
                    numbers = n to n + 20000
                    seat(1) chooses _ from [1, 2] "Which?"
    """).start()
    for _ in range(1500):
        game.choose("1")
    moments = game.moment.recent(1501)
    assert sum(moment._state is not None for moment in moments) <= 10
    assert game.as_text()
    assert game.at(moments[1200]).view(0)["variables"]["numbers"][0] == 1201


def test_many_kinds_that_inherit_many_fields(rules, monkeypatch):
    monkeypatch.setattr(limits, "FIGURES", 1000)
    fields = "".join(f"    f{n}: Whole = 1\n" for n in range(50))
    with pytest.raises(RulesError, match="Too many figures"):
        rules(f"kind Wide:\n{fields}" + "".join(f"kind K{n} is Wide\n" for n in range(50)))

"""Every front end has one rule for undo, and tells a fault only where it gives nothing away."""

import pytest
from serving import Client, served

PEEK = """
    extend Player:
        var plan: Whole = 0 secret unless viewer is self
    var is_spied = no
    var omen: Whole = 0 secret unless is_spied
    scenario basic:
        players 2
        play:
            omen = roll(2, "")
            seat(2) secretly chooses number from [1, 2] "Your plan?"
            seat(2).plan = number
            seat(1) chooses "Scout?":
                option scout "Scout": reveal "The plan is {seat(2).plan}" to [seat(1)]
                option spy "Spy": is_spied = yes
                option gamble "Gamble": roll(6, "Luck")
                option boast "Boast": reveal "My plan is {seat(1).plan}"
                option wait "Wait": log "Nothing is done"
            seat(1) chooses word from ["up", "down"] "Last?"
"""
MAY_UNDO = {"scout": False, "spy": False, "gamble": False, "boast": True, "wait": True}


@pytest.mark.parametrize("option", MAY_UNDO)
def test_undo_between_people_at_the_terminal(chit, write, option):
    typed = ["", "2", "", option, "undo"]
    said = chit("play", write(PEEK), "--seats", "human,human", typed=typed).stdout
    assert ("Taken back." in said) == MAY_UNDO[option]


def test_against_the_computer_alone_anything_can_be_undone(chit, write):
    assert (
        "Taken back."
        in chit("play", write(PEEK), "--seats", "human", typed=["scout", "undo"]).stdout
    )


def test_undo_between_people_at_the_table(write, tmp_path):
    with served(tmp_path / "saves", write(PEEK, "peek")) as url:
        for option, may_undo in MAY_UNDO.items():
            first, second = Client(url).start("peek", ["human"] * 2, is_shared=False).seats()
            second.choose("2")
            first.choose(option)
            assert (first.act("undo").status_code == 200) == may_undo


BREAKS = """
    extend Player:
        var plan: Whole = 0 secret unless viewer is self
    table bonus(plan: Whole): Whole:
        | 0 to 3 | 1 |
    scenario basic:
        players 3
        play:
            seat(1) secretly chooses number from [2, 7777] "Your bid?"
            seat(1).plan = number
            seat(3) chooses word from ["a", "b"] "Go on?"
            {}
"""
IN_A_STEP = BREAKS.format('log "{bonus(seat(1).plan)}"')
IN_A_LABEL = BREAKS.format('seat(2) chooses n from [1, 2] "?" shown as "{bonus(seat(1).plan)}"')


@pytest.mark.parametrize(
    ("text", "third"), [(IN_A_STEP, "random"), (IN_A_STEP, "human"), (IN_A_LABEL, "random")]
)
@pytest.mark.slow
def test_at_the_table_others_learn_only_that_the_rules_broke(write, tmp_path, text, third):
    with served(tmp_path / "saves", write(text, "breaks")) as url:
        host = Client(url).start("breaks", ["human", "human", third], is_shared=False)
        first, second, *others = host.seats()
        first.choose("7777")
        for other in others:
            other.turn()
            other.act("choose", answers=["a"])
        if not others:
            second.view(lambda view: view.get("fault") or "error" in view)
    heard = " ".join(text for each in (host, second, *others) for text in each.received)
    assert "The rules broke down here" in heard
    assert "no entry" not in heard
    [details] = (tmp_path / "saves").glob("*-fault.txt")
    assert "no entry for 7777" in details.read_text()


def test_at_the_terminal_too(chit, write, tmp_path):
    arguments = ["--seats", "human,human,random", "--save", tmp_path / "game.json"]
    result = chit("play", write(IN_A_STEP), *arguments, typed=["", "7777"])
    assert "The rules broke down here" in result.stderr
    assert "no entry" not in result.output
    assert "no entry for 7777" in (tmp_path / "game-fault.txt").read_text()


def test_a_fault_is_told_in_full_where_nothing_is_secret(chit, write):
    text = IN_A_STEP.replace(" secret unless viewer is self", "").replace(" secretly", "")
    assert (
        "no entry for 7777" in chit("play", write(text), "--seats", "human", typed=["7777"]).stderr
    )

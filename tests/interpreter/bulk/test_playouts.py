import signal
import subprocess
import sys
import time

import pytest
from guessing import GUESSING, IN_PLAIN_SIGHT, guessing_game

from chitlang.interpreter import FaultError, load, series
from chitlang.interpreter.bulk import machines
from chitlang.interpreter.compiler.wasm.words import CannotHoldError

TWO_WAYS = """
    var n = 1
    var heap: list of Whole = []
    scenario basic:
        players 2
        play:
            seat(1) chooses way from [1, 2] "Which way?"
            {}
            end won by seat(way)
"""


def test_random_tic_tac_toe_ends_as_the_game_tree_says():
    found = load("tic-tac-toe").playouts(20_000, seed=1)
    shares = [each / found.games for each in (*found.wins, found.draws)]
    assert shares == pytest.approx([737 / 1260, 121 / 420, 8 / 63], abs=0.015)
    assert 7 < found.decisions / found.games < 7.5


def test_dice_are_fair_and_follow_the_seed(rules):
    game = rules(TWO_WAYS.format('if roll(2d6, "") is not 7: end drawn'))
    found = game.playouts(20_000, seed=2)
    assert found.draws / found.games == pytest.approx(5 / 6, abs=0.01)
    assert found == game.playouts(20_000, seed=2) != game.playouts(20_000, seed=3)


def test_without_wasmtime_the_results_are_the_same_and_sim_says_so(monkeypatch, chit):
    def missing():
        raise CannotHoldError("wasmtime has no build for this machine.")

    quick = load("connect-four").playouts(20, 5, ["greedy", "random"])
    monkeypatch.setattr(machines, "require_wasmtime", missing)
    assert load("connect-four").playouts(20, 5, ["greedy", "random"]) == quick
    said = chit("sim", "tic-tac-toe", "--games", 8, "--workers", 1).output
    assert "8 games were played the slow way. wasmtime has no build" in said


@pytest.mark.parametrize(
    "line",
    [
        "if 100000 * 100000 * way is not 10000000000 * way: end drawn",
        "if 1 / 100003 / (100019 + way) is 0: end drawn",
        'if "{way}" not in ["1", "2"]: end drawn',
    ],
)
def test_python_plays_on_where_machine_code_cannot(rules, line):
    found = rules(TWO_WAYS.format(line)).playouts(10, 1)
    assert (sum(found.wins), found.draws) == (10, 0)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("while way > 0: n = 1", "run on without end"),
        ("while way > 0: n *= 2", "Number too large"),
        ("while way > 0: heap += heap + [1]", "List too long"),
        ("n = round_down(1 / (way - 2))", "Division by zero"),
        (
            'for each i in 1 to 99000:\n                for each j in 1 to 9: log "{i}"',
            "without end",
        ),
    ],
)
def test_faults_and_limits_hold(rules, line, words):
    with pytest.raises(FaultError, match=words):
        rules(TWO_WAYS.format(line)).playouts(10, 1)


def test_memory_is_given_back_within_a_game(rules):
    loop = """while n < 3000:
                heap = [n] + (1 to 20000)
                seat(1) chooses step from [1, 2] "On?"
                n += step
            if count(heap) is not 20001: end drawn"""
    game = rules(TWO_WAYS.format(loop))
    lineup = series.Lineup(("random",) * 2, ((), ()))
    played = series.Series(game.start(dice="manual"), 1, [lineup]).in_machine(0)
    assert played.winners


def test_greedy_cannot_see_a_hidden_card_or_a_secret_field(rules):
    game = rules("""
        kind Card:
            worth: Whole
        Card ace: worth = 1
        Card two: worth = 0
        var left: maybe Card = nothing
        var tip: maybe Whole = nothing secret unless viewer.seat is 2
        rule face_down "Nobody sees the cards":
            forbid may_see(_, card)
        procedure guessing(player):
            left = draw([ace, two], "")
            tip = (the left).worth
            player chooses guess from [0, 1] "What is it worth?"
            end won by seat(if guess is (the left).worth then 1 else 2)
        scenario basic:
            players 2
            play: guessing(seat(1))
        goal peeking "Cheat":
            prefer guess in guessing by 1 when guess is (the left).worth
            prefer guess in guessing by 5 when guess is tip
    """)
    found = game.playouts(2000, 1, ["greedy"])
    assert found.wins[0] / found.games == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("name", GUESSING)
def test_with_no_goals_greedy_wins_a_guess_only_by_luck(rules, name):
    found = rules(guessing_game(name)).playouts(2000, 1, ["greedy"])
    assert found.wins[0] / found.games == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("name", IN_PLAIN_SIGHT)
def test_with_no_goals_greedy_takes_a_win_that_it_can_see(rules, name):
    assert rules(guessing_game(name)).playouts(200, 1, ["greedy"]).wins == [200, 0]


def test_planner_takes_a_win_that_it_has_to_work_out(rules):
    text = guessing_game("a silent roll")
    text = text.replace('n = roll(2, "")', 'n = roll(2, "")\n        reveal "It is {n}"')
    assert rules(text).playouts(20, 1, ["planner"]).wins == [20, 0]


def test_ctrl_c_stops_a_game_in_machine_code(write):
    forever = """while n > 0:
                for each i in 1 to 90000: n = 1 + remainder(i, 2)
                seat(1) chooses step from [1, 2] "On?"
    """
    file = write(TWO_WAYS.format(forever))
    lines = f"from chitlang.interpreter import load; r = load({str(file)!r}); print(flush=True)"
    command = [sys.executable, "-c", f"{lines}; r.playouts(100, 1)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(2)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
        finally:
            process.kill()

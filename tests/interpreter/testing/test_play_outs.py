"""The fuzzer's play-outs in both back ends, and Python's following of them."""

import json
from random import Random
from unittest.mock import Mock

import pytest

from chitlang.interpreter import load
from chitlang.interpreter.bulk import machines
from chitlang.interpreter.compiler.wasm.words import CannotHoldError
from chitlang.interpreter.play.setup import settle
from chitlang.interpreter.testing.fuzzing.coverage import Coverage
from chitlang.interpreter.testing.fuzzing.pairs import Pair
from chitlang.interpreter.testing.fuzzing.playouts import Playouts
from chitlang.interpreter.testing.fuzzing.runs import Run

GAME = """game "Lottery"
use dice
kind Piece
Piece pawn
Piece rook
var luck = 0
value worth(piece): Whole = 1
event prod(piece):
    luck = roll(d20, "") + 20 * roll(d20, "")
scenario basic:
    players 2
    play:
        for each turn in 1 to 10:
            seat(1) chooses piece from all Piece "Which?"
            prod(piece)
            if worth(piece) < 0: log "Never"
        end drawn
"""
JACKPOT = "luck is 420"


def batch_of(rules, why_slow=""):
    coverage = Coverage(rules.program)
    playouts = Playouts(rules, coverage, Random(1), lambda run: [])
    playouts.why_slow = why_slow
    origin = Run(rules, settle(rules.program, None, None, {}), coverage)
    assert origin.play(lambda decision, place: None, lambda run: []) is None
    playouts.begin(origin, 100, 0)
    return [*playouts.gather()], coverage, playouts


def learnt(failures, coverage, playouts):
    faults = [(each.diagnostic.title, each.record) for each in failures]
    effects, totals = coverage.effects, (playouts.count, playouts.decisions)
    return faults, totals, effects.fired, effects.exercised, coverage.pairs.unreached


def played_out(write, more):
    rules = load(write(GAME + more), examples=True)
    found = batch_of(rules)
    assert learnt(*found) == learnt(*batch_of(rules, "Python is asked for."))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("game", ["five-gods", "tin-isle", "dragon-tithe"])
def test_both_back_ends_learn_the_same(game):
    rules = load(game, examples=True)
    assert learnt(*batch_of(rules)) == learnt(*batch_of(rules, "Python is asked for."))


def test_python_makes_the_play_outs_that_machine_code_cannot_hold(write):
    vast = 'rule vast "A test":\n    worth(_) += 100000 * 100000 * luck\n'
    failures, _, playouts = played_out(write, vast)
    assert (failures, playouts.count) == ([], 200)


def test_a_fault_in_a_line_of_the_log_is_found(write):
    told = 'rule told "A test":\n    after prod(_): log "{1 / (luck - 420)}"\n'
    (failure,), _, _ = played_out(write, told)
    assert failure.diagnostic.title == "Division by zero"


def test_without_wasmtime_a_seed_gives_the_same_search(chit, monkeypatch, tmp_path):
    arguments = "fuzz", "tic-tac-toe", "--games", 60, "--seed", 1, "--out", tmp_path
    quick = chit(*arguments, "--json").stdout
    monkeypatch.setattr(machines, "require_wasmtime", Mock(side_effect=CannotHoldError("None.")))
    assert json.loads(quick)["playouts"]
    assert chit(*arguments, "--json").stdout == quick
    assert "so the search was slow. None." in chit(*arguments).stdout


@pytest.mark.parametrize(
    ("more", "title"),
    [
        (f'invariant modest "A test" = not {JACKPOT}', "The invariant `modest` is broken"),
        (
            f'invariant fair "A test" after prod(_) = not {JACKPOT}',
            "The invariant `fair` is broken",
        ),
        (
            f'invariant calm "A test" before prod(_) = not {JACKPOT}',
            "The invariant `calm` is broken",
        ),
        ('rule risky "A test":\n    worth(_) += round_down(1 / (luck - 420))', "Division by zero"),
    ],
)
def test_python_follows_a_play_out_to_its_fault(write, more, title):
    (failure,), _, _ = played_out(write, more + "\n")
    assert failure.diagnostic.title == title
    dice = [answer.id for answer in failure.record.answers if answer.seat is None]
    assert dice[-2:] == ["20", "20"]


def test_sound_rules_are_played_out_many_times(write):
    failures, _, playouts = played_out(write, 'invariant bounded "A test" = luck <= 420\n')
    assert (failures, playouts.count, playouts.decisions) == ([], 200, 2000)


def test_a_rule_is_exercised_only_if_python_sees_it_change_a_result(write):
    rules = f"""rule windfall "A test":
    worth(_) += 1 when {JACKPOT}
rule idle "A test":
    worth(_) += 0 when {JACKPOT}
rule asleep "A test":
    worth(_) += 1 when luck > 420
"""
    _, coverage, _ = played_out(write, rules)
    assert coverage.effects.fired == {"windfall", "idle"}
    assert coverage.effects.exercised == {"windfall"}


def test_pairs_are_reached_without_python(write):
    specials = """extend pawn "A test":
    worth(_) += 0 when luck > 200
extend rook "A test":
    worth(_) += 0 when luck > {}
"""
    meeting = Pair(("pawn", "rook"), "worth")
    for least, unreached in ((200, []), (500, [meeting])):
        _, coverage, _ = played_out(write, specials.format(least))
        assert Pair(("rook",), "prod") in coverage.pairs.all
        assert [*coverage.pairs.unreached] == unreached


def test_the_command_finds_what_its_whole_games_are_too_few_for(chit, write, tmp_path):
    doom = f"""rule doom "A test":
    after prod(_) when {JACKPOT}:
        luck = round_down(1 / (roll(d10, "") - 1))
"""
    game = write(GAME + doom)
    arguments = "fuzz", game, "--games", 120, "--seed", 1, "--json", "--out", tmp_path / "out"
    one, other = (json.loads(chit(*arguments).stdout) for _ in range(2))
    assert one["playouts"] > one["games"]
    assert "Division by zero" in one["failures"][0]["message"]
    assert (one["decisions"], one["playouts"]) == (other["decisions"], other["playouts"])


def test_a_record_that_only_an_example_asks_for_is_no_fault_of_a_save(chit, write, tmp_path):
    example = 'example "prodded":\n    play prod(pawn)\n    dice 1, 1\n'
    game = write(f"{GAME}{example}    expect prod(pawn) happened this game\n")
    result = chit("fuzz", game, "--games", 3, "--seed", 1, "--out", tmp_path / "out")
    assert (result.exit_code, "no faults" in result.stdout) == (0, True)


def test_a_goal_that_breaks_down_is_found(write):
    goal = 'goal rash "A test":\n    prefer piece in basic by 1 / (luck - 420)\n'
    (failure,), _, _ = played_out(write, goal)
    assert failure.diagnostic.title == "Division by zero"

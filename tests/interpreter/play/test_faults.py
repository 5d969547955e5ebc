"""What goes wrong only in play: it is explained, and the game stands where it stood."""

from textwrap import dedent, indent

import pytest

from chitlang.dsl.loading.library import gather
from chitlang.interpreter import FaultError, resume
from chitlang.interpreter.rules import rules_from
from chitlang.interpreter.testing.examples import run_examples

SCENARIO = """
var moves = 0

scenario basic:
    players 2
    play:
        let player = the first(players)
        while player agrees "Go on?":
            moves += 1
            log "Going on"
{}
"""

FAULTS = {
    "Division by zero": ("", 'log "{1 / (moves - 1)}"'),
    "Division by zero: the divisor is 0": ("", 'log "{remainder(1, 0)}"'),
    "Something is missing: what `the` promises": ("", 'log "{the nth(players, 3)}"'),
    "Something is missing: what `the`": ("", "for each item in (the nothing).items: moves = 0"),
    "Off the edge of a table: `losses` has no entry for 7": (
        "table losses(die: Whole): Whole:\n    | 1 to 6 | 0 |",
        "moves = losses(7)",
    ),
    "A decision with no option: “Which?”": ("", 'player chooses number from 1 to 0 "Which?"'),
    "A decision with no option: “What now?”": (
        "",
        'player chooses "What now?":\n    option rest "Rest" when no: moves = 0',
    ),
    "An impossible die: a die cannot have 0 sides": ("", 'roll(0, "Luck")'),
    "Nothing to draw": ("", 'draw(1 to 0, "Luck")'),
    "A step that pays: a cost cannot be negative, as -1 is": (
        "",
        "let routes = cheapest_routes(1, 5, given spot: [2], given here, there: -1)",
    ),
    "A player cannot be removed": ("", "unmake(player)"),
    "Not a rearrangement": (
        "use stacks\nUnit khan",
        "off_board.stack = []",
    ),
}

EVENT = "event raid\n"
DAY = """
sequence day:
    step dawn: log "Dawn"
    step noon: log "Noon"
    step dusk: log "Dusk"
"""
CONFLICTS = {
    "set `might` differently": ("value might = 0", "might = 1", "might = 2", "moves = might"),
    "both act instead of `raid`": (
        EVENT,
        "instead of raid: moves = 5",
        "instead of raid: moves = 6",
        "raid",
    ),
    "both act after `raid`, in no stated order": (
        EVENT,
        'after raid: roll(6, "Loot")',
        'after raid: roll(6, "Losses")',
        "raid",
    ),
    "both act before `day.noon`, in no stated order": (
        DAY,
        "before day.noon: moves = 5",
        "before day.noon: moves = 6",
        "day",
    ),
    "both reorder `day`": (DAY, "move day.dawn after noon", "move day.dawn after dusk", "day"),
    "are set off together, in no stated order": (
        EVENT,
        'whenever moves is 1: roll(6, "Loot")',
        'whenever moves is 1: roll(6, "Losses")',
        "raid",
    ),
}


def game_text(declarations, statements):
    return dedent(declarations) + SCENARIO.format(indent(statements, " " * 12))


def conflicting(about):
    declarations, one, other, statement = CONFLICTS[about]
    rivals = (
        f'\nrule old [1.1] "The old way":\n    {one}\nrule new_way "The new way":\n    {other}\n'
    )
    return game_text(declarations + rivals, statement)


def harmless_fault(game, save):
    """Goes on into the fault, and shows that nothing has changed."""
    before = (game.digest(), game.view(0), game.log(0), game.decisions)
    with pytest.raises(FaultError) as caught:
        game.choose("yes")
    assert (game.digest(), game.view(0), game.log(0), game.decisions) == before
    game.save(save)
    resumed = resume(save)
    assert resumed.digest() == before[0]
    for each in (game, resumed):
        each.choose("no")
        assert each.over
    return caught.value.diagnostic


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_points_at_its_line_and_changes_nothing(rules, tmp_path, message):
    declarations, statements = FAULTS[message]
    game = rules(game_text(declarations, statements)).start(seed=1)
    fault = harmless_fault(game, tmp_path / "save.json")
    assert fault.message.startswith(message)
    span = fault.labels[-1].span
    assert span.source.lines[span.line - 1].strip() in statements.split("\n")


def test_a_stale_test_in_a_save_is_the_fault_of_its_rule(write, tmp_path):
    declarations = """
        kind Unit:
            strength: Whole = 1
        var leader: maybe Unit = nothing
        procedure depose: Whole:
            leader = nothing
            return 0
    """
    line = "if leader is not nothing: let weak = depose < leader.strength"
    unlinted = rules_from(gather(write(game_text(declarations, f"leader = new Unit\n{line}"))))
    unlinted.start(seed=1).save(save := tmp_path / "save.json")
    fault = harmless_fault(resume(save), save)
    assert fault.message.startswith("Something is missing: a value changed after it was tested")
    span = fault.labels[-1].span
    assert span.source.lines[span.line - 1].strip() == line


@pytest.mark.parametrize("about", CONFLICTS)
def test_a_conflict_names_both_rules_and_its_hint_settles_it(rules, tmp_path, about):
    fault = harmless_fault(rules(conflicting(about)).start(seed=1), tmp_path / "save.json")
    assert fault.title == f"Two rules {about}"
    named = {label.text for label in fault.labels[:2]}
    assert named == {"old [1.1]: The old way", "new_way: The new way"}

    one_way, other_way = fault.hint.split("`")[1::2]
    for line in (one_way, other_way):
        game = rules(conflicting(about) + line).start(seed=1)
        game.choose("yes")
        assert (game.decisions, game.decision.prompt) == (1, "Go on?")


def test_a_rule_at_odds_with_itself_is_not_told_to_override_itself(rules, tmp_path):
    declarations = 'value might = 0\nrule torn "Both":\n    might = 1\n    might = 2'
    game = rules(game_text(declarations, "moves = might")).start(seed=1)
    assert harmless_fault(game, tmp_path / "save.json").hint.startswith("Both belong to one rule")


def test_the_chain_of_rules_reaches_back_across_a_pause(rules, tmp_path):
    game = rules("""
        value share(raiders: Whole) [9.1] = 12 / raiders
        event raid(player)
        rule plunder [9.2] "Raiders share the loot":
            after raid(player):
                if player agrees "Share?": log "{share(0)} each"
        scenario basic:
            players 2
            play: raid(the first(players))
    """).start(seed=1)
    fault = harmless_fault(game, tmp_path / "save.json")
    assert str(fault).replace(f"{tmp_path.as_posix()}/", "") == dedent("""\
        error: Division by zero
          ┌─ game.chit:1:37
        1 │ value share(raiders: Whole) [9.1] = 12 / raiders
          │                                     ^^^^^^^^^^^^ the divisor is 0, in share [9.1]
          ┌─ game.chit:5:42
        5 │         if player agrees "Share?": log "{share(0)} each"
          │                                          ^^^^^^^^ reached from here, in plunder [9.2]
          ┌─ game.chit:8:11
        8 │     play: raid(the first(players))
          │           ^^^^^^^^^^^^^^^^^^^^^^^^ reached from here, in basic""")


def test_a_fault_before_the_first_decision(rules):
    with pytest.raises(FaultError) as caught:
        rules('scenario basic:\n    players 2\n    play: log "{1 / 0}"').start(seed=1)
    assert caught.value.diagnostic.message == "Division by zero: the divisor is 0, in basic"


def test_a_fault_in_a_label_leaves_the_option_open(rules):
    game = rules("""
        scenario basic:
            players 2
            play:
                let player = the first(players)
                player chooses number from [0, 1] "Which?" shown as "{1 / number}"
    """).start(seed=1)
    with pytest.raises(FaultError, match="Division by zero"):
        game.view(0)
    game.choose("0")
    assert game.over


def test_a_broken_invariant_names_its_subject(rules):
    game = rules("""
        kind Unit:
            var wounds = 3
        Unit khan "The khan"
        invariant alive(unit) "Three wounds kill" = unit.wounds < 3
    """).start(seed=1)
    with pytest.raises(FaultError) as caught:
        game.check_invariants()
    assert caught.value.diagnostic.message == (
        "The invariant `alive` is broken: not true of The khan"
    )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("expect 1 + 1 is 3", "This is not so: the left is 2, and the right is 3"),
        ("expect [1] is [2]", "This is not so: the left is [1], and the right is [2]"),
        ("play ask\nchoose 3", "This is not on offer: Player 1 is asked “Which?”: same; same"),
        ('play ask\nchoose "same"', "This fits several options"),
        ("play ask\nchoose default", "There is no default to choose"),
        ("play ask\ndice 1", "No die is being rolled"),
        ("expect odds_of(1) is 0", "No die is being rolled: play has finished"),
        ("play gamble\ndice 7", "This cannot come up: play is waiting on chance: “Luck”"),
        ("gamble", "This stops for a choice or a die"),
        ("end drawn", "This ends the game"),
    ],
)
def test_an_example_that_goes_astray_says_where_play_stands(rules, script, message):
    text = dedent("""
        procedure ask:
            let player = the first(players)
            player chooses number from [1, 2] "Which?" shown as "same"
        procedure gamble:
            roll(6, "Luck")
        example "astray":
    """)
    [result] = run_examples(rules(text + indent(script, "    ")))
    assert result.failure.message.startswith(message)

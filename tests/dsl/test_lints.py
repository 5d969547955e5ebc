"""Slips that refuse a rule file, and never a save."""

from textwrap import indent

import httpx
import pytest
from serving import Client, served

from chitlang.dsl.loading.library import gather
from chitlang.interpreter import RulesError, load, resume
from chitlang.interpreter.frontends.web import seatings
from chitlang.interpreter.rules import rules_from

GAME = """\
kind Unit:
    var boss: maybe Unit
    var owner: maybe Player
    var might = 1
    var motto = "On!"
Unit a
Unit b: might = 9
var n = 2
value weight(unit: maybe Unit) = 1
procedure sack: Whole:
    a.boss = nothing
    return 5
procedure sacked: Unit:
    sack
    return b
procedure sacker: Player:
    sack
    return seat(1)
procedure sacking: Text:
    sack
    return "Go"
procedure vacancy: maybe Unit:
    sack
    return b
value losses = n
event melee:
    n = roll(2, "Luck")
scenario basic:
    players 2
    play:
        a.boss = b
{}
"""


def game_text(statements):
    return GAME.format(indent(statements, " " * 8))


def refusals(rules, text):
    with pytest.raises(RulesError) as caught:
        rules(text)
    return caught.value.diagnostics


def logged(rules, expression):
    game = rules(game_text(f'let it = {expression}\nlog "{{it}}"\nend drawn')).start(seed=1)
    return game.log()[0].text


@pytest.mark.parametrize(
    ("slip", "hint", "mended", "same_as"),
    [
        ("n in [1-3]", "`1 to 3`, with no square brackets", "n in 1 to 3", "yes"),
        ("n in [1 - 3]", "`1 to 3`, with no square brackets", "n in 1 to 3", "yes"),
        ("n in [1..3]", "`1 to 3`, with no square brackets", "n in 1 to 3", "yes"),
        ("n in [1\N{EN DASH}3]", "`1 to 3`, with no square brackets", "n in 1 to 3", "yes"),
        ("n in 1...3", "`1 to 3`", "n in 1 to 3", "yes"),
        ("n in 0-3", "`0 to 3`", "n in 0 to 3", "yes"),
        ("n is 1-3", "`in 1 to 3`, without `is`", "n in 1 to 3", "yes"),
        ("n is not 1-3", "`not in 1 to 3`, without `is not`", "n not in 1 to 3", "no"),
        ("n in [1-3, 5]", "`1, 2, 3`", "n in [1, 2, 3, 5]", "yes"),
        ("n in [1-30, 50]", "`+ (1 to 30)`", "n in [50] + (1 to 30)", "yes"),
        ("count(1-6)", "`1 to 6`", "count(1 to 6)", "6"),
        ("n >= 3-1", "For odds, write `3/1`", "n >= 3/1", "no"),
        ("[1,000]", "`1000`", "[1000]", "[999 + 1]"),
        ("[1, 000]", "`1000`", "[1000]", "[999 + 1]"),
        ("[500, 2,500]", "`2500`", "count([500, 2500])", "2"),
        ("[500,1,000]", "no comma inside it", "count([500,1000])", "2"),
        ("max(n + 1,000)", "`1000`", "n + 1000", "1002"),
        ("max(n, 2,500)", "`2500`", "max(n, 2500)", "2500"),
        ("1,000,000", "`1000000`", "1000000", "1000 * 1000"),
        ("1.000.000", "`1000000`", "1000000", "1000 * 1000"),
        ("1 000", "`1000`", "1000", "999 + 1"),
        ("1\N{NARROW NO-BREAK SPACE}000", "`1000`", "1000", "999 + 1"),
        ("1_000", "`1000`", "1000", "999 + 1"),
        ("2,5", "`2.5`", "2.5", "5/2"),
        ("round_down(n * 2,5)", "`2.5`", "round_down(n * 2.5)", "5"),
    ],
)
def test_a_typed_number_is_named_and_its_hint_works(rules, slip, hint, mended, same_as):
    [mistake] = refusals(rules, game_text(f"let it = {slip}"))
    assert hint in mistake.hint
    assert logged(rules, mended) == logged(rules, same_as)


@pytest.mark.parametrize(
    ("sort", "cell", "hint"),
    [
        ("list of Whole", "1,000", "`1000`"),
        ("list of Whole", "[1-3]", "`1 to 3`"),
        ("list of Whole", "1-3", "`1 to 3`"),
        ("Whole", "1,000", "`1000`"),
        ("Whole", "2,500", "`2500`"),
        ("Fraction", "2,5", "`2.5`"),
    ],
)
def test_a_typed_number_in_a_table(rules, sort, cell, hint):
    [mistake] = refusals(rules, f"table pay(die: Whole): {sort}:\n    | 1 | {cell} |")
    assert hint in mistake.hint


@pytest.mark.parametrize(
    ("written", "same_as"),
    [
        ("[1,2,3]", "1 to 3"),
        ("count([100,200, 300])", "3"),
        ("count([2,500])", "2"),
        ("count([001,002,010])", "3"),
        ("max(1,100)", "100"),
        ("010", "10"),
        ("[n-1, 3-n]", "[1, 1]"),
        ("[1,-3]", "[1, -3]"),
        ("[1 - 3]", "[-2]"),
        ("2-1", "1"),
        ("0-1", "-1"),
        ("n*1-3", "-1"),
        ("5-2 is 3", "yes"),
        ('"1-3 or 1,000" is ""', "no"),
    ],
)
def test_what_may_well_be_meant_is_left_alone(rules, written, same_as):
    assert logged(rules, written) == logged(rules, same_as)


def test_fmt_does_not_hide_a_slip(chit, write):
    file = write(text := "value losses = [1-3]\n")
    result = chit("fmt", file)
    assert (result.exit_code, file.read_text()) == (1, text)
    assert "A dash subtracts" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "if sack > a.boss.might: n = 0",
        "while a.boss is not nothing and sack > a.boss.might: n = 0",
        "if sack in [a.boss.might]: n = 0",
        "if sack is a.boss.might: n = 0",
        "let all_of_them = sack to a.boss.might",
        'let words = "" + sacking + a.boss.motto',
        "sacked.might = a.boss.might",
        "if n > 0 and not (sack > a.boss.might): n = 0",
        'log "Gone" to sacker\nn = a.boss.might',
        'if sacker agrees "Keep {a.boss.might}?": n = 0',
        'sacker chooses it from [a.boss.might] "Which?"',
        'sacker chooses it from [1] "Of {a.boss.might}?"',
        'seat(1) chooses it from [sack] "Which?" shown as a.boss.motto',
        'seat(1) chooses it from [sack] "Which?" default a.boss.might',
        'seat(1) chooses it from [5] "Which?" shown as a.boss.motto default sack',
        'seat(1) chooses it from [sack] "Which?" or pass "Keep {a.boss.might}"',
        'sacker chooses "What?":\n    option go "Go" when a.boss.might > 0: n = 0',
        'sacker chooses "What?":\n    option go "Go {a.boss.might}": n = 0',
    ],
)
def test_a_line_may_not_rest_on_a_test_that_it_has_undone(rules, line):
    [mistake] = refusals(rules, game_text(f"if a.boss is not nothing:\n{indent(line, '    ')}"))
    assert mistake.title == "The test may no longer hold"
    use, call = (label.span.text for label in mistake.labels)
    assert (use, call[:4]) == ("a.boss", "sack")


@pytest.mark.parametrize(
    "line",
    [
        "if a.boss is sacked: n = a.boss.might",
        "while a.boss is sacked: n = a.boss.might",
        "n = if a.boss is not sacked then 0 else a.boss.might",
        "if a.boss is not sacked: return\nn = a.boss.might",
    ],
)
def test_a_test_tells_nothing_of_what_its_other_side_may_change(rules, line):
    [mistake] = refusals(rules, game_text(line))
    assert [label.span.text for label in mistake.labels] == ["a.boss", "sacked"]


@pytest.mark.parametrize(
    ("lines", "result"),
    [
        ("let wanted = sack\nif a.boss is not nothing and wanted > a.boss.might: n = 0", "2"),
        ("let boss = a.boss\nif boss is not nothing and sack < boss.might: n = 0", "0"),
        ("if a.boss is not nothing and a.boss.might > sack: n = 0", "0"),
        ("if a.boss is not nothing and sack > weight(a.boss): n = 0", "0"),
        ('if a.boss is not nothing and roll(6, "Morale") < a.boss.might: n = 0', "0"),
        ("if a.boss is not nothing: a.boss.might = sack\nn = b.might", "5"),
    ],
)
def test_a_line_that_needs_no_undone_test_is_left_alone(rules, lines, result):
    game = rules(game_text(lines + '\nlog "{n}"\nend drawn')).start(seed=1)
    assert game.log()[-1].text == result


LINTED = """\
seat(1) chooses way from [1, 2] "Which way?"
if a.boss is not nothing and sack > a.boss.might: log "Sacked"
log "{n in [1-3]} {count([1,000])}"
seat(1) chooses pace from [1, 2] "How fast?"
melee
end drawn"""


@pytest.fixture
def save(write, tmp_path):
    """As a version without the lints would have made it."""
    file = write(game_text(LINTED))
    rules_from(gather(file)).start(seed=1).save(tmp_path / "save.json")
    with pytest.raises(RulesError) as caught:
        load(file)
    assert len(caught.value.diagnostics) == 3
    return tmp_path / "save.json"


def test_a_save_plays_on_in_spite_of_lints(save, chit):
    game = resume(save)
    game.choose("1")
    game.save(save)
    assert [line.text for line in resume(save).log()][-2:] == ["Sacked", "no 2"]
    assert chit("why", save, "Sacked").exit_code == 0
    odds = chit("odds", save, "--after", "1", "--through", "melee", "--of", "losses")
    assert (odds.exit_code, "50" in odds.stdout) == (0, True)


def test_a_save_is_served_with_its_book_in_spite_of_lints(save, tmp_path):
    with served(tmp_path / "saves", save) as url:
        host = Client(url, url.partition("#table=")[2])
        host.choose("1")
        assert host.turn()["decision"]["prompt"] == "How fast?"
        book_key = seatings.read(save).book_key
        assert "boss" in httpx.get(f"{host.url}book/{book_key}", trust_env=False).text

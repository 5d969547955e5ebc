"""Memory has a limit, which is reckoned from values, and the stated limits can be reached."""

from textwrap import indent

import pytest

from chitlang.dsl import limits
from chitlang.interpreter import FaultError, RulesError

DECLARATIONS = f"""
value long = "{"x" * 9000}"
kind Pawn:
    cargo: list of Whole
    var load: list of Whole
    var name = ""
var texts: list of Text = []
event tell(numbers: list of Whole):
    log "Told"
procedure ask:
    seat(1) chooses _ from [1, 2] "Which?"
procedure nest(n: Whole):
    let numbers = n to n + 99000
    ask()
    nest(n + 1)
    log "{{count(numbers)}}"
"""


def playing(statements):
    return f"{DECLARATIONS}scenario basic:\n    players 2\n    play:\n{indent(statements, ' ' * 8)}"


def repeating(statement):
    return playing(f"for each n in 1 to 1000:\n    ask()\n    {statement}")


def play_out(game):
    while not game.over:
        game.choose(game.decision.options[0])


HOARDS = {
    "texts in a variable": repeating('texts += "{long}{i}" for each i in 1 to 100'),
    "texts in fields": repeating('for each i in 1 to 100: (new Pawn).name = "{long}{i}"'),
    "lists in fields": repeating("(new Pawn).load = 1 to 99000"),
    "lists in made things": repeating("new Pawn(cargo = 1 to 99000)"),
    "things": repeating("for each i in 1 to 5000: new Pawn"),
    "locals": playing("nest(1)"),
    "the log": repeating('for each i in 1 to 100: log "{long}{i}"'),
    "what led to a line of the log": repeating("tell(1 to 99000)"),
    "dice": repeating('for each i in 1 to 1000: roll(2, "")'),
}


@pytest.mark.parametrize("case", HOARDS)
def test_whatever_is_kept_counts(rules, monkeypatch, case):
    monkeypatch.setattr(limits, "MEMORY", 2_000_000)
    game = rules(HOARDS[case]).start(seed=1)
    with pytest.raises(FaultError, match="These rules use too much memory"):
        play_out(game)
    stood_at = game.decisions
    with pytest.raises(FaultError, match="a game may hold 2,000,000 bytes"):
        play_out(game)
    assert 0 < stood_at == game.decisions < 50


def test_what_is_dropped_does_not_count(rules, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 4_000_000)
    play_out(game := rules(repeating('texts = "{long}{i}" for each i in 1 to 20')).start())
    assert game.state.work > 5_000_000


def test_too_much_text_at_once(rules, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 500_000)
    with pytest.raises(FaultError, match="the limit is 16,000,000 bytes of text"):
        rules(playing('texts = "{long}{i}" for each i in 1 to 99000')).start()


def test_remembered_answers_do_not_pile_up(rules):
    text = "value run(n: Whole) = count(all Player) to 99000 + n\n"
    game = rules(text + repeating("let found = run(n)")).start()
    for _ in range(60):
        game.choose("1")
    assert max(map(len, game.state.answers.values())) <= 20


def test_as_many_things_as_the_limit_says(rules):
    game = rules(playing("for each i in 1 to 100000: new Pawn\nask()\nnew Pawn")).start()
    assert len(game.state.members("Pawn")) == 100_000
    with pytest.raises(FaultError, match="the limit is 100,000 made in play"):
        game.choose("1")


def test_as_many_can_be_unmade(rules):
    text = playing(
        "for each i in 1 to 20000: new Pawn\nask()\nfor each pawn in all Pawn: unmake(pawn)\nask()"
    )
    (game := rules(text).start()).choose("1")
    assert not game.state.members("Pawn")
    assert not game.state.gone


def test_the_longest_text_and_the_most_players(rules):
    text = f'value v = "{"é" * 5000}"\nscenario basic:\n    players 100\n    play: log "{{v}}{{v}}"'
    assert len(rules(text).start().log(99)[0].text) == 10_000


def wide_board(field, more=""):
    fields = "".join(f"    {field.format(n=n)}\n" for n in range(2000))
    return f"use hexes\nextend Hex:\n{fields}board field of Hex:\n    40 by 40 hexes\n{more}"


def test_many_cells_share_their_many_defaults(rules):
    shown = 'scenario basic:\n    players 2\n    play: log "{@4040.f7} {@4040.f8} {@4039.f8}"'
    loaded = rules(wide_board("f{n}: Whole = {n}", f"change @4040:\n    f8 = 0\n{shown}"))
    assert loaded.start().log()[0].text == "7 0 8"
    one, other = (loaded.program.things[name].printed for name in ("4039", "4040"))
    assert one.maps[1] is other.maps[1]


@pytest.mark.parametrize(
    ("limit", "text", "start"),
    [
        ("DECLARED_THINGS", wide_board("f{n}: Whole = 1"), "Too many things"),
        (
            "FIGURES",
            "use hexes\nextend Hex:\n    var a = 1\nkind Wet is Hex:\n    a = 2\n"
            "board field of Wet:\n    40 by 40 hexes",
            "Too many figures",
        ),
        (
            "FIGURES",
            "use hexes\nextend Hex:\n    a: Whole = 1\nboard field of Hex:\n    40 by 40 hexes\n"
            '    layer:\n        "." a = 2\n'
            + "".join(f'        {row} "{"." * 40}"\n' for row in range(1, 41)),
            "Too many figures",
        ),
    ],
    ids=["cells", "a kind's figures", "a layer's figures"],
)
def test_too_much_declared(rules, monkeypatch, limit, text, start):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(RulesError) as caught:
        rules(text)
    assert caught.value.diagnostics[0].message.startswith(start)

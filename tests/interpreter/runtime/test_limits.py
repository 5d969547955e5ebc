"""Rule files are untrusted: each limit is refused in words, and what lies within it works."""

from textwrap import indent

import pytest

from chitlang.dsl import limits
from chitlang.interpreter import FaultError, RulesError, SaveError, load, resume


def playing(statements, declarations=""):
    body = indent(statements, " " * 8)
    return f"{declarations}\nscenario basic:\n    players 2\n    play:\n{body}\n"


def lines(pattern, count):
    return "\n".join(pattern.format(n=n, next=n + 1, pad="    " * n) for n in range(count))


def refusals(loader, *arguments):
    with pytest.raises(RulesError) as caught:
        loader(*arguments)
    return [diagnostic.message for diagnostic in caught.value.diagnostics]


def fault_of(rules):
    with pytest.raises(FaultError) as caught:
        rules.start(seed=1)
    return caught.value.diagnostic


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 20_000)


DEEP = "Nested too deeply: "
TOO_MUCH_TO_LOAD = {
    "brackets": ("value v = " + "(" * 10_000 + "1" + ")" * 10_000, DEEP + "brackets may nest 50"),
    "square brackets": ("value v = " + "[" * 10_000, DEEP + "brackets may nest 50"),
    "brackets in text": ('value v = "{' + "(" * 5_000 + '}"', DEEP + "brackets may nest 50"),
    "blocks": (playing(lines("{pad}if yes:", 20)), DEEP + "blocks may nest 15"),
    "negations": ("value v = " + "not " * 10_000 + "yes", DEEP + "the parts of a declaration"),
    "lists": (
        playing("let a0 = 1\n" + lines("let a{next} = [a{n}]", 30)),
        DEEP + "lists may nest 20",
    ),
    "kinds": ("kind K0\n" + lines("kind K{next} is K{n}", 110), DEEP + "a kind may build on 100"),
    "digits": ("value v = " + "9" * 10_000, "Number too large: the limit is 30 digits"),
    "text": (f'value v = "{"a" * 10_001}"', "Text too long: the limit is 10,000 characters"),
    "range": ("var v: list of Whole = 0 to 100000", "List too long: the limit is 100,000 items"),
    "ranges": (
        lines("var v{n}: list of Whole = 1 to 100000", 11),
        "List too long: printed ranges may hold 1,000,000 items in all",
    ),
    "board": (
        "use hexes\nboard field of Hex:\n    301 by 2 hexes",
        "Impossible board: the limit is 300 by 300 hexes",
    ),
    "players": (
        "scenario basic:\n    players 2 to 101\n    play: end drawn",
        "Impossible table: a game seats 1 to 100",
    ),
    "long word": ("value v = " + "a" * 200_000 + " + 1 1", "Unexpected `1`"),
    "long path": (f'use "{"a" * 300}.chit"', "Cannot read"),
}


@pytest.mark.parametrize("case", TOO_MUCH_TO_LOAD)
def test_too_much_to_load(rules, case):
    text, start = TOO_MUCH_TO_LOAD[case]
    [message] = refusals(rules, text)
    assert message.startswith(start)


def test_a_file_of_prose_is_not_read_to_its_end(rules):
    messages = refusals(rules, "not a rule\n" * 20_000)
    assert len(messages) == 201
    assert messages[-1] == "Too many errors: reading stopped here, after 200"


def test_a_file_too_large(write):
    file = write("#" * 2_000_001)
    assert refusals(load, file) == [f"`{file}` is too large. The limit is 2,000,000 bytes."]


def test_too_many_files(write, tmp_path):
    for _ in range(501):
        write("")
    assert refusals(load, tmp_path) == ["Too many files. The limit is 500 rule files."]


def test_a_save_too_large(tmp_path):
    with (tmp_path / "save.json").open("wb") as save:
        save.truncate(50_000_001)
    with pytest.raises(SaveError, match="is too large: the limit is 50,000,000 bytes"):
        resume(tmp_path / "save.json")


@pytest.mark.parametrize(
    ("text", "mods", "link", "target"),
    [
        ('use "../outside/secret.chit"', [], None, None),
        ('use "{outside}/secret.chit"', [], None, None),
        ('use "parts/secret.chit"', [], "parts", "../outside"),
        ("", [], "secret.chit", "../outside/secret.chit"),
        ("", ["secret"], "mods", "../outside"),
    ],
    ids=["relative", "absolute", "linked folder", "linked file", "linked mods"],
)
def test_nothing_outside_the_folder_is_read(write, tmp_path, text, mods, link, target):
    for folder in ("game", "outside"):
        (tmp_path / folder).mkdir()
    write("words that an error would quote", "outside/secret")
    write(playing("end drawn", text.format(outside=(tmp_path / "outside").as_posix())), "game/game")
    if link:
        (tmp_path / "game" / link).symlink_to(target)
    [message] = refusals(load, tmp_path / "game", mods)
    assert message.startswith("`secret.chit` lies outside the folder")


def test_a_loop_of_links(write, tmp_path):
    (tmp_path / "loop.chit").symlink_to("loop.chit")
    game = write(playing("end drawn", 'use "loop.chit"'))
    assert refusals(load, game)[0].startswith("Nothing to use")
    assert refusals(load, tmp_path / "loop.chit")[0].startswith("There is no game")


def test_files_may_use_each_other(write):
    write('use "one.chit"\nvalue answer = 42', "other")
    game = load(write(playing('log "{answer}"', 'use "other.chit"'), "one")).start(seed=1)
    assert game.log()[0].text == "42"


def test_an_endless_loop(rules):
    fault = fault_of(rules(playing("while yes: let idle = 1")))
    assert fault.message == (
        "These rules run on without end: the limit is 5,000,000 steps between one real decision "
        "and the next, in basic"
    )
    assert fault.labels[0].span.text.startswith("while yes")


ENDLESS = {
    "dice": playing('while yes: roll(6, "Again")'),
    "forced choices": playing(
        'let player = the first(players)\nwhile yes: player chooses only from [1] "Which?"'
    ),
    "logging": playing('while yes: log "Again"'),
    "making": playing("while yes: new Unit", "kind Unit"),
    "branching": playing(
        'log "{fib(90)}"',
        "value fib(n: Whole): Whole = if n < 2 then 1 else fib(n - 1) + fib(n - 2)",
    ),
    "searching": playing("let found = connected([1], given n: [n + 1])"),
    # These two take few turns, but each turn is a great deal of work.
    "long body": playing("for each turn in 1 to 1000:\n" + "    n += 1\n" * 300, "var n = 0"),
    "long lists": playing("let a = 1 to 1000\nfor each turn in a: let same = a is a"),
}


@pytest.mark.usefixtures("few_steps")
@pytest.mark.parametrize("case", ENDLESS)
def test_every_sort_of_work_costs_steps(rules, case):
    with pytest.raises(FaultError, match="These rules run on without end"):
        game = rules(ENDLESS[case]).start(seed=1)
        for _ in range(1000):
            game.choose(game.decision.options[0])


@pytest.mark.usefixtures("few_steps")
def test_a_real_decision_renews_the_steps(rules):
    game = rules(
        playing('let player = the first(players)\nwhile player agrees "On?": let a = 1 to 15000')
    ).start(seed=1)
    for answer in ("yes", "yes", "yes", "no"):
        game.choose(answer)
    assert game.over


@pytest.mark.usefixtures("few_steps")
@pytest.mark.parametrize(
    ("ping", "pong", "title"),
    [
        ("after raid: revenge", "after revenge: raid", "These rules call each other without end"),
        ("whenever n is 0: n = 1", "whenever n is 1: n = 0", "These rules run on without end"),
    ],
)
def test_rules_that_set_each_other_off_are_named(rules, ping, pong, title):
    declarations = f"""
        var n = 0
        event raid
        event revenge
        rule ping "There":
            {ping}
        rule pong "And back":
            {pong}
        scenario basic:
            players 2
            play: raid
    """
    fault = fault_of(rules(declarations))
    assert (fault.title, fault.hint) == (title, "The loop runs through: ping, pong.")


TOO_MUCH_TO_RUN = {
    "squaring": ("let n = 2\nwhile yes: n *= n", "Number too large: the limit is 30 digits"),
    "squaring a fraction": ("let n = 1/2\nwhile yes: n *= n", "Number too large"),
    "doubling text": ('let t = "a"\nwhile yes: t += t', "Text too long: the limit is 10,000"),
    "doubling a list": ("let a = [1]\nwhile yes: a += a", "List too long: the limit is 100,000"),
    "doubling inwards": ("let a: Anything = 1\nwhile yes: a = [a, a]", "List too long"),
    "wrapping a list": ("let a: Anything = 1\nwhile yes: a = [a]", DEEP + "lists may nest 20"),
    "a range": ("let a = 1 to 1000000000000", "List too long"),
    "a die": ('roll(1000000000000, "Luck")', "List too long"),
    "recursion": (
        "let n = down(1000)",
        "These rules call each other without end: calls and events may nest 200 deep, in down",
    ),
}
DOWN = "value down(n: Whole): Whole = if n is 0 then 0 else 1 + down(n - 1)"


@pytest.mark.parametrize("case", TOO_MUCH_TO_RUN)
def test_too_much_to_run(rules, case):
    statements, start = TOO_MUCH_TO_RUN[case]
    assert fault_of(rules(playing(statements, DOWN))).message.startswith(start)


WITHIN_THE_LIMITS = {
    "a long sum": (" + ".join(map(str, range(1, 501))), "125250"),
    "a long condition": (" or ".join(["no"] * 500 + ["yes"]), "yes"),
    "brackets": ("(" * 50 + "7" + ")" * 50, "7"),
    "negations": ("not " * 90 + "yes", "yes"),
    "digits": ("9" * 30, "9" * 30),
    "a list": ("count(1 to 100000)", "100000"),
    "recursion": ("down(190)", "190"),
}


@pytest.mark.parametrize("case", WITHIN_THE_LIMITS)
def test_within_the_limits(rules, case):
    expression, result = WITHIN_THE_LIMITS[case]
    game = rules(playing('log "{v}"', f"{DOWN}\nvalue v = {expression}")).start(seed=1)
    assert game.log()[0].text == result


def test_the_deepest_blocks_run(rules):
    loops = lines("{pad}for each a{n} in [{n}]:", 13)
    game = rules(playing(f'{loops}\n{"    " * 13}log "{{a12}}"')).start(seed=1)
    assert game.log()[0].text == "12"

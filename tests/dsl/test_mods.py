import json
from itertools import permutations

import pytest
from playouts import play_on

from chitlang.interpreter import FaultError, RulesError, load

GAME = """
    use stacks

    kind Terrain:
        cost: Whole
    table of Terrain:
        | name  | cost |
        | plain | 1    |
        | bog   | 3    |

    extend Unit:
        strength: Whole
    Unit guard: strength = 3
    Unit hero "The hero":
        strength = 5
        in play when yes
        rule inspiring "Everyone else fights at +1":
            attack(unit) += 1 when unit is not self

    option bonus "Added to every attack" = 0
    var score = 0

    value attack(unit): Whole = unit.strength + bonus
    table hits(die: Whole): Whole:
        | 3 or less | 0 |
        | 4 or more | 1 |

    rule drill "The guard fights at +2":
        attack(guard) += 2

    sequence turn:
        step first: score = score * 10 + 1
        step second: score = score * 10 + 2

    scenario basic:
        players 1
        play: turn()

    example "the guard attacks with 6":
        expect attack(guard) is 6
"""


def mod(text):
    return f'mod "A house rule" for game\n{text}\n'


def answer(loaded, question):
    return loaded.start().why(question, None).text.rpartition(" is ")[2]


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ('rule rage "More":\n    attack(_) += 10', "attack guard", "16"),
        ('replace rule drill "Less":\n    attack(guard) += 1', "attack guard", "5"),
        ("repeal drill", "attack guard", "4"),
        ('rule sulk "Not inspired":\n    exempt guard from inspiring', "attack guard", "5"),
        ("change guard: strength = 7", "attack guard", "10"),
        ("remove hero", "attack guard", "5"),
        ('replace option bonus "More" = 2', "attack guard", "8"),
        ("extend basic: bonus = 3", "attack guard", "9"),
        ('rule luck "A 3 hits":\n    hits(3) = 1', "hits 3", "1"),
        ("Unit giant: strength = 9", "attack giant", "10"),
        ("Terrain sand: cost = 2\nvalue sum = total(t.cost for each t in all Terrain)", "sum", "6"),
        ("remove bog\nvalue sum = total(t.cost for each t in all Terrain)", "sum", "1"),
        ('rule extra "A step":\n    after turn.first: score = score * 10 + 9', "score", "192"),
        ('rule swap "Reversed":\n    move turn.second before first', "score", "21"),
        ('rule lazy "Skipped":\n    skip turn.first', "score", "2"),
    ],
)
def test_what_a_mod_can_do(rules, text, question, expected):
    assert answer(rules(GAME, mod(text)), question) == expected


def test_a_mod_adds_a_scenario_with_an_option(rules):
    text = 'scenario duel:\n    players 2\n    option stake "Bet" = 4\n    play: score = stake'
    game = rules(GAME, mod(text)).start("duel", options={"stake": 7})
    assert game.view(0)["variables"]["score"] == 7


def test_mods_combine_in_any_order():
    orders = permutations(["omens", "sixth-god", "secret-orders"])
    games = (load("five-gods", order).start(seed=1, options={"last_year": 6}) for order in orders)
    assert len({play_on(game, 1).digest() for game in games}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('replace rule drill "Less":\n    attack(guard) += 1', "repeal drill"),
        ("change guard: strength = 7", "change guard: strength = 8"),
        ("remove guard\nrepeal drill", 'rule rage "More":\n    attack(guard) += 1'),
        ("remove hero", 'replace rule inspiring "More":\n    attack(_) += 2'),
        ("remove bog", "change bog: cost = 2"),
        ("Unit giant: strength = 9", "Unit giant: strength = 8"),
    ],
)
def test_a_clash_quotes_both_mods(rules, one, other):
    with pytest.raises(RulesError) as caught:
        rules(GAME, mod(one), mod(other))
    (diagnostic,) = caught.value.diagnostics
    assert sorted(label.span.source.name[-9:] for label in diagnostic.labels) == [
        "mod1.chit",
        "mod2.chit",
    ]


def test_one_file_can_hold_a_set_of_mods_and_settle_their_clashes(write):
    game = write(GAME, "game")
    write(mod('change guard: strength = 7\nrule ace "Nine":\n    attack(hero) = 9'), "strong")
    write(mod('change guard: strength = 8\nrule dud "One":\n    attack(hero) = 1'), "stronger")
    ours = 'use "strong.chit"\nuse "stronger.chit"\nchange guard: strength = 10\n'
    with pytest.raises(FaultError, match="Two rules set `attack` differently"):
        answer(load(game, [write(mod(ours))]), "attack hero")
    settled = load(game, [write(mod(ours + "ace overrides dud"))])
    assert (answer(settled, "attack guard"), answer(settled, "attack hero")) == ("13", "9")


def test_a_mod_can_require_a_shipped_mod(write):
    ours = write('mod "Ours" for five-gods\nuse sixth-god\n')
    assert load("five-gods", [ours]).start(players=6).players == 6


@pytest.fixture
def tested(chit, write):
    def run(text):
        result = chit("test", write(GAME, "game"), "--mod", write(mod(text), "ours"), "--json")
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ('rule idle "Nothing":\n    hits(1) = 1\nrule rage "More":\n    attack(_) += 1', "rage"),
        ("change plain: cost = 2\nrepeal drill", "repeal drill"),
        ("change guard: strength = 1\nchange plain: cost = 2", "change guard: strength = 1"),
    ],
)
def test_a_changed_example_names_the_line_that_changed_it(tested, text, culprit):
    (failure,) = tested(text)["failures"]
    assert [each["name"] for each in failure["changed_by"]] == [culprit]


def test_an_example_of_a_removed_piece_is_changed_and_no_error(tested):
    (failure,) = tested("remove guard\nrepeal drill")["failures"]
    assert "`guard` is gone" in failure["message"]
    assert [each["name"] for each in failure["changed_by"]] == ["remove guard", "repeal drill"]


@pytest.mark.parametrize(
    "remedy",
    [
        'repeal example "the guard attacks with 6"',
        'replace example "the guard attacks with 6":\n    expect attack(guard) is 4',
        "repeal changed examples",
    ],
)
def test_a_mod_can_replace_or_repeal_an_example(tested, remedy):
    assert tested(f"repeal drill\n{remedy}")["failed"] == 0


def test_accepting_changes_hides_no_fault_in_the_rules(tested):
    text = 'rule lucky "More":\n    attack(unit) += round_up(1 / score)\nrepeal changed examples'
    (failure,) = tested(text)["failures"]
    assert "Division by zero" in failure["message"]
    assert [each["name"] for each in failure["changed_by"]] == ["lucky"]


def test_a_mod_can_accept_examples_that_break_its_own_invariant(tested):
    text = 'invariant scored "Never 0" = score > 0\nrepeal changed examples'
    assert tested(text)["failed"] == 0


@pytest.mark.parametrize(("line", "status"), [("", 1), ("repeal changed examples", 0)])
def test_the_fuzzer_too_accepts_a_changed_property(chit, write, tmp_path, line, status):
    game = write(GAME.replace("example", "property"), "game")
    ours = write(mod(f"repeal drill\n{line}"))
    assert chit("fuzz", game, "--mod", ours, "--games", 1, "--out", tmp_path).exit_code == status


def test_a_broken_example_does_not_stop_play(chit, write):
    game = write(GAME + '\n    example "nonsense":\n        expect nobody\n', "game")
    assert (chit("play", game).exit_code, chit("check", game).exit_code) == (0, 1)


def test_mutation_lists_what_no_example_notices(chit, write):
    text = (
        GAME
        + """
    rule twofold "Two clauses":
        hits(1) = 1
        hits(2) = 1

    example "only some of it is looked at":
        play turn()
        let unused = hits(2)
        expect hits(1) is 1 and remainder(score, 10) is 2
    """
    )
    report = json.loads(chit("test", write(text), "--mutate", "--json").stdout)
    assert (report["unfired"], report["unpinned"]) == ([], ["twofold/2", "turn.first"])


def test_a_mods_file_stands_for_its_game(chit, write):
    mod = write('mod "Ours" for tic-tac-toe\nexample "ours":\n    expect free_squares is empty\n')
    assert "Tic-tac-toe: no mistakes" in chit("check", mod).stdout
    assert "2 passed, 1 failed" in chit("test", mod).stdout


def test_a_group_can_accept_what_the_mods_that_it_uses_change(chit, write):
    write('mod "Never" for tic-tac-toe\nrule never "No wins":\n    forbid wins(_)\n', "never")
    group = 'mod "Ours" for tic-tac-toe\nuse "never.chit"\n'
    assert chit("test", write(group)).exit_code == 1
    assert chit("test", write(group + "repeal changed examples\n")).exit_code == 0


def test_an_event_that_no_example_notices_is_listed(chit, write):
    mod = write('mod "Ours" for tic-tac-toe\nevent cheer:\n    log "Hurrah"\n')
    assert json.loads(chit("test", mod, "--mutate", "--json").stdout)["unpinned"] == ["cheer"]


def test_a_mod_for_another_game_is_refused(chit, write):
    mod = write('mod "Ours" for five-gods\n')
    assert "this mod is not for `tic-tac-toe`" in chit("check", "tic-tac-toe", "--mod", mod).stderr


def test_an_example_that_expects_a_fault_fails_without_it(chit, write):
    mod = write(
        """
        mod "Hopeful" for tic-tac-toe
        example "nothing breaks":
            expect a fault "broken"
        example "a failed expectation is no fault":
            expect a fault "not so"
            expect no
        """
    )
    assert "2 failed" in chit("test", mod).output


def test_a_mod_still_loads_once_its_game_has_adopted_its_example(rules):
    tests = 'script prepare:\n    expect yes\nexample "it works":\n    prepare()\n'
    (example,) = rules(tests, f'mod "Old" for game\n{tests}').program.examples
    assert example.span.source.name.endswith("mod1.chit")

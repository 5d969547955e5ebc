import json
from textwrap import dedent

import pytest

from chitlang.interpreter import RulesError, load, resume

SYSTEM = """
    system "Races"
    use dice
    needs value finish: Whole "How far the race is"
    needs Runner "The runners, with their speeds"
    kind Runner:
        speed: Whole "How far it goes in a turn"
        var run = 0
    value pace(runner, wind: Whole): Whole = runner.speed
    rule tail_wind "The wind helps":
        pace(_, gust) += gust
    rule cheering "Only a crowd would help":
        pace(_, _) += 0
    procedure race:
        while no runner in all Runner has runner.run >= finish:
            seat(1) chooses runner from all Runner "Who runs?"
            runner.run += pace(runner, 1)
        end won by seat(1)
"""
GAME = """
    game "Downs" uses races
    value finish = 6
    Runner hare: speed = 4
    Runner snail: speed = 1
    scenario basic:
        players 1
        play: race()
"""
FILES = {
    "races/races.chit": SYSTEM,
    "races/sample/game.chit": GAME.replace("Downs", "Sample").replace("hare", "fox"),
    "races/examples/wind.chit": 'example "wind":\n    expect pace(fox, 2) is 6',
    "races/scripts.chit": "value lead = 1\nscript nudge(runner):\n    runner.run += lead",
    "races/mods/calm.chit": 'mod "Calm" for races\nrepeal tail_wind',
    "game.chit": GAME + '    example "own":\n        nudge(hare)\n        expect hare.run is 1',
}


@pytest.fixture
def folder(tmp_path):
    def write_all(**changes):
        for name, text in {**FILES, **changes}.items():
            (file := tmp_path / "downs" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(dedent(text).strip() + "\n")
        return tmp_path / "downs"

    return write_all


def errors(*arguments):
    with pytest.raises(RulesError) as caught:
        load(*arguments)
    return caught.value.diagnostics


def moves_to_finish(rules):
    game = rules.start(seed=1)
    while game.decision:
        game.choose("hare")
    return game.decisions


def test_a_game_plays_on_its_system_under_its_own_name(folder, tmp_path):
    rules = load(folder(), examples=True)
    assert (rules.program.title, moves_to_finish(rules)) == ("Downs", 2)
    assert [example.name for example in rules.program.examples] == ["own"]


def test_a_system_is_tested_by_itself_on_its_sample(folder, chit):
    report = json.loads(chit("test", folder() / "races", "--mutate", "--json").stdout)
    assert (report["passed"], report["unpinned"]) == (1, ["cheering"])


def test_a_game_answers_for_its_own_rules_alone(folder, chit):
    report = json.loads(chit("test", folder(), "--mutate", "--json").stdout)
    assert (report["unfired"], report["unpinned"]) == ([], [])


def test_what_is_missing_is_named_in_the_systems_words_and_nothing_else_is(folder):
    found = errors(folder(**{"game.chit": 'game "Downs" uses races'}))
    assert [(each.title, each.labels[0].text if each.labels else "") for each in found] == [
        ("This game has no scenario", ""),
        ("The game has yet to supply `finish`", "How far the race is"),
        ("The game has yet to supply any Runner", "The runners, with their speeds"),
    ]
    assert found[1].hint == "Add `value finish: Whole = ...`"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("finish = 6", 'finish = "far"', "Not what the system needs"),
        ("hare: speed = 4", "hare", "needs a `speed`: How far it goes in a turn"),
        ("uses races", "extends races", "Write `uses races`"),
        ("uses races", "uses kralorela", "Write `extends kralorela`"),
        ("uses races", "uses racing", "there is no system `racing`"),
    ],
)
def test_a_slip_is_named(folder, old, new, words):
    (found,) = errors(folder(**{"game.chit": GAME.replace(old, new)}))
    assert words in str(found)


def test_an_option_can_supply_a_value(folder):
    game = GAME.replace("value finish", "option finish")
    assert moves_to_finish(load(folder(**{"game.chit": game}))) == 2


@pytest.mark.parametrize("name", ["Runner gust: speed = 0", "value gust = 9", "kind Gust"])
def test_a_games_names_do_not_change_what_the_systems_clauses_match(folder, name):
    game = GAME.replace("finish = 6", "finish = 5") + f"    {name}"
    assert moves_to_finish(load(folder(**{"game.chit": game}))) == 1


def test_the_game_has_the_last_word_over_its_system_and_a_mod_over_both(folder, write):
    own = '    replace rule tail_wind "Gales":\n        pace(_, _) += 2'
    home = folder(**{"game.chit": GAME + own})
    assert moves_to_finish(load(home)) == 1
    assert moves_to_finish(load(home, ["calm"])) == 2


def test_a_save_holds_the_system_too(folder, tmp_path):
    own = '    replace rule tail_wind "Still":\n        pace(_, _) -= 2'
    home = folder(**{"game.chit": GAME + own})
    (game := load(home).start(seed=1)).choose("hare")
    game.save(tmp_path / "save.json")
    (home / "races/races.chit").unlink()
    assert resume(tmp_path / "save.json").view(0) == game.view(0)


def test_a_system_is_read_only_from_the_games_own_folder(folder, tmp_path):
    home = folder()
    (home / "races").rename(tmp_path / "races")
    assert "there is no system" in str(errors(home)[0])
    (home / "races").symlink_to(tmp_path / "races")
    assert "lies outside the folder" in str(errors(home)[0])


def test_rules_cannot_be_built_on_themselves(write):
    write('game "Egg" extends hen', "egg")
    assert errors(write('game "Hen" extends egg', "hen"))[0].title == "Built on itself"


def test_a_system_with_no_sample_says_so(folder):
    (sample := folder() / "races/sample/game.chit").unlink()
    sample.parent.rmdir()
    assert errors(sample.parents[1])[0].title == "This system has no sample game"


def test_a_new_game_on_a_system_of_ones_own_takes_the_system_along(folder, chit, tmp_path):
    chit("new", "game", tmp_path / "the-derby", "--system", folder() / "races")
    assert load(tmp_path / "the-derby").program.title == "The derby"
    assert chit("test", tmp_path / "the-derby/races").exit_code == 0


def test_a_game_extends_a_game_and_takes_its_mods_and_scripts(write, chit):
    text = """
        game "Six Gods" extends five-gods
        remove tsunami
        example "the parent's rules stand":
            expect count(all God) >= 5
    """
    file = write(text, "six-gods")
    rules = load(file, ["sixth-god"])
    assert (rules.program.title, rules.program.rulebook.game) == ("Six Gods", "six-gods")
    assert "tsunami" not in rules.program.things
    assert json.loads(chit("test", file, "--json").stdout)["passed"] == 1


def test_a_rule_may_still_be_named_like_a_later_keyword(rules):
    text = """
        value size = 0
        rule system "One":
            size = 1
        rule needs "Two":
            size = 2
        needs overrides system
    """
    assert {"system", "needs"} <= rules(text).program.rules.keys()


@pytest.mark.parametrize("text", ["value nudge = 0", "Runner lead: speed = 0"])
def test_a_systems_scripts_take_no_name_from_a_game(folder, text):
    assert (
        load(folder(**{"game.chit": f"{GAME}    {text}"}), examples=True).program.title == "Downs"
    )


def test_a_games_own_file_may_be_named_like_its_system(folder):
    files = {"game.chit": 'game "Downs" extends tic-tac-toe', "tic-tac-toe.chit": "value laps = 3"}
    assert "laps" in load(folder(**files)).program.questions

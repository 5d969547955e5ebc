"""Each mod in planted/ has one fault, and says at its top what must be found and who is guilty."""

import json
import re
from pathlib import Path

import pytest
from attrs import evolve
from marks import slow_if

from chitlang.dsl.loading.catalogue import shipped_games, shipped_mods, shipped_systems
from chitlang.interpreter import game as game_module
from chitlang.interpreter import load
from chitlang.interpreter.play import saves
from chitlang.interpreter.testing.examples import run_examples
from chitlang.interpreter.testing.mutation import mutants as mutants_of
from chitlang.interpreter.testing.mutation import unpinned

PLANTED = Path(__file__).with_name("planted")
TOWER = PLANTED / "tower.chit"
MODS = sorted(set(PLANTED.glob("*.chit")) - {TOWER})
DEEP = {"endless-game", "missing-value", "off-the-table"}
USUAL = {"dead-end", "leaked-bid", "misspelt-name", "order-dependence"}


@pytest.fixture
def fuzz(chit, tmp_path):
    def run(game, *arguments):
        result = chit("fuzz", game, "--seed", 1, "--json", "--out", tmp_path / "out", *arguments)
        return result.exit_code, json.loads(result.stdout)

    return run


@pytest.mark.parametrize("mod", [slow_if(mod.stem not in USUAL, mod, mod.stem) for mod in MODS])
@pytest.mark.slow
def test_a_planted_fault_is_caught_and_blamed_at_the_default_effort(fuzz, mod):
    fault, guilty = re.findall(r"^# \w+: (.*)", mod.read_text(), re.MULTILINE)
    status, report = fuzz(TOWER, "--mod", mod)
    found = report.get("diagnostics") or report["failures"]
    assert status == 1
    assert fault in found[0]["message"]
    if "failures" in report:
        assert guilty in [rule["name"] for rule in found[0]["guilty"]]
        assert mod.stem in DEEP or found[0]["decisions"] <= 10
    else:
        assert guilty in found[0]["message"]


@pytest.mark.slow
def test_the_game_without_a_mod_is_sound(fuzz):
    status, report = fuzz(TOWER)
    assert (status, report["games"], report["failures"], report["unfired"]) == (0, 50, [], [])
    assert (report["unexercised"], report["untried_properties"]) == ([], [])


@pytest.mark.slow
def test_a_failure_comes_with_a_story_a_save_and_an_example(fuzz, chit, write):
    mod = PLANTED / "rare-conflict.chit"
    failure = fuzz(TOWER, "--mod", mod)[1]["failures"][0]
    assert (
        "unit = ogre, foe = witch" in failure["story"][1] or "unit = witch" in failure["story"][1]
    )
    assert failure["story"][-1].endswith("chooses: Attack witch")
    assert "set `attack` differently" in chit("replay", failure["save"]).stderr
    pasted = write(mod.read_text() + "\n" + failure["example"])
    tested = json.loads(chit("test", TOWER, "--mod", pasted, "--json").stdout)
    assert any("two units meet: two rules set" in each["example"] for each in tested["failures"])


def test_the_save_of_a_broken_law_shows_it_but_a_game_of_ones_own_goes_on(fuzz, chit, tmp_path):
    failure = fuzz(TOWER, "--mod", PLANTED / "broken-law.chit", "--games", 2)[1]["failures"][0]
    replay = chit("replay", failure["save"])
    assert replay.exit_code == 1 and "`second_wounds` is broken" in replay.stderr
    save = saves.read(failure["save"])
    setup, own = evolve(save.setup, checks_laws=False), tmp_path / "own.json"
    own.write_text(saves.as_text(save.rulebook, setup, (), save.entries))
    assert "checks_laws" not in own.read_text()
    assert chit("replay", own).exit_code == 0


@pytest.mark.slow
def test_the_same_seed_finds_the_same(fuzz):
    one, other = (fuzz(TOWER, "--mod", PLANTED / "dead-end.chit")[1] for _ in range(2))
    assert one["failures"][0]["story"] == other["failures"][0]["story"]
    assert one["failures"][0]["save"] != other["failures"][0]["save"]


@pytest.mark.parametrize(
    ("holder", "name", "sabotage", "message"),
    [
        (game_module.Game, "undo", lambda self: None, "Undoing a choice"),
        (game_module.Game, "clone", lambda self: self, "Playing a clone"),
        (
            saves.Save,
            "moves",
            property(lambda self: [], lambda self, value: None),
            "A save resumes",
        ),
    ],
)
def test_a_fault_in_the_interpreter_is_noticed(fuzz, monkeypatch, holder, name, sabotage, message):
    monkeypatch.setattr(holder, name, sabotage)
    assert message in fuzz("tic-tac-toe", "--games", 2)[1]["failures"][0]["message"]


def test_ctrl_c_keeps_a_failure_that_is_being_shrunk(fuzz, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("chitlang.interpreter.testing.fuzzing.shrinking.shrink", interrupted)
    status, report = fuzz(TOWER, "--mod", PLANTED / "dead-end.chit")
    assert status == 1 and "no option" in report["failures"][0]["message"]


@pytest.mark.slow
def test_a_leak_names_its_secret(fuzz):
    assert (
        "which is which of"
        in fuzz(TOWER, "--mod", PLANTED / "leaked-piece.chit")[1]["failures"][0]["message"]
    )


def test_time_can_run_out_among_the_properties(fuzz):
    status, report = fuzz("five-gods", "--minutes", 0.001)
    assert (status, report["failures"]) == (0, [])


# Each game alone, and with all its mods at once. A mod's own examples are collected as tests.
SHIPPED = [(name,) for name in (*shipped_games(), *shipped_systems())]
SHIPPED += [
    (game, *(f"--mod={mod}" for mod in mods))
    for game in shipped_games()
    if (mods := shipped_mods(game))
]

SHIPPED = [slow_if(each[0] == "nomad-gods", each, " ".join(each)) for each in SHIPPED]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", SHIPPED)
def test_a_quick_fuzz_of_what_is_shipped_finds_nothing(fuzz, arguments):
    shorter = {"five-gods": ["--set", "last_year=12"], "nomad-gods": ["--players", 2]}
    status, report = fuzz(*arguments, "--games", 1, *shorter.get(arguments[0], []))
    assert (status, report["games"], report["failures"]) == (0, 1, [])


@pytest.mark.parametrize("arguments", SHIPPED)
def test_the_examples_of_what_is_shipped_pass_and_pin_every_rule(chit, arguments):
    mutate = ["--mutate"] * (len(arguments) == 1 and arguments != ("hero-wars",))
    report = json.loads(chit("test", *arguments, *mutate, "--json").stdout)
    assert report["failures"] == []
    assert not mutate or (report["unfired"], report["unpinned"]) == ([], [])


@pytest.mark.slow
def test_nomad_gods_examples_pin_every_rule_of_its_system():
    rules = load("nomad-gods", examples=True)
    mutants = [each for each in mutants_of(rules.program) if rules.program.is_inherited(each.span)]
    assert mutants and unpinned(rules, run_examples(rules), lambda _: mutants) == []

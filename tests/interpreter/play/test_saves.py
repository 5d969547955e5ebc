import json
import subprocess
import sys

import pytest
from long_runs import digests_elsewhere
from playouts import at_random, play_on, toward_the_paps

from chitlang.interpreter import SaveError, load, resume
from chitlang.interpreter.runtime.registry import BUILTINS


@pytest.fixture
def saved(tmp_path):
    game = play_on(load("five-gods").start(seed=7), 7, decisions=40)
    game.save(tmp_path / "game.json")
    return tmp_path / "game.json"


@pytest.mark.parametrize(
    ("name", "policy"),
    [pytest.param("nomad-gods", toward_the_paps, marks=pytest.mark.slow), ("five-gods", at_random)],
)
@pytest.mark.slow
def test_a_save_replays_to_the_same_digest_under_any_hash_seed(tmp_path, name, policy):
    game = play_on(load(name).start(seed=1), 1, policy)
    game.save(tmp_path / "game.json")
    for hash_seed in (1, 2):
        assert digests_elsewhere([tmp_path / "game.json"], hash_seed) == [game.digest()]


def test_a_resumed_game_goes_on_with_the_same_dice(saved):
    unbroken = play_on(load("five-gods").start(seed=7), 7, decisions=40)
    assert play_on(resume(saved), 1).digest() == play_on(unbroken, 1).digest()


def test_a_save_carries_its_own_rules(rules, tmp_path):
    game = rules("var lives = 3").start()
    game.save(tmp_path / "game.json")
    (tmp_path / "game.chit").unlink()
    assert resume(tmp_path / "game.json").view(0)["variables"] == {"lives": 3}


def edited(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document, indent=1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda save: save["moves"][9].update(id="x"), r"moves\[9\] \(`x`\)"),
        (lambda save: save["moves"].pop(5), r"moves\[5\]"),
        (lambda save: save["moves"][3].update(id=3), r"moves\[3\]\.id: expected text"),
        (lambda save: save["setup"].update(players="5"), "setup.players: expected a whole"),
        (lambda save: save["setup"].update(seed="8"), "at setup: it has been changed"),
        (lambda save: save["rules"][2].update(text=""), r"rules\[2\]"),
        (lambda save: save.pop("moves"), "moves: required field missing"),
        (lambda save: save.update(format=99), "has format 99"),
    ],
)
def test_an_edited_save_names_the_first_bad_entry_and_is_left_alone(saved, change, message):
    edited(saved, change)
    before = saved.read_bytes()
    with pytest.raises(SaveError, match=message):
        resume(saved)
    assert saved.read_bytes() == before


def test_a_truncated_save_names_where_it_breaks_off(saved):
    heading, _, moves = saved.read_text().partition('"moves": [\n')
    saved.write_text(heading + '"moves": [\n' + "".join(moves.splitlines(True)[:4]) + '{"by": "ch')
    with pytest.raises(SaveError, match=r"damaged at moves\[4\]"):
        resume(saved)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_save_that_an_editor_has_only_reformatted_still_opens(saved, encoding):
    digest = resume(saved).digest()
    text = json.dumps(json.loads(saved.read_text()), indent=2).replace("\n", "\r\n")
    saved.write_bytes(text.encode(encoding))
    assert resume(saved).digest() == digest


def test_killing_play_keeps_every_answer_given(tmp_path):
    path = tmp_path / "game.json"
    command = "from chitlang.interpreter.frontends.terminal.commands import main; main()"
    arguments = ["play", "tic-tac-toe", "--seats", "human,human", "--save", str(path)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-u", "-c", command, *arguments], **pipes) as play:
        play.stdin.write("b2\na1\n")
        play.stdin.flush()
        next(line for line in play.stdout if "O takes a1" in line)
        play.kill()
    assert [line.text for line in resume(path).log()] == ["X takes b2", "O takes a1"]


def test_a_replay_that_drifts_says_where(rules, tmp_path, monkeypatch):
    game = rules("""
        var total_so_far = 0
        scenario basic:
            players 2
            play:
                for each turn in 1 to 200:
                    seat(1) chooses pace from [1, 2] "How?"
                    if turn > 100: total_so_far += remainder(turn, 7)
    """).start()
    play_on(game, 1).save(save := tmp_path / "game.json")
    remainder = BUILTINS["remainder"].function
    monkeypatch.setattr(remainder, "__code__", (lambda state, depth, number, divisor: 0).__code__)
    with pytest.raises(SaveError, match=r"at moves\[127\]: .* though it was at moves\[63\]"):
        resume(save)


def test_options_that_are_lists_come_back_as_they_were(rules, tmp_path):
    loaded = rules("""
        option teams: list of list of Whole "Teams" = [[1], [2, 3]]
        option mottoes: list of Text "Mottoes" = []
    """)
    game = loaded.start(options={"mottoes": ["a+b", "none"]})
    game.save(tmp_path / "game.json")
    assert resume(tmp_path / "game.json").view(0)["variables"] == {
        "teams": [[1], [2, 3]],
        "mottoes": ["a+b", "none"],
    }

"""Nothing is lost from a save, and its dice can be checked."""

import json
import subprocess
from hashlib import sha256

import pytest
from serving import COMMAND

from chitlang.dsl import limits
from chitlang.interpreter import ChitError, load, resume
from chitlang.interpreter.play import files, saves
from chitlang.interpreter.play.record import entries
from chitlang.interpreter.play.setup import as_saved, from_saved

DUEL = """
    scenario basic:
        players 2
        play:
            for each player in players:
                player chooses n from [1, 2] "Which sword?"
                roll(1000, "The blow")
"""


@pytest.fixture
def file(tmp_path):
    (game := load("tic-tac-toe").start(seed=1)).choose("b2")
    (folder := tmp_path / "saves").mkdir()
    game.save(path := folder / "game.json", ["human", "human"])
    return path


def test_a_second_writer_is_told_and_the_first_loses_nothing(file, chit):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "resume", file], **pipes) as first:
        first.stdout.readline()
        second = chit("resume", file, typed=["quit"])
        assert second.exit_code == 1 and "in use by another" in second.output
        with pytest.raises(ChitError, match="in use"):
            resume(file).save(file)
        first.communicate("a1\nquit\n")
    assert resume(file).decisions == 2
    assert list(file.parent.iterdir()) == [file]


def test_a_killed_writer_leaves_the_save_free(file, chit):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "resume", file], **pipes) as first:
        first.stdout.readline()
        first.kill()
    assert chit("resume", file, typed=["a1"]).exit_code == 0
    assert list(file.parent.iterdir()) == [file]


def test_a_save_with_no_seats_is_not_played_out_over_itself(file, chit):
    (game := load("tic-tac-toe").start(seed=1)).choose("b2")
    game.save(file)
    before = file.read_bytes()
    assert json.loads(chit("resume", file, "--json").stdout)["over"] is False
    assert file.read_bytes() == before


def test_saving_a_resumed_game_keeps_its_seats(file):
    before = file.read_bytes()
    resume(file).save(file)
    assert file.read_bytes() == before


def test_nothing_is_written_that_could_not_be_read(file, monkeypatch):
    monkeypatch.setattr(limits, "SAVE_BYTES", file.stat().st_size)
    (game := resume(file)).choose("a1")
    with pytest.raises(ChitError, match="the limit is"):
        game.save(file)
    assert resume(file).decisions == 1


def test_no_file_appears_before_there_is_a_game_in_it(tmp_path):
    first, second = (files.new_save(tmp_path, "game") for _ in range(2))
    assert first.path != second.path and not list(tmp_path.glob("[!.]*"))


def test_what_a_kill_left_half_written_is_cleared_away(file, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("pathlib.Path.unlink", lambda *given, **named: None)
        patch.setattr("os.fsync", lambda number: (_ for _ in ()).throw(KeyboardInterrupt))
        resume(file).save(file)
    assert list(file.parent.glob(".saving-*"))
    resume(file).save(file)
    assert list(file.parent.iterdir()) == [file]


def test_at_the_terminal_a_failed_write_is_told_and_play_goes_on(file, chit, monkeypatch):
    def write(path, data):
        if failures:
            raise failures.pop()
        usual(path, data)

    usual, failures = files.write_private, [ChitError("The disk is full.")]
    monkeypatch.setattr(files, "write_private", write)
    assert "The disk is full. Play goes on" in chit("resume", file, typed=["a1", "a2"]).output
    assert resume(file).decisions == 3


def test_replay_checks_every_die_against_the_hash_shown_at_the_start(write, chit, tmp_path):
    game, file = write(DUEL, "duel"), tmp_path / "duel.json"
    shown = chit("play", game, "--seats", "human", "--seed", 12, "--save", file, typed=["1"]).output
    assert (promised := sha256(b"12").hexdigest()) in shown
    assert "All 2 dice and draws follow" in chit("replay", file, "--seed-hash", promised).output
    assert chit("replay", file, "--seed-hash", promised[::-1]).exit_code == 1

    played = resume(file)
    setup = as_saved(played.program, from_saved(played.program, saves.read(file).setup))
    *honest, last = entries(played.moment)
    loaded_die = last._replace(id="1" if last.id != "1" else "2", position="")
    file.write_text(saves.as_text(played.program.rulebook, setup, [], [*honest, loaded_die]))
    result = chit("replay", file)
    assert result.exit_code == 1 and "Die number 2 did not come from" in result.output

"""`chit test --accept` and `chit bundle`."""

import json
from pathlib import Path

import pytest

from chitlang.interpreter import load

GAME = """game "Toll"
value toll: Whole = 1
value fare: Whole = 5
scenario basic:
    players 2
    play:
        seat(1) chooses n from [toll, fare] "Pay?"
        end drawn
example "the \\"toll\\" is 1":
    expect toll is 1
example "the fare is 5":
    expect fare is 5
"""
DEAR = 'mod "Dear" for toll\nrule dear "More":\n    toll += 1\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toll.chit").write_text(GAME)
    Path("dear.chit").write_text(DEAR)
    return tmp_path


def report(chit, *arguments):
    return json.loads(chit("test", *arguments, "--json").stdout)


def test_accepting_names_the_examples_so_that_a_later_change_fails(chit, folder):
    assert report(chit, "dear.chit", "--accept")["accepted"] == {"dear.chit": ['the "toll" is 1']}
    assert report(chit, "dear.chit")["failed"] == 0
    Path("dear.chit").write_text(
        Path("dear.chit").read_text().replace("+= 1", "+= 1\n    fare += 1")
    )
    assert [each["example"] for each in report(chit, "dear.chit")["failures"]] == ["the fare is 5"]
    assert chit("test", "dear.chit", "--accept").exit_code == 0
    assert Path("dear.chit").read_text().count("# The game's examples") == 1


def test_accepting_replaces_the_blanket_and_keeps_the_files_manner(chit, folder):
    text = f"{DEAR}\nrepeal changed examples\n# Olé\n"
    Path("dear.chit").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert 'the "toll" is 1' in chit("test", "dear.chit").stdout
    chit("test", "dear.chit", "--accept")
    saved = Path("dear.chit").read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf") and saved.count(b"\n") == saved.count(b"\r\n")
    assert b"changed examples" not in saved and "# Olé".encode() in saved
    assert (report(chit, "dear.chit")["failed"], report(chit, "dear.chit")["repealed"]) == (0, [])


def test_a_rule_that_breaks_down_is_not_accepted(chit, folder):
    Path("dear.chit").write_text(text := DEAR.replace("+= 1", "+= round_down(1 / (fare - 5))"))
    assert chit("test", "dear.chit", "--accept").exit_code == 1
    assert Path("dear.chit").read_text() == text


def options(*mods):
    return [option.id for option in load("toll.chit", mods).start().decision.options]


def test_a_bundle_plays_as_its_mods_did_and_needs_none_of_them(chit, folder):
    Path("more").mkdir()
    Path("more/dear.chit").write_text(
        'mod "Fares" for toll\nreplace value fare = 6\n#### part: x.chit\n'
    )
    Path("ours.chit").write_text(
        'mod "Ours" for toll\nuse "dear.chit"  # First\nuse "more/dear.chit"\n'
        "replace value fare = 7\n"
    )
    assert "3 mods" in chit("bundle", "ours.chit", "--out", "all.chit").stdout
    for file in ("ours.chit", "dear.chit", "more/dear.chit"):
        Path(file).unlink()
    assert options("all.chit") == ["2", "7"]
    assert chit("bundle", "all.chit", "--out", "again.chit").exit_code == 0
    assert options("again.chit") == ["2", "7"]
    assert chit("check", "again.chit").exit_code == 0


def test_a_mistake_in_a_bundle_has_its_line_in_that_file(chit, folder):
    chit("bundle", "dear.chit", "--out", "all.chit")
    Path("all.chit").write_text(text := Path("all.chit").read_text().replace("toll +=", "tol +="))
    (found,) = json.loads(chit("check", "all.chit", "--json").stdout)["diagnostics"]
    assert "tol +=" in text.splitlines()[found["line"] - 1]


def test_the_mods_in_a_save_can_be_handed_on(chit, folder):
    Path("mine.chit").write_text(
        'mod "Mine" for five-gods\nuse omens\nchange humans: build_time = 1\n'
    )
    load("mine.chit").start(seed=1).save("game.json")
    Path("mine.chit").unlink()
    assert chit("bundle", "game.json", "--out", "all.chit").exit_code == 0
    program = load("all.chit").program
    assert program.things["humans"].printed["build_time"] == 1 and "red_moon" in program.things
    assert "Red Moon" not in Path("all.chit").read_text()
    assert "already exists" in chit("bundle", "game.json", "--out", "all.chit").stderr


def test_the_player_aid_has_a_house_rule_at_its_step(chit, tmp_path):
    chit("new", "mod", "tin-isle", mod := tmp_path / "ours.chit", "--start", "action")
    chit("book", "tin-isle", "--mod", mod, "--out", page := tmp_path / "book.html")
    sequence = page.read_text().partition("<h4>Sequence of play")[2].partition("<h4>")[0]
    assert "House rule: Before it moves, a nation may build a monument" in sequence

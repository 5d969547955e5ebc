"""A game at the web table that lives for weeks, among people who are apart."""

import json
import time
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from queue import Queue
from textwrap import dedent
from threading import Thread

import pytest
from serving import Client, served

from chitlang.interpreter import ChitError, resume
from chitlang.interpreter.bots import answer, bot_named
from chitlang.interpreter.frontends.web import stand_in
from chitlang.interpreter.frontends.web.actions import perform
from chitlang.interpreter.frontends.web.hall import Hall, Order
from chitlang.interpreter.frontends.web.seats import Visitor

RAIDS = """
    extend Player:
        var gold = 5
        var plan = 0 secret unless viewer is self
    value prize = 1
    sequence player_turn(player):
        step raid:
            player chooses way from [1, 2] "Raid how?"
            player.gold += prize
            log "{player} gains {prize}"
        step parry:
            seat(3 - player.seat) chooses way from [1, 2] "Parry how?"
        step revenge:
            seat(3 - player.seat) chooses way from [1, 2] "Avenge how?"
    scenario basic:
        players 2
        play:
            seat(2).plan = 4321
            for each round in 1 to 2:
                for each player in players: player_turn(player)
    scenario sealed:
        players 2
        play:
            for each player in players at once:
                player chooses plan from [1, 2] "Plan?"
                player.plan = plan
            log "Opened"
"""
PEOPLE = ["human", "human"]
HEADING = 'mod "Stakes" for raids\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("distance")
    (folder / "raids.chit").write_text(dedent(RAIDS))
    (folder / "stakes.chit").write_text(HEADING)
    return folder


@pytest.fixture(scope="module")
def hall(folder):
    with served(folder / "saves", folder / "raids.chit", "--mod", folder / "stakes.chit") as url:
        yield Client(url)


@pytest.fixture
def mod(folder):
    yield folder / "stakes.chit"
    (folder / "stakes.chit").write_text(HEADING)


def apart(hall, **more):
    return hall.start("raids", PEOPLE, is_shared=False, **more)


def lines(client):
    return [line["text"] for line in client.view()["log"]]


def respond(client, agrees=True):
    return client.act("respond", mark=client.view()["proposal"]["mark"], agrees=agrees)


def test_the_host_plays_and_is_never_sent_anothers_link_or_secret(hall):
    host = apart(hall)
    guest = Client(hall.url, host.view()["invitation"]["key"])
    first = Client(hall.url, host.act("sit", place=0).json()["key"])
    second = Client(hall.url, guest.act("sit", place=1).json()["key"])
    assert [each.act("sit", place=1).status_code for each in (host, guest, first)] == [
        422,
        422,
        404,
    ]
    first.choose("1")
    assert second.turn()["decision"]["prompt"] == "Parry how?"
    assert host.act("choose", answers=["1"]).status_code == 409
    assert second.key not in str([host.received, first.received])
    assert not any(key in str(second.received) for key in (host.key, first.key, guest.key))


def test_a_lost_link_is_replaced_in_sight_of_all(hall):
    first, second = (host := apart(hall)).seats()
    assert first.act("invite", place=1).status_code == 404
    host.act("invite", place=1)
    assert second.post("table/view").status_code == 404
    assert "offered seat 2 again" in lines(first)[-1]
    assert host.seats()[0].view()["seat"] == 1


def test_orders_at_once_leave_no_trace_on_anothers_page(hall):
    first, second = apart(hall, scenario="sealed").seats()
    before = first.turn()
    second.choose("2")
    assert second.act("undo").status_code == 200
    second.choose("1")
    assert first.view() == before
    assert first.post("table/choose", ticket=before["ticket"], answers=["1"]).status_code == 200
    assert lines(second) == ["Opened"]


def test_an_edit_needs_the_others_agreement(hall):
    first, second = apart(hall).seats()
    for agrees in (False, True):
        first.act("correct", sort="edit", text="player_1.gold = 9")
        assert second.view()["proposal"]["words"] == "Referee: player_1.gold = 9"
        assert respond(first).status_code == 200 and lines(first) == []
        respond(second, agrees)
    assert lines(second) == ["Referee: player_1.gold = 9"]
    assert (
        first.act("correct", sort="edit", text="player_1.gold = player_2.plan").status_code == 422
    )
    assert "4321" not in str(first.received)


def test_play_waits_while_a_change_is_asked_for(hall):
    first, second = apart(hall).seats()
    second.act("correct", sort="edit", text="player_1.gold = 9")
    assert first.act("choose", answers=["1"]).status_code == 422
    respond(first, agrees=False)
    assert "dropped" in second.view()["verdict"]
    first.choose("1")


def test_rules_under_which_nothing_can_be_drawn_can_still_be_mended(hall, mod):
    mod.write_text(HEADING + 'replace value headline: Text = "{1 / (prize - 1)}"\n')
    alone = hall.start("raids", ["human", "greedy"], mods=["stakes"])
    assert alone.view()["fault"]
    mod.write_text(HEADING)
    assert alone.view()["is_edited"]
    alone.act("amend")
    assert alone.turn()["decision"]


def test_a_seat_that_could_not_be_written_down_is_still_free(tmp_path, monkeypatch):
    table = Hall(tmp_path).start(Order("tic-tac-toe", "basic", PEOPLE, is_shared=False))
    host = Visitor(table, table.seating.host_key)
    with monkeypatch.context() as patch, pytest.raises(ChitError):
        patch.setattr(table.file, "path", tmp_path / "nowhere" / "game.json")
        perform(host, "sit", {"place": 0})
    assert perform(host, "sit", {"place": 0})["key"]


def test_a_referee_needs_no_agreement_and_sees_no_secret(hall):
    referee, first, _ = (host := apart(hall, has_referee=True)).seats()
    assert host.act("correct", sort="edit", text="player_1.gold = 9").status_code == 404
    offered = referee.act("edits", id=None, to=None).json()["edits"]
    assert [each["text"] for each in offered] == ["player_1.gold = 5", "player_2.gold = 5"]
    referee.act("correct", sort="edit", text="player_1.gold = 9")
    assert lines(first) == ["Referee: player_1.gold = 9"]


@pytest.mark.parametrize("asked", [{"sort": "turn"}, {"sort": "line", "line": 0}])
def test_going_back_needs_agreement_and_is_logged(hall, asked):
    first, second = apart(hall).seats()
    first.choose("1")
    second.choose("1")
    first.act("correct", **asked)
    respond(second)
    assert lines(second) == ["Referee: play goes back to before “Player 1 gains 1”"]
    assert first.turn()["decision"]["prompt"] == "Raid how?"


def test_an_edited_mod_is_offered_from_now_on_and_the_others_can_read_it(hall, mod):
    first, second = (host := apart(hall, mods=["stakes"])).seats()
    first.choose("1")
    mod.write_text(HEADING + "replace value prize = nonsense\n")
    assert host.view()["is_edited"] and not second.view()["is_edited"]
    assert "there is no name `nonsense`" in host.act("revise").json()["error"]
    mod.write_text(HEADING + "replace value prize = 7\n")
    ways = host.act("revise").json()
    assert ways["now"]["is_possible"] and "stops at the start" in ways["start"]["report"]
    host.act("amend")
    assert "+replace value prize = 7" in second.view()["proposal"]["details"]
    respond(first), respond(second)
    second.choose("1", "1", "1")
    assert lines(first) == ["Player 1 gains 1", "The rules change from here on", "Player 2 gains 7"]
    assert not host.view()["is_edited"]


def test_rules_that_are_edited_after_they_were_proposed_are_not_agreed_to(hall, mod):
    first, second = (host := apart(hall, mods=["stakes"])).seats()
    mod.write_text(HEADING + "replace value prize = 7\n")
    host.act("amend")
    respond(first)
    mod.write_text(HEADING + "replace value prize = seat(2).plan\n")
    respond(second)
    assert "edited again" in first.view()["verdict"]
    assert lines(first) == []


def test_the_others_are_told_where_a_replay_would_stop(hall, mod):
    first, second = (host := apart(hall, mods=["stakes"])).seats()
    first.choose("1")
    mod.write_text(HEADING + "replace value prize = 7\n")
    host.act("amend", from_start=True)
    assert "stops at the start" in second.view()["proposal"]["report"]


def test_a_replay_from_the_start_keeps_the_game_as_it_was(hall, mod, folder):
    before = set(folder.glob("saves/*-before-*.json"))
    alone = hall.start("raids", ["human", "greedy"], mods=["stakes"])
    alone.choose("1")
    played = len(alone.turn()["log"])
    mod.write_text(HEADING + "replace value prize = 7\n")
    alone.act("amend", from_start=True)
    alone.choose("1")
    assert lines(alone)[0] == "Player 1 gains 7"
    (kept,) = set(folder.glob("saves/*-before-*.json")) - before
    assert len(resume(kept).log()) == played


def test_standing_orders_answer_all_but_the_sorts_kept_back(hall):
    first, second = apart(hall).seats()
    assert second.view()["wishes"]["sorts"]["player_turn.revenge"] == "Player turn: Revenge"
    second.act("wish", is_away=True, kept_back=["player_turn.revenge"], contact="")
    first.choose("1")
    assert second.turn()["decision"]["prompt"] == "Avenge how?"
    second.choose("1")
    assert second.turn()["decision"]["prompt"] == "Raid how?"


def hands_changed(folder, is_away, seed):
    """In a Basic Game, once it is set up: how often, and in how many player-turns."""
    table = Hall(folder, seed=seed).start(Order("nomad-gods", "basic", PEOPLE, is_shared=False))
    for wishes in table.seating.wishes:
        wishes.is_away = is_away
    last, changes = None, 0
    while not table.game.over:
        with table.lock:
            assert not table.fault
            for seat in table.waiting:
                changes += seat != last and bool(table.game.sight(None).steps())
                option, last = answer(bot_named("greedy"), table.game), seat
                table.choose(seat, table.ticket(seat), [option.id])
        time.sleep(0.001)
    return changes, sum(line.text.startswith("Game-turn") for line in table.game.log())


@pytest.mark.slow
def test_with_standing_orders_a_basic_game_changes_hands_once_a_player_turn(tmp_path):
    changes, turns = hands_changed(tmp_path, is_away=True, seed=1)
    assert turns >= 8 and 0 < changes <= turns


def test_a_seat_that_comes_back_is_shown_what_it_missed(hall):
    first, second = apart(hall).seats()
    first.choose("1")
    first.act("read", lines=1)
    second.choose("1", "1", "1")
    with first.connected() as page:
        assert page.next("lines_read") == {"lines_read": 1}
    then = first.act("history", step=None, line=1).json()
    assert (then["log"], then["last"]) == (1, 2)


def test_each_seat_is_shown_the_hash_and_gets_the_record_only_at_the_end(hall, tmp_path, chit):
    first, second = apart(hall, scenario="sealed").seats()
    promised = second.view()["seed_hash"]
    assert promised == sha256(b"3").hexdigest() and second.act("record").status_code == 404
    first.choose("1"), second.choose("1")
    assert not (first.view()["can_undo"] or second.view()["can_undo"])
    (file := tmp_path / "record.json").write_text(second.act("record").json()["text"])
    assert chit("replay", file, "--seed-hash", promised).exit_code == 0


@pytest.mark.slow
def test_a_player_is_told_of_their_turn_once_through_apprise(folder, tmp_path):
    heard = Queue()

    class Mock(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.put((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Mock) as mock:
        Thread(target=mock.serve_forever, daemon=True).start()
        address = f"json://127.0.0.1:{mock.server_port}"
        (contacts := tmp_path / "who.txt").write_text(
            f"Anna = {address}/a\nBen Ali = {address}/b\n"
        )
        with served(tmp_path, folder / "raids.chit", "--notify", contacts) as url:
            first, second = apart(Client(url)).seats()
            for seat, name in ((first, "Anna"), (second, "Ben Ali")):
                seat.act("wish", kept_back=[], contact=name)
            first.choose("1")
            path, sent = heard.get(timeout=20)
            assert (path, sent["message"]) == ("/b", "Player 2: it is your turn.")
            second.choose("1", "1", "1")
            assert heard.get(timeout=20)[0] == "/a" and heard.empty()
            assert address not in str(first.received)
        mock.shutdown()


def test_a_proxy_that_the_server_was_not_told_of_is_refused(hall):
    assert hall.post("hall/contents", {"X-Forwarded-For": "192.0.2.1"}).status_code == 403


def until(is_so):
    deadline = time.monotonic() + 20
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_write_that_fails_in_the_computers_turn_is_told_and_tried_again(tmp_path, monkeypatch):
    table = Hall(tmp_path).start(Order("tic-tac-toe", "basic", ["human", "random"]))
    with monkeypatch.context() as patch:
        with table.lock:
            table.choose(0, table.ticket(0), ["b2"])
            patch.setattr(
                table.file, "write", lambda text: (_ for _ in ()).throw(ChitError("Full."))
            )
        until(lambda: table.fault)
    until(lambda: table.waiting == [0])
    assert not table.fault and resume(table.file.path).decisions == 2


def test_a_computer_player_that_fails_can_be_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(stand_in, "answer", lambda bot, game: 1 / 0)
    table = Hall(tmp_path).start(Order("tic-tac-toe", "basic", ["random", "human"]))
    until(lambda: table.fault)
    assert "bug in chitlang" in str(table.fault)
    table.retry()
    until(lambda: table.waiting == [1])

"""The web table's server: who may see and do what, and what survives."""

from pathlib import Path
from textwrap import dedent

import httpx
import pytest
from serving import Client, served

from chitlang.interpreter import resume

POKER = """
    use dice
    extend Player:
        var card = 0 secret unless viewer is self
    value prize = 1
    sequence hand(player):
        step betting:
            player chooses bet from [1, 2] "Your bet?" default 1
            log "{player} bets {bet}"
            player chooses "What now?":
                option roll "Roll":
                    roll(d6, "Luck")
                option peek "Peek":
                    reveal "The cards are {other.card for each other in players}"
                default option wait "Wait":
                    log "{player} waits for {prize}"
            player chooses n from [1, 2] "Anything else?"
    scenario basic:
        players 2
        play:
            for each player in players:
                player.card = roll(20, "")
            for each round in 1 to 3:
                for each player in players:
                    hand(player)
"""
PEOPLE = ["human", "human"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "poker.chit").write_text(dedent(POKER))
    (folder / "stakes.chit").write_text('mod "Stakes" for poker\n')
    return folder


@pytest.fixture(scope="module")
def hall(folder):
    with served(folder / "saves", folder / "poker.chit", "--mod", folder / "stakes.chit") as url:
        yield Client(url)


@pytest.fixture
def seats(hall):
    return hall.start("poker", PEOPLE, is_shared=False).seats()


def lines(view):
    return [line["text"] for line in view["log"]]


def test_a_seat_makes_only_its_own_choices(seats):
    first, second = seats
    ticket = first.turn()["ticket"]
    assert second.view()["decision"] is None
    assert second.post("table/choose", ticket=ticket, answers=["1"]).status_code == 409
    assert lines(first.view()) == []


def test_a_stale_or_double_click_changes_nothing(seats):
    first, ticket = seats[0], seats[0].turn()["ticket"]
    statuses = [
        first.post("table/choose", ticket=ticket, answers=["1"]).status_code for _ in range(2)
    ]
    assert statuses == [200, 409]
    assert first.act("choose", answers=["fly"]).status_code == 422
    assert first.view()["decision"]["prompt"] == "What now?"


@pytest.mark.parametrize(("option", "can_undo"), [("wait", True), ("roll", False), ("peek", False)])
def test_undo_stops_at_a_die_or_a_secret(seats, option, can_undo):
    seats[0].choose("1", option)
    assert seats[0].view()["decision"]["prompt"] == "Anything else?"
    assert (seats[0].act("undo").status_code == 200) is can_undo
    assert (seats[0].view()["decision"]["prompt"] == "What now?") is can_undo


def test_undo_stops_at_another_person_s_choice(seats):
    seats[0].choose("1", "wait", "1")
    seats[1].choose("2")
    assert not seats[0].view()["can_undo"]


def test_alone_one_can_undo_past_dice_and_the_computer(hall):
    alone = hall.start("poker", ["human", "greedy"])
    alone.choose("1", "roll", "1")
    for _ in range(3):
        alone.turn()
        assert alone.act("undo").status_code == 200
    assert lines(alone.view()) == []


def test_a_kind_of_choice_can_be_left_on_its_default(hall):
    alone = hall.start("poker", ["human", "greedy"])
    alone.turn()
    alone.act("choose", answers=["1"], always=True)
    alone.choose("wait", "1")
    view = alone.turn()
    assert (view["decision"]["prompt"], lines(view).count("Player 1 bets 1")) == ("What now?", 2)
    alone.act("forget", kind=next(iter(view["habits"])))
    alone.choose("wait", "1")
    assert alone.turn()["decision"]["prompt"] == "Your bet?"


def test_a_shared_screen_is_cleared_between_people_with_secrets(hall):
    screen = hall.start("poker", PEOPLE)
    for seat in (0, 1):
        view = screen.view()
        assert (view["next_at_screen"], view["seat"], view["decision"]) == (seat, None, None)
        screen.act("ready")
        screen.choose("1", "wait", "1")


@pytest.mark.parametrize(
    ("path", "headers", "given", "status"),
    [
        ("hall/contents", {"Host": "elsewhere.example"}, {}, 400),
        ("hall/contents", {"Origin": "http://elsewhere.example"}, {}, 403),
        ("hall/contents", {"Origin": "null"}, {}, 403),
        ("hall/contents", {"Content-Type": "text/plain"}, {}, 415),
        ("hall/contents", {}, {"padding": "x" * 200_000}, 413),
        ("hall/start", {}, {"order": 3}, 400),
        ("hall/resume", {}, {"name": "../poker.chit"}, 422),
        ("hall/describe", {}, {"game": "../poker.chit", "mods": []}, 422),
        ("hall/describe", {}, {"game": "poker", "mods": ["../stakes.chit"]}, 422),
        ("table/view", {}, {}, 404),
    ],
    ids=range(10),
)
def test_what_is_refused(hall, path, headers, given, status):
    assert hall.post(path, headers, **given).status_code == status


def test_only_the_page_s_own_files_are_served(hall):
    paths = ("", "%2e%2e/app.py", "poker.chit")
    answers = [httpx.get(hall.url + path, trust_env=False) for path in paths]
    assert [answer.status_code for answer in answers] == [200, 404, 404]
    assert "default-src 'self'" in answers[0].headers["content-security-policy"]
    assert hall.url.startswith("http://127.0.0.1:")


def test_the_book_has_the_rules_in_force_and_its_link_opens_nothing_else(hall):
    link = hall.start("poker", PEOPLE, mods=["stakes"]).view()["book"]
    book, guessed = (httpx.get(hall.url + each, trust_env=False) for each in (link, "book/x"))
    assert "The rules in force: Stakes" in book.text
    assert "sandbox" in book.headers["content-security-policy"]
    assert guessed.status_code == 404
    assert Client(hall.url, link.rpartition("/")[2]).post("table/view").status_code == 404


def test_a_server_that_others_can_reach_keeps_its_start_page_private(tmp_path):
    with served(tmp_path, "--name", "localhost") as url:
        key = url.partition("#hall=")[2]
        statuses = [Client(url, each).post("hall/contents").status_code for each in ("", key)]
    assert statuses == [403, 200]


@pytest.mark.slow
def test_a_killed_server_resumes_where_it_was(tmp_path):
    with served(tmp_path) as url:
        first, second = Client(url).start("tic-tac-toe", PEOPLE, is_shared=False).seats()
        first.choose("b2")
    assert resume(next(tmp_path.glob("*.json"))).decisions == 1
    with served(tmp_path) as url:
        second = Client(url, second.key)
        second.choose("a1")
        assert lines(second.view()) == ["X takes b2", "O takes a1"]
        (listed,) = Client(url).post("hall/contents").json()["saves"]
        assert Client(url).post("hall/resume", name=listed["name"]).status_code == 200


def test_a_slow_bot_holds_up_no_other_table(hall):
    slow = hall.start("connect-four", ["search:20s", "human"])
    quick = hall.start("tic-tac-toe", ["human", "random"])
    quick.choose("b2")
    assert len(lines(quick.turn())) == 2
    assert lines(slow.view()) == []


@pytest.mark.slow
def test_a_runaway_stops_its_own_table_alone(tmp_path, write):
    endless = (
        'scenario basic:\n    players 2\n    play:\n        seat(1) chooses n from [1, 2] "?"\n'
    )
    game = write(endless + "        while yes: n_turns += 1\nvar n_turns = 0\n", "loop")
    with served(tmp_path, game) as url:
        stuck = Client(url).start("loop", ["random", "human"])
        Client(url).start("tic-tac-toe", ["human", "random"]).choose("b2")
        assert "without end" in stuck.turn()["fault"]


def test_areas_with_no_outline_are_given_shapes(tmp_path):
    game = Path(__file__).parents[2] / "stdlib" / "areas.chit"
    with served(tmp_path, game) as url:
        players = Client(url).post("hall/describe", game="areas", mods=[]).json()["scenarios"][0]
        board = (
            Client(url)
            .start("areas", ["human"] * players["players"][0], players["name"])
            .view()["board"]
        )
    drawn = {number for row in board["squares"] for number in row} - {-1}
    assert drawn == set(range(len(board["places"]))) and len(drawn) > 1

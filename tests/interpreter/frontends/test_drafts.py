"""Answers that are tried out before they count, and the processes that answer pointing."""

from textwrap import dedent

import pytest
from serving import Client, served
from websockets.exceptions import InvalidStatus

from chitlang.interpreter import load
from chitlang.interpreter.mirroring import Mirror, moves_of, update_from

RAID = """
    use choices
    use guidance
    use hexes
    use stacks
    board field of Hex:
        3 by 1 hexes
    Unit ann: place = @0101
    Unit bob: place = @0101
    Unit cal: place = @0101
    Unit foe: place = @0301
    extend Player:
        var card = 0 secret unless viewer is self
    scenario basic:
        players 2
        play:
            let group = pick_group(seat(1), "Who?", [ann, bob, cal], given few: count(few) < 3)
            seat(1) chooses hex from [@0201, @0301] "Where?"
            for each unit in group: unit.place = hex
            for each unit in pick_exactly(seat(1), "Who falls?", [ann, bob, cal], 2):
                log "{unit} falls"
            seat(1) chooses n from [1, 2] "Done?"
    extend Unit:
        var carrier: maybe Unit listed in cargo
    scenario carrying:
        players 2
        play:
            seat(1) chooses load from [bob, cal] "Carry whom?"
            load.carrier = ann
            seat(1) chooses hex from [@0201, @0301] "Where?"
    value reach(unit): list of Hex = if unit is cal then [@0201] else [@0201, @0301]
    scenario singly:
        players 2
        play:
            while yes:
                seat(1) chooses unit from @0101.stack "Who moves?" or pass "Nobody"
                if unit is nothing: stop
                seat(1) chooses hex from reach(unit) "Where?" or pass "Nowhere"
                unit.place = hex otherwise unit.place
        rule together "A stack is picked up whole":
            look_alikes(_) = @0101.stack
    scenario ordering:
        players 2
        play:
            ann.owner = seat(1)
            seat(1) chooses order from ["call", "send"] "Which order?"
            seat(1) chooses aim from [@0201, @0301] "Where?"
            seat(1) chooses other from (if order is "call" then [@0101] else [@0101, @0201]) "And?"
            log "{order} {aim} {other}"
    scenario peek:
        players 2
        play:
            seat(2).card = roll(2, "")
            seat(1) chooses n from [1, 2] "First?"
            seat(1) chooses m from 1 to (if n is 1 then 2 else 1 + seat(2).card) "Second?"
    scenario trifles:
        players 2
        play:
            seat(1) chooses n from [1, 2] "Begin?"
            log "Begun"
            seat(1) chooses unit from [ann, bob] "Who leads?" default ann
            log "{unit} leads"
            seat(1) chooses m from [1, 2] "Done?"
        rule no_matter "Leaders are all alike":
            allow hardly_matters(_)
    kind Duel:
        var loser: maybe Unit
    event fight(duel):
        duel.loser = if roll(4, "Duel") is 1 then ann else foe
    rule duels "A duel is a battle":
        allow is_a_battle(duel)
        side_members(duel, side) = if side is 1 then [ann] else [foe]
        side_losses(duel, side) = if duel.loser in side_members(duel, side) then 1 else 0
        allow attack_succeeds(duel) when duel.loser is foe
    scenario duelling:
        players 2
        play:
            seat(1) chooses hex from [@0101, @0201] "Where?"
            ann.place = hex
            if hex is @0201: fight(new Duel)
"""


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drafts")
    (folder / "raid.chit").write_text(dedent(RAID))
    with served(folder / "saves", folder / "raid.chit") as url:
        yield Client(url)


def first_seat(hall, scenario="basic"):
    return hall.start("raid", ["human", "human"], scenario, is_shared=False).seats()[0]


def pick(client, *answers):
    return client.act("pick", answers=answers).json().get("decision")


def lines(client):
    return [line["text"] for line in client.view()["log"]]


def test_a_group_is_only_a_draft_until_something_moves(hall):
    before = (seat := first_seat(hall)).view()
    assert not before["decision"]["group"]["fits"]
    assert pick(seat, ["ann", "cal"])["prompt"] == "Where?"
    assert seat.view() == before
    assert pick(seat, ["ann", "cal"], "0201") is None
    assert {each["id"] for each in seat.view()["stacks"]["0201"]} == {"ann", "cal"}
    seat.act("undo")
    assert seat.view()["decision"] == before["decision"]


def test_a_run_of_counters_waits_to_be_confirmed(hall):
    pick(seat := first_seat(hall), ["ann"], "0201")
    draft = pick(seat, "add:cal", "add:ann")
    assert draft["is_ready"] and lines(seat) == []
    seat.act("choose", answers=draft["answers"])
    assert lines(seat) == ["cal falls", "ann falls"]


def test_taking_up_a_load_can_still_be_cancelled(hall):
    assert pick(seat := first_seat(hall, "carrying"), "bob")["prompt"] == "Where?"
    assert seat.view()["decision"]["prompt"] == "Carry whom?"


def test_counters_that_go_singly_are_offered_only_what_is_open_to_all(hall):
    def places(decision):
        return [option["place"] for option in decision["options"] if option["place"]]

    assert places(pick(seat := first_seat(hall, "singly"), "ann")) == ["0201"]
    assert places(pick(seat, "cal", ["ann", "bob"])) == ["0201", "0301"]
    assert pick(seat, "cal", ["ann", "bob"], "0301") is None
    assert [each["id"] for each in seat.view()["stacks"]["0101"]] == ["cal"]


def test_a_click_on_counters_offers_only_the_orders_that_start_from_them(hall):
    """The second place of `send` may be empty, so it is no starting point."""
    seat = hall.start("raid", ["human", "random"], "ordering")
    moves = seat.act("leads", answers=[], place="0101").json()["moves"]
    assert [(each["order"], each["place"]) for each in moves] == [
        ("call", "0201"),
        ("call", "0301"),
    ]
    leads = seat.act("leads", answers=[], place="0201").json()
    assert ([each["order"] for each in leads["leads"]], leads["moves"]) == (["call", "send"], [])


def test_a_group_that_does_not_fit_cannot_be_played(hall):
    for group in (["ann", "bob", "cal"], [], ["foe"]):
        assert first_seat(hall).act("choose", answers=[group]).status_code == 422


@pytest.mark.parametrize(("answer", "is_free"), [("1", True), ("2", False)])
def test_an_answer_whose_sequel_hangs_on_a_secret_is_binding(hall, answer, is_free):
    assert bool(pick(seat := first_seat(hall, "peek"), answer)) is is_free
    assert seat.view()["decision"]["prompt"] == ("First?" if is_free else "Second?")


@pytest.mark.parametrize(("asks_all", "asked"), [(False, "Done?"), (True, "Who leads?")])
def test_what_can_hardly_matter_is_asked_only_of_those_who_wish_it(hall, asks_all, asked):
    seat = first_seat(hall, "trifles")
    seat.act("wish", kept_back=[], contact="", asks_all=asks_all)
    seat.choose("1")
    assert seat.turn()["decision"]["prompt"] == asked
    seat.act("undo")
    assert seat.view()["decision"]["prompt"] == "Begin?"


def test_the_odds_hold_the_truth_and_a_stale_question_is_dropped(hall):
    ticket = (seat := first_seat(hall, "duelling")).view()["ticket"]
    with seat.connected() as page:
        for _ in range(20):
            page.ask("odds", ticket=ticket, place="0201", option="0201")
        found = page.answer("odds", ticket=ticket, place="0201", option="0201")["forecast"]
        assert "forecast" not in page.answer("odds", ticket=ticket, place="0101", option="0101")
    assert found["interval"][0] < 75 < found["interval"][1] and abs(found["wins"] - 75) < 10
    assert found["losses"] == pytest.approx([0.25, 0.75], abs=0.1)
    assert sum('"forecast"' in each for each in seat.received) < 20


def test_a_connection_needs_a_key_and_this_site(hall):
    with Client(hall.url, "guess").connected() as page:
        assert "leads to no game" in page.next("error")["error"]
    with pytest.raises(InvalidStatus), first_seat(hall).connected(origin="http://else.example"):
        pass


def test_a_connection_sends_only_the_new_lines(hall):
    with (seat := first_seat(hall, "trifles")).connected() as page:
        assert page.next("view")["view"]["board"]
        seat.choose("1")
        while not (view := page.next("view")["view"])["decision"]:
            pass
    assert (view["board"], view["lines_kept"] + len(view["log"])) == (None, 2)


@pytest.mark.parametrize("mods", [[], ["secret-orders"]])
def test_a_mirror_follows_moves_and_undoing(mods):
    game = load("five-gods", mods).start(seed=4)
    mirror, known = Mirror(game.as_text()), moves_of(game)
    for number in range(120):
        if number % 7 == 6:
            game.undo(), game.undo()
        elif decisions := game.open_decisions:
            game.choose((options := decisions[-1].options)[number % len(options)])
        mirror.follow(update_from(known, known := moves_of(game)))
        assert mirror.game.digest() == game.digest()


def test_undo_goes_back_to_the_last_sealed_order_and_no_further(hall):
    seat = hall.start("five-gods", ["human", *["random"] * 4], mods=["secret-orders"])
    seat.turn()
    seat.act("delegate")
    seat.view(lambda view: "Order 1" in (view["decision"] or {}).get("prompt", ""))
    seat.choose("pass")
    seat.view(lambda view: view["decision"] and "Year 2" in view["headline"])
    seat.act("undo")
    view = seat.turn()
    assert "Order 1" in view["decision"]["prompt"] and "Year 1" in view["headline"]

"""The web table in real Chromium: whole games, the start page, secrets, mending and distance."""

import io
import os
import re
from collections import Counter

import pytest
from browsing import (
    READY,
    answered,
    button,
    click_place,
    log,
    middle_of,
    offers,
    play_until,
    point_at,
    press,
    prompt,
    set_up,
    start,
    take_the_usual,
)
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from serving import NGINX, Client, free_port, proxied, served

from chitlang.interpreter import resume

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def saves(tmp_path_factory):
    return tmp_path_factory.mktemp("saves")


@pytest.fixture(scope="module")
def url(saves):
    with served(saves) as link:
        yield link


def nearest_to_the_paps(page):
    return min(offers(page), key=lambda hex_: abs(int(hex_[:2]) - 28) + abs(int(hex_[2:]) - 18))


def test_a_basic_game_is_played_to_its_end_with_six_prompts_a_battle_at_most(page, url):
    start(page, url, "Nomad Gods")
    press(page, "Bison")
    press(page, "Area")
    assert prompt(page).endswith("Still to place: these 8")
    point_at(page, "2818")
    expect(page.locator(".about")).to_contain_text("only on the ground that the scenario gives")
    set_up(page)
    prompts = Counter()
    while not prompt(page).startswith("The game is"):
        is_fighting = page.locator(".battle h2:not(:has-text('is over'))").count()
        if is_fighting and not button(page, "Cancel").count():
            prompts[log(page).count("Battle:")] += 1
        if prompt(page).startswith(("Which stack do you move", "Where to")) and offers(page):
            click_place(page, nearest_to_the_paps(page))
        else:
            take_the_usual(page)
    assert 0 < max(prompts.values()) <= 6

    page.locator(".log summary", has_text="CF loss").last.click()
    expect(page.locator(".log details[open]")).to_contain_text("Combat > Battles > Melee")
    page.locator(".log summary", has_text="Melee by").last.click()
    expect(page.locator(".log details[open]").first).to_contain_text("Melee total")
    with page.expect_popup() as opened:
        page.locator(".log li", has_text="Melee total").get_by_role("link").first.click()
    expect(opened.value.locator("#term-melee_total")).to_be_in_viewport()
    expect(opened.value.locator(".place")).to_have_count(50 * 36)
    button(page, "Step through").click()
    expect(page.locator(".stacks .counter")).to_have_count(0)
    page.get_by_label("Step of the game").press("End")
    expect(page.locator(".log")).to_contain_text("CF loss")


@pytest.mark.parametrize(
    ("game", "scenario", "later"),
    [
        ("Nomad Gods", "full", "Game-turn 2"),
        ("Kralorela", None, "Round 2"),
        ("Five Gods", None, r"Year ([6-9]|\d\d)"),
        ("Kestrel Ford", None, "Turn 2"),
    ],
)
def test_turns_of_the_other_games(page, url, game, scenario, later):
    start(page, url, game, scenario)
    if page.get_by_role("button", name="Set up for me").count():
        set_up(page)
    has_moved = False
    while not re.search(later, page.locator("header").inner_text()):
        if not has_moved and page.locator(".option", has_text="Invade").count():
            press(page, "Invade")
        elif not has_moved and offers(page) and page.locator(".stacks .counter").count():
            has_moved = not re.search("Which (stack|unit)", prompt(page))
            click_place(page, offers(page)[-1])
        elif button(page, "End movement").count():
            press(page, "End movement")
        else:
            take_the_usual(page)
    assert has_moved
    expect(page.locator(".goal")).to_be_visible()
    assert not re.search(r"\(p\d+\)|\w#\d|[a-z]_[a-z]", page.locator("main").inner_text())


def test_the_start_page_keeps_options_starts_one_game_and_deletes_it(page, tmp_path):
    page.set_viewport_size({"width": 1280, "height": 600})
    with served(tmp_path) as url:
        page.goto(url)
        expect(page.locator(".introduction")).to_contain_text("the Paps")
        expect(page.get_by_label("herds start at random")).to_have_count(0)
        page.get_by_label("It is winter").check()
        page.get_by_label("Deep rivers").check()
        expect(begin := page.get_by_role("button", name="Start the game")).to_be_in_viewport()
        begin.dblclick()
        press(page, "Bison")
        (save,) = tmp_path.glob("*.json")
        assert resume(save).view(0)["variables"]["winter"] is True
        page.goto(url)
        told = re.compile(r"with deep-rivers.*Bison v .*\(computer\).*Game-turn 1", re.S)
        expect(page.locator(".saves")).to_contain_text(told)
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete").click()
        expect(page.locator(".saves")).to_have_count(0)
    assert [each.parent.name for each in tmp_path.rglob("*.json")] == ["deleted"]


def test_links_work_under_another_name_for_the_host(page, tmp_path):
    with served(tmp_path) as url:
        assert "127.0.0.1" in url
        page.goto(other := url.replace("127.0.0.1", "localhost"))
        page.get_by_role("button", name="Tic Tac Toe").click()
        page.get_by_label("Give each person a private link").check()
        page.get_by_role("button", name="Start the game").click()
        assert page.locator(".invitation a").inner_text().startswith(other)
        page.get_by_role("button", name="Take seat 1").click()
        page.get_by_label("Find a place").wait_for()
        click_place(page, "b2")
        assert "X takes b2" in log(page)
        with page.expect_popup() as book:
            page.get_by_role("link", name="Rulebook").click()
        expect(book.value.locator("h1")).to_contain_text("Tic")


def test_many_tabs_hold_up_no_click(browser, url):
    """A browser allows a host six requests at a time, and a lasting connection is not one."""
    with browser.new_context() as tabs:
        key = Client(url).start("tic-tac-toe", ["human", "human"]).key
        for page in (pages := [tabs.new_page() for _ in range(8)]):
            page.goto(f"{url}#table={key}")
            page.get_by_label("Find a place").wait_for()
        requests = []
        tabs.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
        click_place(page, "b2")
        expect(pages[0].locator(".log")).to_contain_text("X takes b2")
        assert set(requests) <= {"pick", "read"}


def test_rules_that_break_while_they_are_on_offer_give_their_error(page, tmp_path, write):
    mod = write('mod "Ours" for tic-tac-toe\n', "ours")
    with served(tmp_path / "saves", "tic-tac-toe", "--mod", mod) as url:
        start(page, url, "Tic Tac Toe")
        mod.write_text('mod "Ours" for tic-tac-toe\nvalue spare = 1\n')
        button(page, "Use the new rules").click()
        (accept := page.get_by_role("button", name="Use them from now on")).wait_for()
        mod.write_text('mod "Ours" for tic-tac-toe\nvalue spare = nonsense\n')
        accept.click()
        expect(page.locator("dialog")).to_contain_text("there is no name `nonsense`")
        page.keyboard.press("Escape")
        click_place(page, "b2")
        assert "X takes b2" in log(page)


def test_no_response_to_a_seat_holds_a_screened_unit(page, url, saves):
    before = set(saves.glob("*.json"))
    ours, theirs = Client(url).start("nomad-gods", ["human", "human"], is_shared=False).seats()
    bodies = []
    frames = []
    page.on("response", lambda response: bodies.append(response))
    page.on("websocket", lambda each: each.on("framereceived", lambda text: frames.append(text)))
    page.goto(f"{url}#table={ours.key}")
    for seat in sorted((ours, theirs), key=lambda seat: not seat.view()["decision"]):
        seat.turn()
        seat.act("delegate")
    enemy = page.locator(".stacks [data-place]:has([data-owner='1'])").first
    expect(page.locator("header")).to_contain_text("Movement")
    page.get_by_label("Show the whole map").click()
    enemy.hover()
    expect(page.locator(".about .counter:not([data-thing])").first).to_be_visible()

    game = resume(*set(saves.glob("*.json")) - before)
    hidden = [unit for unit in game.sight(0).hidden() if game.sight(1).sees(unit)]
    assert len(hidden) > 5
    with ours.connected() as asking:
        for sort in ("card", "detail"):
            assert asking.answer(sort, thing=hidden[0].name) == {"is_working": False}
    sent = " ".join([*ours.received, *frames, *(r.text() for r in bodies if "/table/" in r.url)])
    assert "hidden" in sent
    assert [unit for unit in hidden if f'"{unit.name}"' in sent or unit.title in sent] == []


def test_a_counter_is_put_right_by_pointing(page, url):
    start(page, url, "Nomad Gods")
    press(page, "Bison")
    press(page, "Area")
    set_up(page)
    play_until(page, "Which stack do you move")
    here = offers(page)[0]
    there = f"{here[:2]}{int(here[2:]) + 1:02}"
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_role("button", name="Mend the position").click()
    page.locator(f".stacks [data-place='{here}'] [data-thing]").last.click()
    expect(page.locator(".choices")).to_contain_text("Click where")
    page.mouse.click(*middle_of(page, there))
    expect(page.get_by_label("The edit")).to_have_value(re.compile(rf"bison\w+\.place = @{there}"))
    button(page, "Make the edit").click()
    expect(page.locator(".log")).to_contain_text(f".place = @{there}")
    expect(page.locator(f"[data-offer='{there}']")).to_have_count(1)


def test_two_people_play_through_an_https_proxy_under_a_path(browser, tmp_path):
    """With the manual's own set-up."""
    if not NGINX:
        (pytest.fail if os.environ.get("CHIT_NEEDS_BROWSER") else pytest.skip)("no nginx")
    outer, inner = free_port(), free_port()
    public = f"https://localhost:{outer}/games/"
    with served(tmp_path, "--url", public, port=inner) as link, proxied(tmp_path, outer, inner):
        host, guest = (browser.new_page(ignore_https_errors=True) for _ in range(2))
        guest.goto(public)
        expect(guest.locator(".trouble")).to_contain_text("Open the link that")
        host.goto(link)
        host.get_by_role("button", name="Tic Tac Toe").click()
        host.get_by_label("Seat 2").select_option("human")
        host.get_by_label("Give each person a private link").check()
        host.get_by_role("button", name="Start the game").click()
        guest.goto(invitation := host.locator(".invitation a").inner_text())
        assert invitation.startswith(public)
        guest.get_by_role("button", name="Take seat 2").click()
        host.get_by_role("button", name="Take seat 1").click()
        host.locator("[data-option=b2]").or_(host.get_by_label("Find a place")).first.wait_for()
        host.mouse.click(*middle_of(host, "b2"))
        expect(guest.locator(".log")).to_contain_text("X takes b2")

        guest.locator(".log summary").click()
        guest.get_by_role("button", name="Go back to before this").click()
        host.get_by_role("button", name="I agree").click()
        expect(guest.locator(".log")).to_contain_text("play goes back to before “X takes b2”")
        assert [a.inner_text() for a in guest.locator("a").all()] == ["Rulebook"]
        with guest.expect_popup() as book:
            guest.get_by_role("link", name="Rulebook").click()
        expect(book.value.locator("h1")).to_contain_text("Tic")


def test_it_plays_by_keyboard_alone(page, url):
    start(page, url, "Tic Tac Toe")
    page.locator(".map").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    answered(page, lambda: page.keyboard.press("Enter"))
    page.keyboard.press("n")
    answered(page, lambda: page.keyboard.press("Enter"))
    page.locator(".option").first.focus()
    answered(page, lambda: page.keyboard.press("Enter"))
    assert "X takes b2" in log(page) and log(page).count("X takes") == 3


def test_text_from_a_rule_file_stays_text(page, tmp_path, write):
    markup = "<img src=x onerror=alert(1)>"
    game = write(
        f"""
        game "{markup}"
        use squares
        use stacks
        board field of Square:
            2 by 2 squares
        Unit pawn "{markup}": place = a1
        rule looks "{markup}":
            colour(_) = "url(http://elsewhere.example/)"
            headline = "{markup}"
        scenario basic "{markup}":
            players 2
            play:
                log "{markup}"
                seat(1) chooses word from ["{markup}", "b"] "{markup}"
        """,
        "markup",
    )
    with served(tmp_path, game) as own:
        start(page, own, "Markup")
        assert page.locator("body").inner_text().count(markup) >= 5
        assert page.locator("img").count() == 0 and "elsewhere" not in page.content()


def test_a_move_is_played_by_its_start_and_then_its_end(page, tmp_path, write):
    text = """
        game "Pawns"
        use hexes
        use stacks
        board b of Hex:
            3 by 3 hexes
        Unit left: place = @0101
        Unit right: place = @0301
        scenario basic:
            players 1
            play:
                while yes:
                    seat(1) chooses "Which move?":
                        option go "{unit} to {hex}" for each unit in all Unit
                            for each hex in unit.place.neighbours:
                            unit.place = hex
    """
    with served(tmp_path / "saves", write(text, "pawns")) as url:
        start(page, url, "Pawns")
        assert set(offers(page)) == {"0101", "0301"}
        click_place(page, "0101")
        assert set(offers(page)) == {"0102", "0201"}
        click_place(page, "0301")
        click_place(page, "0302")
        assert set(offers(page)) == {"0101", "0302"}


def test_a_pile_and_then_a_place_moves_its_top_counter(page, tmp_path, write):
    text = """
        game "Piles"
        use hexes
        use stacks
        board b of Hex:
            3 by 3 hexes
        Unit upper: place = @0101
        Unit lower: place = @0101
        scenario basic:
            players 1
            play:
                seat(1) chooses unit from @0101.stack "Who?"
                seat(1) chooses hex from [@0102, @0201] "Where?"
                unit.place = hex
                seat(1) chooses "Back to where?":
                    option go "{it} to {next}" for each it in [unit]
                        for each next in [@0303, @0301]:
                        it.place = next
    """
    with served(tmp_path / "saves", write(text, "piles")) as url:
        start(page, url, "Piles")
        top = page.locator(".stacks .counter").last.get_attribute("data-thing")
        click_place(page, "0101")
        click_place(page, "0201")
        expect(page.locator(f".stacks [data-place='0201'] [data-thing={top}]")).to_be_visible()
        assert set(offers(page)) == {"0303", "0301"}


def test_a_board_lies_on_its_image(page, tmp_path, write):
    # Each hex's centre is a dot: columns are 60 pixels apart, and rows 80.
    image = Image.new("RGB", (330, 340), "white")
    for x, y in [(50, 40), (110, 160), (230, 240)]:
        ImageDraw.Draw(image).ellipse([x - 6, y - 6, x + 6, y + 6], "red")
    image.save(tmp_path / "map.png")
    Image.new("RGB", (50, 50), "blue").save(tmp_path / "foot.png")
    text = """
        game "Painted"
        use art
        use hexes
        use stacks
        board field of Hex:
            4 by 3 hexes
        replace value map_image = "map.png"
        change @0101: x = 50, y = 40
        change @0403: x = 230, y = 240
        Unit foot: place = @0301, image = "foot.png"
        scenario basic:
            players 1
            play: seat(1) chooses hex from [@0102, @0103] "Where?"
    """
    with served(tmp_path / "saves", write(text, "painted")) as url:
        start(page, url, "Painted")
        for each in page.locator(".map image").all():
            each.evaluate("(image) => image.decode()")
        seen = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        colours = [seen.getpixel(middle_of(page, place)) for place in ("0202", "0302", "0301")]
        assert colours == [(255, 0, 0), (255, 255, 255), (0, 0, 255)]
        assert set(offers(page)) == {"0102", "0103"}


def test_the_counters_of_a_crowded_area_all_lie_inside_it(page, start_in_kralorela):
    text = """
        mod "Crowded" for kralorela
        scenario crowded:
            players 4
            play:
                for each nation in take(all Nation, 5):
                    for each area in [hanjan, jaubon, sofali_isles]: raise(nation, area, no)
                seat(1) chooses n from [1, 2] "Well?"
    """
    start_in_kralorela("crowded", text)
    beneath = page.locator(".stacks .counter").evaluate_all(
        """all => all.map((each) => {
            const card = each.querySelector(".card");
            const { left, top, right, bottom } = card.getBoundingClientRect();
            const corners = [[left, top], [right, top], [left, bottom], [right, bottom]];
            const area = ([x, y]) => document.elementsFromPoint(x, y)
                .find((it) => it.matches(".place"));
            const own = each.closest("[data-place]").dataset.place;
            return corners.filter((corner) => area(corner)?.dataset.place === own).length;
        })"""
    )
    assert len(beneath) == 15 and min(beneath) == 4


def test_a_map_that_fits_stays_whole_and_a_shared_screen_says_who_is_asked(page, url):
    page.goto(url)
    page.get_by_role("button", name="Tin Isle", exact=True).click()
    page.get_by_label("Seat 2").select_option("human")
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_selector(READY, timeout=120_000)
    while "Round 3" not in page.locator("header").inner_text():
        asked = page.locator(".players [aria-current=true] b").inner_text()
        expect(page.locator(".chooser")).to_contain_text(asked)
        frame, board = (page.locator(each).bounding_box() for each in (".map", ".ground"))
        assert frame["x"] - 1 <= board["x"] <= frame["x"] + frame["width"] - board["width"] + 1
        take_the_usual(page)

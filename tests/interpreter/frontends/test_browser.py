"""The web table in real Chromium."""

import io
import os
import re
import shutil

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright
from serving import NGINX, Client, free_port, proxied, served

from chitlang.interpreter import resume

CHROMIUM = shutil.which("chromium")
READY = ".choices:not([inert]) :is(.option, input[type=search], button:text('Step through'))"


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CHIT_NEEDS_BROWSER") else pytest.skip)("no chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def saves(tmp_path_factory):
    return tmp_path_factory.mktemp("saves")


@pytest.fixture(scope="module")
def url(saves):
    with served(saves) as link:
        yield link


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.set_default_timeout(30_000)
    expect.set_options(timeout=30_000)
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []


def start(page, url, game, scenario=None):
    page.goto(url)
    page.get_by_role("button", name=game, exact=True).click()
    if scenario:
        page.get_by_label("Scenario").select_option(scenario)
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_selector(READY)


def answered(page, action):
    mark = page.locator("body").get_attribute("data-mark")
    action()
    page.wait_for_selector(f"body:not([data-mark='{mark}']) {READY}")


def press(page, words):
    answered(page, page.locator(".choices button:visible", has_text=words).first.click)


def middle_of(page, place):
    box = page.locator(f".place[data-place='{place}']").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_place(page, place):
    answered(page, lambda: page.mouse.click(*middle_of(page, place)))


def offers(page):
    return page.locator("[data-offer]").evaluate_all("all => all.map(each => each.dataset.offer)")


def take_the_usual(page):
    if page.locator(".option").count():
        answered(page, page.locator(".option").first.click)
    else:
        click_place(page, offers(page)[0])


def prompt(page):
    return page.locator(".choices h2").inner_text()


def nearest_to_the_paps(page):
    return min(offers(page), key=lambda hex_: abs(int(hex_[:2]) - 28) + abs(int(hex_[2:]) - 18))


@pytest.mark.slow
def test_a_basic_game_is_played_to_its_end_by_clicking(page, url):
    start(page, url, "Nomad Gods")
    press(page, "Bison")
    press(page, "Area")
    page.get_by_label("Show the whole map").click()
    page.mouse.move(*middle_of(page, "2818"))
    expect(page.locator(".tip")).to_contain_text("only on the ground that the scenario gives")
    press(page, "Set up for me")
    page.get_by_label("Show the whole map").click()
    while not prompt(page).startswith("The game is"):
        if prompt(page).startswith(("Which stack do you move", "Where to")) and offers(page):
            click_place(page, nearest_to_the_paps(page))
        else:
            take_the_usual(page)
    log = page.locator(".log").inner_text()
    assert "Battle:" in log and "CF loss" in log

    page.locator(".log summary", has_text="CF loss").last.click()
    expect(page.locator(".log details[open]")).to_contain_text("Combat > Battles > Melee")
    page.locator(".log summary", has_text="Melee by").last.click()
    expect(page.locator(".log details[open]").first).to_contain_text("Melee total")
    with page.expect_popup() as opened:
        page.locator(".log li", has_text="Melee total").get_by_role("link").first.click()
    expect(opened.value.locator("#term-melee_total")).to_be_in_viewport()
    expect(opened.value.locator(".place")).to_have_count(50 * 36)
    page.get_by_role("button", name="Step through").click()
    expect(page.locator(".counter")).to_have_count(0)
    page.keyboard.press("End")
    expect(page.locator(".log")).to_contain_text("CF loss")


def test_pointing_shows_costs_refusals_modifiers_and_odds(page, saves, write):
    game = write(
        """
        mod "Close quarters" for nomad-gods
        scenario skirmish:
            players 2
            play:
                for each unit in [bison_a, bison_b, sable_a]:
                    unit.owner = if unit is sable_a then seat(2) else seat(1)
                    unit.place = if unit is sable_a then @3623 else @3620
                bison_b.disrupted = yes
                turn_order = players
                play_out()
            rule short "One turn, with no magic or support":
                game_length = 1
                forbid needs_support(_)
        """,
        "close",
    )
    with served(saves, "nomad-gods", "--mod", game) as own:
        start(page, own, "Nomad Gods", "skirmish")
        tip = page.locator(".tip")
        page.mouse.move(*middle_of(page, "3620"))
        page.locator(".fan [data-thing=bison_b]").hover()
        expect(tip).to_contain_text("A counter's back has half its factors")
        page.locator(".fan [data-thing=bison_a]").click()
        press(page, "Only Bison A")
        expect(page.locator(".cost", has_text="2 MP").first).to_be_visible()
        page.mouse.move(*middle_of(page, "3623"))
        expect(tip).to_contain_text("A unit cannot enter a hex that an enemy holds")
        page.mouse.move(*middle_of(page, "3624"))
        expect(tip).to_contain_text("No open way from 3620 costs 4 or less")
        page.mouse.move(*middle_of(page, "3622"))
        expect(tip.locator(".odds")).to_contain_text(
            re.compile(r"battle for 3623.*%.*loses .*the defence")
        )
        click_place(page, "3622")
        press(page, "Undo")
        assert prompt(page).startswith("Where to")


@pytest.mark.parametrize(
    ("game", "scenario", "later"),
    [
        ("Nomad Gods", "full", "Game-turn 2"),
        ("Kralorela", None, "Round 2"),
        ("Five Gods", None, r"Year ([6-9]|\d\d)"),
    ],
)
@pytest.mark.slow
def test_turns_of_the_other_games(page, url, game, scenario, later):
    start(page, url, game, scenario)
    if page.get_by_role("button", name="Set up for me").count():
        press(page, "Set up for me")
    page.get_by_label("Show the whole map").click()
    has_moved = False
    while not re.search(later, page.locator("header").inner_text()):
        if not has_moved and page.locator(".option", has_text="Invade").count():
            press(page, "Invade")
        elif not has_moved and offers(page) and page.locator(".stacks .counter").count():
            has_moved = not re.search("Which (stack|units)", prompt(page))
            click_place(page, offers(page)[-1])
        else:
            take_the_usual(page)
    assert has_moved


def test_no_response_to_a_seat_holds_a_screened_unit(page, url, saves):
    before = set(saves.glob("*.json"))
    ours, theirs = Client(url).start("nomad-gods", ["human", "human"], is_shared=False).seats()
    bodies = []
    page.on("response", lambda response: bodies.append(response))
    page.goto(f"{url}#table={ours.key}")
    for seat in sorted((ours, theirs), key=lambda seat: not seat.view()["decision"]):
        seat.turn()
        seat.act("delegate")
    enemy = page.locator(".stacks [data-place]:has(.counter:not([data-thing]))").first
    expect(page.locator("header")).to_contain_text("Movement")
    page.get_by_label("Show the whole map").click()
    enemy.hover()
    expect(page.locator(".fan .counter:not([data-thing])").first).to_be_visible()
    expect(page.locator(".tip")).to_be_visible()

    game = resume(*set(saves.glob("*.json")) - before)
    hidden = [unit for unit in game.sight(0).hidden() if game.sight(1).sees(unit)]
    assert len(hidden) > 5
    assert ours.act("about", id=hidden[0].name).status_code == 422
    sent = " ".join([*ours.received, *(r.text() for r in bodies if "/table/" in r.url)])
    assert "hidden" in sent
    assert [unit for unit in hidden if f'"{unit.name}"' in sent or unit.title in sent] == []


def test_a_counter_is_put_right_by_pointing(page, url):
    start(page, url, "Nomad Gods")
    press(page, "Bison")
    press(page, "Area")
    press(page, "Set up for me")
    while not prompt(page).startswith("Which stack do you move"):
        take_the_usual(page)
    here = offers(page)[0]
    there = f"{here[:2]}{int(here[2:]) + 1:02}"
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Mend the position").click()
    page.locator(f".stacks [data-place='{here}'] [data-thing]").last.click()
    expect(page.locator(".choices")).to_contain_text("Click where")
    page.mouse.click(*middle_of(page, there))
    expect(page.get_by_label("The edit")).to_have_value(re.compile(rf"bison\w+\.place = @{there}"))
    press(page, "Make the edit")
    expect(page.locator(".log")).to_contain_text(f".place = @{there}")
    assert there in offers(page)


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
    page.locator(".option").first.focus()
    answered(page, lambda: page.keyboard.press("Enter"))
    assert "X takes b2" in (log := page.locator(".log").inner_text()) and log.count("X takes") == 2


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


def test_the_book_draws_its_map_and_counters_and_can_be_searched(page, chit, tmp_path):
    chit("book", "nomad-gods", "--mod", "deep-rivers", "--out", file := tmp_path / "book.html")
    page.goto(file.as_uri())
    expect(page.locator(".place")).to_have_count(50 * 36)
    expect(page.locator("[data-counter=bison_a] .counter")).to_contain_text("6-3-4")
    page.get_by_label("Search the rules").fill("RIVER quarters halves house rule: deep")
    expect(page.locator("article:visible")).to_have_count(1)
    page.locator("article:visible").get_by_role("link", name="Melee CF").click()
    expect(page.locator("#term-melee_cf")).to_be_in_viewport()


def test_the_book_prints_an_aid_and_counters_at_their_true_size(page, chit, tmp_path):
    chit("new", "mod", "dragon-tithe", mod := tmp_path / "ours.chit", "--start", "unit")
    chit("book", mod, "--changes", "--out", file := tmp_path / "book.html")
    page.goto(file.as_uri())
    counters = page.locator("#sheets .counter")
    expect(counters).to_contain_text(["Freebooters4-3-6", "Freebooters2-2-3"])
    page.get_by_label("Counters of").select_option("25.4")
    front, back = (each.bounding_box() for each in page.locator("#sheets .cut").all())
    sheet = page.locator(".sheet").bounding_box()
    assert front["width"] == pytest.approx(96, abs=1)  # CSS has 96 pixels to the inch.
    assert front["x"] + back["x"] + front["width"] == pytest.approx(
        2 * sheet["x"] + sheet["width"], abs=1
    )
    expect(page.locator("#aid")).to_contain_text("No hex costs them more than 1")
    page.evaluate("window.print = () => {}")
    page.get_by_role("button", name="Print this page alone").click()
    for paper in ("A4", "Letter"):
        page.evaluate("document.body.dataset.printing = 'aid'")
        assert page.pdf(format=paper).count(b"/Type /Page\n") == 1


def test_the_books_search_knows_stems(page, chit, tmp_path):
    chit("book", "five-gods", "--out", file := tmp_path / "book.html")
    page.goto(file.as_uri())
    page.get_by_label("Search the rules").fill("invaded capitals")
    expect(page.locator("#guide .hook:visible, article:visible").first).to_be_visible()
    page.get_by_label("Search the rules").fill("zeppelins")
    expect(page.locator(".item:visible")).to_have_count(0)


def test_text_in_the_book_stays_text(page, chit, tmp_path, write):
    markup = "</script><img src=x onerror=alert(1)>"
    mod = write(
        f"""
        mod "{markup}" for tic-tac-toe
        rule looks [{markup}] ruling "{markup}":
            title(square) = "{markup}"  # {markup}
        """
    )
    chit("book", "tic-tac-toe", "--mod", mod, "--out", file := tmp_path / "book.html")
    page.goto(file.as_uri())
    expect(page.locator(".map .name").first).to_have_text(markup)
    assert page.locator("img").count() == 0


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
        page.mouse.click(*middle_of(page, "0101"))
        assert set(offers(page)) == {"0102", "0201"}
        page.mouse.click(*middle_of(page, "0301"))
        click_place(page, "0302")
        assert set(offers(page)) == {"0101", "0302"}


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

"""What a player does at the table, and is told there, in small set pieces of Nomad Gods."""

import re
from pathlib import Path

import pytest
from browsing import (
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
    settled,
    start,
    take_the_usual,
)
from playwright.sync_api import expect
from serving import served

pytestmark = pytest.mark.slow
SKIRMISHES = Path(__file__).parents[2] / "support" / "skirmishes.chit"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served(tmp_path_factory.mktemp("saves"), "nomad-gods", "--mod", SKIRMISHES) as link:
        yield link


def begin(page, url, scenario="skirmish"):
    start(page, url, "Nomad Gods", scenario)
    play_until(page, "Which stack do you move")


def moves(page):
    return re.findall(r"From (\d+) to (\d+): ((?:Bison \w)|(?:Sable \w))", log(page))


def size_of_stack(page, place):
    return page.locator(f".stacks [data-place='{place}'] .counter").count()


def test_a_stack_moves_in_two_clicks_and_is_undone_in_one(page, url):
    begin(page, url)
    click_place(page, "3620")
    assert moves(page) == []
    click_place(page, "3621")
    assert size_of_stack(page, "3621") == 3
    press(page, "Undo")
    assert (prompt(page), offers(page)) == ("Which stack do you move?", ["3620"])


def test_a_decision_that_is_being_undone_takes_no_click(page, url):
    begin(page, url)
    for place in ("3620", "3621"):
        click_place(page, place)
    held = []
    page.route("**/table/undo", lambda route: held.append(route))
    button(page, "Undo").click()
    while not held:
        page.wait_for_timeout(10)
    expect(page.locator(".choices")).to_have_attribute("aria-busy", "true")
    settled(page, lambda: held[0].continue_())
    assert (prompt(page), offers(page)) == ("Which stack do you move?", ["3620"])


def test_a_part_of_a_stack_moves_in_three_clicks_with_no_wait_between(page, url):
    begin(page, url)
    page.mouse.click(*middle_of(page, "3620"))
    page.locator("[data-member=bison_c]").click()
    answered(page, lambda: page.mouse.click(*middle_of(page, "3619")))
    assert [size_of_stack(page, each) for each in ("3620", "3619")] == [2, 1]
    assert moves(page) == [("3620", "3619", "Bison C")]


def test_several_are_picked_on_their_counters(page, url):
    begin(page, url)
    click_place(page, "3620")
    for unit in ("bison_a", "bison_b", "bison_c", "bison_b"):
        settled(page, page.locator(f"[data-member={unit}]").click)
    click_place(page, "3619")
    assert "Bison A 6-3-4 and Bison C 6-3-4" in log(page)


def test_a_stack_is_dragged(page, url):
    begin(page, url)
    page.mouse.move(*middle_of(page, "3620"))
    page.mouse.down()
    page.mouse.move(*middle_of(page, "3619"), steps=5)
    answered(page, page.mouse.up)
    assert size_of_stack(page, "3619") == 3


def test_escape_costs_nothing_and_no_habit_can_pass_a_turn(page, url):
    begin(page, url)
    expect(page.get_by_label("Always give")).to_have_count(0)
    click_place(page, "3620")
    settled(page, lambda: page.keyboard.press("Escape"))
    assert offers(page) == ["3620"]
    expect(button(page, "Undo")).to_have_count(0)


def test_pointing_shows_routes_costs_warnings_refusals_and_modifiers(page, url):
    begin(page, url)
    card = page.locator(".about")
    point_at(page, "3620")
    card.locator("[data-shown=bison_b]").hover()
    expect(card).to_contain_text("A counter's back has half its factors")
    click_place(page, "3620")
    settled(page, page.locator("[data-member=bison_a]").click)
    expect(page.locator("[data-note='3622']")).to_have_text("⚠ 2 MP")
    point_at(page, "3622")
    expect(page.locator(".arrow.route")).to_have_attribute("data-way", "3620 3621 3622")
    expect(page.locator(".hint")).to_contain_text("2 MP · next to the enemy")
    point_at(page, "3623")
    expect(card).to_contain_text("A unit cannot enter a hex that an enemy holds")
    point_at(page, "3610")
    expect(card).to_contain_text(re.compile(r"cheapest open way costs \d\d, and there is 4"))
    press(page, "hex by hex")
    click_place(page, "3619")
    assert "3 MP left" in prompt(page)
    expect(page.locator("[data-way='3620 3619']").first).to_be_attached()


def test_a_warning_about_support_reaches_the_map_and_a_shamans_card_tells_his_powers(page, url):
    begin(page, url, "grazing")
    point_at(page, "2715")
    card = page.locator(".about .thing")
    expect(card).to_contain_text(re.compile("Yours.*combat 3, magic 4.*Soul Winds", re.S))
    expect(card.get_by_role("link", name="8.8.2").first).to_have_attribute(
        "href", re.compile("#rule")
    )
    click_place(page, "2715")
    point_at(page, "2712")
    expect(page.locator(".hint")).to_contain_text("out of support")
    expect(page.locator(".about")).to_contain_text("⚠ out of support")


def test_the_odds_are_of_the_battle_that_is_pointed_at(page, url):
    begin(page, url, "two-fronts")
    click_place(page, "3320")
    point_at(page, "3318")
    odds = page.locator(".about .odds")
    expect(odds).to_contain_text(
        re.compile(r"battle for 3317.*% that an attack by \d+ wins.*losses", re.S)
    )
    frame, covered = page.locator(".map").bounding_box(), odds.bounding_box()
    assert covered["x"] >= frame["x"] + frame["width"]


def test_a_click_straight_after_pointing_waits_for_no_odds(page, url):
    begin(page, url, "two-fronts")
    click_place(page, "3320")
    frames = []
    page.on("response", lambda response: frames.append(response.url.rpartition("/")[2]))
    for place in ("3218", "3418", "3318"):
        point_at(page, place)
        page.wait_for_timeout(350)
    expect(page.locator(".about .odds")).to_contain_text(re.compile("Working out|so far"))
    click_place(page, "3319")
    assert moves(page) == [("3320", "3319", "Bison E")] and set(frames) <= {"pick", "read"}


def test_a_battle_is_one_panel_and_its_casualties_one_gesture(page, url):
    begin(page, url, "two-fronts")
    expect(page.locator(".stacks [data-place='3317'] [data-owner='1']")).to_be_visible()
    play_until(page, "Pick a casualty")
    panel = page.locator(".battle")
    expect(panel).to_contain_text(re.compile(r"melee total \d+.*melee total \d+.*CF loss", re.S))
    before = log(page)
    for _ in range(2):
        settled(page, page.locator(".choices .piece.usual").click)
    expect(page.locator(".choices [aria-pressed=true]")).to_have_count(2)
    settled(page, lambda: page.keyboard.press("Escape"))
    press(page, "Pick them for me")
    picked = page.locator(".choices [aria-pressed=true]").count()
    assert log(page) == before and picked > 1
    answered(page, button(page, "Confirm").click)
    assert log(page).count("is eliminated") >= before.count("is eliminated") + picked


def test_the_others_moves_are_drawn_lit_from_the_log_and_played_back(page, url):
    begin(page, url)
    press(page, "End movement")
    while not moves(page):
        take_the_usual(page)
    (origin, end, _), *_ = moves(page)
    expect(page.locator(f".arrow.moved[data-way='{origin} {end}']")).to_be_attached()
    page.locator(".log summary", has_text=f"From {origin}").hover()
    expect(page.locator(f"[data-lit='{end}']")).to_be_attached()
    button(page, "Play back").click()
    button(page, "Pause").click()
    page.get_by_label("Step of the game").press("Home")
    expect(page.locator(f".stacks [data-place='{origin}']")).to_be_visible()
    point_at(page, "3620")
    page.locator("[data-shown=bison_b]").hover()
    expect(page.locator(".about")).to_contain_text("It is disrupted")
    page.keyboard.press("Escape")
    point_at(page, "3620")
    page.locator("[data-shown=bison_b]").hover()
    expect(page.locator(".about .thing")).to_contain_text("Bison B 6-3-4")


def test_a_part_of_a_stack_moves_by_keyboard(page, url):
    begin(page, url)
    page.locator(".map").focus()
    page.keyboard.press("n")
    settled(page, lambda: page.keyboard.press("Enter"))
    settled(page, lambda: page.locator("[data-member=bison_a]").press("Space"))
    page.locator(".map").press("ArrowUp")
    answered(page, lambda: page.keyboard.press("Enter"))
    assert moves(page) == [("3620", "3619", "Bison A")]


def test_it_plays_by_touch_on_a_small_phone(browser, url):
    with browser.new_context(viewport={"width": 375, "height": 667}, has_touch=True) as phone:
        start(page := phone.new_page(), url, "Nomad Gods", "basic")
        expect(button(page, "Bison")).to_be_in_viewport()
        begin(page, url)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.locator(".map").bounding_box()["height"] > 300
        settled(page, lambda: page.touchscreen.tap(*middle_of(page, "3620")))
        settled(page, page.locator("[data-member=bison_a]").tap)
        settled(page, lambda: page.touchscreen.tap(*middle_of(page, "3622")))
        expect(page.locator(".tapped")).to_contain_text("next to the enemy")
        expect(button(page, "Go there")).to_be_in_viewport()
        assert moves(page) == []
        answered(page, lambda: page.touchscreen.tap(*middle_of(page, "3622")))
        page.get_by_role("button", name="Log", exact=True).tap()
        expect(page.locator(".log summary", has_text="From 3620 to 3622")).to_be_in_viewport()
        page.touchscreen.tap(*middle_of(page, "3623"))
        expect(page.locator(".about .thing")).to_contain_text("Sable A")


def test_a_find_shows_its_card_a_load_takes_one_more_click_and_idle_fire_says_why(page, url):
    start(page, url, "Nomad Gods", "relics")
    expect(page.get_by_label("Card")).to_contain_text("adds 1 to the missile factors")
    play_until(page, "Which stack do you move")
    click_place(page, "3620")
    settled(page, page.locator("[data-option=dung_urn]").click)
    answered(page, lambda: page.mouse.click(*middle_of(page, "3618")))
    assert size_of_stack(page, "3618") == 3
    play_until(page, "Missile fire|The game")
    expect(page.locator("[data-named='3322']")).to_have_count(1)
    play_until(page, "The game")
    assert "Nobody there can be hurt by that fire" in log(page)


def test_a_shaman_is_a_casualty_only_after_a_warning_of_his_curse(page, url):
    start(page, url, "Nomad Gods", "curse")
    play_until(page, "Pick a casualty")
    expect(page.locator("[data-option=sable_shaman]")).to_contain_text("his curse takes 5 MgF")

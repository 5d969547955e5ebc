"""Gestures and explanations that the games other than Nomad Gods call for."""

import re

import pytest
from browsing import (
    READY,
    button,
    click_place,
    log,
    middle_of,
    offers,
    point_at,
    press,
    prompt,
    set_up,
    settled,
    start,
    take_the_usual,
)
from playwright.sync_api import expect
from serving import served

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served(tmp_path_factory.mktemp("saves")) as link:
        yield link


def test_units_that_move_singly_go_as_a_stack_or_not_at_all(page, url):
    start(page, url, "Kestrel Ford")
    click_place(page, "0305")
    point_at(page, "0705")
    expect(page.locator(".refusal li")).to_have_text([re.compile("No unit enters an enemy's hex")])
    click_place(page, "0303")
    expect(page.locator("body")).to_contain_text("Not all of them can go there")
    assert "From" not in log(page)
    click_place(page, "0605")
    assert re.findall(r"From 0305 to 0605: (\w+)", log(page)) == ["1st", "2nd"]
    expect(page.locator(".log h3").last).to_have_text("Player 1 › Movement")  # noqa: RUF001


def test_dice_that_are_thrown_together_share_a_line(page, url):
    start(page, url, "Kestrel Ford")
    for place in ("0305", "0605"):
        click_place(page, place)
    press(page, "End movement")
    click_place(page, "0705")
    press(page, "All who can")
    expect(
        page.locator(".log .line", has_text="Combat: rolled").first.locator(".die")
    ).to_have_count(2)


def test_a_click_on_a_stack_puts_all_of_it_into_an_attack(page, url):
    start(page, url, "Kestrel Ford")
    for place in ("0305", "0605", "0205", "0604"):
        click_place(page, place)
    press(page, "End movement")
    expect(button(page, "Kestrel Bridge")).to_contain_text("if all attack")
    for place in ("0705", "0605"):
        click_place(page, place)
    expect(button(page, "Attack at")).to_contain_text("Attack at 8 to 7½")


def test_any_square_picks_its_column(page, url):
    start(page, url, "Connect Four")
    click_place(page, "c4")
    assert "X drops a disc to c6" in log(page)


def test_an_army_is_clicked_and_then_the_province_to_invade(page, url):
    page.goto(url)
    page.get_by_role("button", name="Five Gods", exact=True).click()
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_selector(READY, timeout=120_000)
    set_up(page)
    press(page, "Create an army")
    home = page.locator(".log .line", has_text="starts an army").last.locator(".where").inner_text()
    press(page, "Undo")
    press(page, "Invade")
    target = offers(page)[0]
    press(page, "Cancel")
    stack = page.locator(".stacks > g", has=page.locator("[data-owner='0']"))
    click_place(page, stack.get_attribute("data-place"))
    expect(button(page, f"Create an army: {home}")).to_be_visible()
    assert target in offers(page)
    click_place(page, target)
    assert re.search(r"Send an army to \w+\? 1 so far", prompt(page))
    press(page, "Cancel")
    stack.locator(".counter").hover()
    page.mouse.down()
    page.mouse.move(*middle_of(page, target), steps=5)
    page.mouse.up()
    expect(page.locator(".choices h2")).to_contain_text("1 so far")


def test_a_new_turn_says_what_was_lost_meanwhile(page, url):
    start(page, url, "Tin Isle")
    while "Legions move" not in prompt(page):
        take_the_usual(page)
    while "Legions move" in prompt(page) and "Round 2" in page.locator("header").inner_text():
        take_the_usual(page)
    expect(page.locator(".fresh")).to_have_text("New turn")
    expect(page.locator(".losses")).to_contain_text("10 Legions infantry and Varro from Narrows")


def test_the_odds_are_for_as_many_as_are_picked(page, url):
    start(page, url, "Tin Isle")
    while "Legions move" not in prompt(page):
        take_the_usual(page)
    settled(page, page.locator(".choices .piece", has_text="10 in Narrows").click)
    for number in range(2):
        settled(page, page.locator("[data-member]").nth(number).click)
    point_at(page, page.locator(".offer.risky").first.get_attribute("data-offer"))
    expect(page.locator(".chance")).to_contain_text("an attack by 2 wins")


def test_a_map_of_areas_marks_who_may_move_and_keeps_its_size_in_a_battle(page, start_in_kralorela):
    text = """
        mod "Clash" for kralorela
        scenario clash:
            players 4
            play:
                for each nation in [shiyang, shiyang, ignorants]: raise(nation, puchai, no)
                raise(yak, hsa_shan, no)
                nation_turn(shiyang)
    """
    start_in_kralorela("clash", text)
    expect(page.locator(".stacks .on-offer")).to_contain_text(["Shiyang"])
    page.locator(".stacks .on-offer").hover()
    expect(page.locator(".about")).to_contain_text("can dominate the Ignorants")
    height = page.locator(".stage").bounding_box()["height"]
    press(page, "End the move")
    expect(page.locator("aside .battle")).to_contain_text("Puchai")
    assert page.locator(".stage").bounding_box()["height"] > 0.95 * height


def test_charts_give_the_turn_order_and_what_is_to_come(page, url):
    start(page, url, "Kralorela")
    page.get_by_role("button", name="Nations", exact=True).click()
    expect(page.locator(".chart:visible [aria-current=true]")).to_contain_text("Elephant people")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Timeline").click()
    expect(page.locator(".chart:visible tr", has_text="Kahar turns to sea")).to_contain_text("4")


def test_a_barred_area_gives_the_games_own_reason(page, url):
    start(page, url, "Kralorela")
    click_place(page, "kahar")
    point_at(page, "north_shan")
    expect(page.locator(".refusal")).to_contain_text("cannot enter mountains")
    point_at(page, "pent")
    expect(page.locator(".refusal")).to_contain_text("It is too far")


def test_odds_in_a_battle_say_which_choice_they_follow(page, start_in_kralorela):
    text = """
        mod "Skirmish" for kralorela
        scenario skirmish:
            players 4
            play:
                raise(shiyang, hanjan, no)
                raise(boshan, puchai, no)
                nation_turn(shiyang)
        rule hard_to_hit "Nobody hits at first":
            needed(_, battle) += 6 when battle.exchange is 1
    """
    start_in_kralorela("skirmish", text)
    click_place(page, "hanjan")
    point_at(page, "puchai")
    expect(page.locator(".odds")).to_contain_text("Defending: 1 Boshan infantry")
    assert page.locator(".hint").bounding_box()["y"] > middle_of(page, "puchai")[1]
    click_place(page, "puchai")
    expect(page.locator(".choices button.main")).to_have_text("Hanjan")
    while "retreat from" not in prompt(page):
        take_the_usual(page)
    page.locator(".choices .piece.option").first.hover()
    expect(page.locator(".odds h3")).to_have_text("After “Shiyang infantry retreats”")
    page.locator(".choices button", has_text="Stand").hover()
    expect(page.locator(".odds h3")).to_have_text("After “Stand”")

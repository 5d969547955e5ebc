"""Plays at the table in a browser, as a person would."""

import re

READY = (
    ".choices[aria-busy=false] "
    ":is(.option, [type=search], [data-member], :text('Step through'), :text('Confirm'))"
)


def start(page, url, game, scenario=None):
    page.goto(url)
    page.get_by_role("button", name=game, exact=True).click()
    if scenario:
        page.get_by_label("Scenario").select_option(scenario)
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_selector(READY, timeout=120_000)


def answered(page, action):
    """For a click that is played, and not only drafted."""
    mark = page.locator("body").get_attribute("data-mark")
    action()
    page.wait_for_selector(f"body:not([data-mark='{mark}']) {READY}", timeout=120_000)


def settled(page, action):
    action()
    page.wait_for_selector(READY, timeout=120_000)


def button(page, words):
    return page.locator(".dock button:visible", has_text=words).first


def press(page, words):
    settled(page, button(page, words).click)


def set_up(page):
    answered(page, button(page, "Set up for me").click)


def middle_of(page, place):
    def middle():
        box = page.locator(f".place[data-place='{place}']").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    (x, y), frame = middle(), page.locator(".map").bounding_box()
    if not (0 < x - frame["x"] < frame["width"] and 0 < y - frame["y"] < frame["height"]):
        page.get_by_label("Show the whole map").click()
    return middle()


def click_place(page, place):
    settled(page, lambda: page.mouse.click(*middle_of(page, place)))


def point_at(page, place):
    page.mouse.move(*middle_of(page, place))


def offers(page):
    return page.locator("[data-offer]").evaluate_all("all => all.map(each => each.dataset.offer)")


def take_the_usual(page):
    choices = page.locator(".choices")
    usual = "button.main", ".piece.usual", "[data-option=no]", "[data-option=pass]:not(.minor)"
    for sort in (*usual, ".option:enabled:not([aria-pressed=true])"):
        if choices.locator(sort).count():
            return settled(page, choices.locator(sort).first.click)
    return click_place(page, offers(page)[0])


def prompt(page):
    return page.locator(".choices h2").inner_text()


def play_until(page, pattern):
    while not re.search(pattern, prompt(page)):
        take_the_usual(page)


def log(page):
    return page.locator(".log").text_content()

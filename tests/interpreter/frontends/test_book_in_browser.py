"""The rulebook in real Chromium."""

import pytest
from playwright.sync_api import expect

from chitlang.interpreter import load
from chitlang.interpreter.frontends.book.binding import bound


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")

    def address(game, *mods):
        if not (file := folder / f"{game}.html").exists():
            file.write_text(bound(load(game, mods), False), encoding="utf-8")
        return file.as_uri()

    return address


def search(page, words):
    """The anchors of what is found, best first."""
    page.get_by_label("Search the rules").fill(words)
    return page.locator(".result > a").evaluate_all("(all) => all.map((a) => a.hash.slice(1))")


@pytest.mark.slow
def test_the_book_draws_its_map_and_counters_and_ranks_what_is_sought(page, books):
    page.goto(books("nomad-gods", "deep-rivers"))
    expect(page.locator(".place")).to_have_count(50 * 36)
    expect(page.locator("[data-counter=bison_a] .counter")).to_contain_text("6-3-4")
    for words, anchor in {
        "Good Shepherd": "rule-good_shepherd",
        "Shepherds": "rule-good_shepherd",
        "good shep": "rule-good_shepherd",
        "shooting uphill": "rule-firing_uphill",
        "is_odd": "term-is_odd",
        "rivers melee": "rule-river_melee",
    }.items():
        assert search(page, words)[0] == anchor, words
    first = page.locator(".result").first
    expect(first).to_contain_text("house rule: Deep")
    first.get_by_text("Rule text").click()
    first.get_by_role("link", name="Melee CF").click()
    expect(page.locator("#term-melee_cf")).to_be_in_viewport()


def test_the_search_knows_stems_and_synonyms(page, books):
    page.goto(books("five-gods"))
    assert search(page, "invaded capitals") == search(page, "invading the capital") != []
    assert "rule-three_quarters" in search(page, "victories")[:5]
    search(page, "how to win")
    expect(page.locator(".result").first).to_contain_text("Hold 21")
    assert search(page, "zeppelins") == search(page, "constructor") == []
    assert search(page, "earthquake zeppelins")
    expect(page.locator("output")).to_contain_text("only some of these words")


def test_a_link_unfolds_a_helper(page, books):
    page.goto(books("five-gods"))
    expect(page.locator("#rule-drawn_map")).to_be_hidden()
    page.goto("about:blank")
    page.goto(books("five-gods") + "#rule-drawn_map")
    expect(page.locator("#rule-drawn_map")).to_be_in_viewport()


def test_on_a_phone_the_book_fits_and_its_contents_are_a_menu(page, books):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(books("kralorela"))
    expect(page.locator("#start .scenario")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_text("Contents", exact=True).click()
    page.locator("nav").get_by_role("link", name="Scoring").click()
    expect(page.locator("#term-score")).to_be_in_viewport()
    expect(page.locator("nav a:visible")).to_have_count(0)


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

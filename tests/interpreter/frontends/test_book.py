import json
import re
from html import unescape
from pathlib import Path

import pytest

from chitlang.dsl.loading.catalogue import shipped_games
from chitlang.dsl.source import without_comments
from chitlang.interpreter import load

GAME = """
    game "Duel"
    use stacks

    # 10. Heroes
    trait Wader for Unit [10.1] "It ignores the ground":
        exempt self from ground

    extend Unit:
        might: Whole = 2
    Unit knight "The knight": might = 5 reconstructed
    Unit squire "The squire"

    tag ground "Rules about the ground"
    value attack(unit): Fraction [9] "What a unit attacks with" = unit.might

    rule bog [9.10] ruling "A bog halves a unit":
        tagged ground
        attack(_) /= 2
    rule charging [9.2] "A charge is at +2":
        attack(_) += 2
    rule fatigue [9.3] ruling "All are tired":
        attack(_) -= 1

    table hits(die: Whole): Whole [Combat Table]:
        | 3 or less | 0 |
        | 4 or more | 1 |

    scenario basic:
        players 2
        play: end drawn
"""
MOD = """
    mod "Ours" for duel
    replace rule charging "A charge is at +3":
        attack(_) += 3
    repeal fatigue
    change squire: might = 4
    extend basic:
        players 2 to 3
"""


@pytest.fixture
def book(chit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def page(*arguments):
        result = chit("book", *arguments, "--json")
        return Path(json.loads(result.stdout)["file"]).read_text(encoding="utf-8")

    return page


def part(page, anchor):
    return re.search(rf'<(\w+) id="{anchor}".*?</\1>(?!\s*<section>)', page, re.DOTALL).group()


def words(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def test_rules_come_in_citation_order_with_exceptions_linked_both_ways(book, write):
    page = book(write(GAME, "duel"))
    anchors = re.findall(r'<article id="(?:rule|term)-(\w+)', page)
    assert anchors[:5] == ["attack", "charging", "fatigue", "bog", "Wader"]
    assert "<h2>10. Heroes</h2>" in page
    assert 'href="#rule-Wader"' in part(page, "rule-bog")
    assert 'href="#rule-bog"' in part(page, "rule-Wader")
    assert 'href="#rule-charging"' in part(page, "term-attack")
    assert "die result 3 or less 0 4 or more 1" in words(part(page, "term-hits"))
    assert "Might The knight 5 The squire 2" in words(part(page, "counters"))


def test_house_rules_are_marked_as_changes(book, write):
    page = book(write(GAME, "duel"), "--mod", write(MOD))
    charging = words(part(page, "rule-charging"))
    assert "9.2 A charge is at +3 house rule: Ours In place of: A charge is at +2" in charging
    house = words(part(page, "house-rules"))
    assert "No longer in force: All are tired" in house and "The squire Might 2 4" in house
    assert "players 2 to 3" in house
    assert 'id="rule-fatigue"' not in page
    appendix = words(page[page.index('id="appendix"') : page.index("</main>")])
    assert "bog : A bog halves a unit" in appendix and "knight: might = 5" in appendix
    assert "tired" not in appendix


def test_changes_alone(book, write, chit):
    page = book(game := write(GAME, "duel"), "--mod", write(MOD), "--changes")
    assert re.findall(r'<article id="([^"]*)', page) == ["rule-charging"]
    assert "The squire" in page and "The knight" not in page
    assert chit("book", game, "--changes").exit_code == 2


def test_no_file_is_overwritten(book, chit, tmp_path):
    assert book("tic-tac-toe") == book("tic-tac-toe")
    assert len(files := list(tmp_path.glob("*.html"))) == 2
    assert "already exists" in chit("book", "tic-tac-toe", "--out", files[0]).stderr


@pytest.mark.parametrize("game", shipped_games())
@pytest.mark.slow
def test_a_shipped_book_has_every_rule_and_mark_and_no_dead_link(book, game):
    page = book(game)
    anchors = re.findall(r' id="([^"]*)"', page)
    assert len(set(anchors)) == len(anchors)
    assert set(re.findall(r' href="#([^"]*)"', page)) <= set(anchors)
    assert {f"rule-{name}" for name in load(game).program.rules} <= set(anchors)
    modules = [each for each in load(game).program.rulebook.modules if each.role == "game"]
    texts = (without_comments(each.source.text) for each in modules)
    code = re.sub(r'"[^"\n]*"', "", "\n".join(texts))
    for heading in re.findall(r"^replace (\w+ \w+)", code, re.MULTILINE):
        # What a game replaces is not in its book.
        code = re.sub(rf"^( *){heading}\b.*(\n\1 .*)*", "", code, flags=re.MULTILINE)
    appendix = page.partition('id="appendix"')[2].partition("</main>")[0]
    assert appendix.count("<li") == len(re.findall(r"\b(ruling|reconstructed)\b", code))


def test_the_appendix_says_what_a_ruling_settles(chit, write, tmp_path):
    mod = write(
        """
        mod "Corners" for tic-tac-toe
        rule corners [2] ruling("Is a <corner> an edge?") "A corner is no edge":
            headline = "Corners"
        """
    )
    chit("book", "tic-tac-toe", "--mod", mod, "--out", file := tmp_path / "book.html")
    appendix = file.read_text(encoding="utf-8").partition('id="appendix"')[2]
    assert "Unclear: Is a &lt;corner&gt; an edge?" in appendix


def test_the_guide_has_the_sequence_the_hooks_and_the_scripts(book):
    guide = words(book("five-gods").partition('id="guide"')[2])
    steps = ["game_turn.new_year", "game_turn.gods", "god_turn(player)", "game_turn.year_end"]
    assert sorted(steps, key=guide.index) == steps
    assert "invasion_bonus (player: Player, province: Province): Whole" in guide
    assert "invasion_bonus(player, province) += 1" in guide
    assert "found(god, race, capital: Province): Player" in guide


MARKET = """
    game "Market"
    use guidance

    var coins = 0
    scenario basic "A day's trade":
        players 2 to 3
        play:
            trade()
            trade_ends()
            end drawn

    rule welcome "What the table says":
        introduction = "Buy low."
        how_to_win = if count(players) is 2 then "Be richer." else "Be richest."

    # Trading

    procedure trade [Trade] "Each sale pays its price":
        if is_odd(coins): coins += price + stalls + toll
    value is_odd(number: Whole) [Trade] = remainder(number, 2) is 1
    value stalls [Trade] "How many stalls there are" = 12
    value price: Whole [Trade] "What a sale pays" = 0
    value toll [Trade] "What the gate takes" = if coins > 40 then 7 else 5
    rule boom [Trade] "Prices are high":
        price += 4
    rule fair [Trade] "A fair doubles prices":
        price *= 2

    # Scoring

    value lure "Where the computer makes for" = 9
    rule greed "The computer is greedy":
        lure += 1
    rule payday reconstructed "Coins score":
        after trade_ends: coins += 1
    event trade_ends
"""


@pytest.fixture
def market(book, write):
    return book(write(MARKET, "market"))


def for_players(page):
    chapters = page[page.index('id="chapter-1"') : page.index('id="aid"')]
    return re.sub(r'<details class="helpers">.*?</section>', "", chapters, flags=re.DOTALL)


def test_helpers_are_folded_away_but_keep_their_anchors(market):
    shown = set(re.findall(r'<article id="\w+-(\w+)', for_players(market)))
    assert shown == {"basic", "trade", "stalls", "price", "toll", "boom", "fair", "payday"}
    for anchor in ("term-is_odd", "term-lure", "rule-greed", "rule-welcome"):
        assert f'id="{anchor}"' in market


def test_figures_that_a_summary_lacks_stand_beside_it(market):
    def seen(anchor):
        return words(part(market, anchor).partition("<details")[0])

    assert seen("term-stalls").endswith("How many stalls there are 12")
    assert seen("term-trade").endswith("Stalls: 12")
    assert seen("term-toll").endswith("if coins > 40 then 7 else 5")
    assert seen("rule-boom").endswith("Prices are high Price: +4")
    assert seen("rule-fair").endswith("A fair doubles prices")


def test_the_book_opens_with_each_scenario(market):
    assert words(part(market, "start")).endswith(
        "A day's trade 2 to 3 players Buy low. How to win, with 2 players. Be richer."
        " How to win, with 3 players. Be richest."
    )


@pytest.mark.parametrize("game", ["kralorela", "tin-isle"])
def test_a_book_opens_with_how_to_play(book, game):
    opening = part(book(game), "start")
    assert "<b>The map.</b> Plains feed 4 units, hills 3," in opening
    assert ("The War Dragon." in opening) == (game == "kralorela")


def test_a_question_that_other_rules_settle_is_left_to_modders(book):
    page = book("kralorela")
    assert "Whether a unit can still move in this phase" in page
    assert "Whether a unit can still move" not in for_players(page)


def test_a_rule_that_only_words_a_prompt_is_left_to_modders(book):
    page = book("tin-isle")
    assert "A move warns of battle" in page
    assert "A move warns of battle" not in for_players(page)


def test_a_scenario_says_which_defaults_it_changes(book):
    assert "How many turns the game lasts:</i> 8, in this" in part(book("kestrel-ford"), "start")


def test_an_introduction_that_needs_the_set_up_is_left_out(book, write):
    page = book(write(MARKET.replace('"Buy low."', '"Buy at {1 / coins}."'), "market"))
    assert "Buy" not in part(page, "start") and "Be richer" in part(page, "start")


def test_chapters_without_numbers_come_from_comments_in_the_order_of_play(book, market):
    assert re.findall("<h2>(.*)</h2>", for_players(market))[:2] == ["Trading", "Scoring"]
    titles = re.findall("<h2>(.*)</h2>", for_players(book("kralorela")))
    wanted = ["The sequence of play", "Phase 2: movement", "Phase 3: battles", "Scoring"]
    assert [title for title in titles if title in wanted] == wanted
    assert not any("computer" in title or "players see" in title for title in titles)

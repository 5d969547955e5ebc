"""Spreadsheets in and out."""

import csv
import datetime
from pathlib import Path

import openpyxl
import pytest
from importing import things_of, workbook

from chitlang.dsl import limits
from chitlang.interpreter import load
from chitlang.interpreter.frontends.drawing.layouts import layout_of
from chitlang.interpreter.testing.examples import run_examples

COUNTERS = "name,strength,speed,start hex\nGardes Françaises,4,1.5,0101\n1st Foot,3,2,1203\n"
COUNTERS_AS_RULES = """\
use hexes
use stacks

extend Unit:
    strength: Whole
    speed: Fraction
    start_hex: Hex

table of Unit:
    | name              | title               | strength | speed | start_hex |
    | gardes_françaises | "Gardes Françaises" | 4        | 3/2   | @0101     |
    | unit_1st_foot     | "1st Foot"          | 3        | 2     | @1203     |
"""


@pytest.mark.parametrize(
    "saved",
    [
        COUNTERS,
        COUNTERS.replace(",", ";").replace("1.5", "1,5"),
        COUNTERS.replace(",", "\t").encode("utf-16"),
        COUNTERS.encode("utf-8-sig"),
        COUNTERS.encode("cp1252"),
        COUNTERS.replace("\n", "\r\n"),
        "Order of battle,,,\n\n" + COUNTERS,
        "Order of battle\nSaved,today\n" + COUNTERS,
        COUNTERS.replace("\n", "\n,,,\n"),
        "".join(f",{line},\n" for line in COUNTERS.splitlines()),
        COUNTERS.replace("name,strength,speed,start hex", "NAME,Strength,SPEED,Start Hex"),
        COUNTERS.replace(",", " , ").replace("1st Foot", "1st\N{NO-BREAK SPACE} Foot"),
        COUNTERS.replace("0101", "101"),
        COUNTERS + "Total,7,3.5,\n",
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same_rules(imported, saved):
    assert imported(saved, "--as", "Unit") == COUNTERS_AS_RULES


def test_a_workbook_gives_the_same_rules(imported):
    rows = [
        ["Order of battle"],
        ["Name", "Strength", "Speed", "Start hex"],
        ["Gardes Françaises", 4.0, 1.5, 101],
        ["1st Foot", "3", 2, 1203],
    ]
    data = workbook(rows, lambda book: book.active.merge_cells("A1:D1"))
    assert imported(data, "--as", "Unit", name="book.xlsx") == COUNTERS_AS_RULES


def test_cells_merged_downward_all_have_the_value(imported):
    rows = [["name", "army"], ["foot", "Red"], ["horse", None]]
    data = workbook(rows, lambda book: book.active.merge_cells("B2:B3"))
    things = things_of(imported(data, "--as", "Unit", "--named", "army", name="book.xlsx"))
    assert things["horse"].printed["army"] is things["red"]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ('name,men\nfoot,"1,500"\n', "Row 2, column B: `1,500` could mean two things"),
        ("name,neighbours\nAsh,b\n\nASH,b\n", "Row 4, column A: row 2 is `ash` too"),
        ('name,gun,men\na,"6 inch,3\nb,none,2\nc,"8 inch",4\n', "Row 2, column B: a quote opens"),
        ('name,gun,men\na,"6 inch,3\nb,8 inch",4\n', "Row 2, column B: a quote opens"),
        ('name,gun\na,1\nb,"6 inch\n', "Row 3, column B: a quote opens"),
        ("name,code\na,4-Apr\n", "Row 2, column B: this became a date"),
        ("name,code\na,02.01.2027\n", "Row 2, column B: this became a date"),
        ("name,men\na,#REF!\n", "Row 2, column B: the formula here gives #REF!"),
        ("quantity,type\nsome,foot\n", "Row 2, column A: `some` is not a number of counters"),
        ("quantity,type\n9999999999,foot\n", "Row 2, column A: a game may declare"),
        ("foot,4,3\nhorse,2,6\n", "Row 1, column B: `4` is a figure, and no heading"),
        ("from,to\n1,2\n", "Row 2, column A: these are numbers, and not names"),
        ("name,men,Men\nfoot,1,2\n", "Row 1, column C: this repeats the heading"),
        ("name,men,\nfoot,1,2\n", "Row 1, column C: this column has figures in it, but no heading"),
        ("name,hex\nfoot,12\n", "Row 2, column B: `12` is not a hex"),
        ("name,men\n,1\n", "Row 2, column A: this needs a name"),
        ("name,neighbours\na,b\nb,\n", "Row 2, column B: `a` borders `b`, but row 3 does not"),
        ("name,men\na,1\nb,n/a\nc,3\n", "Row 3, column B: `n/a` is not a number, though most"),
        ("name,men\n", "no rows beneath"),
        ("", "It is empty"),
        ("x" * (limits.FILE_BYTES + 1), "too large"),
    ],
    ids=range(21),
)
def test_what_is_unclear_is_refused_with_its_place(imported, sheet, message):
    assert message in imported(sheet, "--as", "Unit")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (datetime.date(2026, 1, 3), "Row 2, column B: this became a date"),
        ("=1+1", "Row 2, column B: this formula has no saved result"),
        ("#REF!", "Row 2, column B: the formula here gives #REF!"),
    ],
)
def test_a_workbook_cell_that_cannot_be_trusted_is_refused(imported, value, message):
    data = workbook([["name", "range"], ["foot", value]])
    assert message in imported(data, "--as", "Unit", name="book.xlsx")


def test_a_workbook_of_several_sheets_needs_one_named(imported):
    def add_sheet(book):
        other = book.create_sheet("Cards")
        other.append(["name", "cost"])
        other.append(["ace", 1])

    data = workbook([["name", "men"], ["foot", 1]], add_sheet)
    assert "--sheet: Sheet, Cards" in imported(data, "--as", "Card", name="book.xlsx")
    assert "ace" in things_of(imported(data, "--as", "Card", "--sheet", "cards", name="book.xlsx"))


def test_a_stray_cell_far_away_is_refused(imported):
    data = workbook([["name"], ["foot"]], lambda book: book.active.cell(1_000_000, 9_000, "x"))
    assert "the limit is" in imported(data, "--as", "Unit", name="book.xlsx")


def test_a_damaged_workbook_is_refused(imported):
    assert "not an xlsx workbook" in imported(b"name\nfoot", "--as", "Unit", name="book.xlsx")


AWKWARD = ['say "{unmake(x)}" \\ | # no', "=SUM(A1)", "'=1", "-", "@home", "007"]


def test_cell_text_stays_text_in_rules_and_in_sheets(imported, chit):
    with Path("sheet.csv").open("w", newline="") as stream:
        rows = [[f"c{n}", f"'{t}" if t[0] == "'" else t] for n, t in enumerate(AWKWARD)]
        csv.writer(stream).writerows([["name", "move"], *rows])
    things = things_of(imported(None, "--as", "Card"))
    assert [thing.printed["printed_move"] for thing in things.values()] == AWKWARD

    chit("export", "game.chit", "Card", "cards.xlsx")
    cells = [row[-1] for row in openpyxl.load_workbook("cards.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in AWKWARD]
    chit("export", "game.chit", "Card", "cards.csv")
    with Path("cards.csv").open(encoding="utf-8-sig") as stream:
        assert not any(row[-1][0] in "=+-@" for row in csv.reader(stream))
    for name in ("cards.xlsx", "cards.csv"):
        assert "table" not in imported(None, "--for", "game.chit", name=name)


@pytest.mark.parametrize(
    "sheet",
    [
        'Name,Neighbors\nNorth,"Mid Way"\nMid Way,north; SOUTH\nSouth,mid way\n',
        "From,To\nNorth,Mid Way\nSouth,Mid Way\n",
    ],
)
def test_areas_come_with_their_borders(imported, sheet):
    things = things_of(imported(sheet, "--as", "Province"))
    assert things["mid_way"].printed["neighbours"] == (things["north"], things["south"])
    assert things["south"].printed["neighbours"] == (things["mid_way"],)


def test_a_list_of_roads_gives_a_list_for_each_sort(imported):
    things = things_of(imported("From,To,Cost\nAsh,Bay,2\nBay,Cove,1\n", "--as", "Town"))
    ash, bay, cove = (things[name] for name in ("ash", "bay", "cove"))
    assert bay.printed["neighbours"] == (ash, cove)
    assert (bay.printed["by_cost_2"], cove.printed["by_cost_2"]) == ((ash,), ())


@pytest.mark.parametrize("key", ["3+", "5-6"])
def test_keys_with_an_overlap_or_a_gap_are_refused(imported, key):
    said = imported(f"die,loss\n1-3,0\n{key},1\n", "--as", "loss")
    assert f"Row 3, column A: `{key}` overlaps another key, or leaves a gap" in said


def test_a_word_among_a_tables_numbers_is_refused(imported):
    assert "`n/a` is not a number" in imported("die,loss\n1,0\n2,1\nn/a,1\n", "--as", "loss")


def test_results_that_differ_in_a_sign_or_have_two_parts_stay_apart(imported):
    sheet = "die,result\n1,DR\n2,DR*\n3,D+1\n4,D-1\n5,dr\n"
    options = ("--as", "crt", "--named", "result")
    assert "is `dr` the same as `DR` at B2?" in imported(sheet, *options)
    assert len(things_of(imported(sheet, *options, "--spelling", "matters"))) == 5
    things = things_of(imported(sheet, *options, "--spelling", "ignored"))
    assert sorted(thing.title for thing in things.values()) == ["D+1", "D-1", "DR", "DR*"]
    assert "replace" not in imported(sheet, "--for", "game.chit", "--as", "crt")
    assert "`DR+` is not a Result" in imported(
        "die,r\n1,DR+\n", "--for", "game.chit", "--as", "crt"
    )
    sides = "die,1:1,2:1\n1,E/-,1/-\n2,-/1,-/E\n3,(E),E\n"
    assert len(things_of(imported(sides, *options))) == 6
    assert "replace" not in imported(sides, "--for", "game.chit", "--as", "crt")
    assert '| 2 | "2/2" |' in imported("die,loss\n1,1/2\n2,2/2\n", "--as", "crt")


@pytest.mark.parametrize("heading", ["1:02", "<1:2", "2:2"])
def test_odds_that_cannot_be_read_are_refused(imported, heading):
    assert f"`{heading}` is not odds" in imported(f"die,1:1,{heading}\n1,0,1\n", "--as", "crt")


def test_a_corner_can_name_a_shift(imported):
    text = imported("Die \\ Odds \\ Shift,1:1,2:1\n1,0,1\n", "--as", "crt")
    assert "table crt(die: Whole, odds: Fraction, shift: Whole): Whole" in text


def test_a_second_sheet_adds_figures_to_the_towns_of_the_first(imported):
    roads = imported("From,To\nAsh,Bay\n", "--as", "Town")
    things = things_of(roads + imported("At,Points\nAsh,1\nBay,2\n", "--as", "Town"))
    assert (things["bay"].title, things["bay"].printed["points"]) == ("Bay", 2)
    twice = imported("From,To,Cost\nAsh,Bay,1\nBay,Ash,3\n", "--as", "Town")
    assert "Row 3, column A: row 2 has this border too" in twice


def test_odds_go_to_a_sheet_and_back(chit, imported):
    game = Path(__file__).with_name("tables.chit")
    chit("export", game, "losses", "out.csv")
    sheet = Path("out.csv").read_text()
    assert "1 to 2,1 to 1,3 to 2" in sheet
    assert "replace" not in imported(None, "--for", game, "--as", "losses", name="out.csv")
    corrected = imported(sheet.replace("4 to 1", "3:1"), "--for", game, "--as", "losses")
    assert "| 1:2 | 1:1 | 3:2 | 2:1 | 3:1 |" in corrected and "shift: Whole" in corrected


def test_tables_take_ranges_as_they_are_printed(imported):
    two_keys = imported("Die / Odds,1-3,1-2\n≤2,-,1\n3\N{EN DASH}5,1,2\n6+,2,3\n", "--as", "loss")
    one_key = imported("Roll,Weather\n1 to 4,Fair\n5 or more,Rain\n", "--as", "sky")
    checks = """
example "as in the sheets":
    expect loss(0, 1/3) is nothing and loss(4, 3/5) is 2 and loss(9, 2/5) is 2
    expect sky(4) is "Fair" and sky(5) is "Rain"
"""
    things_of(two_keys + one_key + checks)
    assert [each.failure for each in run_examples(load("game.chit", examples=True))] == [None]


@pytest.mark.parametrize(
    ("game", "what", "name"),
    [
        ("nomad-gods", "Unit", "out.csv"),
        ("nomad-gods", "Hex", "out.xlsx"),
        ("nomad-gods", "missile_result", "out.csv"),
        ("nomad-gods", "holy_places", "out.xlsx"),
        ("kralorela", "Nation", "out.xlsx"),
        ("kralorela", "Area", "out.csv"),
        ("five-gods", "Province", "out.tsv"),
    ],
)
@pytest.mark.slow
def test_the_round_trip_changes_nothing(chit, imported, game, what, name):
    assert chit("export", game, what, name).exit_code == 0
    mod = imported(None, "--for", game, "--as", what, name=name)
    assert mod == f'mod "Figures from {name}" for {game}\n'


def test_an_owner_corrects_the_counters(imported):
    sheet = (
        "Name;Kind;Combat;Missiles;Is;Tribe;Altar\n"
        "BISON A;;9;;Hardy;Bison;\n"
        "Basmoli Berserkers;;5;2;;;\n"
        "Bison Elders;clan;7;;;bison;\n"
    )
    imported(sheet, "--for", "nomad-gods")
    old, new = (load("nomad-gods", mods).program.things for mods in ([], ["out.chit"]))
    assert (new["bison_a"].printed["combat"], new["basmoli"].printed["missiles"]) == (9, 2)
    assert new["bison_a"].printed["magic"] == old["bison_a"].printed["magic"]
    assert "Hardy" in new["bison_a"].kinds - old["bison_a"].kinds
    assert "Hardy" in old["basmoli"].kinds - new["basmoli"].kinds
    elders = new["bison_elders"]
    assert (elders.title, elders.printed["tribe"].name) == ("Bison Elders", "bison")


def test_a_hex_that_lost_its_zero_is_found(imported):
    mod = imported("name,ground\n101,Forest\n", "--for", "nomad-gods", "--as", "Hex")
    assert "| @0101 | forest |" in mod


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("name,combat\nbison_a,1.5\n", "Row 2, column B: `1.5` is not a whole number"),
        ("name,combt\nbison_a,1\n", "Row 1, column B: the game has no figure called `combt`"),
        ("name,tribe\nbison_a,bisom\n", "Row 2, column B: `bisom` is not a Tribe"),
        ("name,combat\nbison_aa,1\n", "Row 2, column A: the game has no `bison_aa`"),
        ("name,kind\nbison_a,Herd\n", "Row 2, column B: `bison_a` is a Clan"),
        ("name,altar\nbison_a,0101\n", "Row 2, column B: `bison_a` has no `altar`"),
    ],
)
def test_a_wrong_correction_is_refused_with_its_place(imported, sheet, message):
    assert message in imported(sheet, "--for", "nomad-gods")


def test_a_table_is_corrected(imported):
    mod = imported("side,result\n1-2,red\n3+,blue\n", "--for", "kralorela", "--as", "banner")
    assert 'replace table banner(side: Whole): Text:\n    | 1 to 2    | "red"  |' in mod


def test_nothing_is_overwritten(chit):
    Path("sheet.csv").write_text(COUNTERS)
    Path("sheet.chit").write_text("mine")
    assert chit("import", "sheet.csv", "--as", "Unit").exit_code == 1
    assert chit("export", "five-gods", "God", "sheet.csv").exit_code == 1
    assert (Path("sheet.chit").read_text(), Path("sheet.csv").read_text()) == ("mine", COUNTERS)


def test_a_column_can_name_things_of_a_kind_declared_elsewhere(chit, tmp_path):
    (sheet := tmp_path / "units.csv").write_text("Name,Start,Move\nGuard,East Burg,3\n")
    said = chit("import", sheet, "--as", "Unit", "--named", "start=Area").stdout
    text = sheet.with_suffix(".chit").read_text()
    assert "start: Area" in text and "east_burg" in text and "kind" not in text
    assert "`Move` became `printed_move`" in said


def figures(text, *fields):
    things = [thing for thing in things_of(text).values() if "Unit" in thing.kinds]
    return sorted((thing.title, *(thing.printed[field] for field in fields)) for thing in things)


def test_it_says_what_it_read_and_what_it_left_out(chit):
    sheet = "Order of battle\nName,Men\nRené Müller,3\nJosé,2,,ask Ann\nLevy,1\nTotal,6\n"
    Path("a.csv").write_bytes(sheet.encode("mac-roman"))
    assert chit("import", "a.csv", "--as", "Unit").stdout.splitlines() == [
        "Read a.csv: 3 rows, in mac-roman.",
        "  If `René` is wrong, add --encoding, such as mac-roman.",
        "  Name: names",
        "  Men: Whole",
        "  Left out, above the headings: A1 `Order of battle`",
        "  Left out, a row of totals: A6 `Total`, B6 `6`",
        "  Left out, under no heading: D4 `ask Ann`",
        "Wrote a.chit.",
    ]
    assert figures(Path("a.chit").read_text("utf-8"), "men")[2] == ("René Müller", 3)


@pytest.mark.parametrize(
    "words", ["O\N{RIGHT SINGLE QUOTATION MARK}Neill", "Liège", "Jäger", "Škoda"]
)
def test_a_windows_sheet_is_not_taken_for_a_macs(imported, words):
    assert words in imported(f"Name,S\n{words},3\n".encode("cp1252"), "--as", "Unit")


def test_an_encoding_can_be_given(imported):
    sheet = "Name,S\nŁódź,3\n".encode("cp1250")
    assert '"Łódź"' in imported(sheet, "--as", "Unit", "--encoding", "cp1250")


def test_a_line_break_in_a_cell_is_no_stray_quote(imported):
    text = imported('name,note,men\na,"slow,\nbut sure",3\n', "--as", "Unit")
    assert figures(text, "note") == [("a", "slow, but sure")]


def test_dates_can_be_kept_as_text(imported):
    assert '"18-Jun"' in imported("name,day\na,18-Jun\n", "--as", "Unit", "--text", "day")


def test_thirds_stay_thirds(imported):
    data = workbook([["name", "cost"], ["a", 1 / 3], ["b", 0.33], ["c", 1e-7], ["d", 8 / 7]])
    costs = [
        str(cost) for _, cost in figures(imported(data, "--as", "Unit", name="b.xlsx"), "cost")
    ]
    assert costs == ["1/3", "33/100", "1/10000000", "8/7"]
    assert "| 3/2 " in imported("name,cost\na,1.50E+00\n```\n", "--as", "Unit")
    assert "| 2/3 " in imported("name,cost\na,0.666666667\n", "--as", "Unit")


def test_a_result_merged_across_is_in_each_column(imported):
    rows = [["Results"], ["die", "1:1", "2:1"], [1, "DE", None]]

    def merge(book):
        book.active.merge_cells("A1:C1")
        book.active.merge_cells("B3:C3")

    assert '| 1 | "DE" | "DE" |' in imported(workbook(rows, merge), "--as", "crt", name="b.xlsx")


def test_whole_columns_merged_are_refused_before_they_are_read(imported):
    def merge(book):
        book.active.merged_cells.add("J1:L1048576")

    said = imported(workbook([["name"], ["a"]], merge), "--as", "Unit", name="b.xlsx")
    assert "The range J1:L1048576 is merged" in said


def test_each_counter_is_a_unit_whatever_it_is_called(imported):
    repeated = "side,name,men\nRed,Militia,4\nBlue,Militia,3\nBlue,Militia,3\n"
    assert [men for _, men in figures(imported(repeated, "--as", "Unit"), "men")] == [3, 3, 4]
    counted = imported("Qty,Type,Men\n2,foot,4\n0,guns,1\n1,horse,3\n", "--as", "Unit")
    assert figures(counted, "men") == [("foot", 4), ("foot", 4), ("horse", 3)]
    nameless = imported("Men,Speed\n4,3\n4,6\n", "--as", "Unit")
    assert figures(nameless, "men", "speed") == [("Unit 1", 4, 3), ("Unit 2", 4, 6)]


def test_codes_are_split(imported):
    sheet = "name,code\na,(3)-2-3\nb,6-(-2)-4*\n"
    text = imported(sheet, "--as", "Unit", "--column", "code=attack-magic-speed")
    fields = ("attack", "attack_in_brackets", "magic", "speed", "speed_marks")
    assert figures(text, *fields) == [("a", 3, True, 2, 3, ""), ("b", 6, False, -2, 4, "*")]
    assert "has 3 parts" in imported(sheet, "--as", "Unit", "--column", "code=attack-speed")
    headed = imported("Attack-Speed\n4-4\n2-6\n", "--as", "Unit")
    assert figures(headed, "attack", "speed") == [("Unit 1", 4, 4), ("Unit 2", 2, 6)]


def test_two_sheets_of_one_kind_make_one_table(imported):
    Path("red.csv").write_text("name,men\nGuard,3\n")
    text = imported("name,men,guns\nGuard,2,1\n", "red.csv", "--as", "Unit")
    assert figures(text, "men", "guns") == [("Guard", 2, 1), ("Guard", 3, None)]


def test_places_and_links_are_joined_by_id(imported):
    Path("roads.csv").write_text("from,to,sort\n1,2,rail\n3,2,\n")
    sheet = "id,name,x,y\n1,Ash,10,10\n2,Bay,60,10\n3,Ash,60,70\n"
    towns = things_of(imported(sheet, "roads.csv", "--as", "Town"))
    assert towns["bay"].printed["neighbours"] == (towns["ash_1"], towns["ash_2"])
    assert towns["bay"].printed["by_sort_rail"] == (towns["ash_1"],)
    assert layout_of(load("game.chit").program)[1]["points"] == [(10, 10), (60, 70), (60, 10)]
    Path("roads.csv").write_text("from,to\n1,2\n2,4\n")
    assert "`roads.csv`: Row 3, column B: `4` has no row" in imported(
        None, "roads.csv", "--as", "Town"
    )


def test_the_hint_of_an_export_with_a_mod_changes_nothing(chit):
    Path("mine.chit").write_text('mod "Mine" for five-gods\nchange humans: build_time = 9\n')
    hint = chit("export", "five-gods", "Race", "races.csv", "--mod", "mine.chit").stdout
    assert "changes nothing" in chit(*hint.partition(": chit ")[2].split()).stdout

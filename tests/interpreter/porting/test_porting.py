"""Spreadsheets and Tiled maps in, and sheets out."""

import csv
import datetime
from pathlib import Path

import openpyxl
import pytest

from chitlang.dsl import limits
from chitlang.interpreter import load
from chitlang.interpreter.testing.examples import run_examples

SCENARIO = "scenario basic:\n    players 2\n    play: end drawn\n"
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


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def imported(chit):
    """The rule text that a file turns into, or else the error."""

    def run(data, *options, name="sheet.csv"):
        if data is not None:
            Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
        out = Path("out.chit")
        out.unlink(missing_ok=True)
        result = chit("import", name, "--out", out, *options)
        assert out.exists() == (result.exit_code == 0)
        return out.read_text(encoding="utf-8") if out.exists() else " ".join(result.output.split())

    return run


def workbook(rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book)
    book.save("book.xlsx")
    return Path("book.xlsx").read_bytes()


def things_of(text):
    Path("game.chit").write_text(text + SCENARIO, encoding="utf-8")
    return load("game.chit").program.things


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
        ("name,men\nFoot,1\n\nFOOT,2\n", "Row 4, column A: row 2 is `foot` too"),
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
    ids=range(11),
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


def test_results_that_differ_in_a_sign_or_have_two_parts_stay_apart(imported):
    sheet = "die,result\n1,DR\n2,DR*\n3,D+1\n4,D-1\n5,dr\n"
    text = imported(sheet, "--as", "crt", "--named", "result")
    titles = {name: thing.title for name, thing in things_of(text).items()}
    assert titles == {"dr": "DR", "dr_star": "DR*", "d_1_plus": "D+1", "d_1_minus": "D-1"}
    assert "replace" not in imported(sheet, "--for", "game.chit", "--as", "crt")
    refused = imported("die,result\n1,DR\n2,(DR)\n", "--as", "crt", "--named", "result")
    assert "would both be named `dr`" in refused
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


def tiled(
    axis="x", index="odd", tiles="1,1,1,1,2,1,1,1,1", objects="", more='orientation="hexagonal"'
):
    return f"""<map {more} width="3" height="3" tilewidth="40" tileheight="40" hexsidelength="20"
        staggeraxis="{axis}" staggerindex="{index}">
      <tileset firstgid="1" name="ground" tilewidth="40" tileheight="40">
        <tile id="0" type="Clear"/><tile id="1"><image source="art/Dark Woods.png"/></tile>
      </tileset>
      <layer name="Terrain" width="3" height="3"><data encoding="csv">{tiles}</data></layer>
      <objectgroup name="Road">{objects}</objectgroup>
    </map>"""


# Tiled shifts the odd or even lines, counted from 0, by half a tile; lines are 30 apart.
@pytest.mark.parametrize(
    ("axis", "index", "middle", "neighbours"),
    [
        ("x", "odd", (50, 80), {"0201", "0302", "0303", "0203", "0103", "0102"}),
        ("x", "even", (50, 60), {"0201", "0301", "0302", "0203", "0102", "0101"}),
        ("y", "odd", (80, 50), {"0201", "0301", "0302", "0303", "0203", "0102"}),
        ("y", "even", (60, 50), {"0101", "0201", "0302", "0203", "0103", "0102"}),
    ],
)
def test_all_four_stagger_layouts(imported, axis, index, middle, neighbours):
    town = f'<object id="1" name="Mid Town" x="{middle[0]}" y="{middle[1]}"><point/></object>'
    centre = things_of(imported(tiled(axis, index, objects=town), name="map.tmx"))["0202"]
    assert {each.name for each in centre.printed["neighbours"]} == neighbours
    assert (centre.title, centre.printed["terrain"].name) == ("Mid Town (0202)", "dark_woods")


def test_flipped_and_turned_tiles_are_the_same_tile(imported):
    flags = [0x10000000, 0x20000000, 0x80000000, 0xF0000000]
    tiles = ",".join(map(str, [*(2 + flag for flag in flags), 0, 1, 1, 1, 1]))
    things = things_of(imported(tiled(tiles=tiles), name="map.tmx"))
    terrain = [things[name].printed["terrain"] for name in ("0101", "0201", "0301", "0102", "0202")]
    assert terrain == [things["dark_woods"]] * 4 + [None]


def test_a_map_takes_its_printed_numbers_and_its_roads(imported):
    road = '<object id="1" x="20" y="20"><polyline points="0,0 0,80"/></object>'
    options = ("--corners", "a1", "c3", "--row-first")
    things = things_of(imported(tiled(objects=road), *options, name="map.tmx"))
    assert set(things["B1"].printed["road"]) == {things["A1"], things["C1"]}


def test_a_map_replaces_a_game_s_board(imported):
    things_of(imported(tiled(), name="map.tmx"))
    imported(tiled(tiles="2,1,1,1,1,1,1,1,1"), "--for", "game.chit", name="map.tmx")
    things = load("game.chit", ["out.chit"]).program.things
    assert [things[n].printed["terrain"].name for n in ("0101", "0202")] == ["dark_woods", "clear"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (tiled(more='orientation="orthogonal"'), (), "not a hex map"),
        (tiled(more='orientation="hexagonal" infinite="1"'), (), "turn off Infinite"),
        (tiled(tiles="1,1"), (), "has 2 tiles for 9 hexes"),
        (tiled(), ("--corners", "0101", "0909"), "does not number 3 columns and 3 rows"),
        ("<map", (), "cannot be read as a Tiled map"),
    ],
    ids=range(5),
)
def test_an_unfit_map_is_refused(imported, text, options, message):
    assert message in imported(text, *options, name="map.tmx")


def test_a_column_can_name_things_of_a_kind_declared_elsewhere(chit, tmp_path):
    (sheet := tmp_path / "units.csv").write_text("Name,Start,Move\nGuard,East Burg,3\n")
    said = chit("import", sheet, "--as", "Unit", "--named", "start=Area").stdout
    text = sheet.with_suffix(".chit").read_text()
    assert "start: Area" in text and "east_burg" in text and "kind" not in text
    assert "printed_move" in said

"""Maps from Tiled, and terrain typed as a grid."""

import base64
import gzip
import json
import struct
import zlib
from pathlib import Path

import pytest
from importing import things_of

from chitlang.interpreter import load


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


def hexsides(things):
    return sorted(name for name, thing in things.items() if "Hexside" in thing.kinds)


# The middle hex has its centre at 50, 80, and corners 20 to each side, or 10 across and 20 down.
RIVER = '<object id="1" type="River" x="0" y="0"><polyline points="{}"/></object>'


@pytest.mark.parametrize(
    "points", ["30,80 40,60 60,60 70,80", "31,79 36,70 39,62 50,58 61,61 69,80"]
)
def test_a_line_along_hexsides_gives_those_sides(imported, points):
    things = things_of(imported(tiled(objects=RIVER.format(points)), name="map.tmx"))
    assert hexsides(things) == ["0102|0202", "0201|0202", "0202|0302"]
    assert all("River" in things[name].kinds for name in hexsides(things))


def test_a_line_that_is_mostly_on_hexsides_is_asked_about(imported):
    text = tiled(objects=RIVER.format("38,80 30,80 40,60 60,60 70,80 60,100"))
    assert "The layer `Road`, object 1: this runs mostly along" in imported(text, name="map.tmx")
    assert len(hexsides(things_of(imported(text, "--hexsides", "river", name="map.tmx")))) == 4


def test_objects_are_where_tiled_draws_them(imported):
    objects = """
        <object id="1" x="20" y="20" rotation="90"><polyline points="0,0 80,0"/></object>
        <object id="2" name="Keep" gid="1" x="30" y="100" width="40" height="40">
            <properties><property name="points" type="int" value="3"/></properties></object>
        </objectgroup><group offsetx="30"><objectgroup offsetx="30" offsety="80">
        <object id="3" name="Port" x="20" y="20"/></objectgroup></group><objectgroup>"""
    things = things_of(imported(tiled(objects=objects), name="map.tmx"))
    assert set(things["0102"].printed["road"]) == {things["0101"], things["0103"]}
    assert (things["0202"].title, things["0202"].printed["points"]) == ("Keep (0202)", 3)
    assert (things["0303"].title, things["0303"].printed["points"]) == ("Port (0303)", None)


def test_what_is_off_the_map_or_nameless_is_reported(chit):
    objects = '<object id="7" name="Far" x="900" y="9"/><object id="8" x="20" y="20"/>'
    Path("map.tmx").write_text(tiled(objects=objects))
    left_out = json.loads(chit("import", "map.tmx", "--json").stdout)["read"][0]["left_out"]
    assert [(each["where"], each["why"]) for each in left_out] == [
        ("The layer `Road`, object 7", "off the map"),
        ("The layer `Road`, object 8", "an object with no name"),
    ]


def as_json(*layers, tileset=None):
    def tile(number, name, cost):
        return {"id": number, "type": name, "properties": [{"name": "cost", "value": cost}]}

    Path("land.tsj").write_text(json.dumps({"tiles": [tile(0, "Grass", 1), tile(1, "Marsh", 3)]}))
    return json.dumps(
        {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd", "infinite": False}
        | {"width": 3, "height": 1, "tilewidth": 40, "tileheight": 40, "hexsidelength": 20}
        | {"tilesets": [{"firstgid": 1, "source": tileset or "land.tsj"}]}
        | {"layers": [{"type": "tilelayer", **layer} for layer in layers]}
    )


def packed(numbers, compression):
    data = {"zlib": zlib, "gzip": gzip}[compression].compress(struct.pack("<3I", *numbers))
    return {
        "encoding": "base64",
        "compression": compression,
        "data": base64.b64encode(data).decode(),
    }


def test_layers_share_their_tiles_and_the_tiles_keep_their_properties(imported):
    text = as_json(
        {"name": "Summer", **packed([1, 1, 2], "gzip")},
        {"name": "Flood", "offsetx": 60, **packed([2, 0, 0], "zlib")},
    )
    things = things_of(imported(text, name="map.tmj"))
    assert [things[n].printed["summer"].printed["cost"] for n in ("0101", "0301")] == [1, 3]
    assert [things[n].printed["flood"] for n in ("0101", "0301")] == [None, things["marsh"]]


def test_a_layer_that_unpacks_without_end_is_refused(imported):
    data = base64.b64encode(zlib.compress(bytes(50_000_000))).decode()
    text = as_json({"name": "Bomb", "encoding": "base64", "compression": "zlib", "data": data})
    assert "The layer `Bomb` has 4 tiles for 3 hexes" in imported(text, name="map.tmj")


def test_a_slip_in_a_map_is_named_with_its_place(imported):
    assert "lost.tsj`: It cannot be read" in imported(as_json(tileset="lost.tsj"), name="map.tmj")
    bad = tiled(objects='<object id="4" name="A" x="left" y="0"/>')
    assert "The layer `Road`, object 4: " in imported(bad, name="map.tmx")
    endless = tiled(objects=RIVER.format("0,0 1e12,0"))
    assert "object 1: the limit is" in imported(endless, name="map.tmx")


@pytest.mark.parametrize(
    ("sheet", "options", "names"),
    [
        ("row \\ column,1,2,3\n1,sea,fen,fen\n2,sea,wood,fen\n", (), ("0101", "0202")),
        (",A,B,C\n2,sea,fen,fen\n1,sea,wood,fen\n", (), ("A2", "B1")),
        ("sea,fen,fen\nsea,wood,fen\n", ("--header", 0), ("0101", "0202")),
    ],
)
def test_terrain_typed_as_a_grid_is_a_board(imported, sheet, options, names):
    things = things_of(imported(sheet, "--as", "Hex", *options))
    assert sum(thing.is_on_grid for thing in things.values()) == 6
    assert [things[name].printed["terrain"].name for name in names] == ["sea", "wood"]


def test_two_grids_are_two_layers_and_a_blank_can_be_a_hole(imported):
    Path("high.csv").write_text(",1,2\n1,3,\n2,0,1\n")
    options = ("high.csv", "--as", "Terrain", "--as", "Height", "--holes")
    things = things_of(imported(",1,2\n1,fen,\n2,fen,sea\n", *options))
    assert "0201" not in things and things["0101"].printed["height"] == 3


def test_a_new_map_is_told_what_only_the_old_one_had(imported, chit):
    road = '<object id="1" x="20" y="20"><polyline points="0,0 0,80"/></object>'
    things_of(imported(tiled(objects=road), name="map.tmx"))
    imported(tiled(), name="plain.tmx")
    said = chit("import", "plain.tmx", "--for", "game.chit", "--out", "new.chit").output
    assert "and yours none: road." in " ".join(said.split())

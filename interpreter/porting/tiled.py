"""Turns a hex map drawn in Tiled into a picture of tiles, lines and named places."""

import cmath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from math import radians
from pathlib import Path, PurePosixPath

from attrs import evolve

from chitlang.dsl import limits
from chitlang.dsl.geometry import Layout
from chitlang.interpreter.porting import tiled_files
from chitlang.interpreter.porting.cells import Cell, SheetError
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.pictures import Mark, Picture, numbered
from chitlang.interpreter.porting.sheet_files import tidy
from chitlang.interpreter.porting.tiled_files import Data
from chitlang.interpreter.porting.tiled_geometry import Grid

# The top four bits flip and turn a tile.
_TILE_ID = 0x0FFFFFFF
# A road along a row of hexes' spines is on borders for about 60% of its way.
_SURELY_NOT_HEXSIDES = 0.8


def read(path: Path, draft: Draft) -> Picture:
    with _reading("It cannot be read as a Tiled map"):
        return _Map(path, draft).picture


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise SheetError(f"{part}: it has no {error}.") from None
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        zlib.error,
    ) as error:
        raise SheetError(f"{part}: {error}.") from None


class _Map:
    def __init__(self, path: Path, draft: Draft) -> None:
        self._path, self._draft, self._report = path, draft, draft.report
        self._load, tiled = cache(tiled_files.load), tiled_files.load(path)
        if tiled.get("orientation") != "hexagonal":
            raise SheetError(
                "It is not a hex map: in Map Properties, set Orientation to Hexagonal."
            )
        if tiled.get("infinite") in ("1", True):
            raise SheetError("It has no edges: in Map Properties, turn off Infinite.")
        size = int(tiled["width"]), int(tiled["height"])
        # Tiled counts from 0, so its odd lines are our even ones.
        layout = Layout(True, tiled.get("staggeraxis") != "x", tiled.get("staggerindex") == "even")
        self.picture = Picture(size, numbered(size, layout, draft.wishes))
        tile = int(tiled["tilewidth"]), int(tiled["tileheight"])
        self._grid = Grid(layout, tile, int(tiled.get("hexsidelength", 0)))
        self._tilesets = sorted(
            map(self._tileset, tiled.get("tilesets", ())), key=lambda t: t["firstgid"]
        )
        self._marks: dict[int, Mark] = {}
        self._variants: dict[str, dict[tuple[tuple[str, str], ...], Mark]] = {}
        self._work = 0
        account = self._report.accounts[str(path)]
        account.read, account.rows = f"{size[0]} by {size[1]} hexes", size[1]
        self._leave_out_properties(tiled, "The map")
        layers = list(self._flattened(tiled, 0j))
        # The hexes are where the first tiles are drawn.
        origin = next((offset for layer, offset in layers if layer["type"] == "tilelayer"), 0j)
        for layer, offset in layers:
            with _reading(part := f"The layer `{layer.get('name', '')}`"):
                self._layer(layer, offset - origin, part)

    def _cell(self, text: object, part: str) -> Cell:
        words = str(text).lower() if isinstance(text, bool) else str(text)
        return Cell(tidy(words), 1, 1, str(self._path), part=part)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > limits.SHEET_CELLS:
            raise ValueError(f"the limit is {limits.SHEET_CELLS:,} tiles and points along lines")

    def _tileset(self, tileset: Data) -> Data:
        own = self._load(self._path.parent / tileset["source"]) if "source" in tileset else tileset
        tiles = {int(tile["id"]): tile for tile in own.get("tiles", ())}
        return own | {"firstgid": int(tileset["firstgid"]), "tiles": tiles}

    def _flattened(self, group: Data, offset: complex) -> Iterator[tuple[Data, complex]]:
        for layer in group.get("layers", ()):
            with _reading(part := f"The layer `{layer.get('name', '')}`"):
                own = offset + complex(
                    float(layer.get("offsetx", 0)), float(layer.get("offsety", 0))
                )
            self._leave_out_properties(layer, part)
            yield from self._flattened(layer, own) if layer["type"] == "group" else [(layer, own)]

    def _properties(self, holder: Data, part: str) -> dict[str, Cell]:
        def plain(value: object, sort: object) -> object:
            # A fourth place marks it as a decimal, not a thousand written 1.234.
            return f"{value}0" if sort == "float" and str(value)[-4:-3] == "." else value

        return {
            tidy(name := str(each["name"])): self._cell(
                plain(each.get("value", ""), each.get("type")), f"{part}, property `{name}`"
            )
            for each in holder.get("properties", ())
        }

    def _leave_out_properties(self, holder: Data, part: str) -> None:
        cells = self._properties(holder, part).values()
        self._report.leave_out(cells, "since only a tile's or a place's properties are read")

    def _layer(self, layer: Data, offset: complex, part: str) -> None:
        name = self._cell(layer.get("name") or "terrain", part)
        if self._draft.wished(self._draft.wishes.columns, name.text) == "":
            self._report.leave_out([name], "as you asked")
        elif layer["type"] == "tilelayer":
            self._tiles(layer, name, offset)
        elif layer["type"] == "objectgroup":
            for written in layer.get("objects", ()):
                with _reading(own := f"{part}, object {written.get('id', '')}"):
                    self._object(written, layer.get("name") or "road", offset, own)
        else:
            self._report.leave_out([self._cell(layer.get("image", ""), part)], "an image")
        if layer.get("visible") in ("0", False):
            self._report.note(name, f"{part} is hidden in Tiled, and is read all the same.")

    def _tiles(self, layer: Data, name: Cell, offset: complex) -> None:
        (width, height), tiles = self.picture.size, {}
        self._spend(width * height)
        numbers = tiled_files.tile_numbers(layer, width * height)
        if len(numbers) != width * height:
            raise SheetError(f"{name} has {len(numbers)} tiles for {width * height} hexes.")
        for index, number in enumerate(numbers):
            if number & _TILE_ID:
                spot, mark = (index % width + 1, index // width + 1), self._tile(number & _TILE_ID)
                moved = self._grid.hex_at(self._grid.pixel(spot) + offset) if offset else spot
                if self.picture.holds(moved) and moved not in tiles:
                    tiles[moved] = mark
                else:
                    where = f"{name}, at {self.picture.layout.numbering.name(spot)}"
                    self._report.leave_out([evolve(mark.name, part=where)], "moved off the map")
        if any(each.text == name.text for each in self.picture.layers) and tiles:
            raise SheetError("Two tile layers have the same name. Rename one.")
        self.picture.layers |= {name: tiles} if tiles else {}

    def _tileset_of(self, number: int) -> Data:
        if not (earlier := [each for each in self._tilesets if each["firstgid"] <= number]):
            raise ValueError(f"no tileset has the tile {number}")
        return earlier[-1]

    def _tile(self, number: int) -> Mark:
        """A tile goes by its class, or else by its picture's file, or else by its number."""
        if number not in self._marks:
            tileset = self._tileset_of(number)
            tile = tileset["tiles"].get(own := number - tileset["firstgid"], {})
            part = f"The tileset `{tileset.get('name', '')}`, tile {own}"
            picture = PurePosixPath(tile.get("image", "")).stem
            name = tile.get("type") or tile.get("class") or picture or f"Tile {number}"
            properties = self._properties(tile, part)
            # Tiles of one class are one thing, unless their figures differ.
            variants = self._variants.setdefault(name, {})
            name = f"{name} {len(variants) + 1}" if variants else name
            self._marks[number] = variants.setdefault(
                tuple(sorted((key, cell.text) for key, cell in properties.items())),
                Mark(self._cell(name, part), tuple(properties.items())),
            )
        return self._marks[number]

    def _object(self, written: Data, layer: str, offset: complex, part: str) -> None:
        template = (
            self._load(self._path.parent / written["template"])["object"]
            if "template" in written
            else {}
        )
        thing = template | written
        properties = self._properties(template, part) | self._properties(written, part)
        at = offset + complex(float(thing.get("x", 0)), float(thing.get("y", 0)))
        turn = cmath.rect(1, radians(float(thing.get("rotation", 0))))
        name = self._cell(thing.get("name") or thing.get("text", {}).get("text", ""), part)
        sort = thing.get("type") or thing.get("class") or ""
        if points := thing.get("polyline") or thing.get("polygon"):
            pixels = [at + turn * complex(float(each["x"]), float(each["y"])) for each in points]
            self._report.leave_out([name, *properties.values()], "since a line has only its class")
            self._line(self._cell(sort or layer, part), pixels + pixels[:1] * ("polygon" in thing))
            return
        spot = self._grid.hex_at(at + turn * self._to_its_middle(thing))
        properties |= {"class": self._cell(sort, part)} if sort else {}
        if not (name.text and self.picture.holds(spot)):
            reason = "off the map" if name.text else "an object with no name"
            self._report.leave_out(
                [evolve(name, text=name.text or layer), *properties.values()], reason
            )
        elif (
            other := self.picture.places.setdefault(
                spot, mark := Mark(name, (*properties.items(),))
            )
        ) is not mark:
            there = self.picture.layout.numbering.name(spot)
            raise name.refused(f"`{name.text}` and `{other.name.text}` are both in {there}.")

    def _to_its_middle(self, thing: Data) -> complex:
        """A shape hangs from its top left. A tile stands on its bottom left, by default."""
        corner = "topleft"
        if "gid" in thing:
            corner = self._tileset_of(int(thing["gid"]) & _TILE_ID).get(
                "objectalignment", "unspecified"
            )
            corner = "bottomleft" if corner == "unspecified" else corner
        across = ("left" in corner) - ("right" in corner)
        down = ("top" in corner) - ("bottom" in corner)
        return (
            complex(across * float(thing.get("width", 0)), down * float(thing.get("height", 0))) / 2
        )

    def _line(self, sort: Cell, pixels: list[complex]) -> None:
        draft, picture = self._draft, self.picture
        self._spend(sum(self._grid.samples_in(pixels)))
        trace, wish = self._grid.trace(pixels), draft.wished(draft.wishes.hexsides, sort.text)
        renamed = draft.wished(draft.wishes.columns, sort.text)
        words, share = renamed or sort.text, trace.share_on_borders
        if wish is None and renamed is None and _SURELY_NOT_HEXSIDES < share < 1:
            flags = f'--hexsides "{words}". If not, add --column "{words}={words}"'
            raise sort.refused(f"this runs mostly along hexsides. If it is meant to, add {flags}.")
        if wish is not None or share == 1:
            sides = list(trace.hexsides)
            kept = [side for side in sides if all(map(picture.holds, side))]
            picture.hexsides[words] |= dict.fromkeys(kept)
            is_whole, reading = sides == kept, "hexsides"
            is_lost = not kept
        else:
            hexes = trace.hexes
            parts = (list(run) for is_on, run in groupby(hexes, picture.holds) if is_on)
            runs = [run for run in parts if run[1:]]
            picture.runs[words] += runs
            is_whole, reading, is_lost = runs == [hexes], "lines through hexes", not runs
        self._report.typed(sort, reading)
        if is_lost or not is_whole:
            reason = (
                "a line too short or off the map" if is_lost else "the part beyond the map's edge"
            )
            self._report.leave_out([sort], reason)

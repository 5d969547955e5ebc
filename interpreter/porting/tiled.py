"""Turns a hex map drawn in Tiled into a board."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from math import dist
from pathlib import Path, PurePosixPath
from string import ascii_letters, digits
from typing import Any
from xml.etree import ElementTree

from chitlang.dsl import geometry, limits, types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.writing import INDENT, aligned, literal, quoted
from chitlang.interpreter.porting.columns import kind_with
from chitlang.interpreter.porting.figures import Figures
from chitlang.interpreter.porting.names import field_name, kind_name, thing_name
from chitlang.interpreter.porting.sheets import Cell, SheetError, read_bytes

# The top four bits flip and turn a tile. PyTMX strips only three.
_TILE_ID = 0x0FFFFFFF
_MARKS = ascii_letters + digits + "~=+*^%&$!?:;<>/"
_HEXES_TO_A_LINE = 14
_SAMPLES_TO_A_HEX = 16

Point = tuple[float, float]


def _open(path: Path) -> Any:
    import pytmx  # It greets the user if pygame is installed, so only maps load it.

    logging.getLogger("pytmx").setLevel(logging.CRITICAL)
    data = read_bytes(path)
    try:
        root = ElementTree.parse(BytesIO(data)).getroot()
        _refuse_unfit(root)
        tiled = pytmx.TiledMap(allow_duplicate_names=True)
        tiled.filename = str(path)
        return tiled.parse_xml(root)
    except SheetError:
        raise
    except Exception as error:  # PyTMX raises plain Exception.
        raise SheetError(f"It cannot be read as a Tiled map: {error}") from None


def _refuse_unfit(root: ElementTree.Element) -> None:
    if root.get("orientation") != "hexagonal":
        raise SheetError("It is not a hex map: in Map Properties, set Orientation to Hexagonal.")
    if root.get("infinite") == "1":
        raise SheetError("It has no edges: in Map Properties, turn off Infinite.")
    if max(int(root.get(side, 0)) for side in ("width", "height")) > limits.BOARD_SIDE:
        raise SheetError(f"It is too large. The limit is {limits.BOARD_SIDE} hexes a side.")


class TiledMap:
    """Tile layers become layers, lines become lines, and other named objects name their hexes."""

    def __init__(self, path: Path, corners: tuple[str, str] | None, row_first: bool) -> None:
        self._tiled = tiled = _open(path)
        self._size = tiled.width, tiled.height
        self._numbering = _numbering(self._size, corners, row_first)
        # Tiled counts from 0, so its odd lines are our even ones.
        in_rows, odd_shifted = tiled.staggeraxis == "y", tiled.staggerindex == "even"
        self._layout = geometry.Layout(True, in_rows, odd_shifted, self._numbering)
        painted = [each for each in tiled.layers if any(map(any, vars(each).get("data", ())))]
        self._layers = {
            field_name(layer.name or "terrain"): [[*map(self._tile, row)] for row in layer.data]
            for layer in painted
        }
        for layer in painted:
            if (tiles := sum(map(len, layer.data))) != (hexes := tiled.width * tiled.height):
                raise SheetError(f"The layer `{layer.name}` has {tiles} tiles for {hexes} hexes.")
        if len(self._layers) < len(painted):
            raise SheetError("Two tile layers have the same name. Rename one.")
        self._lines: dict[str, list[list[geometry.Position]]] = defaultdict(list)
        self._places: dict[geometry.Position, str] = {}
        for group in tiled.objectgroups:
            for thing in group:
                self._place_object(thing, group.name)

    def _tile(self, gid: int) -> str:
        """A tile goes by its class, or else by its picture's file, or else by its number."""
        if not gid:
            return ""
        tiled, number = self._tiled, self._tiled.tiledgidmap[gid] & _TILE_ID
        for same, _ in tiled.gidmap.get(number, ()):
            facts = tiled.tile_properties.get(same, {})
            picture = PurePosixPath(facts.get("source") or "").stem
            if name := facts.get("type") or facts.get("class") or picture:
                return str(name)
        return f"Tile {number}"

    def _place_object(self, thing: Any, layer: str | None) -> None:
        if points := vars(thing).get("points"):
            sort = thing.type or vars(thing).get("class") or layer or "road"
            closing = points[:1] if thing.closed else ()
            self._lines[field_name(sort)].append(list(self._along([*points, *closing])))
        elif thing.name:
            spot = self._nearest((thing.x + thing.width / 2, thing.y + thing.height / 2))
            if (other := self._places.setdefault(spot, thing.name)) != thing.name:
                raise SheetError(f"`{thing.name}` and `{other}` are both in {self._name(spot)}.")

    def _centre(self, position: geometry.Position) -> Point:
        tiled, in_rows = self._tiled, self._layout.in_rows
        (line, along), (wide, long) = (
            pair[::-1] if in_rows else pair
            for pair in (position, (tiled.tilewidth, tiled.tileheight))
        )
        across = (line - 1) * (wide + int(tiled.hexsidelength)) / 2 + wide / 2
        down = (along - 1 / 2 + self._layout.is_shifted(position) / 2) * long
        return (down, across) if in_rows else (across, down)

    def _nearest(self, point: Point, here: geometry.Position = (1, 1)) -> geometry.Position:
        while (closer := self._step(here, point)) != here:
            here = closer
        return here

    def _step(self, here: geometry.Position, point: Point) -> geometry.Position:
        columns, rows = self._size
        near = [(c, r) for c, r in self._layout.around(here) if 0 < c <= columns and 0 < r <= rows]
        return min([here, *near], key=lambda position: dist(self._centre(position), point))

    def _along(self, points: list[Point]) -> Iterator[geometry.Position]:
        yield (here := self._nearest(points[0]))
        for start, end in pairwise(points):
            hexes = min(dist(start, end) / self._tiled.tilewidth, 2 * limits.BOARD_SIDE)
            steps = int(hexes * _SAMPLES_TO_A_HEX) + 1
            for n in range(1, steps + 1):
                x, y = (a + (b - a) * n / steps for a, b in zip(start, end, strict=True))
                while (closer := self._step(here, (x, y))) != here:
                    yield (here := closer)

    def _name(self, position: geometry.Position) -> str:
        return "@" + self._numbering.name(position)

    def declared(self) -> list[str]:
        lines, fields, names = ["use hexes"], [], {}
        for field, picture in self._layers.items():
            tiles, kind = {tile for row in picture for tile in row}, kind_name(field)
            names[field] = {t: thing_name(Cell(t, 1, 1), kind) for t in sorted(tiles - {""})}
            lines += ["", *kind_with(kind, {name: tile for tile, name in names[field].items()})]
            fields.append(f"{INDENT}{field}: {'maybe ' * ('' in tiles)}{kind}")
        fields += [f"{INDENT}{field}: list of Hex" for field in self._lines]
        extension = ["", "extend Hex:", *fields] if fields else []
        return [*lines, *extension, "", "board map of Hex:", *self._board(names)]

    def in_place_of(self, census: Census) -> list[str]:
        """Each layer is named for a field of the game's hexes, and each tile for a value of it."""
        boards = list(census.linked.boards.values())
        if len(boards) != 1:
            raise SheetError("A map can take the place of a game's board only if it has just one.")
        fields = census.kinds.fields_of(census.kinds.kind(boards[0].kind).type)
        figures, names = Figures(census.by_name), dict[str, dict[str, str]]()
        for field, picture in self._layers.items():
            if field not in fields:
                raise SheetError(f"The layer `{field}` is none of: {', '.join(fields)}.")
            names[field] = {
                tile: figures.read(Cell(tile, row, column), types.present(fields[field].type))
                for row, tiles in enumerate(picture, start=1)
                for column, tile in enumerate(tiles, start=1)
                if tile
            }
        heading = f"replace board {boards[0].name.text} of {boards[0].kind.text}:"
        return ["", heading, *self._board(names)]

    def _board(self, names: dict[str, dict[str, str]]) -> list[str]:
        layout, size = self._layout, self._size
        shift = (
            f"{'odd' if layout.odd_shifted else 'even'} {'rows' if layout.in_rows else 'columns'}"
        )
        order = "row" if self._numbering.row_first else "column"
        lines = [
            f"{size[0]} by {size[1]} hexes, {shift} shifted",
            f"numbered by {order} from {self._name((1, 1))} to {self._name(size)}",
        ]
        for field, picture in self._layers.items():
            lines += [
                "",
                "layer:",
                *(INDENT + line for line in _layer(field, picture, names[field])),
            ]
        for field, runs in self._lines.items():
            for run in (run for run in runs if len(run) > 1):
                hexes = [self._name(position) for position in run]
                starts = range(0, len(hexes), _HEXES_TO_A_LINE)
                rows = (" ".join(hexes[n : n + _HEXES_TO_A_LINE]) for n in starts)
                lines += ["", f"line {field}:", *(INDENT + row for row in rows)]
        if self._places:
            places = [
                [self._name(spot), thing_name(Cell(title, *spot[::-1]), "Hex"), literal(title)]
                for spot, title in sorted(self._places.items())
            ]
            lines += ["", "table:", *aligned([["at", "name", "title"], *places])]
        return [line and INDENT + line for line in lines]


def _numbering(
    size: geometry.Position, corners: tuple[str, str] | None, row_first: bool
) -> geometry.Numbering:
    usual = geometry.usual_numbering(*size, hexagonal=True)
    if not corners:
        return geometry.Numbering(usual.columns, usual.rows, row_first)
    first, last = (name.upper().removeprefix("@") for name in corners)
    found = geometry.numbering_between(first, last, row_first)
    if not found or (len(found.columns), len(found.rows)) != size:
        hint = "Is the row first? Then add --row-first." * (not row_first)
        cause = f"{first} to {last} does not number {size[0]} columns and {size[1]} rows."
        raise SheetError(f"{cause} {hint}".strip())
    return found


def _layer(field: str, picture: list[list[str]], names: dict[str, str]) -> Iterator[str]:
    """The commonest tile is a dot, and each other its own letter where that is free."""
    counts = Counter(names.get(tile) for row in picture for tile in row)
    marks: dict[str | None, str] = {}
    for name, _ in counts.most_common():
        wishes = (mark for mark in f".{name}{_MARKS}" if mark in f".{_MARKS}")
        if not (mark := next((each for each in wishes if each not in marks.values()), None)):
            raise SheetError(f"The layer `{field}` has over {len(_MARKS)} sorts of tile.")
        marks[name] = mark
        yield f"{quoted(mark)} {f'{field} = {name}' if name else 'blank'}"
    for number, row in enumerate(picture, start=1):
        label = str(number).zfill(len(str(len(picture))))
        yield f"{label} {quoted(''.join(marks[names.get(tile)] for tile in row))}"

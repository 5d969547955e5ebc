"""Boards: grids drawn as pictures, and areas that are outlined or list their neighbours."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import pairwise, product

from chitlang.dsl import geometry, limits, types
from chitlang.dsl.checking.census import Census, Offer, Standing
from chitlang.dsl.checking.grids import layout_of
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.things import Thing

_NO_AREA = "."


class Board:
    def __init__(self, declaration: d.Board, census: Census) -> None:
        self._census = census
        self._cells: dict[geometry.Position, Thing] = {}
        self.places: list[Thing] = []
        self._outline: d.Outline | None = None
        self.links: list[tuple[x.Name, x.Name]] = []
        """The places that a line or an arrow joins, which must be neighbours."""
        grids = [part for part in declaration.parts if isinstance(part, d.Grid)]
        self.type = census.kinds.kind(declaration.kind).type
        needed = census.kinds.by_name["Cell" if grids else "Place"].type
        if not types.fits(self.type, needed):
            cause = f"this board is made of a kind of {needed}"
            hint = "The library has `Hex`, `Square` and `Area`: use hexes, squares or areas."
            raise mistake("Not a place", declaration.kind.span, cause, hint=hint)
        if len(grids) > 1:
            raise mistake("Two grids", grids[1].span, "a board has only one")
        if grids:
            layers = (part for part in declaration.parts if isinstance(part, d.Layer))
            self._lay_out(grids[0], {hole for layer in layers for hole in _holes(layer)})
        tables = [part for part in declaration.parts if isinstance(part, d.ThingTable)]
        self._columns = {cell.span.text for table in tables for cell in table.rows[0].cells}
        # Lines may run through places that a table names.
        for part in sorted(declaration.parts, key=lambda part: not isinstance(part, d.ThingTable)):
            with census.linked.report.collecting():
                if isinstance(part, d.ThingTable):
                    self.places += census.add_table(part, declaration.kind)
                elif isinstance(part, d.Outline):
                    if grids or self._outline:
                        cause = "a board has one grid, or one outline of its areas"
                        raise mistake("Two maps", part.span, cause)
                    self._outline = part
                elif isinstance(part, d.Line | d.Arrows):
                    self._draw(part)
                elif isinstance(part, d.Hexsides):
                    continue  # They may join two boards, so they wait for all.
                elif not grids:
                    raise mistake("No grid", part.span, "this needs a line such as `9 by 9 hexes`")
                elif isinstance(part, d.Layer):
                    self._paint(part, grids[0])

    def _lay_out(self, grid: d.Grid, holes: set[geometry.Position]) -> None:
        hexagonal = grid.shape == "hexes"
        widest = limits.BOARD_SIDE if hexagonal else geometry.SQUARE_COLUMNS
        if not (0 < grid.columns <= widest and 0 < grid.rows <= limits.BOARD_SIDE):
            cause = f"the limit is {widest} by {limits.BOARD_SIDE} {grid.shape}"
            raise mistake("Impossible board", grid.span, cause)
        layout = self._layout = layout_of(grid)
        everywhere = product(range(1, grid.columns + 1), range(1, grid.rows + 1))
        for position in (position for position in everywhere if position not in holes):
            name = layout.numbering.name(position)
            cell = self._census.create(x.Name(grid.span, "@" * hexagonal + name), name)
            cell.type, cell.layout = self.type, layout
            self._cells[position] = cell
        for (column, row), cell in self._cells.items():
            around = tuple(map(self._cells.get, layout.around((column, row))))
            neighbours = tuple(filter(None, around if hexagonal else around[::2]))
            self._census.computed[cell].update(
                column=column, row=row, around=around, neighbours=neighbours
            )
        if not self._cells:
            raise mistake("Impossible board", grid.span, "all of it is off the map")
        self.places += self._cells.values()

    def _paint(self, layer: d.Layer, grid: d.Grid) -> None:
        keys: dict[str, d.Key] = {}
        for key in layer.keys:
            if len(key.symbol) != 1 or keys.setdefault(key.symbol, key) is not key:
                raise mistake("Unusable key", key.span, "each key is a different single character")
        offers = {
            s: [Offer.of(each, Standing.LAYER) for each in k.settings] for s, k in keys.items()
        }
        printed = self._layout.numbering.rows
        for position, symbol in _marks(layer.rows, grid.columns, grid.rows, keys, printed):
            if cell := self._cells.get(position):
                self._census.add_kinds(cell, keys[symbol].kinds)
                self._census.offer(cell, offers[symbol])
        if len(layer.rows) < grid.rows:
            cause = f"this layer has {len(layer.rows)} of the {grid.rows} rows"
            raise mistake("Rows are missing", layer.span, cause)

    def _draw(self, drawing: d.Line | d.Arrows) -> None:
        field = self._census.settable(self.type, drawing.field)
        if not types.fits(types.ListOf(self.type), field.type):
            raise mistake("Cannot be drawn", drawing.field.span, f"this is no list of {self.type}")
        if field.name in self._columns:
            cause = "the board's table has a column for this too"
            raise mistake("Given twice", drawing.field.span, cause)
        if isinstance(drawing, d.Line):
            onward = list(pairwise(drawing.cells))
            pairs = onward + [(end, start) for start, end in onward]
            for name in drawing.cells:
                self._census.add_kinds(self._place(name), drawing.kinds)
        else:
            pairs = onward = [(start, end) for start, ends in drawing.arrows for end in ends]
        targets: dict[Thing, list[Thing]] = defaultdict(list)
        for start, end in pairs:
            targets[self._place(start)].append(self._place(end))
        for place, added in targets.items():
            figures = self._census.computed[place]
            figures[field.name] = tuple(dict.fromkeys([*figures.get(field.name, ()), *added]))
        self.links += onward

    def _place(self, name: x.Name) -> Thing:
        if (place := self._census.find(name)) not in self._own:
            raise mistake("Not on this board", name.span, "this is no place of it")
        return place

    @cached_property
    def _own(self) -> set[Thing]:
        return set(self.places)

    def trace_outline(self) -> dict[geometry.Position, Thing]:
        """Areas that list no neighbours of their own border those that they touch side to side."""
        if not self._outline:
            return {}
        rows, mentions = self._outline.rows, self._census.mentions
        marked: dict[str, Thing] = {}
        for place in self.places:
            mark = place.printed.get("mark") or ""
            if len(mark) != 1 or mark == _NO_AREA or marked.setdefault(mark, place) is not place:
                cause = "each area of an outline needs a `mark`: a single character of its own"
                raise mistake("Unusable mark", mentions[place], cause)
        marks = _marks(rows, len(rows[0].symbols), len(rows), {*marked, _NO_AREA})
        squares = {position: marked[mark] for position, mark in marks if mark != _NO_AREA}
        touching: dict[Thing, set[Thing | None]] = defaultdict(set)
        for position, place in squares.items():
            touching[place].update(map(squares.get, geometry.Layout().around(position)[::2]))
        field = self._census.kinds.fields_of(self.type)["neighbours"]
        ranks = {place: rank for rank, place in enumerate(self.places)}
        for place in self.places:
            if place not in touching:
                cause = f"the outline has no `{place.printed['mark']}`"
                raise mistake("Not in the picture", mentions[place], cause)
            if (place, field) not in self._census.origins:
                near = {*touching[place], *(place.printed.get("neighbours") or ())} - {place}
                place.printed["neighbours"] = tuple(
                    sorted(ranks.keys() & near, key=ranks.__getitem__)
                )
        return squares


def _holes(layer: d.Layer) -> Iterator[geometry.Position]:
    symbols = {key.symbol for key in layer.keys if key.is_hole}
    for number, row in enumerate(layer.rows if symbols else (), start=1):
        yield from ((n, number) for n, mark in enumerate(row.symbols, start=1) if mark in symbols)


def _marks(
    picture: Sequence[d.PictureRow],
    columns: int,
    rows: int,
    known: Container[str],
    printed: Sequence[str] = (),
) -> Iterator[tuple[geometry.Position, str]]:
    """Rows are counted from 1, or else go by the numbers that the map prints."""
    for number, row in enumerate(picture, start=1):
        labels = [int(label) for label in printed[number - 1 : number] if label.isdigit()]
        if row.number not in (number, *labels) or number > rows:
            cause = f"expected row {number}" if number <= rows else "the board has ended"
            raise mistake("Row out of place", row.span, cause)
        if len(row.symbols) != columns:
            cause = f"this row has {len(row.symbols)} marks for {columns} columns"
            raise mistake("Ragged picture", row.span, cause)
        for column, symbol in enumerate(row.symbols, start=1):
            if symbol not in known:
                span = Span(row.span.source, row.span.start + column, row.span.start + column + 1)
                raise mistake("Unknown mark", span, f"nothing here is marked `{symbol}`")
            yield (column, number), symbol

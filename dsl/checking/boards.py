"""Boards: grids drawn as pictures, and areas listed with their neighbours."""

from itertools import pairwise, product

from chitlang.dsl import geometry, limits, types
from chitlang.dsl.checking.census import Census, Offer, Rank
from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.graphs import reachable
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.things import Thing


class Board:
    def __init__(self, declaration: d.Board, census: Census) -> None:
        self._declaration = declaration
        self._census = census
        self._cells: dict[geometry.Position, Thing] = {}
        self._places: list[Thing] = []
        grids = [part for part in declaration.parts if isinstance(part, d.Grid)]
        self._type = census.kinds.kind(declaration.kind).type
        needed = census.kinds.by_name["Cell" if grids else "Place"].type
        if not types.fits(self._type, needed):
            cause = f"this board is made of a kind of {needed}"
            hint = "The library has `Hex`, `Square` and `Area`: use hexes, squares or areas."
            raise mistake("Not a place", declaration.kind.span, cause, hint=hint)
        if len(grids) > 1:
            raise mistake("Two grids", grids[1].span, "a board has only one")
        if grids:
            self._lay_out(grids[0])
        for part in declaration.parts:
            with census.linked.report.collecting():
                if isinstance(part, d.ThingTable):
                    self._places += census.add_table(part, declaration.kind)
                elif not grids:
                    raise mistake("No grid", part.span, "this needs a line such as `9 by 9 hexes`")
                elif isinstance(part, d.Layer):
                    self._paint(part, grids[0])
                elif isinstance(part, d.Line | d.Arrows):
                    self._draw(part)

    def _lay_out(self, grid: d.Grid) -> None:
        hexagonal = grid.shape == "hexes"
        widest = limits.BOARD_SIDE if hexagonal else geometry.SQUARE_COLUMNS
        if not (0 < grid.columns <= widest and 0 < grid.rows <= limits.BOARD_SIDE):
            cause = f"the limit is {widest} by {limits.BOARD_SIDE} {grid.shape}"
            raise mistake("Impossible board", grid.span, cause)
        for position in product(range(1, grid.columns + 1), range(1, grid.rows + 1)):
            name = geometry.cell_name(
                (position[0], position[1]), hexagonal, max(grid.columns, grid.rows)
            )
            cell = self._census.create(x.Name(grid.span, "@" * hexagonal + name), name)
            cell.type = self._type
            self._cells[position[0], position[1]] = cell
        for (column, row), cell in self._cells.items():
            around = tuple(map(self._cells.get, geometry.around((column, row), hexagonal)))
            neighbours = tuple(filter(None, around if hexagonal else around[::2]))
            self._census.computed[cell].update(
                column=column, row=row, around=around, neighbours=neighbours
            )
        self._places += self._cells.values()

    def _paint(self, layer: d.Layer, grid: d.Grid) -> None:
        keys: dict[str, d.Key] = {}
        for key in layer.keys:
            if len(key.symbol) != 1 or keys.setdefault(key.symbol, key) is not key:
                raise mistake("Unusable key", key.span, "each key is a different single character")
        offers = {s: [Offer.of(each, Rank.LAYER) for each in k.settings] for s, k in keys.items()}
        for number, row in enumerate(layer.rows, start=1):
            if row.number != number or number > grid.rows:
                cause = f"expected row {number}" if number <= grid.rows else "the board has ended"
                raise mistake("Row out of place", row.span, cause)
            if len(row.symbols) != grid.columns:
                cause = f"this row has {len(row.symbols)} marks for {grid.columns} columns"
                raise mistake("Ragged picture", row.span, cause)
            for column, symbol in enumerate(row.symbols, start=1):
                if symbol not in keys:
                    span = Span(
                        row.span.source, row.span.start + column, row.span.start + column + 1
                    )
                    raise mistake("Unknown mark", span, f"this layer's key has no `{symbol}`")
                self._census.add_kinds(self._cells[column, number], keys[symbol].kinds)
                self._census.offer(self._cells[column, number], offers[symbol])
        if len(layer.rows) < grid.rows:
            cause = f"this layer has {len(layer.rows)} of the {grid.rows} rows"
            raise mistake("Rows are missing", layer.span, cause)

    def _draw(self, drawing: d.Line | d.Arrows) -> None:
        field = self._census.settable(self._type, drawing.field)
        if not types.fits(types.ListOf(self._type), field.type):
            raise mistake("Cannot be drawn", drawing.field.span, f"this is no list of {self._type}")
        if isinstance(drawing, d.Line):
            onward = list(pairwise(drawing.cells))
            pairs = onward + [(end, start) for start, end in onward]
            for name in drawing.cells:
                self._census.add_kinds(self._cell(name), drawing.kinds)
        else:
            pairs = [(start, end) for start, ends in drawing.arrows for end in ends]
        for start, end in pairs:
            figures, target = self._census.computed[self._cell(start)], self._cell(end)
            if target not in figures.get("neighbours", ()):
                raise mistake("A gap", end.span, f"this does not touch {start.text}")
            figures[field.name] = tuple(dict.fromkeys([*figures.get(field.name, ()), target]))

    def _cell(self, name: x.Name) -> Thing:
        cell = self._census.find(name)
        figures = self._census.computed[cell]
        if self._cells.get((figures.get("column", 0), figures.get("row", 0))) is not cell:
            raise mistake("Not on this board", name.span, "this hex belongs to another")
        return cell

    def check_borders(self) -> None:
        """Every border runs both ways, and every place can be reached."""
        mentions, report = self._census.mentions, self._census.linked.report
        borders = {place: place.printed.get("neighbours") for place in self._places}
        if not borders or None in borders.values():
            return
        for place, neighbours in borders.items():
            for neighbour in neighbours or ():
                if place not in (neighbour.printed.get("neighbours", [place]) or ()):
                    cause = f"`{place.name}` borders `{neighbour.name}`"
                    other = Label(mentions[neighbour], f"but this does not list `{place.name}`")
                    report.add(mistake("One-way border", mentions[place], cause, other))
        first = self._places[0]
        mainland = reachable([first], lambda place: borders.get(place) or ())
        if lost := [place for place in borders if place not in mainland]:
            stray, far = (first, lost[0]) if len(mainland) < len(lost) else (lost[0], first)
            cause = f"no route leads here from `{far.name}`"
            report.add(mistake("Unreachable place", mentions[stray], cause))

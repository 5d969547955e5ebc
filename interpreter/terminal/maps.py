"""Draws the part of a board that matters, from what the rules say each thing looks like."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rich.color import Color, ColorParseError
from rich.style import Style
from rich.text import Text

from chitlang.dsl import geometry
from chitlang.dsl.things import Thing
from chitlang.interpreter.sight import Sight

_CELL_WIDTH = 5
_MARGIN = 3
_FEWEST_ROWS, _MOST_ROWS = 7, 13
_BORDER = 2


def tinted(sight: Sight, thing: Thing, words: str | None = None) -> Text:
    """A thing's title, or the given words, in its colour."""
    style = Style()
    with suppress(ColorParseError):
        style = Style(color=Color.parse(sight.text("colour", thing) or "default"))
    return Text(sight.text("title", thing) if words is None else words, style)


def draw(sight: Sight, focus: Sequence[Thing], width: int, whole: bool = False) -> list[Text]:
    """With no focus, the map shows where the viewer's own things are."""
    own = sight.contents(sight.viewer) if sight.viewer else []
    home = [place for thing in own for place in sight.places_of(thing)]
    if cells := sight.all_of("Cell"):
        return list(_Grid(sight, cells, focus, home, width).lines(own))
    areas = [place for place in sight.all_of("Place") if place.printed["neighbours"]]
    near = {each for place in home for each in (place, *place.printed["neighbours"])}
    return [describe(sight, area) for area in areas if whole or area in near]


def describe(sight: Sight, place: Thing) -> Text:
    line = tinted(sight, place)
    caption = sight.text("caption", place)
    contents = Text(", ").join(tinted(sight, thing) for thing in sight.contents(place))
    if "Cell" in place.kinds:
        return Text("  ").join(part for part in (line, Text(caption), contents) if part)
    neighbours = " ".join(each.name for each in place.printed["neighbours"] if sight.sees(each))
    return Text.assemble(line, "  ", caption or contents, (f"  next to {neighbours}", "dim"))


class _Grid:
    def __init__(
        self,
        sight: Sight,
        cells: list[Thing],
        focus: Sequence[Thing],
        home: Sequence[Thing],
        width: int,
    ) -> None:
        self._sight = sight
        self._cells = {(cell.printed["column"], cell.printed["row"]): cell for cell in cells}
        self._focus = set(focus)
        self._hexagonal = len(cells[0].printed["around"]) == geometry.HEX_SIDES
        wanted = next(
            found
            for places in (focus, home, [cells[len(cells) // 2]])
            if (found := [place for place in places if "Cell" in place.kinds])
        )
        columns = max(3, (width - _MARGIN) // _CELL_WIDTH)
        self._columns = self._window("column", wanted, columns, columns)
        self._rows = self._window("row", wanted, _FEWEST_ROWS, _MOST_ROWS)

    def _window(self, axis: str, wanted: list[Thing], fewest: int, most: int) -> range:
        """Take in the wanted cells in order, for as long as they fit."""
        low = high = wanted[0].printed[axis]
        for cell in wanted:
            if max(high, cell.printed[axis]) - min(low, cell.printed[axis]) < most:
                low, high = min(low, cell.printed[axis]), max(high, cell.printed[axis])
        last = max(cell.printed[axis] for cell in self._cells.values())
        size = min(max(high - low + 1 + 2 * _BORDER, fewest), most, last)
        start = max(1, min((low + high - size) // 2 + 1, last - size + 1))
        return range(start, start + size)

    def lines(self, own: list[Thing]) -> Iterator[Text]:
        yield from self._hexes() if self._hexagonal else self._squares()
        for column in self._columns:
            for row in self._rows:
                cell = self._cells.get((column, row))
                if cell and set(self._sight.contents(cell)) - set(own):
                    yield describe(self._sight, cell)

    def _squares(self) -> Iterator[Text]:
        letters = (geometry.cell_name((column, 1), False, 0)[0] for column in self._columns)
        yield Text(" " * _MARGIN + "".join(f" {letter} " for letter in letters), "dim")
        for row in self._rows:
            faces = (self._face(self._cells.get((column, row)), 3) for column in self._columns)
            yield Text.assemble((f"{row:<{_MARGIN}}", "dim"), *faces)

    def _hexes(self) -> Iterator[Text]:
        """A hex is two lines tall: what is there, and below that its number if it matters."""
        ruler = "".join(f"{column:02}".center(_CELL_WIDTH) for column in self._columns)
        yield Text(" " * _MARGIN + ruler, "dim")
        for half in range(2 * len(self._rows) + 1):
            row = self._rows.start + half // 2
            line = Text.assemble((f"{row:02} " if half % 2 == 0 and row in self._rows else "   ", "dim"))
            for column in self._columns:
                index, is_number = divmod(half - (column % 2 == 0), 2)
                cell = self._cells.get((column, self._rows.start + index))
                cell = cell if 0 <= index < len(self._rows) else None
                line += self._number(cell) if is_number else self._face(cell, _CELL_WIDTH)
            line.rstrip()
            yield line

    def _face(self, cell: Thing | None, width: int) -> Text:
        sight = self._sight
        if cell is None:
            return Text(" " * width)
        if not (contents := sight.contents(cell)):
            return tinted(sight, cell, (sight.text("symbol", cell) or ".")[:2].center(width))
        top = contents[0]
        letter = sight.text("symbol", top) or (sight.text("title", top)[:1] if sight.sees(top) else "?")
        counter = tinted(sight, top, f"[{letter[:1]}{len(contents)}]" if width > 3 else letter[:2])
        counter.stylize("bold reverse")
        face = Text.assemble(counter)
        face.align("center", width)
        return face

    def _number(self, cell: Thing | None) -> Text:
        if cell is None or not (cell in self._focus or cell.title != cell.name):
            return Text(" " * _CELL_WIDTH)
        words = cell.name if cell in self._focus else cell.title.removeprefix("The ")[:4]
        return Text(words.center(_CELL_WIDTH)[:_CELL_WIDTH], "bold" if cell in self._focus else "dim")

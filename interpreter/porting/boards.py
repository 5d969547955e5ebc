"""Writes a picture of a map as a board."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from string import ascii_letters, digits

from attrs import evolve

from chitlang.dsl import types
from chitlang.dsl.geometry import Position
from chitlang.dsl.things import GRID_FIELDS
from chitlang.dsl.writing import INDENT, literal, quoted
from chitlang.interpreter.porting import columns
from chitlang.interpreter.porting.cells import Cell, SheetError
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import inferred
from chitlang.interpreter.porting.names import field_name, kind_name, slug
from chitlang.interpreter.porting.new_things import describe, laid_out, loose_things
from chitlang.interpreter.porting.pictures import Mark, Picture
from chitlang.interpreter.porting.rosters import Roster

_MARKS = ascii_letters + digits + "~=+*^%&$!?:;<>/"
_TO_A_LINE = 14
_HOLE = "off the map"


class Board:
    """Its places are named at once, since a sheet may mention them."""

    def __init__(self, picture: Picture, draft: Draft, file: str) -> None:
        self._picture, self._draft, self._file = picture, draft, Cell("", 0, 0, file)
        self._kind, self._heading = "Hex" if picture.layout.hexagonal else "Square", "board map"
        if draft.is_mod:
            boards = list(draft.census.linked.boards.values())
            if len(boards) != 1:
                raise SheetError("A map can replace a game's board only if it has just one.")
            self._kind, self._heading = boards[0].kind.text, f"replace board {boards[0].name.text}"
        self._use_its_home()
        everywhere = set(product(range(1, picture.size[0] + 1), range(1, picture.size[1] + 1)))
        painted = {spot for tiles in picture.layers.values() for spot in tiles}
        self._holes = everywhere - painted if draft.wishes.holes else set()
        self._spots = everywhere - self._holes
        for spot in self._spots:
            draft.learn(self._kind, self._name(spot), self._name(spot))
        self._names = {spot: self._place_name(spot, mark) for spot, mark in picture.places.items()}
        draft.listed.add(self._kind)
        self._fields: list[str] = []
        self._tiles: dict[str, dict[Mark, str]] = {}
        """For each kind, the name of each of its tiles."""

    def _use_its_home(self) -> None:
        self._draft.use("hexes" if self._picture.layout.hexagonal else "squares")

    def _name(self, position: Position) -> str:
        layout = self._picture.layout
        return "@" * layout.hexagonal + layout.numbering.name(position)

    def _place_name(self, spot: Position, mark: Mark) -> str:
        """A game's rules know some hexes by name, and a new map must keep those."""
        draft, words = self._draft, slug(mark.name.text)
        if spot in self._holes:
            raise mark.name.refused(f"`{mark.name.text}` is in a hex that has no tile.")
        known = draft.census.by_name
        old = (n for n in (words, words.removeprefix("the_")) if n in known and known[n].is_on_grid)
        name = next(old, None) or draft.new_name(mark.name, self._kind, has_rival=False)
        draft.learn(self._kind, mark.name.text, self._name(spot))
        return name

    def lines(self) -> list[str]:
        picture, draft = self._picture, self._draft
        self._use_its_home()
        layers = [self._layer(name, tiles) for name, tiles in picture.layers.items()]
        traits, hexsides = self._hexsides()
        parts = [*self._grid(), *(line for each in layers for line in each)]
        parts += [*self._runs(), *hexsides, *self._places()]
        kinds = [line for kind in self._tiles for line in self._declared_tiles(kind)]
        extension = [f"extend {self._kind}:", *self._fields, ""] * bool(self._fields)
        heading = f"{self._heading} of {self._kind}:"
        draft.kinds.add(self._kind)
        if draft.is_mod:
            self._note_lost(parts)
        return [*kinds, *traits, "", *extension, heading, *(p and INDENT + p for p in parts)]

    def _note_lost(self, parts: list[str]) -> None:
        """The rules may rely on what the old map had, such as its set-up areas."""
        census, words = self._draft.census, set(re.findall(r"\w+", " ".join(parts)))
        cells = [thing for thing in census.mentions if thing.is_on_grid]
        had = {trait.name for cell in cells for trait in cell.type.traits}
        for name in self._draft.fields_of(self._kind).keys() - {*GRID_FIELDS}:
            if len({cell.printed.get(name) for cell in cells}) > 1:
                had.add(name)
        if lost := ", ".join(sorted(had - words)):
            self._draft.report.note(
                self._file, f"The game's map has these, and yours none: {lost}."
            )

    def _grid(self) -> Iterator[str]:
        layout, (across, down) = self._picture.layout, self._picture.size
        parity, lines = (
            "odd" if layout.odd_shifted else "even",
            "rows" if layout.in_rows else "columns",
        )
        yield f"{across} by {down} " + (
            f"hexes, {parity} {lines} shifted" if layout.hexagonal else "squares"
        )
        order = "row" if layout.numbering.row_first else "column"
        yield f"numbered by {order} from {self._name((1, 1))} to {self._name((across, down))}"

    def _heading_of(self, name: Cell, marks: list[Mark]) -> Cell:
        """A layer that is not named for a field of the rules may still be painted with one."""
        draft = self._draft
        if wish := draft.wished(draft.wishes.columns, name.text):
            return evolve(name, text=wish)
        if not draft.is_on_system or draft.field(name.text, self._kind):
            return name
        fields = draft.fields_of(self._kind)
        painted = [
            each
            for each, field in fields.items()
            if isinstance(sort := types.present(field.type), types.ThingType)
            and not field.changing
            and any(draft.figures.thing(mark.name, sort) for mark in marks)
        ]
        is_lone = len(self._picture.layers) == 1
        found = painted or ["terrain"] * (is_lone and "terrain" in fields)
        if found[1:] or (is_lone and not found and not all(map(self._is_trait, marks))):
            flags = f'--column "{name.text}=FIELD"'
            known = ", ".join(found or (n for n, f in fields.items() if not f.changing))
            raise SheetError(
                f"Which field is `{name.text}`? Add {flags}, with a new one or: {known}."
            )
        if found and not all(map(self._is_trait, marks)):
            draft.report.note(name, f"The layer `{name.text}` is read as `{found[0]}`.")
            return evolve(name, text=found[0])
        return name

    def _layer(self, name: Cell, tiles: dict[Position, Mark]) -> list[str]:
        draft, marks = self._draft, list(dict.fromkeys(tiles.values()))
        heading = self._heading_of(name, marks)
        field = draft.field(heading.text, self._kind)
        if not field and all(map(self._is_trait, marks)):
            draft.report.typed(name, "traits")
            keys = [f"is {kind_name(mark.name.text)}" for mark in marks]
        elif not field and draft.is_mod:
            known = ", ".join(draft.fields_of(self._kind))
            raise SheetError(f"The layer `{name.text}` is none of: {known}.")
        else:
            sort, texts = self._values(heading, marks, types.present(field.type) if field else None)
            called = field.name if field else field_name(heading.text)
            keys = [f"{called} = {text}" for text in texts]
            draft.report.typed(heading, sort)
            if not field:
                self._add_field(called, "maybe " * (len(tiles) < len(self._spots)) + sort)
        meanings = dict(zip(marks, keys, strict=True))
        spots = {spot: meanings[mark] for spot, mark in tiles.items()}
        drawn = _drawn(name, spots | dict.fromkeys(self._holes, _HOLE), self._picture.size)
        return ["", "layer:", *(INDENT + line for line in drawn)]

    def _is_trait(self, mark: Mark) -> bool:
        kind = self._draft.census.kinds.by_name.get(name := kind_name(mark.name.text))
        return bool(kind and kind.is_trait and self._draft.is_a(name, self._kind))

    def _values(
        self, heading: Cell, marks: list[Mark], known: types.Type | None
    ) -> tuple[str, list[str]]:
        draft, cells = self._draft, [mark.name for mark in marks]
        is_plain = not known and cells and not cells[0].part and inferred(cells) != types.TEXT
        if is_plain or (known and not isinstance(known, types.ThingType)):
            return columns.read(heading, cells, draft, known)
        # Layers that are painted with the same tiles hold things of one kind.
        shared = (kind for kind, tiles in self._tiles.items() if not tiles.keys().isdisjoint(marks))
        kind = str(known) if known else next(shared, kind_name(heading.text))
        names = columns.things(cells, kind, draft)
        self._tiles.setdefault(kind, {}).update({mark: names[mark.name] for mark in marks})
        return kind, [names[cell] for cell in cells]

    def _add_field(self, name: str, sort: str) -> None:
        if any(line.startswith(f"{INDENT}{name}:") for line in self._fields):
            raise SheetError(f"Two layers would both be named `{name}`. Rename one.")
        self._fields.append(f"{INDENT}{name}: {sort}")
        self._note_unused(f"{self._kind}.{name}")

    def _note_unused(self, name: str) -> None:
        if self._draft.is_on_system:
            self._draft.report.note(self._file, f"No rule of the system uses `{name}`.")

    def _declared_tiles(self, kind: str) -> list[str]:
        draft, tiles = self._draft, self._tiles[kind]
        new = {name: mark for mark, name in reversed(tiles.items()) if name in draft.loose[kind]}
        others = (mark for mark, name in tiles.items() if new.get(name) is not mark)
        cells = (cell for mark in others for _, cell in mark.properties)
        draft.report.leave_out(cells, f"since that {kind} has its figures elsewhere")
        marks = [new.get(name) or Mark(cell) for name, cell in draft.loose[kind].items()]
        return loose_things(kind, draft, _properties(marks))

    def _runs(self) -> Iterator[str]:
        for words, runs in self._picture.runs.items():
            spellings = (words, slug(words).removesuffix("s"))
            field = next(filter(None, (self._draft.field(s, self._kind) for s in spellings)), None)
            if not field:
                self._add_field(field_name(words), f"list of {self._kind}")
            for run in runs:
                self._refuse_holes(words, run)
                yield from ("", f"line {field.name if field else field_name(words)}:")
                yield from _wrapped([*map(self._name, run)], _TO_A_LINE)

    def _hexsides(self) -> tuple[list[str], list[str]]:
        traits, lines = [], []
        for words, sides in self._picture.hexsides.items():
            self._draft.use("hexsides")
            trait = kind_name(words)
            if self._draft.is_a(trait.removesuffix("s"), "Hexside"):
                trait = trait.removesuffix("s")
            while trait in {*self._tiles, *self._draft.listed} or (
                trait in self._draft.census.kinds.by_name and not self._draft.is_a(trait, "Hexside")
            ):
                trait += "Side"
            if trait not in self._draft.census.kinds.by_name:
                self._note_unused(trait)
                pen = "stream" if "stream" in slug(words) else "ridge"
                traits += [
                    "",
                    f"trait {trait} for Hexside {quoted(words)}:",
                    f'{INDENT}drawn_as(self) += ["{pen}"]',
                ]
            self._refuse_holes(words, [spot for side in sides for spot in side])
            pairs = ["|".join(map(self._name, sorted(side))) for side in sides]
            lines += ["", f"hexsides {trait}:", *_wrapped(pairs, _TO_A_LINE // 2)]
        return traits, lines

    def _refuse_holes(self, words: str, spots: Sequence[Position]) -> None:
        for spot in (spot for spot in spots if spot in self._holes):
            raise SheetError(f"A line of `{words}` touches {self._name(spot)}, which has no tile.")

    def _places(self) -> list[str]:
        spots = sorted(self._picture.places)
        marks = [self._picture.places[spot] for spot in spots]
        table = {
            "at": [*map(self._name, spots)],
            "name": [self._names[spot] for spot in spots],
            "title": [literal(mark.name.text) for mark in marks],
        }
        self._fields += describe(table, _properties(marks), [self._kind], self._draft, True)
        return ["", "table:", *laid_out(table)] if spots else []


def _properties(marks: Sequence[Mark]) -> Roster:
    roster, rows = Roster(), [dict(mark.properties) for mark in marks]
    for name, first in {name: cell for row in rows for name, cell in row.items()}.items():
        cells = [
            row.get(name) or evolve(m.name, text="") for row, m in zip(rows, marks, strict=True)
        ]
        is_free = slug(name) not in ("name", "title")
        roster.add(evolve(first, text=name if is_free else f"printed {name}"), cells)
    return roster


def _wrapped(words: list[str], most: int) -> Iterator[str]:
    return (INDENT + " ".join(words[n : n + most]) for n in range(0, len(words), most))


def _drawn(name: Cell, meanings: dict[Position, str], size: Position) -> Iterator[str]:
    """The commonest is a dot, and each other its own letter where that is free."""
    across, down = (range(1, side + 1) for side in size)
    rows = [[meanings.get((column, row), "blank") for column in across] for row in down]
    marks: dict[str, str] = {}
    for meaning, _ in Counter(each for row in rows for each in row).most_common():
        word = "#" if meaning == _HOLE else meaning.split()[-1]
        wishes = (mark for mark in f".{word}{_MARKS}" if mark in f".#{_MARKS}")
        if not (mark := next((each for each in wishes if each not in marks.values()), None)):
            raise SheetError(f"The layer `{name.text}` has over {len(_MARKS)} sorts of tile.")
        marks[meaning] = mark
        yield f"{quoted(mark)} {meaning}"
    for number, row in enumerate(rows, start=1):
        yield f"{number:0{len(str(size[1]))}} {quoted(''.join(map(marks.__getitem__, row)))}"

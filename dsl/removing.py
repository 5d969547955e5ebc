"""`remove` takes with it what belongs to the thing: this rewrites declarations to be without it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import evolve

from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax.walking import walk


class Removal:
    """Only what a `remove` has the last word over is rewritten. A rival mod is a clash."""

    def __init__(
        self, declarations: Sequence[x.Node], may_rewrite: Callable[[x.Node, x.Node], bool]
    ) -> None:
        self._may_rewrite = may_rewrite
        removals = (each for each in declarations if isinstance(each, d.Remove))
        self.removed = {name.text: name for each in removals for name in each.names}
        """For each thing that goes, the mention of it or of what it belongs to."""
        if self.removed:
            self._add_belongings(declarations)

    def _add_belongings(self, declarations: Sequence[x.Node]) -> None:
        """A thing belongs to what it names in a field that cannot be blank and has no default."""
        fields = [node for node in walk(*declarations) if isinstance(node, d.Field)]
        optional = {f.name.text for f in fields if f.default or not isinstance(f.type, x.NamedType)}
        required = {field.name.text for field in fields} - optional
        figures: dict[tuple[str, str], list[x.Node]] = defaultdict(list)
        for thing, field, value in (each for one in declarations for each in _figures(one)):
            if field in required:
                figures[thing, field].append(value)
        count = 0
        while count < (count := len(self.removed)):
            for (thing, _), values in figures.items():
                if all(mentions := [self._gone(value) for value in values]) and mentions[0]:
                    self.removed.setdefault(thing, mentions[0])

    def _gone(self, node: object) -> x.Name | None:
        if isinstance(node, x.Reference) and (mention := self.removed.get(node.name.text)):
            return mention if self._may_rewrite(mention, node) else None
        return None

    def is_gone(self, name: x.Name) -> bool:
        return bool(self._gone(x.Reference(name.span, name)))

    def rewritten(self, node: Any) -> Any:
        match node:
            case _ if not self.removed:
                return node
            case d.Replace(replacement=replacement):
                return evolve(node, replacement=self.rewritten(replacement))
            case d.Things(things=things):
                return evolve(node, things=self._all(things))
            case d.Holder(members=members):
                return evolve(node, members=self._all(members))
            case d.WrittenRule(clauses=clauses):
                return evolve(node, clauses=self._all(clauses))
            case d.Board(parts=parts):
                return evolve(node, parts=self._all(parts))
            case d.ThingTable(rows=(header, *rows)):
                places = [n for n, cell in enumerate(header.cells) if cell.span.text == "at"]
                kept = (row for row in rows if not any(self._is_emptied(row, n) for n in places))
                return evolve(node, rows=(header, *(self._row(row, header) for row in kept)))
            case d.Lookup():
                return self._lookup(node)
            case x.Setting(value=value):
                return evolve(node, value=self.rewritten(value))
            case x.ListOf(items=items):
                return evolve(node, items=self._all(items))
            case d.Cell(entries=entries):
                return evolve(node, entries=self._all(entries))
        return node

    def _all(self, nodes: tuple[Any, ...]) -> tuple[Any, ...]:
        def is_about_it(node: object) -> bool:
            subjects = [each.value for each in node.patterns] if isinstance(node, d.Aimed) else []
            return any(map(self._gone, [node, *subjects]))

        return tuple(self.rewritten(node) for node in nodes if not is_about_it(node))

    def _is_emptied(self, row: d.Row, column: int) -> bool:
        entries = [entry for cell in row.cells[column : column + 1] for entry in cell.entries]
        return bool(entries) and all(map(self._gone, entries))

    def _row(self, row: d.Row, header: d.Row) -> d.Row:
        """The census drops a thing's own row, so that it knows that there was one."""
        names = {n for n, cell in enumerate(header.cells) if cell.span.text == "name"}
        cells = (cell if n in names else self.rewritten(cell) for n, cell in enumerate(row.cells))
        return evolve(row, cells=tuple(cells))

    def _lookup(self, table: d.Lookup) -> d.Lookup:
        header, is_wide = table.rows[0], len(table.parameters) > 1
        gone = {n for n in range(1, len(header.cells)) if is_wide and self._is_emptied(header, n)}
        rows = (
            evolve(row, cells=self._all(tuple(c for n, c in enumerate(row.cells) if n not in gone)))
            for row in table.rows
            if not self._is_emptied(row, 0)
        )
        return evolve(table, rows=tuple(rows) or table.rows)


def _figures(declaration: x.Node) -> Iterator[tuple[str, str, x.Node]]:
    """Each thing's name, a field's, and what is written there. Boards are left out."""
    match declaration:
        case d.Things(things=things):
            yield from (figure for thing in things for figure in _figures(thing))
        case d.Thing(name=name, members=members) | d.Change(name=name, members=members):
            settings = (member for member in members if isinstance(member, x.Setting))
            yield from ((name.text, each.name.text, each.value) for each in settings)
        case d.ThingTable(rows=(header, *rows)):
            for row in rows:
                headed = zip(header.cells, row.cells, strict=False)
                cells = {heading.span.text: cell for heading, cell in headed}
                if own := cells.pop("at", None) or cells.pop("name", None):
                    for field, cell in cells.items():
                        yield from ((own.span.text, field, entry) for entry in cell.entries)

"""Puts constants and positions into the machine's memory, and reads results out of it."""

from array import array
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from chitlang.dsl import limits
from chitlang.dsl.program import Clause, Routine
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.compiler.engine import Engine, closure_name_of
from chitlang.interpreter.compiler.wasm import words
from chitlang.interpreter.compiler.wasm.forms import Called, Definition, Selector
from chitlang.interpreter.compiler.wasm.layout import ATTRIBUTES, Layout
from chitlang.interpreter.compiler.wasm.words import SORTS, CannotHoldError, whole
from chitlang.interpreter.runtime.state import Part, State
from chitlang.interpreter.runtime.walking import Phrase

_REACTIONS = (("before",), ("after",), ("instead of",), ("move before", "move after"))
_LAWS = (("law before",), ("law after",))
_SIMPLE = {None: words.NOTHING, False: words.NO, True: words.YES}
Entries = Callable[[Any, int], int]
"""The place in the table of functions of one that has captured so many values."""


class Image(NamedTuple):
    """What the rules put in memory, as plain data that can be kept on disk."""

    constants: "array[int]"
    rows: "array[int]"
    known: dict[Hashable, int]
    """The words of texts and blocks."""
    parts: list[int | None]
    """Those of the layout's parts."""
    blanks: list["array[int]"]
    masks: dict[Part, int]
    entries: dict[tuple[str, int], int]


def name_of(function: Any) -> str:
    """Of one that a position may hold: a question or closure of the rules, or a runtime task."""
    if isinstance(function, Called):
        return f"called {function.name}"
    if isinstance(function, Definition):
        return getattr(function.node, "name", "") * function.is_rule
    if not isinstance(function, FunctionType):
        return ""
    return closure_name_of(function) or f"{function.__module__} {function.__qualname__}"


class Encoder:
    def __init__(self, engine: Engine, layout: Layout, entry_of: Entries, has_laws: bool) -> None:
        self._engine, self._layout, self._entry_of = engine, layout, entry_of
        self._has_laws = has_laws
        self.constants, self.rows = array("i"), array("i", bytes(layout.row_sizes[None]))
        self.rows[0], self.rows[1] = words.TUPLE, words.ZERO
        self._base, self._is_open = words.CONSTANTS, True
        self._known: dict[Hashable, int] = {}
        self._values: dict[int, Any] = {}
        """By their words. This also keeps alive those that are known by their ids."""
        self._unfilled: list[tuple[int, Any]] = []
        self._masks: dict[Part, int] = {}
        self._blanks: dict[Any, array[int]] = {}
        self._orders = {thing: place for place, thing in enumerate(layout.things)}

    def add_declared(self) -> None:
        engine = self._engine
        self._add_rows([*self._layout.things, *self._layout.patterns])
        self._blank(engine.program.player)  # No rule need mention a field that players have.
        for field in engine.fields_of(None):
            self._set(0, field, field.default)
        for kind, members in engine.declared.items():
            self._set(0, ("roster", kind), members)

    # Values

    def word(self, value: Any) -> int:
        sort = type(value)
        if sort is int or (sort is Fraction and value.denominator == 1):
            return whole(int(value))
        if value is None or sort is bool:
            return _SIMPLE[value]
        if found := self._known.get(value if sort is str else id(value)):
            return found
        if isinstance(value, tuple | list):
            its_sort = SORTS.get(sort, words.TUPLE)
            return self._block(its_sort, [*map(self.word, value)]) if value else words.EMPTY
        if sort is Fraction:
            return self._block(words.FRACTION, [*map(whole, value.as_integer_ratio())])
        if sort is Phrase:
            return self._block(words.PHRASE, [whole(1), self.word((str(value),))])
        if isinstance(value, Mapping):
            return self.word(tuple(value))
        if isinstance(value, set | frozenset):
            return self._block(SORTS[frozenset], sorted(map(self.word, sorted(value, key=repr))))
        if sort is type:
            return SORTS.get(value, words.OTHER)
        if sort is partial:
            return self.closure(self._entry_of(value.func, len(value.args)), value.args)
        if isinstance(value, Called | Definition | Selector | FunctionType):
            return self.closure(self._entry_of(value, 0), ())
        if sort is Thing:
            self._add_rows([value])
            return self.word(value)
        return self._record(value)

    def closure(self, entry: int, captured: Sequence[Any]) -> int:
        return self._block(words.CLOSURE, [*map(self.word, (entry, *captured))])

    def _allot(self, items: Sequence[int]) -> int:
        address = self._base + 4 * len(self.constants)
        self.constants.extend(items)
        if address + 4 * len(items) > words.SURVIVORS:
            raise CannotHoldError("The rules hold too much for machine code.")
        return address

    def _block(self, sort: int, items: list[int]) -> int:
        key = (sort, *items)
        if sort == words.LIST or key not in self._known:
            self._known[key] = self._allot([sort, whole(len(items)), *items]) | 3
        return self._known[key]

    def _record(self, value: Any) -> int:
        """Its attributes are filled in later, since they lead on to all the rest."""
        sort = type(value)
        size = self._layout.size_of(ATTRIBUTES.get(sort, "").split())
        header = [SORTS.get(sort, words.OTHER), words.ZERO]
        word = self._allot([*header, *[words.NOTHING] * (size // 4 - 2)]) | 3
        self._known[value if sort is str else id(value)], self._values[word] = word, value
        if sort is Clause and not self._is_open:
            raise CannotHoldError("The position holds what the rules never make.")
        if self._is_open or sort is not str:
            self._unfilled.append((word, value))
        return word

    def fill_in(self) -> bool:
        """Whether there was anything to do."""
        was_due = bool(self._unfilled)
        while self._unfilled:
            word, value = self._unfilled.pop()
            for name in ATTRIBUTES.get(type(value), "").split():
                place = (word - 3 - self._base + self._layout.offsets[name]) // 4
                self.constants[place] = self.word(self.attribute(value, name))
        return was_due

    def attribute(self, value: Any, name: str) -> Any:
        engine, offsets = self._engine, self._layout.offsets
        match name, value:
            case "watchers", _:
                return engine.watchers(value)
            case "function", str():
                is_known = value in engine.routines or value == "@agenda"
                return Called(value) if is_known else None
            case "selectors", str():
                found = (
                    (t[0], self._selector((value, *t))) for t in _REACTIONS + _LAWS * self._has_laws
                )
                return tuple(each for each in found if each[1])
            case "selector", Clause():
                is_checked = self._has_laws and value.action == "invariant"
                return self._selector(value) if value.routine or is_checked else None
            case "roster_at", str():
                return offsets.get(("roster", value))
            case "survivors", str():
                return self.survivors(value) if value in self._layout.kinds else None
            case "survivors", Field():
                return self.survivors(value.slot) if value.changing else None
            case "decisive_in", str():
                return engine.decisive_in(value) if value in engine.program.scenarios else None
            case "telling_points", str():
                return engine.telling_points(value)
            case "interactive", str():
                return value in engine.interactive
            case _, str():
                return getattr(engine if name == "ending" else engine.program, name).get(value)
            case "offset", Field():
                return self._layout.offset_of(value)
            case "holders_at", Field():
                return offsets.get(("holders", value))
            case "decides_presence", Field():
                return value.slot in (engine.presence_reads or ())
            case "fields_of" | "figures_of" | "links_of", _:
                return tuple(getattr(engine, name)(value))
            case "body", Routine():
                return bool(value.body)
        return getattr(value, name)

    def _selector(self, about: Clause | tuple[str, ...]) -> Any:
        return Selector(about) if self._engine.clauses_of(about) else None

    def survivors(self, part: Part) -> int:
        """The address of the bits for the answers that a change to this part leaves alone."""
        if part not in self._masks:
            if not self._is_open:
                raise CannotHoldError("The position holds what the rules never make.")
            self._masks[part] = self._allot([-1] * (words.MEMO_BITS // 32))
        return self._masks[part]

    def image(self, spoilt: Mapping[Part, int], entries: dict[tuple[str, int], int]) -> Image:
        """Given, for each part, the bits of the questions that read it."""
        for part, address in self._masks.items():
            kept = ~spoilt.get(part, 0) % (1 << words.MEMO_BITS)
            bits = array("i", kept.to_bytes(words.MEMO_BITS // 8, "little"))
            start = (address - self._base) // 4
            self.constants[start : start + len(bits)] = bits
        known = {key: word for key, word in self._known.items() if not isinstance(key, int)}
        parts = [self._known.get(id(each)) for each in self._layout.parts]
        blanks = [self._blanks[type_] for type_ in self._layout.keys]
        return Image(self.constants, self.rows, known, parts, blanks, self._masks, entries)

    @classmethod
    def of_image(cls, engine: Engine, layout: Layout, image: Image) -> "Encoder":
        """For positions, which can add no function, clause or mask."""

        def entry_of(function: Any, captured: int) -> int:
            if not (name := name_of(function)) or (name, captured) not in image.entries:
                raise CannotHoldError("The position holds what the rules never make.")
            return image.entries[name, captured]

        self = cls(engine, layout, entry_of, False)
        self.constants, self.rows, self._masks = image.constants, image.rows, image.masks
        self._blanks, self._is_open = dict(zip(layout.keys, image.blanks, strict=True)), False
        parts = {word: each for each, word in zip(layout.parts, image.parts, strict=True) if word}
        self._known = image.known | {id(each): word for word, each in parts.items()}
        self._values = parts | {word: k for k, word in image.known.items() if isinstance(k, str)}
        return self

    # Things

    def _add_rows(self, things: Sequence[Thing]) -> None:
        for thing in things:
            if thing.type not in self._layout.row_sizes:
                raise CannotHoldError("The position holds what the rules never make.")
            word = 4 * len(self.rows) | 2
            self._known[id(thing)], self._values[word] = word, thing
            self.rows.frombytes(bytes(self._layout.row_sizes[thing.type]))
        if 4 * len(self.rows) > words.START:
            raise CannotHoldError("There are too many things for machine code.")
        for thing in things:
            self._fill_row(self.word(thing) - 2, thing)

    def _blank(self, thing: Thing) -> "array[int]":
        """The row, as far as it is the same for all of a type."""
        layout, type_ = self._layout, thing.type
        if type_ not in self._blanks:
            row = array("i", bytes(size := layout.row_sizes[type_]))
            given = {key: key.default for key in layout.keys[type_] if isinstance(key, Field)}
            common = {"type": type_, "kinds": tuple(sorted(thing.kinds)), "row_size": size}
            common |= {"presence_tests": self._engine.presence_tests(thing), "given": ()}
            for key, value in (*given.items(), *common.items(), ("absent", False), ("gone", False)):
                row[layout.offsets[key] // 4] = self.word(value)
            for offset, bit in map(layout.flag, thing.kinds):
                row[offset // 4] |= bit | 1
            self._blanks[type_] = row
        return self._blanks[type_]

    def _fill_row(self, row: int, thing: Thing) -> None:
        blank = self._blank(thing)
        self.rows[row // 4 : row // 4 + len(blank)] = blank
        own: dict[Hashable, Any] = {("printed", n): value for n, value in thing.printed.items()}
        own["order"] = self._orders.get(thing, limits.DECLARED_THINGS + thing.serial)
        own |= {"serial": thing.serial, "title": thing.title, "given": thing.given}
        own["layout"] = thing.layout
        if thing not in self._orders:
            own["start"] = tuple(thing.start.items())
        if thing.is_on_grid:
            own["axes"] = thing.layout.axes(thing.position)
            own["images"] = tuple(map(thing.layout.axes, thing.layout.images(thing.position)))
        for key, value in own.items():
            self._set(row, key, value)

    def _set(self, row: int, key: Hashable, value: Any) -> None:
        self.rows[(row + self._layout.offsets[key]) // 4] = self.word(value)

    # Positions

    def for_position(self, state: State) -> "Encoder":
        """Its rows are the position's, and its constants go after those of the rules."""
        twin = copy(self)
        twin._base, twin.constants = self._base + 4 * len(self.constants), array("i")
        twin._known, twin._values = self._known.copy(), self._values.copy()
        twin.rows, twin._unfilled, twin._blanks = self.rows[:], [], self._blanks.copy()
        twin._put(state)
        return twin

    def _put(self, state: State) -> None:
        layout = self._layout
        if any(frame.routine not in self._known for frame in state.frames):
            raise CannotHoldError("The position holds what the rules never make.")
        for field, column in zip(self._engine.program.fields, state.columns, strict=True):
            for thing, value in column.items():
                self._set(self.word(thing) & ~3, field, value)
        for field in layout.tracked:
            self._set(0, ("holders", field), state.holders(field))
        for kind in layout.kinds:
            if (members := state.members(kind)) is not self._engine.declared.get(kind):
                self._set(0, ("roster", kind), members)
        for name in ("absent", "gone"):
            for thing in getattr(state, name):
                self._set(self.word(thing) - 2, name, True)
        for name in ("causes", "frames", "pending", "winners", "payoffs", "players", "serial"):
            self._set(0, name, getattr(state, name))
        self._set(0, "scenario", state.scenario)
        for name in ("triggered", "made", "unwinding"):
            self._set(0, name, tuple(getattr(state, name)))
        self.fill_in()
        self._set(0, "rows_end", 4 * len(self.rows))

    @property
    def base(self) -> int:
        return self._base

    def value(self, word: int, memory: Sequence[int]) -> Any:
        if word & 3 == 1:
            return word >> 2
        if word in self._values:
            return self._values[word]
        if word & 3 != 3:
            return {word: value for value, word in _SIMPLE.items()}[word]
        start = word // 4 + 2
        items = [
            self.value(each, memory) for each in memory[start : start + memory[start - 1] // 4]
        ]
        return Fraction(*items) if memory[start - 2] == words.FRACTION else tuple(items)

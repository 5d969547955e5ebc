"""Where each attribute and field lies. One name has one offset, whatever it is part of."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from itertools import count

from chitlang.dsl import types
from chitlang.dsl.geometry import Layout as Grid
from chitlang.dsl.program import (
    Band,
    Blueprint,
    Clause,
    Guard,
    Interval,
    Occasion,
    Parameter,
    Routine,
    Rule,
    Table,
)
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.wasm.words import NAMED_TUPLES

ATTRIBUTES: dict[type, str] = {
    Band: "heading is_lowest below",
    Blueprint: "pattern given",
    Clause: "rule routine action steps parameters selector guard target",
    Field: "name changing default listing listed stacked secrecy is_history kind"
    " offset holders_at survivors decides_presence guesses",
    Grid: "wraps",
    Guard: "rule",
    Interval: "low high",
    Occasion: "is_event effect steps",
    Parameter: "type",
    Routine: "body",
    Rule: "name tags",
    Table: "axes results headings",
    str: "function selectors roster_at survivors"
    " occasions routines ending watchers interactive overrides precedes ranks owners decisive_in"
    " telling_points",
    types.Kind: "name",
    types.ThingType: "leaves fields_of figures_of links_of",
}
"""What the runtime may ask of each sort of constant."""
OF_A_THING = (
    "order serial title type kinds start given presence_tests absent gone row_size"
    " layout axes images"
)
OF_THE_STATE = (
    "causes frames pending winners payoffs triggered players made serial unwinding trail rows_end"
    " scenario watched heard bending"
)
_KINDS_IN_A_WORD = 28


class Layout:
    """A key is an attribute's name, a changing field, or a pair that says what else it is."""

    def __init__(self, engine: Engine) -> None:
        self._engine, program = engine, engine.program
        blueprints = engine.blueprints
        self.patterns = list(dict.fromkeys(each.pattern for each in blueprints))
        things = [*program.things.values(), *self.patterns, program.player]
        self.things = sorted(program.things.values(), key=engine.order_of)
        given = (field for each in blueprints for field in each.given)
        self.parts: list[object] = [*self.things, *self.patterns, *program.fields, *given]
        """What a position or a result may hold that is equal only to itself."""
        self.parts += [*program.clauses, *(thing.type for thing in things)]
        self.kinds = {k: n for n, k in enumerate(sorted({k for t in things for k in t.kinds}))}
        self.tracked = [
            field
            for field in program.fields
            if field.until or field.secrecy or field in engine.mentioning_fields
        ]
        """The fields for which `holders` can be asked."""
        self.keys = self._keys_of_types(things, blueprints)
        self.offsets: dict[Hashable, int] = {}
        for each in NAMED_TUPLES:
            for place, name in enumerate(each._fields):
                assert self.offsets.setdefault(name, 8 + 4 * place) == 8 + 4 * place, name
        flags = [("kinds", n) for n in range(len(self.kinds) // _KINDS_IN_A_WORD + 1)]
        self.offsets |= {key: 8 + 4 * place for place, key in enumerate(flags)}
        own = [
            *flags,
            *OF_THE_STATE.split(),
            *engine.fields_of(None),
            *(("roster", kind) for kind in self.kinds),
            *(("holders", field) for field in self.tracked),
        ]
        rows = {type_: [*flags, *OF_A_THING.split(), *keys] for type_, keys in self.keys.items()}
        self._place([*rows.values(), own, *(names.split() for names in ATTRIBUTES.values())])
        self.row_sizes = {None: self.size_of(own)} | {t: self.size_of(k) for t, k in rows.items()}

    def _keys_of_types(
        self, things: list[Thing], blueprints: list[Blueprint]
    ) -> dict[types.ThingType, list[Hashable]]:
        """Hidden things may be taken for each other, so each has all of their changing fields."""
        engine = self._engine
        printed: dict[types.ThingType, dict[str, object]] = defaultdict(dict)
        for thing in things:
            printed[thing.type].update(thing.printed)
        printed[engine.program.player.type]["seat"] = None
        for each in blueprints:
            printed[each.pattern.type] |= {f.name: None for f in each.given if not f.changing}
        hidden = [t for t in printed if any(kind.name in engine.concealable for kind in t.kinds)]
        shared = list(dict.fromkeys(f for type_ in hidden for f in engine.fields_of(type_)))
        return {
            type_: [
                *(("printed", name) for name in sorted(names)),
                *(shared if type_ in hidden else engine.fields_of(type_)),
            ]
            for type_, names in printed.items()
        }

    def _place(self, shapes: Iterable[Collection[Hashable]]) -> None:
        """Each key gets the first offset that is free in all the shapes that have it."""
        homes: dict[Hashable, list[set[int]]] = defaultdict(list)
        for shape in shapes:
            taken = {self.offsets[key] for key in shape if key in self.offsets}
            for key in shape:
                homes[key].append(taken)
        for key in (key for key in homes if key not in self.offsets):
            used = set[int]().union(*homes[key])
            self.offsets[key] = offset = next(n for n in count(8, 4) if n not in used)
            for taken in homes[key]:
                taken.add(offset)

    def size_of(self, keys: Iterable[Hashable]) -> int:
        return 4 + max((self.offsets[key] for key in keys), default=4)

    def offset_of(self, field: Field) -> int | None:
        """None if no thing can have it."""
        return self.offsets.get(field if field.changing else ("printed", field.name))

    def flag(self, kind: str) -> tuple[int, int]:
        """The offset of a word, and the bit in it that is set for things of this kind."""
        word, bit = divmod(self.kinds[kind], _KINDS_IN_A_WORD)
        return self.offsets["kinds", word], 4 << bit

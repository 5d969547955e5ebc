"""The pictures and lines that can be drawn, and what a game names that cannot be."""

from collections.abc import Iterator
from contextlib import suppress

from chitlang.dsl import code
from chitlang.dsl.diagnostics import ChitError, Diagnostic, Label, suggestion
from chitlang.dsl.program import Program, Table
from chitlang.dsl.source import Span
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.frontends.drawing import images, looks

PICTURES = (
    *("trees", "hills", "mountains", "reeds", "grass", "dunes", "waves", "isles", "cracks", "rock"),
    *("snow", "rice", "palm", "fortress", "ruin", "altar", "temple", "town", "flag", "spears"),
    *("bow", "horse", "horns", "crown", "eye", "gem", "skull", "rune", "star", "ship", "cannon"),
    *("disc", "triangle", "moon", "cross", "chevron"),
)
LINES = ("river", "road", "rail", "path", "ridge", "wall", "stream", "bridge")
_DRAWN = {"pictures": ("picture", PICTURES), "lines_to": ("line", LINES)}

Mention = tuple[object, Span]


def unknown_drawings(engine: Engine) -> list[Diagnostic]:
    program = engine.program
    found = list(_unusable_images(engine)) if program.has_art else []
    for question, (sort, known) in _DRAWN.items():
        for value, span in _Answers(program).to(question):
            for name in (each for each in _texts(value) if each and each not in known):
                hint = suggestion(name, known) or f"There are: {', '.join(known)}."
                label = Label(span, f"there is no {sort} `{name}`")
                found.append(Diagnostic("This cannot be drawn", (label,), hint))
    return list(dict.fromkeys(found))


def _unusable_images(engine: Engine) -> Iterator[Diagnostic]:
    program, sight, names = engine.program, looks.in_the_box(engine), dict[str, Span]()
    for question in ("map_image", "image_of", "disguise_image"):
        for value, span in _Answers(program).to(question):
            names |= {name: span for name in _texts(value) if name not in names}
    # A name may be put together from parts.
    for thing in program.things.values():
        with suppress(ChitError):
            names.setdefault(sight.look("image_of", thing), program.questions["image_of"].span)
    for name, span in names.items():
        try:
            if name:
                images.find(program, name)
        except images.ImageError as error:
            yield Diagnostic("This cannot be drawn", (Label(span, str(error)),), error.hint)
    for value, span in _Answers(program).to("map_image"):
        if value and not looks.is_aligned(program):
            hint = "Give `x` and `y` for two hexes that are far apart, or for every area."
            yield Diagnostic("This cannot be drawn", (Label(span, "nothing aligns it"),), hint)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for item in value if isinstance(value, tuple) else ():
        yield from _texts(item)


class _Answers:
    """The figures written in the rules that a question can give back as they stand."""

    def __init__(self, program: Program) -> None:
        self._program, self._asked = program, set[str]()
        self._sources: dict[str, code.Expression] = {}

    def to(self, name: str) -> Iterator[Mention]:
        if name in self._asked or not (question := self._program.questions.get(name)):
            return
        self._asked.add(name)
        yield from self._in(question.base, question.span)
        for clause in self._program.clauses:
            if clause.target == name and clause.action != "-=":
                yield from self._in(clause.amount, clause.guard.span)

    def _in(self, node: code.Expression, span: Span) -> Iterator[Mention]:
        parts: tuple[code.Expression, ...] = ()
        match node:
            case code.Constant(value):
                yield value, span
            case code.Call(name="@look_up", arguments=(code.Constant(Table() as table), *_)):
                yield table.results, span
            case code.Call(name=name):
                yield from self.to(name)
            case code.Read(field):
                for thing in self._program.things.values():
                    if field.kind in thing.type.kinds:
                        yield thing.figure(field), self._program.origins.get((thing, field), span)
            case code.ListOf(items):
                parts = items
            case code.Conditional(_, one, other) | code.Otherwise(one, other):
                parts = one, other
            case code.Arithmetic(_, first, rest) if rest[0].operator == "joined":
                parts = first, *(each.operand for each in rest)
            case code.Loop(_, "collect", generators, item):
                self._sources |= {each.name: each.source for each in generators}
                parts = (item,)
            case code.Local(name) if name in self._sources:
                parts = (self._sources.pop(name),)
        for part in parts:
            yield from self._in(part, span)

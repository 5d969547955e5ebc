"""Gathers all that play can reach, in the rules and the runtime, into a module.

No rule text goes into the module's text. Its functions are numbered, and its constants are data.
"""

import ast
import builtins
import inspect
from collections import ChainMap, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from itertools import chain, count, islice
from types import MethodType
from typing import Any

from chitlang.dsl import code
from chitlang.dsl.program import Routine, Table
from chitlang.dsl.source import Span
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.python.routines import lower
from chitlang.interpreter.compiler.python.stops import Stop
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.compiler.wasm import words
from chitlang.interpreter.compiler.wasm.calls import RESUMING
from chitlang.interpreter.compiler.wasm.encoding import Encoder, name_of
from chitlang.interpreter.compiler.wasm.forms import (
    METHODS,
    STAND_INS,
    Called,
    Definition,
    Form,
    Known,
    Purpose,
    Selector,
    Star,
    Word,
)
from chitlang.interpreter.compiler.wasm.layout import Layout
from chitlang.interpreter.compiler.wasm.raw import RawFunction, source_of
from chitlang.interpreter.compiler.wasm.recalling import MOST_ARGUMENTS, recalling
from chitlang.interpreter.compiler.wasm.statements import Function
from chitlang.interpreter.runtime.bulk import measure_of
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.records import Footprint
from chitlang.interpreter.runtime.registry import BUILTINS
from chitlang.interpreter.runtime.state import CAUSES, PRESENCE, Part

METHODS.update(cell_for=Table.cell_for, main_axis=Table.main_axis, answer=Asking.answer)
_REMEMBERED_BUILTINS = ("lines_through", "@playing", "@any_playing")
_PAGE = 1 << 16
_LARGEST_COPY = 70


def _is_small(definition: Definition) -> bool:
    """And it sets none of its parameters, which may then be known."""
    nodes = [*islice(chain(*map(ast.walk, definition.body)), _LARGEST_COPY + 1)]
    changed = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    is_plain = not any(isinstance(node, ast.For | ast.While | ast.Yield) for node in nodes)
    return len(nodes) <= _LARGEST_COPY and is_plain and changed.isdisjoint(definition.parameters)


class _Namespace:
    """What compiled rules find outside themselves."""

    mode = Mode.PLAIN

    def __init__(self, engine: Engine) -> None:
        self.costs, self._lines = engine.costs, count(1)
        self.names: dict[str, Any] = {}

    def callee(self, name: str) -> str:
        self.names[f"call {name}"] = Called(name)
        return f"call {name}"

    def constant(self, value: Any) -> str:
        self.names[name := f"constant {id(value)}"] = value
        return name

    def line(self, chain: tuple[Span, ...]) -> int:
        return next(self._lines)

    def note_pause(self, routine: str, point: int, stop: Stop) -> None:
        pass

    def closure_name(self, node: code.Function, usual: str) -> str:
        return usual


class Linker:
    def __init__(self, engine: Engine, layout: Layout, purpose: Purpose) -> None:
        self.engine, self.layout, self._namespace = engine, layout, _Namespace(engine)
        self.inner: dict[ast.AST, Definition] = {}
        self.copying: set[Definition] = set()
        self.definition_of: Callable[[Any], Any] = cache(self._definition_of)
        self.is_small: Callable[[Definition], bool] = cache(_is_small)
        self._labels: dict[Hashable, str] = {}
        self._waiting: list[Callable[[], str]] = []
        self._entries: dict[tuple[Any, int], int] = {}
        self._table: list[str] = []
        self._spoilt: dict[Part, int] = defaultdict(int)
        self._questions = count()
        self.encoder = Encoder(engine, layout, self.entry_of, bool(purpose.probe))
        self.encoder.add_declared()
        self.settled: dict[str, Any] = {
            **{"engine": engine, "probe": purpose.probe, "playing": {}},
            **({"scenario": purpose.scenario} if purpose.scenario else {}),
            **{"work": 0, "pauses": 0, "valid": 0, "lately_run": {}, "footprint": Footprint()},
            "survivors": {p: self.encoder.survivors(p) for p in (CAUSES, PRESENCE)},
            "offsets": self.layout.offsets,
            "row_size": self.layout.row_sizes[None],
        }
        """The parts of the state that are known while translating. A change to one is left out."""
        self.encoder.word(purpose.reached)
        self.text = self._module(purpose.exports)
        entries = {(name_of(each), size): place for (each, size), place in self._entries.items()}
        self.image = self.encoder.image(self._spoilt, entries)

    def _module(self, exports: Sequence[Any]) -> str:
        parts = [
            f'(export "{each.__name__}" (func {self.label_of(each, self.definition_of(each))}))'
            for each in exports
        ]
        while self.encoder.fill_in() or self._waiting:
            while self._waiting:
                parts.append(self._waiting.pop()())
        pages = words.END // _PAGE
        return "\n".join(
            [
                "(module (type $entry (func (param i32 i32) (result i32)))",
                f'(memory (export "memory") {pages} {pages})',
                f"(table funcref (elem {' '.join(self._table)}))",
                *parts,
                ")",
            ]
        )

    # What a name stands for

    def _definition_of(self, callee: Any) -> Any:
        """None for the built-ins of examples."""
        engine = self.engine
        if isinstance(callee, Definition):
            return callee
        if isinstance(callee, Selector):
            return self._lowered(engine.selecting(f"due {len(self._labels)}", callee.about))
        if isinstance(callee, Called):
            if routine := engine.routines.get(callee.name) or engine.pure_routine(callee.name):
                return self._lowered(routine)
            function = BUILTINS[callee.name].function
            return self.definition_of(function) if ".runtime." in function.__module__ else None
        receiver = callee.__self__ if isinstance(callee, MethodType) else None
        function = callee.__func__ if receiver else callee
        function = inspect.unwrap(STAND_INS.get(function, function))
        node = source_of(function)
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        near = dict(zip(function.__code__.co_freevars, cells, strict=True))
        bound = {node.args.args[0].arg: receiver} if receiver else {}
        return Definition(node, ChainMap(near, function.__globals__, vars(builtins)), False, bound)

    def _lowered(self, routine: Routine) -> Definition:
        names = self._namespace.names
        nodes = lower(routine, routine.name, self._namespace).body
        *closures, own = (
            Definition(n, names, True) for n in nodes if isinstance(n, ast.FunctionDef)
        )
        names.update({getattr(each.node, "name", ""): each for each in closures})
        return own

    def is_remembered(self, callee: Any) -> bool:
        if not isinstance(callee, Called):
            return False
        if asked := self.engine.program.questions.get(callee.name):
            return len(asked.parameters) <= MOST_ARGUMENTS and self.engine.remembers(callee.name)
        return callee.name in _REMEMBERED_BUILTINS

    # Functions

    def _label(self, key: Hashable, write: Callable[[str], str]) -> str:
        if key not in self._labels:
            self._labels[key] = label = f"$f{len(self._labels)}"
            self._waiting.append(partial(write, label))
        return self._labels[key]

    def raw_label(self, function: Any) -> str:
        return self._label(function, lambda _: RawFunction(function, self.raw_label).text())

    def label_of(self, callee: Any, definition: Definition) -> str:
        plain = self._label(definition, partial(self._written, definition))
        if not self.is_remembered(callee):
            return plain
        return self._label(callee, partial(self._recalling, callee, plain))

    def _written(self, definition: Definition, label: str) -> str:
        """A rule's nodes take far more memory than its text, and are not needed again."""
        text = Function(self, definition).text(label)
        if definition.is_rule and not self.is_small(definition):
            definition.body.clear()
        return text

    def _recalling(self, callee: Called, plain: str, label: str) -> str:
        definition, number = self.definition_of(callee), next(self._questions)
        builtin = BUILTINS.get(callee.name)
        reads = builtin.reads if builtin else self.engine.costs.reads(callee.name)
        for part in reads:
            self._spoilt[part] |= 1 << number % words.MEMO_BITS
        body = Function(self, definition)
        body.begin(definition.parameters)
        given = [body.named(name) for name in definition.parameters]
        asked = self.engine.program.questions.get(callee.name)
        arguments = [
            (form, not (asked and measure_of(asked.parameters[place].type)))
            for place, form in enumerate(given[1:])
        ]
        answer = Word(f"(call {plain} {' '.join(map(body.word, given))})")
        return body.finish(label, recalling(body, number, arguments, answer))

    def entry_of(self, function: Any, captured: int) -> int:
        if (key := (function, captured)) not in self._entries:
            self._entries[key] = len(self._table)
            self._table += ["", ""]
            for place in (0, 1):
                write = partial(self._entry, function, captured, bool(place))
                self._table[self._entries[key] + place] = self._label((*key, place), write)
        return self._entries[key]

    def _entry(self, function: Any, captured: int, resumes: bool, label: str) -> str:
        definition = self.definition_of(function)
        body = Function(self, definition)
        body.begin(["#closure", "#arguments"])
        closure, arguments = body.named("#closure"), body.named("#arguments")
        given: list[Form | Star] = [body.item(closure, 1 + n) for n in range(captured)]
        named = {}
        if not (resumes or definition.node.args.kwarg):
            given.append(Star(arguments))
        elif resumes and "saved" in definition.parameters:
            given.append(body.item(arguments, 0))
            named = {name: body.item(arguments, 1 + n) for n, name in enumerate(RESUMING)}
        else:
            return body.finish(label, "(unreachable)")
        return body.finish(label, body.word(body.apply(Known(function), given, named)))

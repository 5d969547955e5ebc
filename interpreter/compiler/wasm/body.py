"""The small pieces of which the text of one function is made."""

import ast
from collections import ChainMap
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import Any, Protocol

from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.wasm import blocks, words
from chitlang.interpreter.compiler.wasm.encoding import Encoder
from chitlang.interpreter.compiler.wasm.forms import Definition, Form, Known, Sort, Word
from chitlang.interpreter.compiler.wasm.layout import Layout
from chitlang.interpreter.compiler.wasm.raw import RAW, source_of

TRAP = Word("(unreachable)")


class Module(Protocol):
    """Where a function finds what lies outside it."""

    engine: Engine
    layout: Layout
    encoder: Encoder
    settled: dict[str, Any]
    inner: dict[ast.AST, Definition]
    copying: set[Definition]
    definition_of: Callable[[Any], Any]
    is_small: Callable[[Definition], bool]

    def is_remembered(self, callee: Any) -> bool: ...
    def raw_label(self, function: Any) -> str: ...
    def label_of(self, callee: Any, definition: Definition) -> str: ...
    def entry_of(self, function: Any, captured: int) -> int: ...


def number(value: int) -> str:
    return f"(i32.const {value})"


def truth(text: str) -> Word:
    return Word(text, Sort.TRUTH)


def is_whole(form: Form) -> bool:
    return type(form.value) is int if isinstance(form, Known) else form.sort is Sort.WHOLE


class Body:
    def __init__(self, linker: Module, definition: Definition) -> None:
        self.linker, self.definition = linker, definition
        self.scope: ChainMap[str, Form] = ChainMap()
        self.locals: list[str] = []
        self._numbers = count()

    def label(self) -> str:
        return f"$b{next(self._numbers)}"

    def new_local(self, sort: Sort = Sort.ANY) -> Word:
        self.locals.append(name := f"$l{next(self._numbers)}")
        return Word(f"(local.get {name})", sort)

    def set(self, local: Form, value: Form) -> str:
        assert isinstance(local, Word)
        text = self.test(value) if local.sort is Sort.TRUTH else self.word(value)
        return f"(local.set {local.text[11:-1]} {text})"

    def word(self, form: Form) -> str:
        if isinstance(form, Word):
            is_truth = form.sort is Sort.TRUTH
            return f"(select (i32.const 6) (i32.const 2) {form.text})" if is_truth else form.text
        try:
            return number(self.linker.encoder.word(form.value))
        except words.CannotHoldError:
            return TRAP.text

    def test(self, form: Form) -> str:
        if isinstance(form, Known):
            return number(int(bool(form.value)))
        return form.text if form.sort is Sort.TRUTH else f"(i32.gt_u {form.text} (i32.const 3))"

    def held(self, *forms: Form, always: bool = False) -> tuple[str, list[Form]]:
        """What works them out, and the same values in forms that can be used more than once."""
        setup, kept = "", []
        for form in forms:
            if isinstance(form, Word) and (always or not form.text.startswith("(local.get")):
                local = self.new_local(form.sort)
                setup, form = setup + self.set(local, form), local
            kept.append(form)
        return setup, kept

    def after(self, setup: str, form: Form) -> Form:
        if not setup:
            return form
        word = form if isinstance(form, Word) else Word(self.word(form))
        return Word(f"(block (result i32) {setup} {word.text})", word.sort)

    def either(self, test: Form, then: Form, otherwise: Form) -> Word:
        sorts = {
            f.sort if isinstance(f, Word) else Sort.TRUTH if type(f.value) is bool else Sort.ANY
            for f in (then, otherwise)
        }
        sort = sorts.pop() if len(sorts) == 1 else Sort.ANY
        one, other = map(self.test if sort is Sort.TRUTH else self.word, (then, otherwise))
        return Word(f"(if (result i32) {self.test(test)} (then {one}) (else {other}))", sort)

    def negated(self, form: Form) -> Form:
        if isinstance(form, Known):
            return Known(not form.value)
        return truth(f"(i32.eqz {self.test(form)})")

    def block(self, sort: int, items: Sequence[Form]) -> Form:
        if not items:
            return Known(())
        setup, items = self.held(*items)
        block, heap = self.new_local(), number(words.HEAP)
        setup += self.set(block, Word(f"(i32.load {heap})"))
        setup += f"(i32.store {heap} (i32.add {block.text} {number(8 + 4 * len(items))}))"
        setup += f"(i64.store {block.text} (i64.const {words.whole(len(items)) << 32 | sort}))"
        for place, each in enumerate(items):
            setup += f"(i32.store offset={8 + 4 * place} {block.text} {self.word(each)})"
        return self.after(setup, Word(f"(i32.or {block.text} (i32.const 3))"))

    def appended(self, items: Form, value: Form) -> Form:
        """A list whose length is no multiple of its first room has room."""
        setup, (items, value) = self.held(items, value)
        list_, length = self.word(items), self.new_local()
        setup += self.set(length, Word(f"(i32.load offset=1 {list_})"))
        is_list = f"(i32.eq (i32.load (i32.sub {list_} (i32.const 3))) {number(words.LIST)})"
        odd = f"(i32.and {length.text} {number(4 * blocks.FIRST_ROOM - 4)})"
        has_room = f"(select {is_list} (i32.const 0) {odd})"
        put = f"(i32.store offset=4 (i32.add {list_} {length.text}) {self.word(value)})"
        put += f"(i32.store offset=1 {list_} (i32.add {length.text} (i32.const 4)))"
        slow = self.primitive(blocks.appended, items, value)
        return self.after(setup, self.either(truth(has_room), Word(put + list_), slow))

    def length(self, items: Form) -> Form:
        if isinstance(items, Known):
            return Known(len(items.value))
        return Word(f"(i32.load offset=1 {items.text})", Sort.WHOLE)

    def item(self, items: Form, place: int) -> Form:
        if place >= 0:
            return Word(f"(i32.load offset={5 + 4 * place} {self.word(items)})")
        setup, (items,) = self.held(items)
        end = f"(i32.add {self.word(items)} (i32.load offset=1 {self.word(items)}))"
        return self.after(setup, Word(f"(i32.load (i32.add {end} {number(4 + 4 * place)}))"))

    def field(self, thing: Form, key: Hashable) -> Form:
        """Of a thing, or with nothing of the game."""
        if (offset := self.linker.layout.offsets.get(key)) is None:
            return TRAP
        offset -= 0 if thing == Known(None) else 2
        return Word(f"(i32.load offset={offset} {self.word(thing)})")

    def address(self, owner: Form, name: str) -> str:
        offset = self.linker.layout.offsets[name]
        return f"offset={offset} (i32.and {self.word(owner)} (i32.const -4))"

    def primitive(self, function: Any, *given: Form) -> Word:
        shift = "(i32.shr_s {} (i32.const 2))" if RAW[function] else "{}"
        arguments = (f"(i64.extend_i32_s {shift.format(self.word(each))})" for each in given)
        text = f"(i32.wrap_i64 (call {self.linker.raw_label(function)} {' '.join(arguments)}))"
        if RAW[function]:
            return Word(f"(i32.or (i32.shl {text} (i32.const 2)) (i32.const 1))", Sort.WHOLE)
        gives_truth = getattr(source_of(function).returns, "id", "") == "bool"
        return truth(text) if gives_truth else Word(text)

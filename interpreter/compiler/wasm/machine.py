"""Compiles rules with wasmtime, and runs it from a position."""

import atexit
import pickle
from array import array
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from weakref import WeakSet

from chitlang.dsl import cache as files
from chitlang.dsl import limits
from chitlang.interpreter.compiler.building import building
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.wasm import words
from chitlang.interpreter.compiler.wasm.encoding import Encoder, Image, name_of
from chitlang.interpreter.compiler.wasm.forms import Purpose
from chitlang.interpreter.compiler.wasm.layout import Layout
from chitlang.interpreter.compiler.wasm.linking import Linker
from chitlang.interpreter.compiler.wasm.words import CannotHoldError
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import rebuilt


class TrappedError(Exception):
    """At a fault, a limit, or a value that machine code cannot hold. Python has to say which."""


_OPEN: WeakSet[Any] = WeakSet()


@atexit.register
def _close_all() -> None:
    """What is left any later finds wasmtime's library gone, and complains."""
    for each in list(_OPEN):
        each.close()


@cache
def require_wasmtime() -> Any:
    try:
        import wasmtime
    except (ImportError, OSError, RuntimeError):
        raise CannotHoldError("wasmtime has no build for this machine.") from None
    _OPEN.add(own := wasmtime.Engine())
    return wasmtime, own


class Compiled:
    """It is kept in the user's cache folder."""

    def __init__(self, engine: Engine, purpose: Purpose) -> None:
        wasmtime, own = require_wasmtime()
        layout = Layout(engine)
        key, self.module = _key(engine, layout, purpose), None
        if kept := files.fetch(*key):
            with suppress(wasmtime.WasmtimeError):  # It was made for another processor.
                code, image = pickle.loads(kept)
                self.module = wasmtime.Module.deserialize(own, code)
        if not self.module:
            text, image = _translated(engine, layout, purpose)
            try:
                self.module = wasmtime.Module(own, wasmtime.wat2wasm(text))
            except wasmtime.WasmtimeError:
                raise CannotHoldError("A rule is too large for machine code.") from None
            files.keep(pickle.dumps((bytes(self.module.serialize()), image)), *key)
        _OPEN.add(self.module)
        self.encoder = Encoder.of_image(engine, layout, image)


@building()
def _translated(engine: Engine, layout: Layout, purpose: Purpose) -> tuple[str, Image]:
    try:
        linker = Linker(engine, layout, purpose)
    except RecursionError:
        raise CannotHoldError("The rules nest too deeply for machine code.") from None
    return linker.text, linker.image


def _key(engine: Engine, layout: Layout, purpose: Purpose) -> tuple[str, ...]:
    """All that goes into a module: the code that makes it, the rules, and what it is for."""
    program, interpreter = engine.program, Path(__file__).parents[2]
    asked = purpose.exports, purpose.scenario, purpose.reached, type(purpose.probe).__name__
    parts = (
        program.rulebook,
        [each.source.text for each in program.rulebook.modules],
        [*program.routines, *(clause.key for clause in program.clauses)],
        (engine.mode, engine.is_tuned, layout.things, layout.offsets),
        rebuilt(asked, lambda part: name_of(part) or part),
        [value for name, value in vars(limits).items() if name.isupper()],
    )
    return "machine code", version("wasmtime"), files.version_of(interpreter), *map(repr, parts)


class Machine:
    """Its memory goes when it does. It runs in a thread, so that Ctrl-C is heard."""

    def __init__(self, compiled: Compiled) -> None:
        self._wasmtime, own = require_wasmtime()
        self._store, self._rules = self._wasmtime.Store(own), compiled.encoder
        _OPEN.add(self._store)
        try:
            instance = self._wasmtime.Instance(self._store, compiled.module, [])
        except self._wasmtime.WasmtimeError:
            raise CannotHoldError("There is no memory to be had for machine code.") from None
        self._exports = instance.exports(self._store)
        buffer = self._exports["memory"].get_buffer_ptr(self._store)
        self._memory = memoryview(buffer).cast("B").cast("i")
        self._thread = ThreadPoolExecutor(1)
        self._write(self._rules.base, self._rules.constants)

    def _write(self, address: int, data: Any) -> None:
        self._memory[address // 4 : address // 4 + len(data)] = data

    def stand_at(self, state: State, constant: object) -> None:
        """Games start from this position, and each function is given the constant."""
        self._encoder = encoder = self._rules.for_position(state)
        self._constant = encoder.word(constant)
        encoder.fill_in()
        self._write(encoder.base, encoder.constants)
        self._write(words.START, encoder.rows)
        self._clear()

    def _clear(self) -> None:
        self._write(0, self._encoder.rows[:2])
        self._memory[words.HEAP // 4] = words.NURSERY
        for address in range(words.VALID, words.UNTOUCHED, 4):
            self._memory[address // 4] = 0

    def run(self, function: Callable[..., Any], *numbers: int) -> Any:
        self.start(function, *numbers)
        return self.result()

    def start(self, function: Callable[..., Any], *numbers: int) -> None:
        """Python may do other work until it asks for the result."""
        given = self._constant, *map(words.whole, numbers)
        self._running = self._thread.submit(self._exports[function.__name__], self._store, *given)

    def result(self) -> Any:
        try:
            result = self._running.result()
        except self._wasmtime.Trap as trap:
            self._clear()
            raise TrappedError from trap
        except KeyboardInterrupt:
            self.stop()
            raise
        return self._encoder.value(result, self._memory)

    def stop(self) -> None:
        """For good."""
        self._memory[words.STOP // 4] = 1

    def _values(self, address: int, count: int) -> list[Any]:
        found = self._memory[address // 4 : address // 4 + count]
        return [self._encoder.value(each, self._memory) for each in found]

    @property
    def marks(self) -> list[Any]:
        """See `notes.py`."""
        return self._values(words.MARKS, 2)

    def take_notes(self) -> list[list[Any]]:
        found = self._values(words.NOTES, 5 * self._memory[words.NOTES_MADE // 4])
        self._memory[words.NOTES_MADE // 4] = 0
        self._write(words.NOTED, array("i", bytes(8 * words.MOST_NOTES)))
        return [found[at : at + 5] for at in range(0, len(found), 5)]

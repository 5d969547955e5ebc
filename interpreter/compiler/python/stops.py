"""The places at which a routine can pause, each with what leads up to it and what can follow."""

from collections.abc import Iterator
from typing import NamedTuple

from chitlang.dsl import code
from chitlang.interpreter.compiler.python.pauses import is_pause, needed_after_pauses

_ASKING = ("@pick", "@menu")


class Stop(NamedTuple):
    """In a flattened routine."""

    body: code.Block
    statement: code.SetLocal
    earlier: code.Block
    """The statements that have certainly run, and those that it lies within, in order."""
    within: code.Block
    later: code.Block
    """All that may still run."""
    needed: tuple[str, ...]
    """The locals that are read again: a frame's `variables`."""
    spare: tuple[str, ...]

    @property
    def call(self) -> code.Call:
        assert isinstance(self.statement.value, code.Call)
        return self.statement.value


def stops_in(body: code.Block) -> dict[int, Stop]:
    """By the id of the statement that pauses."""
    needed = needed_after_pauses(body)

    def found(block: code.Block, *around: code.Block) -> Iterator[Stop]:
        earlier, within, later = around
        for place, each in enumerate(block):
            if isinstance(each, code.SetLocal) and is_pause(each.value):
                led_by = (*earlier, *block[:place])
                read = code.free_locals(each.value).union(*map(_read_again, led_by))
                spare = tuple(sorted(read.difference(needed[id(each)])))
                rest = (*block[place + 1 :], *later)
                yield Stop(body, each, led_by, within, rest, needed[id(each)], spare)
            elif isinstance(each, code.If | code.While):
                is_loop = isinstance(each, code.While)
                outer = (*earlier, *block[: place + 1]), (*within, each)
                rest = (*block[place + (not is_loop) :], *later)
                for inner in _blocks_of(each):
                    yield from found(inner, *outer, rest)

    return {id(stop.statement): stop for stop in found(body, (), (), ())}


def _blocks_of(statement: code.If | code.While) -> tuple[code.Block, ...]:
    if isinstance(statement, code.While):
        return (statement.body,)
    return statement.then, statement.otherwise


def repeatable(statement: code.Statement) -> code.Expression | None:
    """The part of a `let`, a test or a choice that can be worked out again with no effect."""
    match statement:
        case code.SetLocal(value=code.Call(name=name, arguments=given) as call) if name in _ASKING:
            return None if code.acts(*given) else call
        case code.SetLocal(value=part) | code.If(condition=part):
            return None if code.acts(part) else part
    return None


def _read_again(statement: code.Statement) -> set[str]:
    return code.free_locals(part) if (part := repeatable(statement)) else set()

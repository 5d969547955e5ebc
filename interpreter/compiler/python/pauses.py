"""Prepares a routine for pausing: each call that may pause gets a statement of its own."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from attrs import evolve, fields

from chitlang.dsl import code
from chitlang.dsl.source import Span
from chitlang.interpreter.runtime.registry import BUILTINS

_TEMPORARY = "#kept"


def is_pause(node: code.Code) -> bool:
    if not (isinstance(node, code.Call) and node.acts):
        return False
    return node.name not in BUILTINS or BUILTINS[node.name].pauses is not None


def may_pause(*nodes: code.Code) -> bool:
    return any(map(is_pause, code.walk(*nodes)))


class Flattener:
    """Afterwards a pause is always `SetLocal(name, call)`, and only `While` loops hold one."""

    def __init__(self) -> None:
        self._numbers = count()

    def block(self, statements: code.Block) -> code.Block:
        return tuple(flat for statement in statements for flat in self._statement(statement))

    def _statement(self, statement: code.Statement) -> Iterator[code.Statement]:
        if not may_pause(statement):
            yield statement
            return
        span, before = statement.span, list[code.Statement]()
        match statement:
            case code.If(condition=condition, then=then, otherwise=otherwise):
                test = self._expression(condition, span, before)
                yield from (*before, code.If(span, test, self.block(then), self.block(otherwise)))
            case code.While(condition=condition, body=body):
                leave = code.If(span, code.Not(condition), (code.Stop(span),))
                yield code.While(span, code.YES, self.block((leave, *body)))
            case code.ForEach(name=name, source=source, body=body):
                items = self._keep(
                    self._expression(source, span, before), span, before, always=True
                )
                index = self._keep(code.Constant(0), span, before, always=True)
                onward = code.Arithmetic(span, index, (code.Operation("plus", code.Constant(1)),))
                turn = (
                    code.SetLocal(span, name, code.Call(span, "@part", (items, index))),
                    code.SetLocal(span, index.name, onward),
                )
                more = code.Compare("<", index, code.Call(span, "count", (items,)))
                yield from (*before, code.While(span, more, (*turn, *self.block(body))))
            case _:
                last = self._parts(statement, span, before)
                yield from (*before, last)

    def _expression(self, node: Any, span: Span, before: list[code.Statement]) -> Any:
        if not may_pause(node):
            return node
        if not isinstance(node, code.Logic | code.Otherwise | code.Conditional):
            flat = self._parts(node, span, before)
            return self._keep(flat, span, before) if is_pause(flat) else flat
        result = self._temporary()

        def setting(value: code.Expression) -> code.Block:
            return self.block((code.SetLocal(span, result.name, value),))

        if isinstance(node, code.Conditional):
            test = self._expression(node.condition, span, before)
            before.append(code.If(span, test, setting(node.then), setting(node.otherwise)))
        elif isinstance(node, code.Otherwise):
            missing = code.Compare("is", result, code.NOTHING)
            before += (*setting(node.value), code.If(span, missing, setting(node.fallback)))
        else:
            undecided = result if node.word == "and" else code.Not(result)
            before += setting(node.operands[0])
            before += (code.If(span, undecided, setting(each)) for each in node.operands[1:])
        return result

    def _parts(self, node: Any, span: Span, before: list[code.Statement]) -> Any:
        """Work out a node's parts from left to right, keeping each until the pauses are past."""
        if not any(map(is_pause, list(code.walk(node))[1:])):
            return node

        def settled(part: Any) -> Any:
            if isinstance(part, tuple):
                return tuple(map(settled, part))
            if isinstance(part, code.Operation):
                return evolve(part, operand=settled(part.operand))
            if isinstance(part, code.Expression):
                return self._keep(self._expression(part, span, before), span, before)
            return part

        return evolve(node, **{f.name: settled(getattr(node, f.name)) for f in fields(type(node))})

    def _keep(
        self, value: Any, span: Span, before: list[code.Statement], always: bool = False
    ) -> Any:
        if isinstance(value, code.Local | code.Constant) and not always:
            return value
        local = self._temporary()
        before.append(code.SetLocal(span, local.name, value))
        return local

    def _temporary(self) -> code.Local:
        return code.Local(f"{_TEMPORARY}{next(self._numbers)}")


def is_temporary(local: str) -> bool:
    """Such as the list that a loop is going through."""
    return local.startswith(_TEMPORARY)


def needed_after_pauses(body: code.Block) -> dict[int, tuple[str, ...]]:
    """For each pausing statement, by id, the locals that are read again after it."""
    needed: dict[int, tuple[str, ...]] = {}

    def live_before(block: code.Block, live: set[str], at_stop: set[str]) -> set[str]:
        for statement in reversed(block):
            match statement:
                case code.SetLocal(name=name, value=value):
                    if is_pause(value):
                        needed[id(statement)] = tuple(sorted(live - {name}))
                    live = live - {name} | code.free_locals(value)
                case code.If(condition=condition, then=then, otherwise=otherwise):
                    either = live_before(then, live, at_stop) | live_before(
                        otherwise, live, at_stop
                    )
                    live = either | code.free_locals(condition)
                case code.While(condition=condition, body=inner):
                    # The first pass finds what one turn needs; the second carries that round.
                    head = live | code.free_locals(condition) | live_before(inner, set(), live)
                    if may_pause(statement):
                        live_before(inner, head, live)
                    live = head
                case code.ForEach(name=name, source=source, body=inner):
                    live = (
                        live | live_before(inner, set(), live) - {name} | code.free_locals(source)
                    )
                case code.Stop():
                    live = at_stop
                case code.Return(value=value):
                    live = code.free_locals(value)
                case _:
                    live = live | code.free_locals(statement)
        return live

    live_before(body, set(), set())
    return needed

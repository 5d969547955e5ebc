"""Lowers a routine to a Python function of the state, the call depth and its parameters.

A routine that can pause is cut into numbered stretches at each pause, and runs as

    while True:
        if point == 0: ...; got = other(...); if got is PAUSED: return state.suspend(...)
        if point == 1: ...

To resume it is to call it again with the point, the saved variables and what it `got`.
Statements that hold no pause keep their ordinary Python shape.
"""

import ast

from chitlang.dsl import code
from chitlang.dsl.program import Routine
from chitlang.interpreter.lowering import nodes as py
from chitlang.interpreter.lowering.expressions import ExpressionLowering, Namespace
from chitlang.interpreter.lowering.pauses import Flattener, may_pause, needed_after_pauses
from chitlang.interpreter.runtime.state import PAUSED

_POINT, _SAVED, _GOT = "point", "saved", "got"


def lower(routine: Routine, python_name: str, namespace: Namespace) -> ast.Module:
    lowering = _RoutineLowering(routine.name, namespace)
    names = [py.STATE, py.DEPTH, *routine.parameters]
    if routine.can_pause and may_pause(*routine.body):
        signature = py.parameters(names, len(routine.parameters), point=0, saved=(), got=None)
        body = lowering.resumable(Flattener().block(routine.body))
    else:
        signature, body = py.parameters(names), lowering.plain(routine.body, None)
    function = py.function(python_name, signature, [*lowering.entering(*routine.body), *body])
    module = ast.Module([*lowering.definitions, lowering.located(function, routine.entry.span)], [])
    py.spread_lines(module)
    return module


def _go_to(point: int) -> ast.stmt:
    return py.assign(_POINT, ast.Constant(point))


def _at(point: int, body: list[ast.stmt]) -> ast.stmt:
    return ast.If(py.compare(py.load(_POINT), ast.Eq(), ast.Constant(point)), body, [])


class _RoutineLowering(ExpressionLowering):
    def plain(self, block: code.Block, exit_point: int | None) -> list[ast.stmt]:
        """`stop` jumps to the exit point if the loop round it was cut up, and breaks if not."""
        lowered = []
        for statement in block:
            lowered += [self.located(s, statement.span) for s in self._plain(statement, exit_point)]
        return lowered or [ast.Pass()]

    def _plain(self, statement: code.Statement, exit_point: int | None) -> list[ast.stmt]:
        value = self.expression
        match statement:
            case code.SetLocal(name=name):
                return [py.assign(name, value(statement.value))]
            case code.SetField(field=field, subject=subject):
                parts = (
                    self.constant(field),
                    value(subject or code.NOTHING),
                    value(statement.value),
                )
                written = py.state_method("write", *parts)
                return [ast.Expr(self.noted("@wrote", written, self.constant(statement.span)))]
            case code.Evaluate():
                return [ast.Expr(value(statement.value))]
            case code.Return():
                return [ast.Return(value(statement.value))]
            case code.Stop():
                return [ast.Break()] if exit_point is None else [_go_to(exit_point), ast.Continue()]
            case code.If(condition=condition, then=then, otherwise=otherwise):
                other = self.plain(otherwise, exit_point) if otherwise else []
                return [ast.If(value(condition), self.plain(then, exit_point), other)]
            case code.ForEach(name=name, source=source, body=body):
                items = self.charging(source, *body)
                return [ast.For(py.store(name), items, self.plain(body, None), [])]
            case code.While(condition=condition, body=body):
                turn = self.spending(statement) + self.plain(body, None)
                return [ast.While(value(condition), turn, [])]
        raise AssertionError(statement)

    def resumable(self, body: code.Block) -> list[ast.stmt]:
        self._needed = needed_after_pauses(body)
        self._stretches: list[list[ast.stmt]] = []
        self._restoring: list[ast.stmt] = []
        self._cut(body, self._new_point(), None).append(ast.Return(None))
        stretches = [_at(point, stretch) for point, stretch in enumerate(self._stretches)]
        restore = ast.If(py.load(_SAVED), self._restoring, [])
        return [restore, ast.While(ast.Constant(True), stretches, [])]

    def _new_point(self) -> int:
        self._stretches.append([])
        return len(self._stretches) - 1

    def _cut(self, block: code.Block, point: int, exit_point: int | None) -> list[ast.stmt]:
        """Lower a block from the given point on, and give the stretch in which it ends."""
        stretch = self._stretches[point]
        for statement in block:
            if not may_pause(statement):
                stretch += self.plain((statement,), exit_point)
                continue
            after = self._new_point()
            if isinstance(statement, code.SetLocal):
                stretch += self._pause(statement, after)
            elif isinstance(statement, code.If):
                then, otherwise = self._new_point(), self._new_point()
                stretch.append(self._branch(statement, then, otherwise))
                self._cut(statement.then, then, exit_point).append(_go_to(after))
                self._cut(statement.otherwise, otherwise, exit_point).append(_go_to(after))
            else:
                assert isinstance(statement, code.While)
                head, turn = self._new_point(), self._new_point()
                stretch.append(_go_to(head))
                spending = self.spending(statement)
                self._stretches[head] += [self.located(s, statement.span) for s in spending]
                self._stretches[head].append(self._branch(statement, turn, after))
                self._cut(statement.body, turn, after).append(_go_to(head))
            stretch = self._stretches[after]
        return stretch

    def _branch(self, statement: code.If | code.While, yes: int, no: int) -> ast.stmt:
        test = self.expression(statement.condition)
        return self.located(ast.If(test, [_go_to(yes)], [_go_to(no)]), statement.span)

    def _pause(self, statement: code.SetLocal, after: int) -> list[ast.stmt]:
        names = self._needed[id(statement)]
        targets = ast.Tuple([py.store(name) for name in names], ast.Store())
        self._restoring.append(_at(after, [ast.Assign([targets], py.load(_SAVED))]))
        self._stretches[after].append(py.assign(statement.name, py.load(_GOT)))
        self.namespace.note_pause(self.routine, after, statement.span)
        own_depth = ast.BinOp(py.load(py.DEPTH), ast.Sub(), ast.Constant(1))
        variables = py.tuple_of([py.load(name) for name in names])
        frame = (ast.Constant(self.routine), ast.Constant(after), variables, own_depth)
        paused = py.compare(py.load(_GOT), ast.Is(), self.constant(PAUSED))
        return [
            py.assign(_GOT, self.expression(statement.value)),
            ast.If(paused, [ast.Return(py.state_method("suspend", *frame))], []),
            _go_to(after),
        ]

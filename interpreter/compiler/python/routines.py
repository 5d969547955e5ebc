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
from chitlang.interpreter.compiler.python import nodes as py
from chitlang.interpreter.compiler.python.expressions import ExpressionLowering
from chitlang.interpreter.compiler.python.pauses import Flattener, may_pause
from chitlang.interpreter.compiler.python.stops import stops_in
from chitlang.interpreter.compiler.python.writing import Namespace
from chitlang.interpreter.runtime.state import PAUSED

_POINT, _SAVED, _SPARE, _GOT = "point", "saved", "spare", "got"


def lower(routine: Routine, python_name: str, namespace: Namespace) -> ast.Module:
    lowering = _RoutineLowering(routine.name, namespace)
    names = [py.STATE, py.DEPTH, *routine.parameters]
    with lowering.block() as body:
        lowering.enter(*routine.body)
        if routine.can_pause and may_pause(*routine.body):
            signature = py.parameters(
                names, len(routine.parameters), point=0, saved=(), spare=(), got=None
            )
            lowering.resumable(Flattener().block(routine.body))
        else:
            signature = py.parameters(names)
            lowering.statements(routine.body)
    function = py.function(python_name, signature, body)
    return ast.Module([*lowering.definitions, lowering.located(function, routine.entry.span)], [])


def _go_to(point: int) -> ast.stmt:
    return py.assign(_POINT, ast.Constant(point))


def _at(point: int, body: list[ast.stmt]) -> ast.stmt:
    return ast.If(py.compare(py.load(_POINT), ast.Eq(), ast.Constant(point)), body, [])


class _RoutineLowering(ExpressionLowering):
    def statements(self, block: code.Block, exit_point: int | None = None) -> None:
        """`stop` jumps to the exit point if the loop round it was cut up, and breaks if not."""
        for statement in block:
            with self.block() as written:
                self._statement(statement, exit_point)
            for each in written:
                self.write(each, None if hasattr(each, "lineno") else statement.span)

    def _nested(self, block: code.Block, exit_point: int | None) -> list[ast.stmt]:
        with self.block() as written:
            self.statements(block, exit_point)
        return written

    def _statement(self, statement: code.Statement, exit_point: int | None) -> None:
        match statement:
            case code.SetLocal(name=name):
                self.write(py.assign(self.name_of(name), *self.values(statement.value)))
            case code.SetField(field=field, subject=subject):
                parts = self.values(subject or code.NOTHING, statement.value)
                is_reset = ast.Constant(statement.value == code.Constant(field.default))
                written = py.state_method("write", self.constant(field), *parts, is_reset)
                self.write(ast.Expr(self.noted("@wrote", written, self.constant(statement.span))))
            case code.Evaluate():
                self.write(ast.Expr(self.values(statement.value)[0]))
            case code.Return():
                self.write(ast.Return(self.values(statement.value)[0]))
            case code.Stop() if exit_point is None:
                self.write(ast.Break())
            case code.Stop() if exit_point is not None:
                self.write(_go_to(exit_point))
                self.write(ast.Continue())
            case code.If(condition=condition, then=then, otherwise=otherwise):
                test = self.paid_for(self.values(condition)[0], statement)
                taken = self._nested(then, exit_point) or [ast.Pass()]
                self.write(ast.If(test, taken, self._nested(otherwise, exit_point)))
            case code.ForEach(name=name, source=source, body=body):
                with self.loop(statement.span, name, self.values(source)[0], *body):
                    self.statements(body)
            case code.While(condition=condition, body=body):
                with self.block(loops=1) as turn:
                    self.write(ast.If(py.negated(*self.values(condition)), [ast.Break()], []))
                    self.spend(ast.Constant(self.cost(statement)))
                    self.statements(body)
                self.write(ast.While(ast.Constant(True), turn, []))

    def resumable(self, body: code.Block) -> None:
        self._stops = stops_in(body)
        self._stretches: list[list[ast.stmt]] = []
        self._restoring: list[ast.stmt] = []
        self._cut(body, self._new_point(), None).append(ast.Return(None))
        stretches = [_at(point, stretch) for point, stretch in enumerate(self._stretches)]
        self.write(ast.If(py.load(_POINT), self._restoring, []))
        self.write(ast.While(ast.Constant(True), stretches, []))

    def _new_point(self) -> int:
        self._stretches.append([])
        return len(self._stretches) - 1

    def _cut(self, block: code.Block, point: int, exit_point: int | None) -> list[ast.stmt]:
        """Lower a block from the given point on, and give the stretch in which it ends."""
        stretch = self._stretches[point]
        for statement in block:
            if not may_pause(statement):
                stretch += self._nested((statement,), exit_point)
                continue
            after = self._new_point()
            if isinstance(statement, code.SetLocal):
                stretch += self._pause(statement, after)
            elif isinstance(statement, code.If):
                then, otherwise = self._new_point(), self._new_point()
                stretch += self._branch(statement, then, otherwise)
                self._cut(statement.then, then, exit_point).append(_go_to(after))
                self._cut(statement.otherwise, otherwise, exit_point).append(_go_to(after))
            else:
                assert isinstance(statement, code.While)
                head, turn = self._new_point(), self._new_point()
                stretch.append(_go_to(head))
                self._stretches[head] += self._branch(statement, turn, after)
                self._cut(statement.body, turn, after).append(_go_to(head))
            stretch = self._stretches[after]
        return stretch

    def _branch(self, statement: code.If | code.While, yes: int, no: int) -> list[ast.stmt]:
        with self.block() as written:
            if isinstance(statement, code.While):
                # Each turn is tested against every stretch of the routine.
                self.spend(ast.Constant(self.cost(statement) + len(self._stops) // 8))
            test = self.paid_for(self.values(statement.condition)[0], statement)
            self.write(ast.If(test, [_go_to(yes)], [_go_to(no)]))
        return [s if hasattr(s, "lineno") else self.located(s, statement.span) for s in written]

    def _pause(self, statement: code.SetLocal, after: int) -> list[ast.stmt]:
        stop = self._stops[id(statement)]
        restoring: list[ast.stmt] = [
            ast.Assign([ast.Tuple([*map(py.store, names)], ast.Store())], py.load(source))
            for names, source in ((stop.needed, _SAVED), (stop.spare, _SPARE))
            if names
        ]
        self._restoring.append(_at(after, restoring or [ast.Pass()]))
        self._stretches[after].append(py.assign(statement.name, py.load(_GOT)))
        self.namespace.note_pause(self.routine, after, stop)
        own_depth = ast.BinOp(py.load(py.DEPTH), ast.Sub(), ast.Constant(1))
        variables, spare = (py.tuple_of([*map(py.load, n)]) for n in (stop.needed, stop.spare))
        frame = (ast.Constant(self.routine), ast.Constant(after), variables, own_depth, spare)
        paused = py.compare(py.load(_GOT), ast.Is(), self.constant(PAUSED))
        return [
            *self._nested((code.SetLocal(statement.span, _GOT, statement.value),), None),
            ast.If(paused, [ast.Return(py.state_method("suspend", *frame))], []),
            _go_to(after),
        ]

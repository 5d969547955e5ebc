"""Turns trouble in running code into a fault that shows the chain of rules."""

from collections.abc import Iterator
from traceback import walk_tb
from types import TracebackType

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.program import Entry, Program
from chitlang.dsl.source import Span
from chitlang.interpreter.engine import COMPILED_FILE, Engine
from chitlang.interpreter.faults import FaultError, RunawayError, TroubleError
from chitlang.interpreter.runtime.state import State

_LONGEST_CHAIN = 10


class Blaming:
    """Rules are only ever run inside `with Blaming(state):`."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __enter__(self) -> State:
        return self._state

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, RecursionError):
            error = RunawayError("These rules call each other without end", "nested too deeply")
        if isinstance(error, AttributeError | KeyError | TypeError) and _in_rule(trace):
            # The checker cannot see a tested value change in the middle of one line.
            error = TroubleError("Something is missing", "a value changed after it was tested")
        if isinstance(error, TroubleError):
            raise FaultError(self._explain(error, trace)) from None

    def _explain(self, trouble: TroubleError, trace: TracebackType | None) -> Diagnostic:
        engine = self._state.code
        assert isinstance(engine, Engine)
        labels = list(trouble.labels)
        for span in list(dict.fromkeys(self._chain(engine, trace)))[:_LONGEST_CHAIN]:
            where = f"in {entry}" if (entry := _enclosing(engine.program, span)) else ""
            if labels:
                labels.append(Label(span, f"reached from here, {where}".rstrip(", ")))
            else:
                labels.append(Label(span, ", ".join(filter(None, [trouble.cause, where]))))
        title = trouble.title if labels else f"{trouble.title}: {trouble.cause}"
        hint = trouble.hint
        if isinstance(trouble, RunawayError):
            horizon = self._state.steps + limits.STEPS // 10
            lately = sorted(rule for rule, at in self._state.lately_run.items() if at <= horizon)
            hint = f"The loop runs through: {', '.join(lately)}." if lately else ""
        return Diagnostic(title, tuple(labels), hint)

    def _chain(self, engine: Engine, trace: TracebackType | None) -> Iterator[Span]:
        """Innermost first: the routines that were running, then those that were paused."""
        for frame, line in reversed(list(walk_tb(trace))):
            if frame.f_code.co_filename == COMPILED_FILE and 0 < (line or 0) <= len(engine.spans):
                yield engine.spans[line - 1]
        for paused in reversed(self._state.frames):
            if span := engine.pause_spans.get((paused.routine, paused.point)):
                yield span


def _in_rule(trace: TracebackType | None) -> bool:
    return any(frame.f_code.co_filename == COMPILED_FILE for frame, _ in walk_tb(trace))


def _enclosing(program: Program, span: Span) -> Entry | None:
    for clause in program.clauses:
        for guard in (clause.guard, *clause.exemptions):
            if guard.span.source == span.source and guard.span.start <= span.start < guard.span.end:
                return guard.rule
    entries = [
        *program.questions.values(),
        *(routine.entry for routine in program.routines.values()),
    ]
    above = [e for e in entries if e.span.source == span.source and e.span.start <= span.start]
    return max(above, key=lambda entry: entry.span.start, default=None)

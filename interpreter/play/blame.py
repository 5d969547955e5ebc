"""Turns trouble in running code into a fault that shows the chain of rules."""

from collections.abc import Iterator
from traceback import walk_tb
from types import TracebackType

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.source import Span
from chitlang.interpreter.compiler.engine import COMPILED_FILE, Engine, engine_of
from chitlang.interpreter.runtime.faults import FaultError, RunawayError, ScriptError, TroubleError
from chitlang.interpreter.runtime.occasions import require_invariants
from chitlang.interpreter.runtime.state import State

_LONGEST_CHAIN = 10
_WRONG_SORT = (AttributeError, KeyError, TypeError)
# Where the rules take up less than this of a full stack, it is our Python that calls itself.
_LEAST_SHARE = 1 / 4


class Blaming:
    """Rules are only ever run inside `with Blaming(state):`."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __enter__(self) -> State:
        return self._state

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, RecursionError) and _share_in_rules(trace) > _LEAST_SHARE:
            error = RunawayError("These rules call each other without end", "nested too deeply")
        if isinstance(error, _WRONG_SORT) and self._may_be_stale(trace):
            error = TroubleError("Something is missing", "a value changed after it was tested")
        if isinstance(error, TroubleError):
            raise FaultError(self._explain(error, trace)) from None

    def _may_be_stale(self, trace: TracebackType | None) -> bool:
        """Only the text in a save gets this far with such a test. Any other such error is ours."""
        return engine_of(self._state).program.has_stale_tests and _share_in_rules(trace) > 0

    def _explain(self, trouble: TroubleError, trace: TracebackType | None) -> Diagnostic:
        engine = engine_of(self._state)
        labels = list(trouble.labels)
        chain = [*_running(engine, trace)]
        if not isinstance(trouble, ScriptError):
            chain += paused_at(self._state)
        for span in list(dict.fromkeys(chain))[:_LONGEST_CHAIN]:
            where = f"in {entry}" if (entry := engine.program.entry_at(span)) else ""
            if isinstance(trouble, ScriptError):
                where = ""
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


def _running(engine: Engine, trace: TracebackType | None) -> Iterator[Span]:
    for frame, line in reversed(list(walk_tb(trace))):
        if frame.f_code.co_filename == COMPILED_FILE and 0 < (line or 0) <= len(engine.spans):
            yield from engine.spans[line - 1]


def paused_at(state: State) -> list[Span]:
    """Where each paused routine stands, innermost first."""
    return [*filter(None, map(engine_of(state).pause_at, reversed(state.frames)))]


def _share_in_rules(trace: TracebackType | None) -> float:
    """How much of the stack there is down to the innermost rule."""
    files = [frame.f_code.co_filename for frame, _ in walk_tb(trace)]
    depths = (depth for depth, file in enumerate(files, start=1) if file == COMPILED_FILE)
    return max((depth / len(files) for depth in depths), default=0)


def broken_invariant(state: State) -> Diagnostic | None:
    try:
        with Blaming(state.scratch()) as scratch:
            scratch.frames = ()
            require_invariants(scratch)
    except FaultError as fault:
        return fault.diagnostic
    return None

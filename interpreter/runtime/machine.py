"""Starts routines, and resumes them with an answer or a die."""

from collections.abc import Callable
from typing import Any

from chitlang.dsl import limits
from chitlang.interpreter.runtime.pauses import Asking, GameEndedError, Rolling, log_outcome
from chitlang.interpreter.runtime.state import PAUSED, State

_PAUSE_COST = 200


def start(state: State, action: Callable[[], Any]) -> None:
    state.frames, state.pending = (), None
    state.set_causes(())
    _run(state, action)


def resume(state: State, answer: Any) -> None:
    pending, state.pending = state.pending, None
    if isinstance(pending, Asking) and not pending.is_forced:
        state.steps = limits.STEPS
    state.spend(_PAUSE_COST)
    if isinstance(pending, Rolling):
        log_outcome(state, pending, answer)
    _run(state, lambda: answer)


def _run(state: State, action: Callable[[], Any]) -> None:
    """Hand each result up to the routine that waits for it, until one pauses or none is left."""
    try:
        result = action()
        while result is not PAUSED and state.frames:
            (routine, point, variables, depth), state.frames = state.frames[-1], state.frames[:-1]
            function = state.code.function(routine)
            result = function(state, depth, point=point, saved=variables, got=result)
    except GameEndedError:
        state.frames = ()
        state.set_causes(())
    state.frames += tuple(reversed(state.unwinding))
    state.unwinding.clear()
    state.valid &= ~1

"""Starts routines, and resumes them with an answer or a die."""

from collections.abc import Callable
from typing import Any

from chitlang.dsl import limits
from chitlang.interpreter.runtime.footprint import measure
from chitlang.interpreter.runtime.gathering import keep_apart
from chitlang.interpreter.runtime.lots import lot_for
from chitlang.interpreter.runtime.pauses import Asking, GameEndedError, Rolling, log_outcome
from chitlang.interpreter.runtime.state import PAUSED, State

_PAUSE_COST = 200


def start(state: State, action: Callable[[], Any]) -> None:
    state.frames, state.pending = (), None
    state.set_causes(())
    _run(state, state.steps, None, action)


def interrupt(state: State, action: Callable[[], Any]) -> None:
    """Run something on top of paused play. The last frame has to take the pause up again."""
    state.pending, state.steps = None, limits.STEPS
    _run(state, state.steps, None, action)


def resume(state: State, answer: Any) -> None:
    pending, state.pending = state.pending, None
    state.pauses += 1
    if type(pending) is Asking and not pending.is_forced:
        state.steps = allowed = limits.STEPS
        if state.engine.has_secrets and (lot := lot_for(state, pending, answer)):
            state.pending = lot
            keep_apart(state)
            return
    else:
        allowed = state.steps
        state.spend(_PAUSE_COST)
    if type(pending) is Rolling:
        log_outcome(state, pending, answer)
    _run(state, allowed, answer)


def _run(state: State, allowed: int, result: Any, first: Callable[[], Any] | None = None) -> None:
    """Hand each result up to the routine that waits for it, until one pauses or none is left."""
    try:
        if first:
            result = first()
        while result is not PAUSED and (frames := state.frames):
            (routine, point, variables, depth, spare), state.frames = frames[-1], frames[:-1]
            function = state.engine.function(routine)
            result = function(state, depth, point=point, saved=variables, spare=spare, got=result)
    except GameEndedError:
        state.frames = ()
        state.set_causes(())
    state.frames += tuple(state.unwinding[::-1])
    state.unwinding.clear()
    state.valid &= ~1
    if state.causes:
        keep_apart(state)
    state.work += allowed - state.steps
    if type(pending := state.pending) is Asking:
        state.await_choice(pending.is_forced)
    if pending and state.work >= state.footprint.due:
        measure(state)

"""Checks that renaming the pieces changes no outcome.

A name does only one thing in play: it says where its thing comes in a list. So a move is made
again with the pieces in the opposite order, and the results are compared if both come to one pause.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any

from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Value, plain_id
from chitlang.interpreter.compiler.engine import Engine, engine_of
from chitlang.interpreter.play.blame import Blaming, paused_at
from chitlang.interpreter.play.decisions import Decision, outcome_named
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import FaultError, TroubleError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.testing.fuzzing.likeness import Cell, Likeness
from chitlang.interpreter.testing.fuzzing.runs import NAMES_MATTER, Run

_HINT = (
    "A list of pieces comes in the order of their names. "
    "Have a player choose, or `draw` one, or sort the list by something that is printed."
)
_MOST_MOVES_ON, _MOST_OTHER_OUTCOMES = 10, 20


@lru_cache(maxsize=2)
def _renamed(engine: Engine) -> tuple[Engine, frozenset[Thing]]:
    """A piece is a thing that can be somewhere or somebody's, and is no place itself."""
    pieces = [
        thing
        for thing in engine.program.things.values()
        if "Place" not in thing.kinds
        and (engine.presence_tests(thing) or any(f.listing for f in engine.fields_of(thing.type)))
    ]
    orders = {thing: other.order for thing, other in zip(pieces, pieces[::-1], strict=True)}
    return engine.in_order(lambda thing: orders.get(thing, thing.order)), frozenset(pieces)


def names_make_no_difference(run: Run, moment: Moment) -> Diagnostic | None:
    engine, pieces = _renamed(engine_of(moment.state))
    if not (moment.previous and pieces):
        return None
    state = moment.previous.state.copy()
    state.probe = Probe(None, run.probe.knocked_out)
    # What breaks down only in the other order would break down in this one at another time.
    with suppress(FaultError):
        for move in moment.moves:
            if isinstance(state.pending, Rolling):
                answer = outcome_named(state.pending, move.id)
            else:
                answer = Decision(state).answer(move.id)[1]
            trial = _Trial(state, _in_order_of(engine, state), Likeness(state, pieces))
            state = _after(state, answer)
            if found := trial.finding(answer, state, run.random()):
                return found
    return None


def _in_order_of(engine: Engine, state: State) -> State:
    twin = state.copy()
    twin.engine, twin.rosters, twin.playing = engine, {}, {}
    twin.forget()
    for field in engine.program.fields:
        if field.listed and not field.stacked:
            lists = state.columns[field.slot].items()
            twin.columns[field.slot] = {k: tuple(sorted(v, key=engine.order_of)) for k, v in lists}
    return twin


def _after(state: State, answer: Value) -> State:
    with Blaming(state.copy()) as after:
        machine.resume(after, answer)
    return after


def _answers(state: State) -> list[Value]:
    if isinstance(pending := state.pending, Rolling):
        return list(pending.outcomes)
    return (
        [pending.answer(g, each) for g in pending.groups for each in g.subjects] if pending else []
    )


class _Trial:
    def __init__(self, usual: State, renamed: State, likeness: Likeness) -> None:
        self._usual, self._renamed, self._likeness = usual, renamed, likeness

    def finding(self, answer: Value, one: State, random: Random) -> Diagnostic | None:
        other = _after(self._renamed, answer)
        if not self._are_at_one_pause(one, other) or self._are_alike(one, other):
            return None
        if any(self._are_alike(one, each) for each in self._other_rolls()):
            return None
        if self._likeness.unmatched(one, other) and self._meet_again(one, other, random):
            return None
        return self._told(answer, one, other)

    def _are_at_one_pause(self, one: State, other: State) -> bool:
        return self._likeness.pause(one) == self._likeness.pause(other)

    def _are_alike(self, one: State, other: State) -> bool:
        if not (one.pending or other.pending):
            return (one.winners or (), one.payoffs) == (other.winners or (), other.payoffs)
        return self._likeness.offer(one) == self._likeness.offer(other) and not (
            self._likeness.unmatched(one, other)
        )

    def _other_rolls(self) -> Iterator[State]:
        """A die that counts along a list is as fair in one order as in another."""
        if isinstance(rolling := self._usual.pending, Rolling) and len(set(rolling.weights)) == 1:
            for outcome in rolling.outcomes[:_MOST_OTHER_OUTCOMES]:
                yield _after(self._renamed, outcome)

    def _meet_again(self, one: State, other: State, random: Random) -> bool:
        """A `while` loop may have dealt with the others in another order, and not be done yet."""
        for _ in range(_MOST_MOVES_ON):
            theirs = _answers(other)
            if not (shared := [each for each in _answers(one) if each in theirs]):
                return False
            answer = random.choice(shared)
            one, other = _after(one, answer), _after(other, answer)
            if not (one.pending and other.pending):
                return False
            if self._are_at_one_pause(one, other) and self._are_alike(one, other):
                return True
        return False

    def _told(self, answer: Value, one: State, other: State) -> Diagnostic:
        odd = self._likeness.unmatched(one, other) if one.pending else set()
        cells = [cell for cell in self._likeness.differences(one, other) if cell[1] in odd]
        for start, ours, theirs in ((self._usual, one, other), (self._renamed, other, one)):
            if labels := _first_write(start, answer, cells, ours, theirs):
                return Diagnostic(NAMES_MATTER, labels, _HINT)
        what = "the position" if odd else "what is on offer" if one.pending else "who wins"
        places = paused_at(one if one.pending else self._usual)[:1]
        cause = f"{what} {'here' if one.pending else 'after this'} depends on their names"
        return Diagnostic(NAMES_MATTER, tuple(Label(span, cause) for span in places), _HINT)


def _first_write(
    start: State, answer: Value, cells: list[Cell], ours: State, theirs: State
) -> tuple[Label, ...]:
    """Makes the move again, and stops it at the line that sets one of these, to see its callers."""

    class Stopping(State):
        __slots__ = ()

        def write(self, field: Field, thing: Any, value: Any, is_reset: bool) -> None:
            if (field, thing) in cells and value == ours.read(field, thing):
                name = f"{thing}.{field.name}" if thing else field.name
                instead = plain_id(theirs.read(field, thing))
                cause = f"`{name}` becomes {plain_id(value)}, or with other names is {instead}"
                raise TroubleError(NAMES_MATTER, cause)
            super().write(field, thing, value, is_reset)

    state = start.copy()
    state.__class__ = Stopping
    try:
        with Blaming(state):
            machine.resume(state, answer)
    except FaultError as fault:
        return fault.diagnostic.labels
    return ()

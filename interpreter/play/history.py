"""The record of a game: a chain of moments, shared between clones and never rewritten."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from hashlib import blake2b
from itertools import accumulate
from typing import Any, NamedTuple

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError, Option, outcome_named
from chitlang.interpreter.play.drift import position_check
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.position import sweep
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.records import record
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.runtime.viewpoint import Viewpoint

Dice = Callable[[Rolling, int], str | None]
"""Gives the id of a chance's outcome, given how many came before; or None to stop there."""

_CHECKPOINT_EVERY = 64
_MOST_LITTER = 100
_SMALL = limits.MEMORY // (4 * _CHECKPOINT_EVERY) - 1
"""The bytes of a position so small that only checkpoints need thinning out."""


class Trace(NamedTuple):
    """Enough of a move to tell, without playing it again, whether it may hold a secret."""

    place: Hashable
    ways: int
    answer: Value
    drawn_from: tuple[Thing, ...]


class RefusedError(ChitError):
    """An amendment or an edit cannot be made. The game is as it was."""

    def __init__(self, reason: str, details: str = "") -> None:
        """Unlike the reason, the details may hold a secret."""
        super().__init__(f"{reason}\n\n{details}".strip())
        self.reason = reason


class Change(str):
    """A move that answers nothing, such as a referee's edit. It stands wherever an id can."""

    def __bool__(self) -> bool:
        return True

    def made_to(self, state: State) -> State:
        """Gives a new state."""
        raise NotImplementedError

    def unseen_by(self, before: State) -> frozenset[int]:
        """The seats that are not told all of it."""
        return frozenset()


class Given(NamedTuple):
    """Answers to decisions that were open at once, in the order in which they came."""

    base: Moment
    answers: tuple[tuple[int, str], ...] = ()
    carried: int = 0
    """How many of the first were given before an edit or an amendment."""

    @property
    def fresh(self) -> tuple[tuple[int, str], ...]:
        return self.answers[self.carried :]


class Move(NamedTuple):
    """A choice by a seat; or with no seat, a `Change` or the outcome of a chance."""

    id: str
    seat: int | None
    is_secret: bool
    trace: Trace | None = None
    """Left out for an open move, in a game with no secrets."""


class Origin(NamedTuple):
    """The state before play, and what sets it going: enough to watch the opening again."""

    state: State
    start: Callable[[State], object]

    @property
    def is_under_way(self) -> bool:
        return self.start is _stand_still


class Moment:
    """The position after one answer and the dice that followed it.

    Only recent moments and checkpoints keep their state. The rest replay it when asked.
    """

    __slots__ = (
        "_check",
        "_state",
        "checkpoints",
        "decisions",
        "given",
        "lines",
        "moves",
        "notes",
        "number",
        "origin",
        "previous",
        "rolls",
        "stores_secret",
    )

    def __init__(self, previous: Moment | None, moves: tuple[Move, ...], state: State) -> None:
        self.previous, self.moves = previous, moves
        self._state: State | None = state
        self._check, self.stores_secret = "", False
        self.notes: dict[Hashable, Any] = {}
        """What a seat has learned by now, which is costly to work out."""
        self.lines = state.log.number if state.log else 0
        self.origin: Origin = previous.origin if previous else Origin(state, _stand_still)
        self.given: Given | None = None
        """Those that led here; or for a change, those that were waiting when it was made."""
        chosen = 1 if moves and moves[0].seat is not None else 0
        self.number: int = previous.number + 1 if previous else 0
        self.rolls: int = (
            len(moves) - (chosen or bool(self.change)) + (previous.rolls if previous else 0)
        )
        self.decisions: int = chosen + (previous.decisions if previous else 0)
        self.checkpoints: tuple[Moment, ...] = previous.checkpoints if previous else ()
        """The earlier ones that keep their state."""
        if previous and (self.number % _CHECKPOINT_EVERY < 2 or state.footprint.position > _SMALL):
            self._thin_out(previous, state)
        # Remembered answers that are let go young cost the garbage collector far less.
        if previous and (stale := previous.previous) and stale.number and stale._state:
            stale._state.let_go()

    def with_state(self, state: State) -> Moment:
        """The same moment, with a copy of its state that runs in another mode."""
        twin = copy(self)
        twin._state = state
        return twin

    def _thin_out(self, previous: Moment, state: State) -> None:
        if previous.is_checkpoint:
            self.checkpoints += (previous,)
        if self.number % (span := _span(state)):
            return
        for old in self.recent(2 * _CHECKPOINT_EVERY)[: -span - 1]:
            if not old.is_checkpoint:
                old._state = None
        while len(self.checkpoints) > max(1, _room_for(state) // 2):
            for old in self.checkpoints[1::2]:
                old._check, old._state = old.check, None
            self.checkpoints = self.checkpoints[::2]

    def recent(self, most: int) -> list[Moment]:
        """Oldest first, ending with this one."""
        moments: list[Moment] = [self]
        while len(moments) < most and moments[-1].previous:
            moments.append(moments[-1].previous)
        return moments[::-1]

    @property
    def state(self) -> State:
        if self._state is None:
            missing, reached = [], self
            while reached._state is None:
                assert reached.previous
                missing.append(reached)
                reached = reached.previous
            for moment in reversed(missing):
                state = (reached := again(moment, reached)).state
                if self.number - moment.number < _span(state):
                    moment._state = state
            return state
        return self._state

    @property
    def check(self) -> str:
        self._check = self._check or position_check(self.state)
        return self._check

    @property
    def change(self) -> Change | None:
        return id_ if self.moves and isinstance(id_ := self.moves[0].id, Change) else None

    @property
    def is_checkpoint(self) -> bool:
        return self.number % _CHECKPOINT_EVERY == 0


def _room_for(state: State) -> int:
    """How many such states the limit on memory would hold, if they shared nothing."""
    return limits.MEMORY // (state.footprint.position + 1)


def _span(state: State) -> int:
    """How many recent moments keep their state, at the least."""
    return min(_CHECKPOINT_EVERY, _room_for(state) // 4 or 1)


def _stand_still(state: State) -> None:
    """A game that begins in the middle, as an imagined one does, is already going."""


def seeded(seed: int) -> Dice:
    """The nth result depends on the seed and n alone, so undoing a move rerolls nothing."""

    def dice(rolling: Rolling, number: int) -> str:
        noise = int.from_bytes(blake2b(f"{seed}/{number}".encode()).digest())
        bounds = list(accumulate(rolling.weights))
        return rolling.ids[bisect_right(bounds, noise % bounds[-1])]

    return dice


def by_hand(rolling: Rolling, number: int) -> None:
    return None


def recorded(moves: Iterable[Move]) -> Dice:
    results = (move.id for move in moves)
    return lambda rolling, number: next(results, None)


def opening(state: State, start: Callable[[State], object]) -> Moment:
    """The first moment comes before any die, so that every move has a moment before it."""
    origin = Origin(state.copy(), start)
    with Blaming(state):
        start(state)
        moment = Moment(None, _roll_on(state, by_hand, 0), state)
    moment.origin = origin
    return moment


def begin(first: Moment, dice: Dice) -> Moment:
    pending = first.state.pending
    first_roll = dice(pending, 0) if isinstance(pending, Rolling) else None
    return first if first_roll is None else advance(first, first_roll, dice)


def advance(
    moment: Moment, chosen: Option | str, dice: Dice, decision: Decision | None = None
) -> Moment:
    """Works on a copy, so that a step that fails changes nothing."""
    before, rolls = moment.state, moment.rolls
    if isinstance(chosen, Change):
        with Blaming(state := chosen.made_to(before)):
            return Moment(moment, (Move(chosen, None, False), *_roll_on(state, dice, rolls)), state)
    pending: Any = before.pending
    if type(pending) is Asking:
        id_, answer = (decision or Decision(before)).answer(chosen)
        trace = _trace(before, answer) if before.engine.keeps_secrets else None
        moves: tuple[Move, ...] = (
            record(Move, (id_, seat(pending.player), pending.is_secret, trace)),
        )
    else:
        id_ = chosen if isinstance(chosen, str) else chosen.id
        if not isinstance(pending, Rolling):
            raise IllegalChoiceError(id_, [])
        answer = outcome_named(pending, id_)
        moves, rolls = (_rolled(before, id_, answer),), rolls + 1
    state = before.copy()
    try:
        machine.resume(state, answer)
        if type(state.pending) is not Asking or state.litter > _MOST_LITTER:
            moves += _roll_on(state, dice, rolls)
    except Exception:
        with Blaming(state):
            raise
    reached = Moment(moment, moves, state)
    if state.engine.keeps_secrets and type(pending) is Asking:
        reached.stores_secret = _stores_secret(before, state)
    return reached


def _stores_secret(before: State, state: State) -> bool:
    """Whether anything has gone into a secret field, or into a thing that is hidden."""
    made = state.made if state.serial != before.serial else ()
    things = [thing for thing in made if thing.serial > before.serial]
    # Taking the last item out of a list is as good as a reset.
    cells = [cell for cell in state.confided if state.read(*cell) != () or not before.read(*cell)]
    if not (things or cells):
        return False
    with Blaming(state.scratch()) as scratch:
        onlooker = Viewpoint(scratch, None)
        return onlooker.hides((*things,)) or any(
            onlooker.hides(thing) or not onlooker.sees_field(field, thing) for field, thing in cells
        )


def stepped(state: State, id_: str) -> State:
    """After one choice or one die, with no record."""
    return advance(Moment(None, (), state), id_, by_hand).state


def _rolled(state: State, id_: str, outcome: Value) -> Move:
    is_secret = not state.pending.reason
    trace = _trace(state, outcome) if is_secret or state.engine.keeps_secrets else None
    return Move(id_, None, is_secret, trace)


def _trace(state: State, answer: Value) -> Trace:
    place = tuple([frame[:2] for frame in state.frames[-2:]])
    if isinstance(pending := state.pending, Asking):
        return Trace(place, sum(len(group.subjects) for group in pending.groups), answer, ())
    is_draw = type(answer) is Thing and not pending.is_lot
    return Trace(place, len(pending.outcomes), answer, pending.outcomes if is_draw else ())


def again(moment: Moment, before: Moment) -> Moment:
    """Make a moment's moves from another that stands where its previous one did."""
    answer, *rolls = moment.moves
    return advance(before, answer.id, recorded(rolls))


def watched(moment: Moment, probe: Probe[State]) -> None:
    """Play a moment again, for the probe to see what happened within it."""
    state = (moment.previous or moment.origin).state.copy()
    state.probe = probe
    if moment.previous:
        again(moment, moment.previous.with_state(state))
    else:
        opening(state, moment.origin.start)


def _roll_on(state: State, dice: Dice, rolled_before: int) -> tuple[Move, ...]:
    moves: list[Move] = []
    while isinstance(rolling := state.pending, Rolling):
        if (outcome := dice(rolling, rolled_before + len(moves))) is None:
            break
        moves.append(_rolled(state, outcome, answer := outcome_named(rolling, outcome)))
        machine.resume(state, answer)
    if state.pending is None and state.winners is None:
        state.winners = ()
    if state.litter > _MOST_LITTER:
        sweep(state)
    return tuple(moves)

"""Finds what odds are to be given for: the contest under way, or the one an option leads to."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from random import Random
from typing import NamedTuple

from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.play import chains
from chitlang.interpreter.play.chains import Ending
from chitlang.interpreter.play.chances import Stepper
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.play.position_keys import PositionKeys, numbering
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.occasions import rest_of
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State

_LONGEST_PRELUDE = 12
NO_CONTEST = "No battle"
NOT_YET = f"No battle within {_LONGEST_PRELUDE} choices"


class Contest(NamedTuple):
    name: str
    subject: Thing | None
    start: State
    """What changes are measured from."""
    state: State
    """With all that would follow dropped, so that play finishes when the contest does."""


def contest_in(state: State, through: str | None) -> Contest | None:
    named, subject = _with_outcome(state) or (_rolling_in(state), None)
    name = through or named or ""
    for number, frame in enumerate(state.frames):
        rest = rest_of(frame.variables, name) if frame.routine == "@agenda" else None
        if rest or frame.routine == name:
            short, outermost = state.copy(), frame._replace(variables=rest or frame.variables)
            short.frames = (outermost, *state.frames[number + 1 :])
            return Contest(name, subject, short, short)
    return None


def whole_play(state: State) -> Contest:
    """An example may play only some steps of a battle, and then there is nothing to drop."""
    _, subject = _with_outcome(state) or (None, None)
    return Contest("the example's play", subject, state, state)


def names_under_way(state: State) -> list[str]:
    occasions = state.engine.program.occasions
    routines = (frame.routine for frame in state.frames if frame.routine.isidentifier())
    return [*(each.name for each in state.causes if each.name in occasions), *routines]


def _with_outcome(state: State) -> tuple[str, Thing] | None:
    """The outermost event or sequence that is about something with an `outcome`."""
    program, outcome = state.engine.program, state.engine.function("outcome")
    for cause in (each for each in state.causes if each.name in program.occasions):
        for subject in cause.arguments:
            if isinstance(subject, Thing) and outcome(state, 0, subject):
                return cause.name, subject
    return None


def _rolling_in(state: State) -> str | None:
    """A game that names no outcomes has its events, or else the procedure that is rolling."""
    if (program := state.engine.program).is_set("outcome"):
        return None
    names = [cause.name for cause in state.causes if cause.is_event]
    if isinstance(state.pending, Rolling) and not state.pending.is_lot:
        routines = (program.routines.get(frame.routine) for frame in reversed(state.frames))
        own = (each for each in routines if each and not program.is_library(each.entry.span))
        names += (each.name for each in own if each.name.isidentifier())
    return names[0] if names else None


class _BegunError(Exception):
    pass


class Sentry(Probe[State]):
    """A contest can be over without a pause, as when the odds are so long that no die is rolled.

    So can any trifling event. It counts only if the same event is a contest on some other path.
    """

    def __init__(self, through: str | None) -> None:
        super().__init__()
        self.through, self.awaited = through, {through} if through else set()
        self.found: set[str] = set()
        self.passed: set[str] = set()
        self.ending: set[str] = set()
        """Those under way when the option is taken. They count, too, if no other is found."""
        self.begun: list[Cause] = []

    def entered(self, state: State) -> None:
        self.begun.append(cause := state.causes[-1])
        if cause.name in self.awaited and cause.name in state.engine.program.occasions:
            named, _ = _with_outcome(state) or (_rolling_in(state), None)
            if cause.name in (self.through, named):
                raise _BegunError

    def has_missed_any(self) -> bool:
        """If so, it will not miss them again."""
        missed = (self.found & self.passed if self.found else self.ending) - self.awaited
        self.awaited |= missed
        return bool(missed)


class _Position(NamedTuple):
    state: State
    choices: int


class Prelude:
    """Play from an option to its contest, for as long as it is that player's turn."""

    def __init__(self, world: State, option_id: str, sentry: Sentry, stepper: Stepper) -> None:
        self._world, self._sentry, self._stepper = world, sentry, stepper
        self._answer = Decision(world).answer(option_id)[1]
        self._player = world.pending.player
        turns = (c for c in world.causes if not c.is_event and self._player in c.arguments)
        self._turn = next(turns, None)
        self._present = contest_in(world, sentry.through)
        if self._present:
            sentry.ending.add(self._present.name)

    def any_ending(self, random: Random) -> Contest | str:
        reached = self._after(_Position(self._world, -1), self._answer)
        while isinstance(reached, _Position):
            reached = self._after(reached, self._stepper.any_answer(reached.state, random))
        return reached

    def endings(self, most: int) -> list[tuple[Contest | str, Fraction]]:
        keys, alike = PositionKeys(self._world, self._stepper.effort), dict[Hashable, Contest]()

        def key(state: State) -> Hashable:
            return keys.of(state), numbering(state, self._world)

        def onward(position: _Position) -> Iterator[tuple[_Position | Ending, int]]:
            is_first = position.state is self._world
            answers = [(self._answer, 1)] if is_first else self._stepper.answers(position.state)
            for answer, weight in answers:
                if isinstance(reached := self._after(position, answer), Contest):
                    same = reached.name, key(reached.start), key(reached.state)
                    reached = alike.setdefault(same, reached)
                yield reached if isinstance(reached, _Position) else Ending(reached), weight

        first = _Position(self._world, -1)
        chain = chains.explored(first, onward, lambda each: (key(each.state), each.choices), most)
        found = chains.solved(chain, self._stepper.effort).items()
        return [(each if isinstance(each, Contest) else str(each), odds) for each, odds in found]

    def _after(self, position: _Position, answer: Value) -> _Position | Contest | str:
        before, sentry = position.state, self._sentry
        if (present := self._present) and (present.subject or present.name in sentry.awaited):
            sentry.found.add(present.name)
            self._stepper.resume(state := present.state.copy(), answer)
            return present._replace(state=state)
        choices = position.choices + isinstance(before.pending, Asking)
        state = before.copy()
        state.probe, sentry.begun = sentry, []
        try:
            self._stepper.resume(state, answer)
        except _BegunError:
            return self._begun(state)
        state.probe = before.probe
        ended = (each for each in (*before.causes, *sentry.begun) if each not in state.causes)
        sentry.passed.update(cause.name for cause in ended)
        if contest := contest_in(state, sentry.through):
            sentry.found.add(contest.name)
            return contest
        if not state.pending or self._has_turn_passed(state):
            return NO_CONTEST
        is_too_long = choices >= _LONGEST_PRELUDE and isinstance(state.pending, Asking)
        return NOT_YET if is_too_long else _Position(state, choices)

    def _begun(self, state: State) -> Contest:
        """The event is begun again, by itself."""
        _, subject = _with_outcome(state) or (None, None)
        state.probe, (*outer, cause) = self._world.probe, state.causes
        start = state.copy()

        def begin() -> object:
            state.set_causes(tuple(outer))
            return state.engine.function(cause.name)(state, 0, *cause.arguments)

        machine.start(state, begin)
        self._stepper.effort.spend(start.steps - state.steps)
        return Contest(cause.name, subject, start, state)

    def _has_turn_passed(self, state: State) -> bool:
        """The player's sequence is over, or another player is openly asked the same question."""
        asking = state.pending if isinstance(state.pending, Asking) else None
        if asking and asking.player is self._player:
            return False
        if self._turn and self._turn not in state.causes:
            return True
        is_same = state.frames[-1][:2] == self._world.frames[-1][:2]
        return bool(asking and is_same and not asking.is_secret)

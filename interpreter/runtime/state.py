"""One position of a game.

Changing fields are kept as one mapping per field, holding only what differs from the default.
A copy shares those mappings until it writes to them, so copying costs next to nothing.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Mapping, Sized
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from chitlang.dsl import limits
from chitlang.dsl.program import Clause, Program
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.types import ThingType
from chitlang.interpreter.runtime.faults import RunawayError, TroubleError
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.records import Cause, Frame, LogEntry, Reaction, record

Selector = Callable[..., tuple[tuple[Clause, Thing | None], ...]]
Counted = TypeVar("Counted", bound=Sized)
by_order = attrgetter("order")

Part = int | str
"""What can change: a field, by its slot; which things of a kind exist, by its name; or these."""
CAUSES, PRESENCE = -1, "what is in play"

PAUSED: Any = object()
"""What a routine returns in place of its result when play has stopped inside it."""


class Compiled(Protocol):
    """The compiled rules, as running code sees them."""

    program: Program
    declared: Mapping[str, tuple[Thing, ...]]
    has_secrets: bool
    fields_of: Callable[[ThingType | None], list[Field]]
    invariants: list[Clause]
    interactive: frozenset[str]
    survivors: dict[Part, int]
    presence_reads: frozenset[int] | None

    @property
    def concealable(self) -> tuple[str, ...]: ...
    def function(self, name: str) -> Callable[..., Any]: ...
    def selector(self, about: Clause | tuple[str, ...]) -> Selector | None: ...
    def is_present(self, state: State, thing: Thing) -> bool: ...
    def watchers(self, checkpoint: str | None) -> tuple[Clause, ...]: ...
    def presence_tests(self, thing: Thing) -> tuple[str, ...]: ...


class State:
    __slots__ = (
        "_unshared",
        "absent",
        "answers",
        "causes",
        "columns",
        "engine",
        "frames",
        "gone",
        "lately_run",
        "litter",
        "log",
        "made",
        "pending",
        "playing",
        "probe",
        "rosters",
        "scenario",
        "serial",
        "steps",
        "triggered",
        "unwinding",
        "valid",
        "winners",
    )

    def __init__(
        self,
        engine: Compiled,
        scenario: str,
        columns: list[dict[Any, Any]],
        absent: frozenset[Thing],
    ) -> None:
        self.engine = engine
        self.scenario = scenario
        self.columns = list(columns)
        self.made: tuple[Thing, ...] = ()
        self.gone: frozenset[Thing] = frozenset()
        self.triggered: frozenset[Reaction] = frozenset()
        self.causes: tuple[Cause, ...] = ()
        self.frames: tuple[Frame, ...] = ()
        self.pending: Any = None
        self.winners: tuple[Thing, ...] | None = None
        # The rest is no part of the position.
        self.log: LogEntry | None = None
        self.probe: Probe[State] | None = None
        self.serial = self.litter = 0
        self.steps = limits.STEPS
        self.rosters: dict[str, tuple[Thing, ...]] = {}
        self.absent = absent
        """Things out of play, if the rules say when that is simply enough to keep track."""
        self.playing: dict[Any, Any] = {}
        self.forget()
        self._unshared: set[int] = set()
        self.unwinding: list[Frame] = []
        self.lately_run: dict[str, int] = {}

    def copy(self) -> State:
        twin = State.__new__(State)
        twin.engine, twin.scenario, twin.columns = self.engine, self.scenario, self.columns.copy()
        twin.made, twin.gone, twin.triggered = self.made, self.gone, self.triggered
        twin.causes, twin.frames, twin.pending = self.causes, self.frames, self.pending
        twin.winners, twin.log, twin.serial = self.winners, self.log, self.serial
        twin.litter, twin.steps, twin.rosters = self.litter, self.steps, self.rosters
        twin.probe, twin.absent, twin.playing = self.probe, self.absent, self.playing
        twin.answers, twin.valid = self.answers.copy(), self.valid
        twin._unshared, twin.unwinding, twin.lately_run = set(), [], {}
        self._unshared.clear()
        return twin

    def read(self, field: Field, thing: Thing | None) -> Any:
        return self.columns[field.slot].get(thing, field.default)

    def part(self, part: Part) -> object:
        if isinstance(part, str):
            return self.made, self.gone, self.absent
        return self.causes if part == CAUSES else self.columns[part]

    def write(self, field: Field, thing: Any, value: Any) -> None:
        if field.listing:
            holder = self.columns[field.slot].get(thing, field.default)
            if value is not holder and thing not in self.gone:
                if holder is not None:
                    self.unlist(field, thing)
                self.enlist(field.listing, thing, value)
        elif field.listed:
            present = self.read(field, thing)
            if len(value) != len(present) or set(value) != set(present):
                cause = f"`{field.name}` can be rearranged, but this adds or drops something"
                hint = f"To move something, set its `{field.listed.name}`."
                raise TroubleError("Not a rearrangement", cause, hint=hint)
        self.store(field, thing, value)

    def store(self, field: Field, thing: Thing | None, value: Any) -> None:
        """The one place where a field changes."""
        slot, engine = field.slot, self.engine
        if value is (column := self.columns[slot]).get(thing, field.default):
            return
        if slot not in self._unshared:
            column = self.columns[slot] = column.copy()
            self.steps -= len(column) >> 6
            self._unshared.add(slot)
        if type(value) is tuple:
            self.steps -= len(value) >> 3
        if value == field.default:
            column.pop(thing, None)
        else:
            column[thing] = value
        self.valid &= engine.survivors[slot]
        if engine.presence_reads and slot in engine.presence_reads and thing:
            self.note_presence(thing)

    def set_causes(self, causes: tuple[Cause, ...]) -> None:
        self.causes = causes
        self.valid &= self.engine.survivors[CAUSES]

    def enlist(self, listing: Field, thing: Thing, holder: Thing | None) -> None:
        if holder is not None:
            members = list(self.columns[listing.slot].get(holder, ()))
            self.steps -= len(members)
            if listing.stacked:
                members.append(thing)
            else:
                insort(members, thing, key=by_order)
            self.store(listing, holder, tuple(members))

    def unlist(self, field: Field, thing: Thing) -> None:
        if field.listing and (holder := self.read(field, thing)) is not None:
            members = self.charge(self.read(field.listing, holder))
            self.store(field.listing, holder, tuple([m for m in members if m is not thing]))

    def members(self, kind: str) -> tuple[Thing, ...]:
        """Declared things by name, then those made in play, oldest first."""
        if kind not in self.rosters:
            declared = self.engine.declared.get(kind, ())
            if self.gone:
                declared = tuple(t for t in self.charge(declared) if t not in self.gone)
            made = tuple(thing for thing in self.charge(self.made) if kind in thing.kinds)
            self.rosters[kind] = declared + made
        return self.rosters[kind]

    def note_made_or_unmade(self, thing: Thing) -> None:
        self.rosters, self.playing = {}, {}
        for part in (PRESENCE, *thing.kinds):
            self.valid &= self.engine.survivors[part]

    def note_presence(self, thing: Thing) -> None:
        if self.engine.presence_reads is None:
            return
        is_absent = thing in self.gone or not self.engine.is_present(self, thing)
        if is_absent != (thing in self.absent):
            self.steps -= len(self.absent) >> 5
            self.absent, self.playing = self.absent ^ {thing}, {}
            self.valid &= self.engine.survivors[PRESENCE]

    def remembered(self, number: int) -> dict[Any, Any]:
        """Answers that still hold. Copies share them until one of the two changes."""
        if not self.valid & (1 << number):
            self.answers[number] = {}
            self.valid |= 1 << number
        return self.answers[number]

    def share_answers(self, questions: int) -> None:
        """What any copy then learns, before it differs from this state, the others know too."""
        if len(self.answers) < questions:
            for number in range(1, questions + 1):
                self.remembered(number)

    def forget(self) -> None:
        self.answers: dict[int, dict[Any, Any]] = {}
        self.valid = 0

    def start_over(self) -> None:
        """After the columns have been rewritten wholesale."""
        self.forget()
        self.playing = {}
        if self.engine.presence_reads is not None:
            things, steps = self.members("Thing"), self.steps
            tested = (thing for thing in things if self.engine.presence_tests(thing))
            self.steps = limits.STEPS
            self.absent = self.gone | {t for t in tested if not self.engine.is_present(self, t)}
            self.steps = steps

    def charge(self, items: Counted, each: int = 1) -> Counted:
        """Spend a step, or several, for each item."""
        self.steps -= len(items) * each
        if self.steps < 0:
            self.overrun(0)
        return items

    def search(self, items: Counted) -> Counted:
        """Looking through a list costs far less an item than running a rule on it."""
        self.steps -= len(items) >> 3
        if self.steps < 0:
            self.overrun(0)
        return items

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            self.overrun(0)

    def overrun(self, depth: int) -> None:
        if depth > limits.CALL_DEPTH:
            cause = f"calls and events may nest {limits.CALL_DEPTH} deep"
            raise RunawayError("These rules call each other without end", cause)
        cause = f"the limit is {limits.STEPS:,} steps between one real decision and the next"
        raise RunawayError("These rules run on without end", cause)

    def suspend(self, routine: str, point: int, variables: tuple[Any, ...], depth: int) -> Any:
        self.unwinding.append(record(Frame, (routine, point, variables, depth)))
        return PAUSED

"""One position of a game.

Changing fields are kept as one mapping per field, holding only what differs from the default.
A copy shares those mappings until it writes to them, so copying costs next to nothing.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from chitlang.dsl import limits
from chitlang.dsl.program import Clause, Program
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.types import ThingType
from chitlang.dsl.values import Number, Value
from chitlang.interpreter.runtime.allowance import Allowance
from chitlang.interpreter.runtime.bulk import LIGHT, bulk_of_all
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.records import Cause, Footprint, Frame, LogEntry, Reaction, record

Selector = Callable[..., tuple[tuple[Clause, Thing | None], ...]]
Owned = TypeVar("Owned", dict[Any, Any], set[Thing])
by_order = attrgetter("order")

Part = int | str
"""What can change: a field, by its slot; which things of a kind exist, by its name; or these."""
CAUSES, PRESENCE = -1, "what is in play"
PLAY = "where play stands"
"""What only examples can read. No answer that rests on it is remembered."""
_MADE, _GONE, _ABSENT = -2, -3, -4
"""Like the slots of fields, for the other parts that are copied when they are first written."""
_FEW_MADE = 1_000
_NO_FOOTPRINT, _NO_PARTS = Footprint(), frozenset[Part]()

PAUSED: Any = object()
"""What a routine returns in place of its result when play has stopped inside it."""


class Compiled(Protocol):
    """The compiled rules, as running code sees them."""

    program: Program
    declared: Mapping[str, tuple[Thing, ...]]
    order_of: Callable[[Thing], Any]
    has_secrets: bool
    keeps_secrets: bool
    secret_fields: list[Field]
    fields_of: Callable[[ThingType | None], list[Field]]
    figures_of: Callable[[ThingType], tuple[int, ...]]
    links_of: Callable[[ThingType], tuple[Field, ...]]
    decisive_in: Callable[[str], tuple[Thing, ...]]
    telling_points: Callable[[str], tuple[int, ...]]
    ending: dict[str, list[Field]]
    invariants: list[Clause]
    interactive: frozenset[str]
    survivors: dict[Part, int]
    presence_reads: frozenset[int] | None

    @property
    def sequences(self) -> tuple[str, ...]: ...
    @property
    def concealable(self) -> tuple[str, ...]: ...
    @property
    def private_slots(self) -> frozenset[int]: ...
    @property
    def mentioning_fields(self) -> tuple[Field, ...]: ...
    def function(self, name: str) -> Callable[..., Any]: ...
    def selector(self, about: Clause | tuple[str, ...]) -> Selector | None: ...
    def is_present(self, state: State, thing: Thing) -> bool: ...
    def watchers(self, checkpoint: str | None) -> tuple[Clause, ...]: ...
    def presence_tests(self, thing: Thing) -> tuple[str, ...]: ...


def _frugal_below() -> int:
    return limits.STEPS - limits.STEPS // 5


class Answers(dict[Any, Any]):
    """To one question. The memo holds them weakly, which a plain dict does not allow."""

    __slots__ = ("__weakref__", "room")
    room: int


class State(Allowance):
    __slots__ = (
        "_copied",
        "_made_kinds",
        "_relisted",
        "_unshared",
        "absent",
        "answers",
        "causes",
        "columns",
        "confided",
        "engine",
        "footprint",
        "frames",
        "frugal_below",
        "gone",
        "is_frugal",
        "lately_run",
        "litter",
        "log",
        "made",
        "pauses",
        "payoffs",
        "pending",
        "players",
        "playing",
        "probe",
        "rosters",
        "scenario",
        "serial",
        "spent_on_lists",
        "triggered",
        "unwinding",
        "valid",
        "winners",
        "work",
    )

    def __init__(
        self, engine: Compiled, scenario: str, columns: list[dict[Any, Any]], absent: set[Thing]
    ) -> None:
        self.engine = engine
        self.scenario = scenario
        self.columns = list(columns)
        self.made: dict[Thing, None] = {}
        self.gone: set[Thing] = set()
        self.triggered: frozenset[Reaction] = frozenset()
        self.causes: tuple[Cause, ...] = ()
        self.frames: tuple[Frame, ...] = ()
        self.pending: Any = None
        self.winners: tuple[Thing, ...] | None = None
        self.payoffs: tuple[Number, ...] = ()
        """Only where the rules state them."""
        # The rest is no part of the position.
        self.log: LogEntry | None = None
        self.probe: Probe[State] | None = None
        self.serial = self.litter = 0
        self.steps, self.footprint = limits.STEPS, _NO_FOOTPRINT
        self.is_frugal, self.frugal_below = False, _frugal_below()
        self.work = self.pauses = 0
        """Steps and pauses since the game began."""
        self.players: tuple[Thing, ...] = ()
        self.rosters: dict[str, tuple[Thing, ...]] = {}
        self.absent = absent
        """Things out of play, if the rules say when that is simply enough to keep track."""
        self.playing: dict[Any, Any] = {}
        self._made_kinds = frozenset[str]()
        self._relisted: frozenset[Part] = _NO_PARTS
        """The kinds whose members have changed since the last real decision, and PRESENCE."""
        self.forget()
        self.spent_on_lists = self._copied = 0
        self._unshared: set[int] = set()
        self.unwinding: list[Frame] = []
        self.lately_run: dict[str, int] = {}
        self.confided: set[tuple[Field, Thing | None]] = set()
        """The private fields that rules have set in this copy, and not since reset."""

    @property
    def ending(self) -> tuple[tuple[Thing, ...] | None, tuple[Number, ...]]:
        return self.winners, self.payoffs

    def copy(self) -> State:
        twin = State.__new__(State)
        twin.engine, twin.scenario, twin.columns = self.engine, self.scenario, self.columns.copy()
        twin.made, twin.gone, twin.triggered = self.made, self.gone, self.triggered
        twin.causes, twin.frames, twin.pending = self.causes, self.frames, self.pending
        twin.winners, twin.log, twin.serial = self.winners, self.log, self.serial
        twin.payoffs = self.payoffs
        twin.litter, twin.steps, twin.rosters = self.litter, self.steps, self.rosters
        twin.probe, twin.absent, twin.playing = self.probe, self.absent, self.playing
        twin.work, twin.pauses, twin.footprint = self.work, self.pauses, self.footprint
        twin.answers, twin.valid = self.answers.copy(), self.valid
        twin.is_frugal, twin.frugal_below = self.is_frugal, self.frugal_below
        if self.is_frugal:
            twin.answers = {number: Answers(each) for number, each in self.answers.items()}
        twin.spent_on_lists, twin._copied = 0, self._copied
        twin._relisted, twin._made_kinds = self._relisted, self._made_kinds
        if self._relisted:
            # Each pays for its own lists, so it must not be spared them by the other's answers.
            twin.rosters, twin.playing = self.rosters.copy(), self.playing.copy()
            for part in () if self.is_frugal else self._relisted:
                twin.valid &= self.engine.survivors[part]
        twin.players, twin._unshared, twin.unwinding, twin.lately_run = self.players, set(), [], {}
        twin.confided = set()
        self._unshared.clear()
        return twin

    def scratch(self) -> State:
        """A copy to put questions to. What the game has spent is none of their concern."""
        twin = self.copy()
        twin.steps = limits.STEPS
        return twin

    def trying(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """What a function gives, with none of the changes that it makes."""
        return function(self.scratch(), *arguments)

    def read(self, field: Field, thing: Thing | None) -> Any:
        return self.columns[field.slot].get(thing, field.default)

    def holders(self, field: Field) -> tuple[Any, ...]:
        """Those for which it is not at its default."""
        return tuple(self.columns[field.slot])

    def part(self, part: Part) -> object:
        if isinstance(part, str):
            return self.made, self.gone, self.absent
        return self.causes if part == CAUSES else self.columns[part]

    def write(self, field: Field, thing: Any, value: Any, is_reset: bool) -> None:
        if field.listing:
            holder = self.read(field, thing)
            if value is not holder and thing not in self.gone:
                if holder is not None:
                    self.unlist(field, thing)
                self.enlist(field.listing, thing, value)
        elif field.listed:
            present = self.search(self.read(field, thing))
            if not len(present) == len(value) == len({*value}) == len({*value, *present}):
                cause = f"`{field.name}` can be rearranged, but this adds or drops something"
                hint = f"To move something, set its `{field.listed.name}`."
                raise TroubleError("Not a rearrangement", cause, hint=hint)
        if self.engine.keeps_secrets:
            self.confide(field, thing, is_reset)
        self.store(field, thing, value)

    def confide(self, field: Field, thing: Any, is_reset: bool) -> None:
        if field.slot in self.engine.private_slots and not field.listed:
            (self.confided.discard if is_reset else self.confided.add)((field, thing))

    def store(self, field: Field, thing: Thing | None, value: Value) -> None:
        """The one place where a field changes."""
        slot, engine = field.slot, self.engine
        old = self.columns[slot].get(thing, field.default)
        if (value == old) if type(value) in LIGHT else self._is_kept(value, old):
            return
        if slot not in self._unshared:
            self.columns[slot] = self._own(slot, self.columns[slot])
        if value == field.default:
            self.columns[slot].pop(thing, None)
        else:
            self.columns[slot][thing] = value
        self.valid &= engine.survivors[slot]
        if engine.presence_reads and slot in engine.presence_reads and thing:
            self.note_presence(thing)

    def _is_kept(self, value: Value, old: Value) -> bool:
        """Whether it is the very same object would depend on what was remembered."""
        if type(value) is not tuple:
            return False
        if type(old) is not tuple or len(value) != len(old):
            self.steps -= len(value) >> 3
            return False
        self.spend(bulk_of_all(value) >> 3)
        return value == old and LIGHT.issuperset(map(type, value))

    def _own(self, slot: int, shared: Owned) -> Owned:
        """Only the first copy after each choice is charged: tools make copies of their own."""
        self._unshared.add(slot)
        if not self._copied & (bit := 1 << (slot - _ABSENT)):
            self._copied |= bit
            self.steps -= len(shared) >> 5
            self.work += len(shared) >> 1  # It is quick, but fills memory that is due a measure.
        return shared.copy()

    def set_causes(self, causes: tuple[Cause, ...]) -> None:
        self.causes = causes
        self.valid &= self.engine.survivors[CAUSES]

    def enlist(self, listing: Field, thing: Thing, holder: Thing | None) -> None:
        if holder is not None:
            members = list(self.read(listing, holder))
            if listing.stacked:
                members.append(thing)
            else:
                insort(members, thing, key=self.engine.order_of)
            self.store(listing, holder, tuple(members))

    def unlist(self, field: Field, thing: Thing) -> None:
        if field.listing and (holder := self.read(field, thing)) is not None:
            members = self.search(self.read(field.listing, holder))
            self.store(field.listing, holder, tuple([m for m in members if m is not thing]))

    # Which things there are

    def members(self, kind: str) -> tuple[Thing, ...]:
        """Declared things by name, then those made in play, oldest first. Nothing is charged."""
        if kind == "Player":
            return self.players
        if (found := self.rosters.get(kind)) is None:
            found = self.engine.declared.get(kind, ())
            if self.gone:
                found = tuple([thing for thing in found if thing not in self.gone])
            if kind in self._made_kinds:
                found += tuple([thing for thing in self.made if kind in thing.kinds])
            if kind not in self._relisted:
                self.rosters[kind] = found
        return found

    def roster(self, kind: str) -> tuple[Thing, ...]:
        """The members, for running rules."""
        if (found := self.rosters.get(kind)) is None:
            found = self.rosters[kind] = self.members(kind)
            if kind != "Player":
                self.pay_for_listing(kind, len(self.made) + len(self.engine.declared.get(kind, ())))
        return found

    def pay_for_listing(self, part: Part, things: int) -> None:
        """A list of things is free until it changes, since till then any copy may have made it."""
        if part in self._relisted:
            self.spent_on_lists += things >> 2
            self.spend(things >> 2)

    def _relist(self, kinds: frozenset[str] = frozenset()) -> None:
        if not self._relisted:
            self.rosters = self.rosters.copy()
        self.playing, parts = {}, (PRESENCE, *kinds)
        for kind in kinds:
            self.rosters.pop(kind, None)
        for part in parts:
            self.valid &= self.engine.survivors[part]
        if not self._relisted.issuperset(parts):
            self._relisted = self.search(self._relisted).union(parts)

    def add(self, thing: Thing) -> None:
        self._own_made()[thing] = None
        self.serial = thing.serial
        self.players += (thing,) * ("Player" in thing.kinds)
        if not thing.kinds <= self._made_kinds:
            self._made_kinds = self.search(self._made_kinds) | thing.kinds
        self._relist(thing.kinds)

    def remove(self, thing: Thing) -> None:
        if _GONE not in self._unshared:
            self.gone = self._own(_GONE, self.gone)
        self.gone.add(thing)
        if thing.serial:
            del self._own_made()[thing]
            self.litter += 1
        self._relist(thing.kinds)

    def rename(self, new_for_old: Mapping[Thing, Thing]) -> None:
        """Things made in play give way to copies of themselves."""
        self.made = dict.fromkeys(new_for_old.get(thing, thing) for thing in self.made)
        self.players = tuple(new_for_old.get(thing, thing) for thing in self.players)
        self.gone = {new_for_old.get(thing, thing) for thing in self.gone}
        self.absent = {new_for_old.get(thing, thing) for thing in self.absent}
        self.rosters, self.playing = {}, {}

    def _own_made(self) -> dict[Thing, None]:
        if _MADE not in self._unshared:
            self.made = self._own(_MADE, self.made)
        return self.made

    def note_presence(self, thing: Thing) -> None:
        if self.engine.presence_reads is None:
            return
        is_absent = thing in self.gone or not self.engine.is_present(self, thing)
        if is_absent != (thing in self.absent):
            if _ABSENT not in self._unshared:
                self.absent = self._own(_ABSENT, self.absent)
            self.absent ^= {thing}
            self._relist()

    # What is remembered

    def remembered(self, number: int) -> Answers:
        """Answers that still hold. Copies share them until one of the two changes."""
        if not self.valid & (1 << number):
            self.answers[number] = Answers()
            self.valid |= 1 << number
        return self.answers[number]

    def share_answers(self, questions: int) -> None:
        """What any copy then learns, before it differs from this state, the others know too."""
        if len(self.answers) < questions:
            for number in range(1, questions + 1):
                self.remembered(number)

    def forget(self) -> None:
        self.answers: dict[int, Answers] = {}
        self.valid = 0

    def let_go(self) -> None:
        """Free the remembered answers, unless that would change what is charged."""
        if not self.is_frugal:
            self.forget()

    def turn_frugal(self) -> None:
        """Until the next real decision. What may have gone on repeats so far is given back."""
        self.forget()
        refund = limits.STEPS - self.frugal_below
        self.steps, self.work = self.steps + refund, self.work + refund
        self.is_frugal, self.frugal_below = True, -limits.NUMBER

    def await_choice(self, is_forced: bool) -> None:
        """The game will keep this state, and play on in a copy."""
        self._unshared.clear()
        self._copied = 0
        if is_forced:
            kept = sum(map(len, self.answers.values())) if self.is_frugal else 0
            self.spend((kept >> 4) + len(self._relisted))
            return
        if self.is_frugal:
            self.forget()
            self.is_frugal, self.frugal_below = False, _frugal_below()
        self._relisted = _NO_PARTS
        if len(self.made) > _FEW_MADE:
            self._relist(self._made_kinds)  # Too many to list for nothing.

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

    def suspend(
        self,
        routine: str,
        point: int,
        variables: tuple[Any, ...],
        depth: int,
        spare: tuple[Any, ...] = (),
    ) -> Any:
        self.unwinding.append(record(Frame, (routine, point, variables, depth, spare)))
        return PAUSED

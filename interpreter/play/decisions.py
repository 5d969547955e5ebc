"""What a paused game offers its caller: a decision or a chance."""

from collections.abc import Collection
from fractions import Fraction

from attrs import field, frozen

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Number, Value, key, keys, numbered, plain_id
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.runtime.lots import options_as_seen
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import phrase
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.runtime.walking import things_in

_MOST_LISTED = 12


class IllegalChoiceError(ChitError):
    def __init__(self, given: str, legal: list[str]) -> None:
        super().__init__(given, legal)
        self.given, self.legal = given, legal

    def __str__(self) -> str:
        if not self.legal:
            return f"`{self.given}` cannot be chosen: the game is over."
        listed = ", ".join(self.legal[:_MOST_LISTED]) + ", ..." * (len(self.legal) > _MOST_LISTED)
        return f"`{self.given}` is not possible here. These are: {listed}"


class _Wording:
    """Ids and words for one decision. They are worked out only when they are asked for."""

    __slots__ = ("_by_option", "_ids", "_labels", "_scratch", "asking", "groups", "hidden", "state")

    def __init__(self, state: State) -> None:
        self.state = state
        self.asking: Asking = state.pending
        self.groups = self.asking.groups
        self.hidden: Collection[Value] = ()
        """The subjects that mention something which the player cannot see."""
        self._labels: dict[tuple[int, int], str] = {}
        self._scratch: tuple[State, Viewpoint] | None = None
        self._ids: dict[str, tuple[Group, Value]] | None = None
        self._by_option: dict[tuple[int, int], str] | None = None
        if state.engine.has_secrets:
            with self.running() as state:
                hides = self.viewpoint.hides
                groups = (group for group in self.groups if hides(group.subjects))
                self.hidden = {each for g in groups for each in g.subjects if hides(each)}
                if (is_named := _is_in_name_order(state)) or self.hidden:
                    self.groups = options_as_seen(
                        state, self.viewpoint, self.asking, is_named
                    ).groups

    def running(self) -> Blaming:
        if not self._scratch:
            self._scratch = (state := self.state.copy()), Viewpoint(state, self.asking.player)
            state.steps = limits.STEPS
        self._scratch[0].top_up()
        return Blaming(self._scratch[0])

    @property
    def viewpoint(self) -> Viewpoint:
        """Only while running."""
        assert self._scratch
        return self._scratch[1]

    @property
    def ids(self) -> dict[str, tuple[Group, Value]]:
        if self._ids is None:
            options = [(group, subject) for group in self.groups for subject in group.subjects]
            stems = (stem(group, each, each in self.hidden) for group, each in options)
            self._ids = dict(zip(numbered(stems), options, strict=True))
        return self._ids

    def id_of(self, group: Group, subject: Value) -> str:
        """A thing in plain sight, in the first group, has no rival for its id."""
        if type(subject) is Thing and group is self.groups[0] and not self.hidden:
            return f"{group.name}:{subject.name}" if group.name else subject.name
        if self._by_option is None:
            self._by_option = {(id(g), id(s)): id_ for id_, (g, s) in self.ids.items()}
        return self._by_option[id(group), id(subject)]

    def label(self, group: Group, subject: Value) -> str:
        """Kept, since all of them share one allowance of steps."""
        if (place := (id(group.label), id(subject))) not in self._labels:
            with self.running() as state:
                self._labels[place] = group.label_for(state, self.viewpoint, subject)
        return self._labels[place]


def _is_in_name_order(state: State) -> bool:
    """The list is followed down through each procedure that hands it on, as to a picker."""
    engine, given = engine_of(state), frozenset[int]()
    for frame in state.frames:
        is_routine = frame.routine in engine.routines
        given = (
            engine.in_name_order(frame.routine, engine.pause_at(frame), given)
            if is_routine
            else frozenset()
        )
    return bool(given)


def stem(group: Group, subject: Value, is_hidden: bool) -> str:
    """An option's id, unless an earlier option has the same."""
    if group.name and subject is None:
        return group.name
    name = "hidden" if is_hidden else plain_id(subject)
    return f"{group.name}:{name}" if group.name else name


class Option:
    """One answer to a decision. Its id is the same in every process, and is what a save keeps."""

    __slots__ = ("_group", "_subject", "_wording")

    def __init__(self, wording: _Wording, group: Group, subject: Value) -> None:
        self._wording, self._group, self._subject = wording, group, subject

    @property
    def id(self) -> str:
        return self._wording.id_of(self._group, self._subject)

    @property
    def label(self) -> str:
        return self._wording.label(self._group, self._subject)

    @property
    def player(self) -> int:
        return seat(self._wording.asking.player)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Option) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"Option({self.id!r})"


class Decision:
    """One player must choose."""

    __slots__ = ("_wording", "options")

    def __init__(self, state: State) -> None:
        self._wording = wording = _Wording(state)
        self.options = tuple(
            [Option(wording, g, subject) for g in wording.groups for subject in g.subjects]
        )

    @property
    def player(self) -> int:
        return seat(self._wording.asking.player)

    @property
    def secret(self) -> bool:
        return self._wording.asking.is_secret

    @property
    def prompt(self) -> str:
        with self._wording.running():
            return self._wording.viewpoint.text(self._wording.asking.prompt)

    @property
    def mentions(self) -> list[Thing]:
        """The things that the prompt names. The player may not see them all."""
        return things_in(self._wording.asking.prompt)

    @property
    def default(self) -> Option | None:
        return next((o for o in self.options if key(o._subject) in keys(o._group.defaults)), None)

    def appeals(self) -> list[Number]:
        """How much the game's goals prefer each option. Goals can read secrets: see `imagine`."""
        with Blaming(self._wording.state.scratch()) as state:
            return [
                appeal(state, 0, each._subject) if (appeal := each._group.appeal) else 0
                for each in self.options
            ]

    @property
    def has_goals(self) -> bool:
        return any(group.appeal for group in self._wording.asking.groups)

    def option_numbered(self, number: int) -> Option | None:
        """If it asks how many, and that is one of the answers. There is none for 0."""
        numbers = {self.subject_of(option): option for option in self.options}
        return numbers.get(number) if number and all(type(n) is int for n in numbers) else None

    def subject_of(self, option: Option) -> Value:
        """The value that an option stands for. It may be a thing that the player cannot see."""
        return option._subject

    def parts_of(self, option: Option) -> tuple[str, Value]:
        """The name of its group, and its subject."""
        return option._group.name, option._subject

    def option_for(self, group: str, subject: Value) -> Option:
        """The subject is the very one that the rules offered."""
        return next(o for o in self.options if o._subject is subject and o._group.name == group)

    def answer(self, chosen: Option | str) -> tuple[str, Value]:
        """Its id, and what the paused rule receives. An option of another decision goes by id."""
        wording = self._wording
        if isinstance(chosen, Option) and chosen._wording is wording:
            id_, group, subject = chosen.id, chosen._group, chosen._subject
        elif (id_ := chosen if isinstance(chosen, str) else chosen.id) in wording.ids:
            group, subject = wording.ids[id_]
        else:
            raise IllegalChoiceError(id_, list(wording.ids))
        return id_, wording.asking.answer(group, subject)

    def __repr__(self) -> str:
        return f"Decision(player={self.player}, prompt={self.prompt!r}, options={self.options})"


def ids_by_place(state: State) -> list[str]:
    """In the order in which the rules gave the options, which is not always that of a decision."""
    decision = Decision(state)
    ids = {
        (name, id(subject)): o.id
        for o in decision.options
        for name, subject in [decision.parts_of(o)]
    }
    return [ids[group.name, id(each)] for group in state.pending.groups for each in group.subjects]


@frozen
class Outcome:
    id: str
    label: str
    odds: Fraction


@frozen
class Chance:
    prompt: str
    outcomes: tuple[Outcome, ...] = field(repr=False)
    is_blind: bool = False
    """Its outcomes name things that some player cannot see, so they must not be listed."""


def outcome_named(rolling: Rolling, outcome_id: str) -> Value:
    if outcome_id not in (ids := rolling.ids):
        raise IllegalChoiceError(outcome_id, ids)
    return rolling.outcomes[ids.index(outcome_id)]


def chance_at(state: State) -> Chance:
    rolling: Rolling = state.pending
    ways = sum(rolling.weights)
    with Blaming(state.scratch()) as scratch:
        outcomes = tuple(
            Outcome(id_, str(phrase(scratch, 0, each)), Fraction(weight, ways))
            for id_, each, weight in zip(
                rolling.ids, rolling.outcomes, rolling.weights, strict=True
            )
        )
        onlooker = Viewpoint(scratch, None)
        return Chance(onlooker.text(rolling.reason), outcomes, onlooker.hides(rolling.outcomes))

"""What a paused game offers its caller: a decision or a chance."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import field, frozen

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.interpreter.blame import Blaming
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.position import things_in
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import as_seen, can_see, phrase, plain_id
from chitlang.interpreter.runtime.things import seat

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


class Option:
    """One answer to a decision. Its id is the same in every process, and is what a save keeps."""

    __slots__ = ("_describe", "_group", "_subject", "id")

    def __init__(
        self, id_: str, group: Group, subject: Any, describe: Callable[[Group, Any], str]
    ) -> None:
        self.id, self._group, self._subject, self._describe = id_, group, subject, describe

    @property
    def label(self) -> str:
        return self._describe(self._group, self._subject)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Option) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"Option({self.id!r})"


class Decision:
    """One player must choose. Words are worked out only when they are asked for."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._asking: Asking = state.pending
        self.player = seat(self._asking.player)
        self.secret = self._asking.is_secret
        self._by_id: dict[str, Option] = {}
        for group in self._asking.groups:
            for subject in group.subjects:
                id_ = stem = self._id(group, subject)
                repeats = 1
                while id_ in self._by_id:
                    id_ = f"{stem}~{(repeats := repeats + 1)}"
                self._by_id[id_] = Option(id_, group, subject, self._label)
        self.options = tuple(self._by_id.values())

    @cached_property
    def _scratch(self) -> State:
        return self._state.copy()

    def _running(self) -> Blaming:
        self._scratch.steps = limits.STEPS
        return Blaming(self._scratch)

    def _id(self, group: Group, subject: Any) -> str:
        if group.name and subject is None:
            return group.name
        name = plain_id(subject)
        if self._state.code.has_secrets:
            with self._running() as state:
                things = [subject] if isinstance(subject, Thing) else things_in(subject)
                if not all(can_see(state, self._asking.player, thing) for thing in things):
                    name = "hidden"
        return f"{group.name}:{name}" if group.name else name

    def _label(self, group: Group, subject: Any) -> str:
        with self._running() as state:
            label = group.label(state, 0, subject) if callable(group.label) else group.label
            return as_seen(state, self._asking.player, label or phrase(state, 0, subject))

    @property
    def prompt(self) -> str:
        with self._running() as state:
            return as_seen(state, self._asking.player, self._asking.prompt)

    @property
    def default(self) -> Option | None:
        return next((o for o in self.options if o._subject in o._group.defaults), None)

    def subject_of(self, option: Option) -> Any:
        """The value that an option stands for. It may be a thing that the player cannot see."""
        return option._subject

    def answer(self, option_id: str) -> Any:
        """What the paused rule receives."""
        if option_id not in self._by_id:
            raise IllegalChoiceError(option_id, list(self._by_id))
        option = self._by_id[option_id]
        return self._asking.answer(option._group, option._subject)

    def __repr__(self) -> str:
        return f"Decision(player={self.player}, prompt={self.prompt!r}, options={self.options})"


@frozen
class Outcome:
    id: str
    label: str
    odds: Fraction


@frozen
class Chance:
    prompt: str
    outcomes: tuple[Outcome, ...] = field(repr=False)


def outcome_named(rolling: Rolling, outcome_id: str) -> Any:
    by_id = {plain_id(outcome): outcome for outcome in rolling.outcomes}
    if outcome_id not in by_id:
        raise IllegalChoiceError(outcome_id, list(by_id))
    return by_id[outcome_id]


def chance_at(state: State) -> Chance:
    rolling: Rolling = state.pending
    with Blaming(state.copy()) as scratch:
        outcomes = (
            Outcome(
                plain_id(each), str(phrase(scratch, 0, each)), Fraction(n, sum(rolling.weights))
            )
            for each, n in zip(rolling.outcomes, rolling.weights, strict=True)
        )
        return Chance(as_seen(scratch, None, rolling.reason), tuple(outcomes))

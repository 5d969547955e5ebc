"""What a paused game offers its caller: a decision or a chance."""

from collections import Counter
from fractions import Fraction
from typing import Any

from attrs import field, frozen

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Number, plain_id
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import as_seen, can_see, phrase
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.runtime.walking import things_in

_MOST_LISTED = 12
_HIDDEN = "hidden"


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

    __slots__ = ("_by_option", "_ids", "_scratch", "asking", "state")

    def __init__(self, state: State) -> None:
        self.state = state
        self.asking: Asking = state.pending
        self._scratch: State | None = None
        self._ids: dict[str, tuple[Group, Any]] | None = None
        self._by_option: dict[tuple[int, int], str] | None = None

    def running(self) -> Blaming:
        self._scratch = self._scratch or self.state.copy()
        self._scratch.steps = limits.STEPS
        return Blaming(self._scratch)

    def _hides(self, state: State, subject: Any) -> bool:
        things = [subject] if isinstance(subject, Thing) else things_in(subject)
        return not all(can_see(state, self.asking.player, thing) for thing in things)

    @property
    def ids(self) -> dict[str, tuple[Group, Any]]:
        if self._ids is None:
            found: dict[str, tuple[Group, Any]] = {}
            repeats: Counter[str] = Counter()
            for group in self.asking.groups:
                for subject in group.subjects:
                    id_ = stem = self._stem(group, subject)
                    while id_ in found:
                        repeats[stem] += 1
                        id_ = f"{stem}~{repeats[stem] + 1}"
                    found[id_] = group, subject
            self._ids = found
        return self._ids

    def _stem(self, group: Group, subject: Any) -> str:
        if group.name and subject is None:
            return group.name
        name = plain_id(subject)
        if self.state.engine.has_secrets:
            with self.running() as state:
                name = _HIDDEN if self._hides(state, subject) else name
        return f"{group.name}:{name}" if group.name else name

    def id_of(self, group: Group, subject: Any) -> str:
        """A thing in plain sight, in the first group, has no rival for its id."""
        if type(subject) is Thing and group is self.asking.groups[0]:
            if not (group.name or self.state.engine.has_secrets):
                return subject.name
            if not (stem := self._stem(group, subject)).endswith(_HIDDEN):
                return stem
        if self._by_option is None:
            self._by_option = {(id(g), id(s)): id_ for id_, (g, s) in self.ids.items()}
        return self._by_option[id(group), id(subject)]

    def label(self, group: Group, subject: Any) -> str:
        with self.running() as state:
            return group.label_for(state, self.asking.player, subject)


class Option:
    """One answer to a decision. Its id is the same in every process, and is what a save keeps."""

    __slots__ = ("_group", "_subject", "_wording")

    def __init__(self, wording: _Wording, group: Group, subject: Any) -> None:
        self._wording, self._group, self._subject = wording, group, subject

    @property
    def id(self) -> str:
        return self._wording.id_of(self._group, self._subject)

    @property
    def label(self) -> str:
        return self._wording.label(self._group, self._subject)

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
            [Option(wording, g, subject) for g in wording.asking.groups for subject in g.subjects]
        )

    @property
    def player(self) -> int:
        return seat(self._wording.asking.player)

    @property
    def secret(self) -> bool:
        return self._wording.asking.is_secret

    @property
    def prompt(self) -> str:
        with self._wording.running() as state:
            return as_seen(state, self._wording.asking.player, self._wording.asking.prompt)

    @property
    def default(self) -> Option | None:
        return next((o for o in self.options if o._subject in o._group.defaults), None)

    def appeals(self) -> list[Number]:
        """How much the game's goals prefer each option. Goals can read secrets: see `imagine`."""
        with self._wording.running() as state:
            return [
                appeal(state, 0, each._subject) if (appeal := each._group.appeal) else 0
                for each in self.options
            ]

    @property
    def has_goals(self) -> bool:
        return any(group.appeal for group in self._wording.asking.groups)

    def subject_of(self, option: Option) -> Any:
        """The value that an option stands for. It may be a thing that the player cannot see."""
        return option._subject

    def answer(self, chosen: Option | str) -> tuple[str, Any]:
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

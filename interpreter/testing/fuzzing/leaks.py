"""Plays two games that differ only in what one player cannot see, and compares what they are shown.

The two may part once the rules disclose the difference: by making something visible, by a
`revealed` fact, or by `reveal`. If they part before that, a secret has leaked.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from random import Random
from typing import Any

from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.source import Span
from chitlang.dsl.things import Thing
from chitlang.dsl.values import plain_id
from chitlang.interpreter.play.blame import paused_at
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError
from chitlang.interpreter.play.history import Moment, advance, by_hand
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_entries
from chitlang.interpreter.runtime.things import seat as seat_of
from chitlang.interpreter.runtime.walking import renamed
from chitlang.interpreter.secrecy.reshuffling import Lookalikes, swapped
from chitlang.interpreter.secrecy.sight import Sight
from chitlang.interpreter.testing.fuzzing.runs import Run

_ROUNDS = 8
_MOST_NAMED = 6
_MOST_UNSEEN_MOVES = 200
_HINT = (
    "It shows within a few moves of where the story ends. If players are meant to learn it, "
    "say so first with `reveal`, or let them see it."
)


def secrets_are_kept(run: Run, moment: Moment) -> Diagnostic | None:
    random, pending = run.random(), moment.state.pending
    # A fault in a game that never happened may come of the tampering, and is no finding.
    with suppress(FaultError, IllegalChoiceError):
        if isinstance(pending, Asking) and pending.is_secret and not pending.is_forced:
            others = set(range(run.setup.players)) - {seat_of(pending.player)}
            ids = [option.id for option in random.sample(Decision(moment.state).options, 2)]
            for seat in sorted(others):
                if leak := _Twins(run, moment.state, seat, random).after_choosing(*ids):
                    return leak
        if isinstance(pending, Asking) and moment.state.engine.has_secrets:
            return _Twins(run, moment.state, seat_of(pending.player), random).after_redealing()
    return None


def secret_dice_are_kept(run: Run, moment: Moment) -> Diagnostic | None:
    """An unlogged roll is a secret if the player is none the wiser just after it."""
    unlogged = [n for n, move in enumerate(moment.moves) if move.seat is None and move.is_secret]
    if not (unlogged and moment.previous):
        return None
    random, before = run.random(), moment.previous
    with suppress(FaultError, IllegalChoiceError):
        for move in moment.moves[: random.choice(unlogged)]:
            before = advance(before, move.id, by_hand)
        ids = map(plain_id, random.sample(before.state.pending.outcomes, 2))
        twins = _Twins(run, before.state, random.randrange(run.setup.players), random)
        return twins.after_choosing(*ids, lenient=True)
    return None


class _Witness(Probe[State]):
    """Keeps the position at each line of the log, since a thing may be shown only for a moment."""

    def __init__(self, knocked_out: frozenset[str]) -> None:
        super().__init__(None, knocked_out)
        self.glimpses: list[State] = []

    def logged(self, state: State) -> None:
        self.glimpses.append(state.copy())


class _Twins:
    def __init__(self, run: Run, state: State, seat: int, random: Random) -> None:
        self._seat, self._random, self._since = seat, random, state.log
        self._program = state.engine.program
        self._witnesses = [_Witness(run.probe.knocked_out) for _ in range(2)]
        self._worlds = [Moment(None, (), run.rules.engine.adopt(state, w)) for w in self._witnesses]
        self._new_for_old: dict[Thing, Thing] = {}
        self._secret: tuple[str, Sequence[Span]] = "", []

    def after_choosing(self, *ids: str, lenient: bool = False) -> Diagnostic | None:
        self._secret = (
            f"whether `{ids[0]}` or `{ids[1]}` came of this",
            paused_at(self._worlds[0].state),
        )
        self._advance(*ids)
        if lenient and (self._is_disclosed() or any(self._differences())):
            return None
        return self._follow()

    def after_redealing(self) -> Diagnostic | None:
        state = self._worlds[1].state
        dealt = Lookalikes(state, self._seat).dealt(self._random)
        self._new_for_old = {old: new for old, new in dealt.items() if old is not new}
        self._worlds[1] = Moment(None, (), swapped(state, self._new_for_old))
        names = sorted(thing.name for thing in self._new_for_old)
        self._secret = f"which is which of {', '.join(names[:_MOST_NAMED])}", []
        return self._follow() if self._new_for_old else None

    def _advance(self, *ids: str) -> None:
        self._worlds = [advance(w, id_, by_hand) for w, id_ in zip(self._worlds, ids, strict=True)]

    def _follow(self) -> Diagnostic | None:
        for _ in range(_ROUNDS):
            self._worlds = [self._past_unseen_moves(world) for world in self._worlds]
            one, other = (world.state for world in self._worlds)
            is_waiting = [self._is_anothers(state.pending) for state in (one, other)]
            # How long another player takes is not hidden, so a game that waits cannot be compared.
            if self._is_disclosed() or is_waiting[0] != is_waiting[1]:
                return None
            for what, span in self._differences():
                viewer = f"player {self._seat + 1}"
                label = Label(span, f"{what} depends on something that {viewer} cannot see")
                words, places = self._secret
                made = [Label(at, f"the secret is {words}") for at in places[:1]]
                hint = f"The secret is {words}. " * (not made) + _HINT
                return Diagnostic("A secret leaks", (label, *made), hint)
            if not one.pending or type(one.pending) is not type(other.pending):
                return None
            self._advance(*self._same_move(one, other))
        return None

    def _is_anothers(self, pending: Any) -> bool:
        return isinstance(pending, Asking) and seat_of(pending.player) != self._seat

    def _past_unseen_moves(self, world: Moment) -> Moment:
        for _ in range(_MOST_UNSEEN_MOVES):
            pending = world.state.pending
            if not (self._is_anothers(pending) and (pending.is_secret or pending.is_forced)):
                break
            world = advance(world, self._random.choice(Decision(world.state).options).id, by_hand)
        return world

    def _same_move(self, one: State, other: State) -> tuple[str, str]:
        if isinstance(one.pending, Rolling):
            outcome = self._random.choice(one.pending.outcomes)
            return plain_id(outcome), plain_id(renamed(outcome, self._new_for_old))
        decision = Decision(one)
        option = self._random.choice(decision.options)
        if not self._is_anothers(one.pending):
            return option.id, option.id
        subject = decision.subject_of(option)
        return option.id, option.id.replace(
            plain_id(subject), plain_id(renamed(subject, self._new_for_old))
        )

    def _is_disclosed(self) -> bool:
        ends = [world.state for world in self._worlds]
        lines = (line for end in ends for _, line in read_entries(end.log, self._seat, self._since))
        if any(line.site.reveals for line in lines):
            return True
        glimpses = [
            [*witness.glimpses, end] for witness, end in zip(self._witnesses, ends, strict=True)
        ]
        for witness in self._witnesses:
            witness.glimpses = []
        sights = [[Sight(state, self._seat) for state in each] for each in glimpses]
        if any(
            sight.sees(thing) for each in sights for sight in each for thing in self._new_for_old
        ):
            return True
        pairs = [*zip(*sights, strict=False), (sights[0][-1], sights[1][-1])]
        return any(one.secrets_shown() != other.secrets_shown() for one, other in pairs)

    def _differences(self) -> Iterator[tuple[str, Span]]:
        states = [world.state for world in self._worlds]
        logs = ([*read_entries(state.log, self._seat, self._since)][::-1] for state in states)
        for lines in zip_longest(*logs):
            if len({line and line[0] for line in lines}) > 1:
                yield "this line of the log", next(filter(None, lines))[1].site.span
        if _asked(states[0], self._seat) != _asked(states[1], self._seat):
            spans = [span for state in states for span in paused_at(state)]
            own = [span for span in spans if not self._program.is_library(span)]
            yield "what is asked here", (own or spans)[0]
        one, other = (_shown(Sight(state, self._seat)) for state in states)
        for name, _ in (key for key in [*one, *other] if one.get(key) != other.get(key)):
            yield f"`{name}`", self._declared(name)
        if states[0].winners != states[1].winners:
            yield "the result", self._program.scenarios[states[0].scenario].span

    def _declared(self, name: str) -> Span:
        fields = (field.span for field in self._program.fields if field.name == name)
        return (
            next(fields, None)
            or self._program.questions.get(name, self._program.questions["may_see"]).span
        )


def _asked(state: State, seat: int) -> object:
    if not (isinstance(state.pending, Asking) and seat_of(state.pending.player) == seat):
        return None
    decision = Decision(state)
    return decision.prompt, [(option.id, option.label) for option in decision.options]


def _shown(sight: Sight) -> dict[tuple[str, str], Any]:
    """Each field and question, by its name and the thing that it is about."""
    shown = {(name, ""): value for name, value in sight.variables().items()}
    for thing, described in sight.things().items():
        shown |= {(name, thing): value for name, value in described["fields"].items()}
        shown["title", thing] = described["title"]
    return shown | {(key.partition("(")[0], key): text for key, text in sight.appearance().items()}

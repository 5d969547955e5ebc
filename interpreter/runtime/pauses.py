"""The ways in which play stops: for a player, for chance, and for good."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from chitlang.dsl.program import Site
from chitlang.dsl.things import Thing
from chitlang.dsl.values import (
    Items,
    Number,
    Value,
    ids_of,
    keys,
    without_repeats,
)
from chitlang.interpreter.runtime.arithmetic import COST_OF_A_FRACTION, refuse_long
from chitlang.interpreter.runtime.bulk import bulk
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.records import record
from chitlang.interpreter.runtime.registry import Pause, builtin
from chitlang.interpreter.runtime.state import PAUSED, State
from chitlang.interpreter.runtime.text import log, phrase
from chitlang.interpreter.runtime.viewpoint import Viewpoint

Labeller = Callable[[State, int, Value], str] | str | None
Appeal = Callable[[State, int, Value], Number] | None
PASS = "pass"


class Group(NamedTuple):
    """Options that differ only in their subject."""

    name: str
    subjects: Items
    label: Labeller
    defaults: Items
    appeal: Appeal
    """How much the game's goals prefer each subject."""

    def label_for(self, state: State, viewpoint: Viewpoint, subject: Value) -> str:
        label = self.label(state, 0, subject) if callable(self.label) else self.label
        return viewpoint.text(label or phrase(state, 0, subject))


class Asking(NamedTuple):
    player: Thing
    is_secret: bool
    prompt: str
    groups: tuple[Group, ...]
    is_menu: bool = False

    @property
    def is_forced(self) -> bool:
        if len(self.groups[0].subjects) > 1:
            return False
        return sum(len(group.subjects) for group in self.groups) == 1

    def answer(self, group: Group, subject: Value) -> Value:
        return (group.name, subject) if self.is_menu else subject

    def option(self, answer: Value) -> tuple[Group, Value]:
        """The group and the subject of an answer other than passing."""
        name, subject = answer if self.is_menu and isinstance(answer, tuple) else ("", answer)
        return next(group for group in self.groups if group.name == name), subject


class Rolling(NamedTuple):
    site: Site
    reason: str
    """With no reason, the result is not logged."""
    outcomes: Items
    weights: tuple[int, ...]
    verb: str = ""
    is_lot: bool = False

    @property
    def ids(self) -> list[str]:
        return ids_of(self.outcomes)


class GameEndedError(Exception):
    """Unwinds every running routine."""


def _options(state: State, items: Items) -> Items:
    return without_repeats(state.compare(items))


def _ask(state: State, asking: Asking) -> Any:
    if not (asking.groups[0].subjects or any(group.subjects for group in asking.groups)):
        hint = "Test for this first, or let the player pass."
        raise TroubleError("A decision with no option", f"“{asking.prompt}”", hint=hint)
    state.pending = asking
    return PAUSED


@builtin("@pick", pauses=Pause.FOR_AN_ANSWER)
def pick(
    state: State,
    depth: int,
    player: Thing,
    secretly: bool,
    prompt: str,
    items: Items,
    label: Labeller,
    defaults: Items,
    appeal: Appeal,
    passing: str | None = None,
    appeal_of_passing: Appeal = None,
) -> Any:
    subjects = _options(state, items)
    groups: tuple[Group, ...] = (record(Group, ("", subjects, label, defaults, appeal)),)
    if passing is not None:
        groups += (Group(PASS, (None,), passing, defaults, appeal_of_passing),)
    return _ask(state, record(Asking, (player, secretly, prompt, groups, False)))


@builtin("@agree", pauses=Pause.FOR_AN_ANSWER)
def agree(
    state: State, depth: int, player: Thing, secretly: bool, prompt: str, appeal: Appeal
) -> Any:
    groups = Group("", (True,), None, (), appeal), Group("", (False,), None, (), None)
    return _ask(state, Asking(player, secretly, prompt, groups))


@builtin("@menu", pauses=Pause.FOR_AN_ANSWER)
def menu(state: State, depth: int, player: Thing, secretly: bool, prompt: str, *lines: Any) -> Any:
    groups = tuple(
        Group(name, _options(state, subjects), label, subjects[:1] if is_default else (), appeal)
        for name, is_default, subjects, label, appeal in lines
    )
    return _ask(state, Asking(player, secretly, prompt, groups, is_menu=True))


def _leave_to_chance(state: State, rolling: Rolling) -> Any:
    if len(rolling.outcomes) == 1:
        log_outcome(state, rolling, rolling.outcomes[0])
        return rolling.outcomes[0]
    state.pending = rolling
    return PAUSED


def log_outcome(state: State, rolling: Rolling, outcome: Value) -> None:
    if rolling.reason:
        log(
            state,
            0,
            rolling.site,
            phrase(state, 0, rolling.reason, ": ", rolling.verb, outcome),
        )


@builtin("roll", pauses=Pause.FOR_AN_ANSWER)
def roll(state: State, depth: int, site: Site, sides: int, reason: str) -> Any:
    refuse_long(sides)
    if sides < 1:
        raise TroubleError("An impossible die", f"a die cannot have {sides} sides")
    faces = state.charge(tuple(range(1, sides + 1)))
    return _leave_to_chance(state, Rolling(site, reason, faces, (1,) * sides, "rolled "))


@builtin("@throw", pauses=Pause.FOR_AN_ANSWER)
def throw(state: State, depth: int, site: Site, number: int, sides: int, reason: str) -> Any:
    totals = state.charge(tuple(range(number, number * sides + 1)))
    return _leave_to_chance(state, Rolling(site, reason, totals, _ways(number, sides), "rolled "))


@cache
def _ways(number: int, sides: int) -> tuple[int, ...]:
    """Of throwing each total, from the lowest up."""
    fewer = _ways(number - 1, sides) if number > 1 else (1,)
    ends = range(1, len(fewer) + sides)
    return tuple(sum(fewer[max(0, end - sides) : end]) for end in ends)


@builtin("draw", pauses=Pause.FOR_AN_ANSWER)
def draw(state: State, depth: int, site: Site, items: Items, reason: str) -> Any:
    if not items:
        raise TroubleError("Nothing to draw", "the list is empty")
    counts = tuple(Counter(keys(state.compare(items))).values())
    state.spend(sum(bulk(each) for each in items if type(each) is tuple))  # For their ids.
    return _leave_to_chance(state, Rolling(site, reason, without_repeats(items), counts))


@builtin("chance", pauses=Pause.FOR_AN_ANSWER)
def chance(state: State, depth: int, site: Site, odds: Number, reason: str) -> Any:
    state.spend(3 * COST_OF_A_FRACTION)
    top, bottom = Fraction(min(max(odds, 0), 1)).as_integer_ratio()
    weights = {outcome: n for outcome, n in ((True, top), (False, bottom - top)) if n}
    return _leave_to_chance(state, Rolling(site, reason, tuple(weights), (*weights.values(),)))


@builtin("@end")
def end(state: State, depth: int, winners: tuple[Thing, ...]) -> None:
    state.winners = tuple(player for player in state.members("Player") if player in winners)
    if state.probe:
        state.probe.game_ending(state)
        for cause in state.causes:
            state.probe.leaving(state, cause)
    raise GameEndedError


@builtin("@pay_off")
def pay_off(state: State, depth: int, payoffs: tuple[Number, ...]) -> None:
    """The best paid win, unless all are paid alike. A lone player wins with more than 0."""
    players = state.members("Player")
    if len(payoffs) != len(players):
        cause = f"there are {len(payoffs)} payoffs for {len(players)} players"
        raise TroubleError("One payoff for each seat", cause)
    state.payoffs = payoffs
    best, worst = max(payoffs), min(payoffs) if payoffs[1:] else 0
    paid = zip(players, payoffs, strict=True)
    end(state, depth, tuple(player for player, payoff in paid if payoff == best > worst))

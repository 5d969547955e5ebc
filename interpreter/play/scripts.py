"""The built-ins with which an example drives play. Forced choices answer themselves."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.program import Example
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Number, Value, key, plain_id
from chitlang.interpreter.play.chains import written
from chitlang.interpreter.play.chances import Stepper, by_default, by_goals
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.play.exact_odds import exact_odds, is_logged
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.arithmetic import bounded
from chitlang.interpreter.runtime.faults import FaultError, ScriptError, UnmetError
from chitlang.interpreter.runtime.occasions import play_part
from chitlang.interpreter.runtime.pauses import PASS, Asking, GameEndedError, Rolling
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import PAUSED, PLAY, State
from chitlang.interpreter.runtime.text import phrase
from chitlang.interpreter.runtime.things import seat

Picker = Callable[[str, Items], Value]
"""Settles a `for any`, given its name and the candidates."""

_MOST_LISTED = 15


class UnfitError(Exception):
    """What was picked so far leads to no case: a list was empty, or the position is illegal."""


def run_script(state: State, example: Example, picker: Picker) -> None:
    def pick(state: State, depth: int, name: str, items: Items) -> Value:
        if not items:
            raise UnfitError
        return picker(name, items)

    try:
        state.engine.function(example.routine)(state, 0, pick)
    except GameEndedError:
        hint = "Write `play` before it, so that the example can go on."
        raise ScriptError("This ends the game", "", Label(example.span), hint=hint) from None


@builtin("@play")
def play(
    state: State, depth: int, name: str | None, first: str | None, until: str | None, *given: Value
) -> None:
    if state.probe:
        state.probe.playing(state)
    routine = name or state.engine.program.scenarios[state.scenario].routine
    if first or until:
        machine.start(state, lambda: play_part(state, routine, given, first, until))
    else:
        machine.start(state, lambda: state.engine.function(routine)(state, 0, *given))
    _answer_forced(state)


def _resume(state: State, answer: Value) -> None:
    machine.resume(state, answer)
    _answer_forced(state)


def _answer_forced(state: State) -> None:
    while isinstance(state.pending, Asking) and state.pending.is_forced:
        decision = Decision(state)
        machine.resume(state, decision.answer(decision.options[0])[1])


@builtin("@unpaused")
def unpaused(state: State, depth: int, result: Value) -> Any:
    if result is PAUSED:
        hint = "Write `play` before it, then answer with `choose` and `dice`."
        if isinstance(state.pending, Asking) and state.pending.is_forced:
            hint = "Write `play` before it. A choice of one, like this, then answers itself."
        raise ScriptError("This stops for a choice or a die", _situation(state), hint=hint)
    return result


def _situation(state: State) -> str:
    if isinstance(state.pending, Rolling):
        return f"play is waiting on chance: “{state.pending.reason}”"
    if not state.pending:
        return "play has finished"
    decision = Decision(state)
    labels = "; ".join(option.label for option in decision.options[:_MOST_LISTED])
    more = "; ..." * (len(decision.options) > _MOST_LISTED)
    return f"{phrase(state, 0, state.pending.player)} is asked “{decision.prompt}”: {labels}{more}"


def _matching(state: State, wanted: Value) -> list[Option]:
    """Options go by their value or their label, and passing goes by nothing."""
    if not isinstance(state.pending, Asking):
        return []
    decision = Decision(state)
    if wanted is None:
        return [option for option in decision.options if option.id == PASS]
    return [
        option
        for option in decision.options
        if key(decision.subject_of(option)) == key(wanted)
        or (isinstance(wanted, str) and wanted in (option.label, option.id))
    ]


@builtin("@choose")
@builtin("@choose_pass")
def choose(state: State, depth: int, wanted: Value = None) -> None:
    options = _matching(state, wanted)
    if len(options) > 1:
        raise ScriptError("This fits several options", _situation(state), hint="Give its label.")
    if not options:
        hint = "A decision with only one option answers itself, and needs no `choose`."
        raise ScriptError("This is not on offer", _situation(state), hint=hint)
    _resume(state, Decision(state).answer(options[0].id)[1])


@builtin("@choose_default")
def choose_default(state: State, depth: int) -> None:
    default = Decision(state).default if isinstance(state.pending, Asking) else None
    if not default:
        raise ScriptError("There is no default to choose", _situation(state))
    _resume(state, Decision(state).answer(default.id)[1])


@builtin("@dice")
def dice(state: State, depth: int, result: Value) -> None:
    if state.probe:
        state.probe.throwing(state)
    if not isinstance(state.pending, Rolling):
        raise ScriptError("No die is being rolled", _situation(state))
    for outcome in state.pending.outcomes:
        if key(outcome) == key(result) or plain_id(outcome) == result:
            return _resume(state, outcome)
    raise ScriptError("This cannot come up", _situation(state))


@builtin("@expect")
def expect(state: State, depth: int, holds: bool, about: tuple[Any, ...], *sides: Value) -> None:
    if not holds:
        values = [_written(state, side) for side in sides]
        cause = f"this is about {values[0]}" if values else ""
        if len(values) > 1:
            cause = f"the left is {values[0]}, and the right is {values[1]}"
        hint = f"At this point {_situation(state)}." if state.pending else ""
        unmet = UnmetError("This is not so", cause, hint=hint)
        unmet.about = about
        raise unmet


@builtin("@expect_fault")
def expect_fault(state: State, depth: int, words: str) -> None:
    if state.probe:
        state.probe.awaited_fault = words


@builtin("@expect_odds")
def expect_odds(state: State, depth: int, claim: Callable[..., Any], stated: Number) -> None:
    def judge(ending: State) -> bool:
        return bool(claim(ending, depth + 1))

    stepper = Stepper(lambda _, decision: by_default(decision), Effort(limits.ODDS_STEPS))
    try:
        actual = exact_odds(state, stepper, judge).get(True, Fraction(0))
    except TooMuchWorkError:
        cause = f"the limit is {limits.ODDS_POSITIONS:,} positions, and {limits.ODDS_STEPS:,} steps"
        hint = "`chit odds` can estimate them."
        raise ScriptError("These odds are too large to work out", cause, hint=hint) from None
    # Or a loop in the example could ask without end. It can afford a few of the largest.
    state.spend(stepper.effort.spent * limits.STEPS // (4 * limits.ODDS_STEPS))
    if actual != stated:
        raise ScriptError("This is not so", f"the odds are {written(actual)}")


def _written(state: State, value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_written(state, item) for item in value)}]"
    return f'"{value}"' if isinstance(value, str) else str(phrase(state, 0, value))


@builtin("@unfit")
def unfit(state: State, depth: int, diagnostic: Diagnostic) -> None:
    raise FaultError(diagnostic)


@builtin("asked", reads=(PLAY,))
def asked(state: State, depth: int, words: str) -> bool:
    pending = state.pending
    return bool(pending) and words in (pending.reason if rolling(state, 0) else pending.prompt)


@builtin("rolling", reads=(PLAY,))
def rolling(state: State, depth: int) -> bool:
    return isinstance(state.pending, Rolling)


@builtin("chooser", reads=(PLAY,))
def chooser(state: State, depth: int) -> Thing | None:
    return state.pending.player if isinstance(state.pending, Asking) else None


@builtin("on_offer", reads=(PLAY,))
def on_offer(state: State, depth: int) -> tuple[Any, ...]:
    groups = state.pending.groups if isinstance(state.pending, Asking) else ()
    return tuple(subject for group in groups for subject in group.subjects if subject is not None)


@builtin("preferred", reads=(PLAY,))
def preferred(state: State, depth: int) -> tuple[Any, ...]:
    if not isinstance(state.pending, Asking):
        return ()
    decision = Decision(state)
    return tuple(map(decision.subject_of, by_goals(decision)))


@builtin("offered", reads=(PLAY,))
def offered(state: State, depth: int, wanted: Value) -> bool:
    return bool(_matching(state, wanted))


@builtin("odds_of", reads=(PLAY,))
def odds_of(state: State, depth: int, result: Value) -> Number:
    if not isinstance(chance := state.pending, Rolling):
        raise ScriptError("No die is being rolled", _situation(state))
    pairs = zip(chance.outcomes, chance.weights, strict=True)
    ways = sum(weight for outcome, weight in pairs if key(outcome) == key(result))
    return bounded(Fraction(ways, sum(chance.weights)))


@builtin("waiting", reads=(PLAY,))
def waiting(state: State, depth: int) -> bool:
    return state.pending is not None


@builtin("game_over", reads=(PLAY,))
def game_over(state: State, depth: int) -> bool:
    return state.winners is not None


@builtin("winners", reads=(PLAY,))
def winners(state: State, depth: int) -> tuple[Thing, ...]:
    return state.winners or ()


@builtin("logged", reads=(PLAY,))
def logged(state: State, depth: int, player: Thing, words: str) -> bool:
    return is_logged(state, seat(player), words)

"""Works out how paused play will end: exactly, loops included, or by playing it many times."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from chitlang.dsl import limits
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.position import difference
from chitlang.interpreter.runtime.state import State

Policy = Callable[[Decision], Sequence[Option]]
"""The options that might be taken, each as likely as the next."""
Judge = Callable[[State], Hashable]
"""Names the outcome of play that has finished."""

ENDLESS = "It never ends"
_LONGEST_PLAYOUT = 10_000


class _Ending(NamedTuple):
    outcome: Hashable


def by_default(decision: Decision) -> Sequence[Option]:
    return [decision.default or decision.options[0]]


def by_goals(decision: Decision) -> Sequence[Option]:
    """Those that the goals like best; if they are silent, the default; or else any."""
    appeals = decision.appeals() if decision.has_goals else []
    if not any(appeals):
        return [default] if (default := decision.default) else decision.options
    best = max(appeals)
    return [option for option, each in zip(decision.options, appeals, strict=True) if each == best]


POLICIES: dict[str, Policy] = {
    "default": by_default,
    "goals": by_goals,
    "random": lambda decision: decision.options,
}


def _answers(state: State, policy: Policy) -> list[tuple[Any, int]]:
    if isinstance(pending := state.pending, Rolling):
        return list(zip(pending.outcomes, pending.weights, strict=True))
    decision = Decision(state)
    options = decision.options if pending.is_forced else policy(decision)
    return [(decision.answer(option)[1], 1) for option in options]


def _branches(state: State, policy: Policy) -> Iterator[tuple[State, Fraction]]:
    answers = _answers(state, policy)
    ways = sum(weight for _, weight in answers)
    for answer, weight in answers:
        after = state.copy()
        after.steps, after.log = limits.STEPS, None
        machine.resume(after, answer)
        while isinstance(after.pending, Asking) and after.pending.is_forced:
            machine.resume(after, _answers(after, policy)[0][0])
        yield after, Fraction(weight, ways)


def exact_odds(
    start: State, policy: Policy, judge: Judge, most: int = limits.ODDS_POSITIONS
) -> dict[Hashable, Fraction] | None:
    """None if there are too many positions on the way."""
    if start.pending is None:
        return {judge(start.copy()): Fraction(1)}
    numbers, waiting = {difference(start, start): 0}, {0: start}
    leads: list[dict[Any, Fraction]] = []
    while len(leads) < len(numbers):
        onward: dict[Any, Fraction] = defaultdict(Fraction)
        for after, odds in _branches(waiting.pop(len(leads)), policy):
            if after.pending is None:
                onward[_Ending(judge(after))] += odds
                continue
            if (key := difference(after, start)) not in numbers:
                waiting[numbers.setdefault(key, len(numbers))] = after
            onward[numbers[key]] += odds
        if len(numbers) > most:
            return None
        leads.append(onward)
    return {ending.outcome: odds for ending, odds in _absorbed(leads).items()}


def _absorbed(leads: list[dict[Any, Fraction]]) -> dict[Any, Fraction]:
    """Removes positions from the last back, handing each one's odds to those that lead to it.

    A position that leads to itself with odds p is left in the end by each other way, with those
    odds divided by 1 - p. That is what solves a rerolled tie or a fight to the finish.
    """
    sources: dict[Any, set[int]] = defaultdict(set)
    for number, onward in enumerate(leads):
        for target in onward:
            sources[target].add(number)
    while True:
        onward, number = leads.pop(), len(leads)
        if again := onward.pop(number, 0):
            rescaled = {target: odds / (1 - again) for target, odds in onward.items()}
            onward = rescaled or {_Ending(ENDLESS): Fraction(1)}
        if not leads:
            return onward
        for source in (each for each in sources.pop(number) if each < number):
            reaching = leads[source].pop(number)
            for target, odds in onward.items():
                leads[source][target] += reaching * odds
                sources[target].add(source)


def played_out(start: State, policy: Policy, judge: Judge, random: Random) -> Hashable:
    state = start.copy()
    for _ in range(_LONGEST_PLAYOUT):
        if state.pending is None:
            return judge(state)
        played_one(state, policy, random)
    return ENDLESS


def played_one(state: State, policy: Policy, random: Random) -> None:
    answers, weights = zip(*_answers(state, policy), strict=True)
    state.steps = limits.STEPS
    machine.resume(state, random.choices(answers, weights)[0])

"""The ways in which paused play can go on: by every answer, or by one taken at random."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from random import Random

from chitlang.dsl import limits
from chitlang.dsl.values import Number, Value
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.state import State

Policy = Callable[[Decision], Sequence[Option]]
"""The options that might be taken, each as likely as the next."""
Chooser = Callable[[State, Decision], Sequence[Option]]
"""A policy that is given the position too."""
Judge = Callable[[State], Hashable]
"""Names the outcome of play that has finished."""

_ANSWER_COST, _OPTION_COST = 150, 30


def by_default(decision: Decision) -> Sequence[Option]:
    return [decision.default or decision.options[0]]


def best_liked(appeals: list[Number], usual: int | None) -> list[int]:
    """The places that the goals like best; if they are silent, the default's; or else all."""
    if usual is not None and not any(appeals):
        return [usual]
    best = max(appeals)
    return [place for place in range(len(appeals)) if appeals[place] == best]


def by_goals(decision: Decision) -> Sequence[Option]:
    options, default = decision.options, decision.default
    usual = next((place for place, each in enumerate(options) if each is default), None)
    appeals: list[Number] = decision.appeals() if decision.has_goals else [0] * len(options)
    return [options[place] for place in best_liked(appeals, usual)]


POLICIES: dict[str, Policy] = {
    "default": by_default,
    "goals": by_goals,
    "random": lambda decision: decision.options,
}


def _is_real_decision(state: State) -> bool:
    return isinstance(state.pending, Asking) and not state.pending.is_forced


def _answers(state: State, chooser: Chooser) -> tuple[Sequence[Value], Sequence[int]]:
    if isinstance(pending := state.pending, Rolling):
        return pending.outcomes, pending.weights
    decision = Decision(state)
    options = decision.options if pending.is_forced else chooser(state, decision)
    return [decision.answer(option)[1] for option in options], [1] * len(options)


def played_one(state: State, policy: Policy, random: Random) -> None:
    """As in real play, only a real decision renews the steps."""
    answers, weights = _answers(state, lambda _, decision: policy(decision))
    machine.resume(state, random.choices(answers, weights)[0])


class Stepper:
    """Answers paused play, and counts the work."""

    def __init__(self, chooser: Chooser, effort: Effort, is_lenient: bool = False) -> None:
        """If it is lenient, steps that run out over many dice are too much work, and no fault."""
        self._chooser, self.effort, self._is_lenient = chooser, effort, is_lenient

    def answers(self, state: State) -> Iterator[tuple[Value, int]]:
        return zip(*self._weighed(state), strict=True)

    def any_answer(self, state: State, random: Random) -> Value:
        return random.choices(*self._weighed(state))[0]

    def _weighed(self, state: State) -> tuple[Sequence[Value], Sequence[int]]:
        if isinstance(pending := state.pending, Asking):
            self.effort.spend(_OPTION_COST * sum(len(each.subjects) for each in pending.groups))
        else:
            self.effort.spend(len(pending.outcomes))
        return _answers(state, self._chooser)

    def resume(self, state: State, answer: Value) -> None:
        self.effort.check()
        steps, work = limits.STEPS if _is_real_decision(state) else state.steps, state.work
        try:
            machine.resume(state, answer)
        except RunawayError:
            if self._is_lenient and state.steps < 0 and 2 * steps < limits.STEPS:
                raise TooMuchWorkError from None
            raise
        finally:
            self.effort.spend(_ANSWER_COST + max(state.work - work, steps - state.steps))

    def branches(self, state: State) -> Iterator[tuple[State, int]]:
        """Each goes on through any forced choices."""
        for answer, weight in self.answers(state):
            self.resume(after := state.copy(), answer)
            while isinstance(after.pending, Asking) and after.pending.is_forced:
                self.resume(after, next(self.answers(after))[0])
            yield after, weight

    def judged(self, state: State, judge: Judge) -> Hashable:
        ending = state.scratch()
        outcome = judge(ending)
        self.effort.spend(_ANSWER_COST + limits.STEPS - ending.steps)
        return outcome

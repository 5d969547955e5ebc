"""Tries a new deal against the whole game: a card that was passed, a suit that was not followed."""

from fractions import Fraction
from functools import partial

from chitlang.dsl.values import Value, key
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.play.history import stepped
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import renamed
from chitlang.interpreter.secrecy.evidence import Answers, Evidence
from chitlang.interpreter.secrecy.redeciding import Guess
from chitlang.interpreter.secrecy.reshuffling import Deal


class Recall:
    """The moves behind a guess, to be made again with other things in the hidden ones' parts."""

    def __init__(self, evidence: Evidence, guess: Guess) -> None:
        self._evidence, self._answers = evidence, list[list[Value]]()
        state = evidence.truth(0)
        for ids in guess.ids:
            self._answers.append([])
            for id_ in ids:
                self._answers[-1].append(_answers(state)[id_])
                state = stepped(state, id_)

    def allows(self, deal: Deal) -> bool:
        """Whether the seat would have been shown the same all along."""
        evidence, state = self._evidence, self._evidence.truth(0)
        evidence.effort = evidence.allowance
        for number, made in enumerate(self._answers):
            answers = partial(_counterpart, [renamed(each, deal) for each in made])
            if not (sequel := next(evidence.sequels(state, number, answers), None)):
                return False
            state = sequel.state
        return True


def _answers(state: State) -> dict[str, Value]:
    if isinstance(rolling := state.pending, Rolling):
        return dict(zip(rolling.ids, rolling.outcomes, strict=True))
    decision = Decision(state)
    return dict(map(decision.answer, decision.options))


def _counterpart(made: list[Value], place: int, state: State) -> Answers:
    wanted = [key(each) for each in made[place : place + 1]]
    return [(id_, Fraction(1)) for id_, each in _answers(state).items() if key(each) in wanted][:1]

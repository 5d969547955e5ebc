"""Tries a new deal against the whole game: a card that was passed, a suit that was not followed."""

from fractions import Fraction
from functools import partial
from itertools import islice

from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value, key
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.play.history import Change, stepped
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import rebuilt
from chitlang.interpreter.secrecy.dealing import Deal
from chitlang.interpreter.secrecy.evidence import Answers, Evidence
from chitlang.interpreter.secrecy.redeciding import Guess


class Recall:
    """The moves behind a guess, to be made again with other things in the hidden ones' parts."""

    def __init__(self, evidence: Evidence, guess: Guess) -> None:
        self._evidence, self._answers = evidence, list[list[Value]]()
        state = evidence.truth(0)
        for ids in guess.ids:
            self._answers.append([])
            for id_ in ids:
                self._answers[-1].append(id_ if isinstance(id_, Change) else _answers(state)[id_])
                state = stepped(state, id_)

    def allows(self, deal: Deal) -> bool:
        """Whether the seat would have been shown the same all along."""
        evidence, state = self._evidence, self._evidence.truth(0)
        evidence.effort, names = (
            evidence.allowance,
            {old.name: new.name for old, new in deal.items()},
        )
        for number, made in enumerate(self._answers):
            answers = partial(_counterpart, made, names)
            if not (sequel := next(evidence.sequels(state, number, answers), None)):
                return False
            state = sequel.state
        return True


def _answers(state: State) -> dict[str, Value]:
    if isinstance(rolling := state.pending, Rolling):
        return dict(zip(rolling.ids, rolling.outcomes, strict=True))
    decision = Decision(state)
    return dict(map(decision.answer, decision.options))


def _counterpart(made: list[Value], deal: dict[str, str], place: int, state: State) -> Answers:
    if place >= len(made):
        return []
    if isinstance(answer := made[place], Change):
        return [(answer, Fraction(1))]
    fitting = (i for i, each in _answers(state).items() if _named(each, {}) == _named(answer, deal))
    return [(id_, Fraction(1)) for id_ in islice(fitting, 1)]


def _named(answer: Value, deal: dict[str, str]) -> object:
    """Things go by name, since an amendment makes them anew."""
    return key(rebuilt(answer, lambda p: deal.get(p.name, p.name) if isinstance(p, Thing) else p))

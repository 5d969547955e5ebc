"""Tries an edit or an amendment on the open decision, before it is made."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.play.amendments import FINISHING, TAKING_OVER, Amendment, finishing
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError, chance_at
from chitlang.interpreter.play.history import Dice, Moment, RefusedError, advance, by_hand
from chitlang.interpreter.play.reasking import BROKEN
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import Asking, Rolling

_TRIED_FOR_AN_EDIT, _TRIED_FOR_AN_AMENDMENT = 20, 100


def _answers(moment: Moment) -> Iterator[str]:
    if isinstance(pending := moment.state.pending, Rolling):
        yield from (outcome.id for outcome in chance_at(moment.state).outcomes)
    elif pending:
        yield from (option.id for option in Decision(moment.state).options)


def _fault(moment: Moment, answer: str, dice: Dice) -> FaultError | None:
    try:
        moment = advance(moment, answer, dice)
        while isinstance(pending := moment.state.pending, Asking) and pending.is_forced:
            moment = advance(moment, next(_answers(moment)), dice)
    except FaultError as fault:
        return fault
    except IllegalChoiceError:
        pass
    return None


def amendment_to(engine: Engine, moment: Moment, dice: Dice) -> Amendment:
    """The new text takes over from what is under way only if the old text cannot go on."""
    usual, other = Amendment(engine, FINISHING), Amendment(engine, TAKING_OVER)
    try:
        amended = advance(moment, usual, dice)
    except RefusedError:
        return other
    answers = islice(_answers(amended), _TRIED_FOR_AN_AMENDMENT if finishing(amended.state) else 0)
    for answer in (each for each in answers if _fault(amended, each, dice)):
        with suppress(RefusedError):
            return usual if _fault(advance(moment, other, dice), answer, dice) else other
        break
    return usual


def require_playable(before: Moment, edited: Moment) -> None:
    """It stops at the first die, or a refusal would foretell it."""
    for answer in islice(_answers(edited), _TRIED_FOR_AN_EDIT):
        if fault := _fault(edited, answer, by_hand):
            if not _fault(before, answer, by_hand):
                raise RefusedError(f"{BROKEN}: the rules break down after it.", str(fault))
            return

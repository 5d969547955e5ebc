"""Makes a failing game shorter, and finds the rules that it depends on."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from time import monotonic

from attrs import evolve

from chitlang.interpreter.explaining.answers import Reference, reference
from chitlang.interpreter.play import history
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.scripts import UnfitError
from chitlang.interpreter.play.setup import SetupError, from_saved
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.pauses import PASS, Rolling
from chitlang.interpreter.testing.fuzzing.runs import Answer, Failure, Record, Run
from chitlang.interpreter.testing.suspects import Suspects

_COST_OF_A_RUN = 10
_LONGEST = 45
"""Seconds, for a game whose decisions are far slower than its size suggests."""
_LOOK_AHEAD = 3
_SHORT_GAMES = (10, 40)
_MOST_SUSPECTS = 3


def retry(rules: Rules, failure: Failure, record: Record, most: int) -> tuple[Failure | None, int]:
    """Follows a record as far as it makes sense, taking the plainest option where it does not.

    Gives the same failure, if it comes again within so many decisions; and how many were made.
    """
    choices = deque(record.choices)
    rolls = deque(each for each in record.answers if each.seat is None)

    def chooser(decision: Decision, place: str) -> Option | None:
        if run.choices == most:
            return None
        by_id = {option.id: option for option in decision.options}
        wanted = _next_fitting(choices, lambda each: each.place == place and each.id in by_id)
        return (
            by_id[wanted] if wanted else decision.default or by_id.get(PASS) or decision.options[0]
        )

    def dice(rolling: Rolling, number: int) -> str | None:
        ids, place = rolling.ids, str(rolling.site.span)
        wanted = _next_fitting(rolls, lambda each: each.place == place and each.id in ids)
        return wanted or history.seeded(run.setup.seed)(rolling, number)

    try:
        run = Run(rules, from_saved(rules.program, record.setup))
        found = run.play(chooser, lambda run: [failure.check] if failure.check else [], dice)
    except (UnfitError, SetupError):
        return None, 0
    return found if found and found.signature == failure.signature else None, run.choices


def _next_fitting(answers: deque[Answer], fits: Callable[[Answer], bool]) -> str | None:
    for skipped in range(min(_LOOK_AHEAD, len(answers))):
        if fits(answers[skipped]):
            return [answers.popleft() for _ in range(skipped + 1)][-1].id
    return None


def shrink(
    rules: Rules,
    failure: Failure,
    effort: int,
    search: Callable[[Failure, int], Iterator[tuple[Failure | None, int]]],
) -> Failure:
    """`effort` is in decisions, and not in time, so that the result repeats.

    `search` tries fresh games that are no longer than a given number of decisions.
    """
    if "too long" in failure.diagnostic.title:
        return failure
    deadline = monotonic() + _LONGEST
    failure = retry(rules, failure, failure.record, len(failure.record.choices))[0] or failure
    failure = _cut_down(rules, failure, effort // 3, deadline)
    for most in (most for most in _SHORT_GAMES if most < len(failure.record.choices)):
        left = effort // 3
        for found, cost in search(failure, most):
            if found and found.signature == failure.signature:
                return _cut_down(rules, found, effort // 3, deadline)
            if (left := left - cost - _COST_OF_A_RUN) <= 0 or monotonic() > deadline:
                break
    return failure


def _cut_down(rules: Rules, failure: Failure, effort: int, deadline: float) -> Failure:
    is_shorter = True
    while is_shorter and effort > 0:
        is_shorter, size = False, len(failure.record.choices)
        for record in _smaller(rules, failure.record):
            fewer_players = record.setup.players < failure.record.setup.players
            found, cost = (
                retry(rules, failure, record, size - (not fewer_players)) if size else (None, 0)
            )
            effort -= cost + _COST_OF_A_RUN
            if found:
                failure, is_shorter = found, True
            if monotonic() > deadline:
                return failure
            if found or effort <= 0:
                break
    return failure


def _smaller(rules: Rules, record: Record) -> Iterator[Record]:
    fewest = rules.program.scenarios[record.setup.scenario].players[0]
    if fewest < record.setup.players:
        yield evolve(record, setup=evolve(record.setup, players=fewest))
    choices, rolls = record.choices, [each for each in record.answers if each.seat is None]
    sizes = [len(choices) >> halvings for halvings in range(1, len(choices).bit_length())]
    for size in dict.fromkeys([*sizes, 3, 2, 1]):
        for start in range(0, len(choices) - size + 1, max(1, size // 2)):
            yield evolve(record, answers=(*choices[:start], *choices[start + size :], *rolls))


def guilty(rules: Rules, failure: Failure) -> Sequence[Reference]:
    """The rules without which the same play does not fail: a mod's, if any is such."""

    deadline = monotonic() + _LONGEST

    def fails(others: Rules) -> bool:
        """Each try may replay a whole game, so rules that there is no time for go unblamed."""
        if monotonic() > deadline:
            return True
        return retry(others, failure, failure.record, len(failure.record.choices))[0] is not None

    program = rules.program
    if not fails(rules):
        return []
    if found := Suspects(rules).behind(fails, failure.fired):
        return found
    needed = (name for name in sorted(failure.fired_last) if not fails(rules.without(name)))
    return [reference(program, program.rules[name]) for name in islice(needed, _MOST_SUSPECTS)]

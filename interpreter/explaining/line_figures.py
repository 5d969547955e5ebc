"""The working of the numbers in a line of the log, and of any result that a table gave it."""

import re
from collections.abc import Iterator

from chitlang.dsl import types
from chitlang.dsl.program import Question
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.explaining.figures import HIDDEN, told
from chitlang.interpreter.explaining.recorder import Asked, Happening
from chitlang.interpreter.explaining.workings import Inquiry

_NUMBER = re.compile(r"(?<![\w(-])-?\d+(?:/\d+)?(?![\w*!)-])")


def figures_in(line: Happening, text: str, seat: int | None) -> Iterator[Explanation]:
    """Each is worked out afresh for the asker, so that a match with the line tells no secret."""
    numbers, is_partial = set(_NUMBER.findall(text)), False
    explained: dict[Question, Explanation] = {}
    for asked in filter(_could_be_told, reversed(line.asked)):
        question, arguments = asked.question, asked.arguments
        if question in explained:
            continue
        inquiry = Inquiry(asked.state, seat)
        if asked.is_tainted or inquiry.voice.hides(arguments):
            is_partial |= bool(question.table)
            continue
        working = inquiry.work_out(question, arguments)
        if _is_told(working.result, inquiry, text, numbers):
            explanation = told(inquiry, working)
            # A bare constant, such as the sides of a die, matches a number only by chance.
            if arguments or explanation.parts:
                explained[question] = explanation
            numbers.update(map(str, arguments) if question.table else ())
    yield from reversed(explained.values())
    if is_partial:
        yield HIDDEN


def _could_be_told(asked: Asked) -> bool:
    return types.fits(asked.question.result, types.FRACTION) or bool(asked.question.table)


def _is_told(result: Value, inquiry: Inquiry, text: str, numbers: set[str]) -> bool:
    if isinstance(result, Thing):
        return inquiry.voice.sees(result) and inquiry.voice(result) in text
    return str(result) in numbers

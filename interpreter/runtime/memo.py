"""Remembers the answers to costly questions, until a part of the state that they read changes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.state import Part, State

_MOST_ANSWERS = 20_000
_UNKNOWN = object()
_PLAIN = frozenset({str, Thing})


class Memo:
    """Each remembered question has a bit, which a state keeps set while its answers hold."""

    def __init__(self) -> None:
        # Bit 0 is for answers that no change leaves standing.
        self.survivors: dict[Part, int] = defaultdict(lambda: ~1)
        """For each part of the state, the bits that a change to it leaves alone."""
        self.count = 0

    def remembering(
        self, function: Callable[..., Any], reads: Iterable[Part], takes_lists: bool
    ) -> Callable[..., Any]:
        number = self.count = self.count + 1
        bit = 1 << number
        for part in reads:
            self.survivors[part] &= ~bit

        def recall(state: State, depth: int, *arguments: Any) -> Any:
            if takes_lists:
                for each in arguments:
                    state.steps -= len(each) >> 3 if type(each) is tuple else 0
            answers = state.answers[number] if state.valid & bit else state.remembered(number)
            if (answer := answers.get(arguments, _UNKNOWN)) is _UNKNOWN:
                answer = function(state, depth, *arguments)
                if len(answers) > _MOST_ANSWERS:
                    answers.clear()
                answers[arguments] = answer
            return answer

        return recall

    def remembering_text(
        self, phrase: Callable[..., Any], reads: Iterable[Part]
    ) -> Callable[..., Any]:
        """Other values are equal without reading alike, as 1 and yes are."""
        recall = self.remembering(phrase, reads, takes_lists=False)

        def text(state: State, depth: int, *values: Any) -> Any:
            is_plain = _PLAIN.issuperset(map(type, values))
            return (recall if is_plain else phrase)(state, depth, *values)

        return text

"""Remembers the answers to costly questions, until a part of the state that they read changes.

What the rules are charged must not depend on what happens to be remembered, or a step could fail
once and then succeed. So a remembered answer is charged what it cost to work out. That would be
ruin for rules that ask the same thing again and again, so once a fifth of the steps has gone the
state turns frugal: it starts afresh with answers of its own, and those are free the second time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any
from weakref import ref

from chitlang.dsl import limits
from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.bulk import LIGHT
from chitlang.interpreter.runtime.state import Answers, Part, State

Bulky = tuple[tuple[int, Callable[[Any], int]], ...]
"""The places of the arguments that may be slow to hash, each with what gives its bulk."""

_COST_OF_KEEPING = 4
_ROOM = 2_000_000
"""In the steps that the answers took, which bound the memory that they fill."""
_PLAIN = frozenset({str, Thing})


class Memo:
    """Each remembered question has a bit, which a state keeps set while its answers hold."""

    def __init__(self) -> None:
        # Bit 0 is for answers that no change leaves standing.
        self.survivors: dict[Part, int] = defaultdict(lambda: ~1)
        """For each part of the state, the bits that a change to it leaves alone."""
        self.count, self._room_left = 0, _ROOM
        self._in_use: list[ref[Answers]] = []

    def remembering(
        self, function: Callable[..., Any], reads: Iterable[Part], bulky: Bulky = ()
    ) -> Callable[..., Any]:
        number = self.count = self.count + 1
        bit = 1 << number
        for part in reads:
            self.survivors[part] &= ~bit

        # One function, since each would take a share of Python's stack in a deep recursion.
        def recall(state: State, depth: int, *arguments: Any) -> Any:
            hashing = 0
            if bulky:
                for place, bulk in bulky:
                    hashing += bulk(arguments[place]) >> 3
                state.steps -= hashing
            answers = state.answers[number] if state.valid & bit else state.remembered(number)
            if known := answers.get(arguments):
                answer, cost, deepest = known
                # If working it out might meet a limit or turn frugal, then that has to happen.
                if (left := state.steps - cost) >= state.frugal_below and depth <= deepest:
                    state.steps = left
                    return answer
            if state.steps < state.frugal_below:
                state.turn_frugal()
                answers = state.remembered(number)
            was_frugal = state.is_frugal
            before = state.steps + state.spent_on_lists
            answer = function(state, depth, *arguments)
            if was_frugal:
                state.spend(_COST_OF_KEEPING)
                answers[arguments] = answer, 0, 2 * limits.CALL_DEPTH
            elif not state.is_frugal:
                cost = before - state.steps - state.spent_on_lists
                room = _COST_OF_KEEPING + hashing + (0 if type(answer) in LIGHT else cost)
                if answers:
                    answers.room += room
                else:
                    answers.room = room
                    self._in_use.append(ref(answers))
                answers[arguments] = answer, cost, depth
                self._room_left -= room
                if self._room_left < 0:
                    self._make_room()
            return answer

        return recall

    def _make_room(self) -> None:
        """Most answers have gone with their states by now. If too many have not, all go."""
        living = [answers for each in self._in_use if (answers := each())]
        self._room_left = _ROOM - sum(answers.room for answers in living)
        if self._room_left < _ROOM // 4:
            while living:
                living.pop().clear()
            self._room_left = _ROOM
        self._in_use = [*map(ref, living)]

    def remembering_text(
        self, phrase: Callable[..., Any], reads: Iterable[Part]
    ) -> Callable[..., Any]:
        """Other values are equal without reading alike, as 1 and yes are."""
        recall = self.remembering(phrase, reads)

        def text(state: State, depth: int, *values: Any) -> Any:
            is_plain = _PLAIN.issuperset(map(type, values))
            return (recall if is_plain else phrase)(state, depth, *values)

        return text

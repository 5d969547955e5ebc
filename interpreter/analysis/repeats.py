"""Plays a contest out many times: in machine code, or else with the same luck in Python."""

from contextlib import suppress
from random import Random
from typing import Any

from chitlang.dsl.values import Items
from chitlang.interpreter.bulk import contests, in_machine
from chitlang.interpreter.bulk.luck import keys_for
from chitlang.interpreter.bulk.machines import machine_for
from chitlang.interpreter.compiler.wasm.forms import Called
from chitlang.interpreter.compiler.wasm.machine import Machine, TrappedError
from chitlang.interpreter.compiler.wasm.words import LARGEST, CannotHoldError
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.occasions import PART_TASKS
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import from_words

SPEED_UP, _THING_COST = 25, 15
_LEAST_FOR_A_PAUSE, _RUNAWAY = 1_000, 4
"""In steps; and in times the steps that were allowed for."""
_POLICIES = {"default": contests.BY_DEFAULT, "random": contests.AT_RANDOM}


class Repeater:
    """It pays by the pause, since the back ends count steps differently."""

    def __init__(self, policy: str, seat: int | None) -> None:
        by_goals = contests.BY_GOALS if seat is None else contests.BY_GOALS_AT_A_GLANCE
        self._policy, self._seat = _POLICIES.get(policy, by_goals), seat
        self._machine: Machine | None = None
        self._pauses = self._steps = 0

    def note_cost(self, steps: int) -> None:
        """Of one pause, in a playout that Python made in full."""
        self._pauses, self._steps = self._pauses + 1, self._steps + steps

    def outcomes(
        self, state: State, question: tuple[str, Items], times: int, effort: Effort, random: Random
    ) -> list[str]:
        """Raises TooMuchWorkError if each playout has to be made in full."""
        keys, (name, arguments) = keys_for(random.getrandbits(64)), question
        viewer = None if self._seat is None else state.players[self._seat]
        machine = self._standing_at(state, (keys, self._policy, Called(name), arguments, viewer))
        orders = keys, self._policy, state.engine.function(name), arguments, viewer
        price = max(_LEAST_FOR_A_PAUSE, self._steps // max(1, self._pauses)) // SPEED_UP
        kilosteps, found = min(_RUNAWAY * SPEED_UP * effort.left >> 10, LARGEST), []
        for number in range(times):
            most = min(effort.left // price, LARGEST)
            words, pauses, kilosteps = _ending(machine, state, orders, number, most, kilosteps)
            if words is None:
                raise TooMuchWorkError
            effort.spend(pauses * price)
            found.append(words)
        effort.spend(_THING_COST * len(state.engine.program.things))
        texts = {words: from_words(state.scratch(), words) for words in set(found)}
        return [texts[words] for words in found]

    def _standing_at(self, state: State, orders: Any) -> Machine | None:
        exports, asked = (in_machine.play_out,), orders[2]
        self._machine = self._machine or machine_for(state, exports, asked, *PART_TASKS)
        with suppress(CannotHoldError):
            if self._machine:
                self._machine.stand_at(state, orders)
                return self._machine
        return None


def _ending(machine: Machine | None, state: State, orders: Any, *numbers: int) -> Any:
    if machine:
        with suppress(TrappedError):
            return machine.run(in_machine.play_out, *numbers)
    try:
        with Blaming(state.scratch()) as scratch:
            return contests.ending(scratch, orders, *numbers)
    except FaultError:
        raise TooMuchWorkError from None  # A playout in full will say what is wrong.

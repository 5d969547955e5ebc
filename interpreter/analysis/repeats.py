"""Has machine code play a contest out many times."""

from random import Random

from chitlang.dsl.values import Items
from chitlang.interpreter.bulk import contests
from chitlang.interpreter.bulk.luck import keys_for
from chitlang.interpreter.bulk.machines import machine_for
from chitlang.interpreter.compiler.wasm.forms import Called
from chitlang.interpreter.compiler.wasm.machine import Machine, TrappedError
from chitlang.interpreter.compiler.wasm.words import LARGEST, CannotHoldError
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.runtime.occasions import PART_TASKS
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import phrase

SPEED_UP, _THING_COST = 25, 15
_POLICIES = {"default": contests.BY_DEFAULT, "random": contests.AT_RANDOM}


class Repeater:
    def __init__(self, policy: str, seat: int | None) -> None:
        by_goals = contests.BY_GOALS if seat is None else contests.BY_GOALS_AT_A_GLANCE
        self._policy, self._seat = _POLICIES.get(policy, by_goals), seat
        self._machine: Machine | None = None

    def outcomes(
        self, state: State, question: tuple[str, Items], times: int, effort: Effort, random: Random
    ) -> list[str]:
        """Raises TooMuchWorkError if that is for Python to do."""
        asked, arguments = Called(question[0]), question[1]
        self._machine = self._machine or machine_for(state, (contests.endings,), asked, *PART_TASKS)
        if not self._machine:
            raise TooMuchWorkError
        viewer = None if self._seat is None else state.players[self._seat]
        orders = keys_for(random.getrandbits(64)), self._policy, asked, arguments, viewer
        allowed = min(effort.left * SPEED_UP >> 10, LARGEST)
        try:
            self._machine.stand_at(state, orders)
            found, left = self._machine.run(contests.endings, times, allowed)
        except (CannotHoldError, TrappedError):
            raise TooMuchWorkError from None
        things = len(state.engine.program.things)
        effort.spend(((allowed - left) << 10) // SPEED_UP + _THING_COST * things)
        texts = {words: str(phrase(state.scratch(), 0, *words)) for words in set(found)}
        return [texts[words] for words in found]

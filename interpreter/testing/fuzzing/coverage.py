"""What a whole search has reached, and the probe that tells it."""

from chitlang.dsl.program import Clause, Guard, Program
from chitlang.dsl.values import Items, Value
from chitlang.interpreter.play.blame import broken_invariant
from chitlang.interpreter.play.scripts import UnfitError
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.testing.fuzzing.effects import Effects
from chitlang.interpreter.testing.fuzzing.ordering import OrderProbe
from chitlang.interpreter.testing.fuzzing.pairs import Pairs


class Coverage:
    def __init__(self, program: Program) -> None:
        self.effects, self.pairs = Effects(), Pairs(program)

    @property
    def progress(self) -> int:
        """Grows whenever play reaches something new."""
        return len(self.effects.exercised) - len(self.pairs.unreached)


class FuzzProbe(OrderProbe):
    def __init__(self, knocked_out: frozenset[str], coverage: Coverage | None) -> None:
        super().__init__(knocked_out)
        self.lately: set[str] = set()
        self.checks_laws, self._coverage = True, coverage

    def begin_move(self, is_forced: bool = False) -> None:
        self.lately.clear()
        self.unordered.clear()
        if self._coverage:
            self._coverage.pairs.begin_move(is_forced)

    def fired(
        self,
        state: State,
        clause: Clause,
        arguments: Items,
        exemption: Guard | None = None,
        amount: Value = None,
    ) -> None:
        self.lately.add(rule := (exemption or clause.guard).rule.name)
        if self._coverage:
            self._coverage.effects.applied(state, clause, arguments, exemption)
            self._coverage.pairs.applied(rule, clause.target)

    def entered(self, state: State) -> None:
        if self._coverage:
            self._coverage.effects.entered(state)
            self._coverage.pairs.entered(state, state.causes[-1])

    def proceeding(self, cause: Cause) -> None:
        if self._coverage:
            self._coverage.effects.stood_aside(cause)

    def leaving(self, state: State, cause: Cause) -> None:
        if self._coverage:
            self._coverage.effects.left(state, cause)

    def playing(self, state: State) -> None:
        if broken_invariant(state):
            raise UnfitError

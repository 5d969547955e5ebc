"""A seat can rule a deal out by what it is shown, as a `revealed` fact, or by an invariant."""

from contextlib import suppress

from chitlang.interpreter.play.blame import broken_invariant
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.evidence import knowledge
from chitlang.interpreter.secrecy.sight import Sight


class Constraints:
    def __init__(self, state: State, seat: int) -> None:
        self._seat, self._known = seat, knowledge(state, seat)
        self._is_sound = broken_invariant(state) is None
        self._telling: dict[str, None] = {}
        """The things that have ruled deals out. To look at those first spares the whole view."""

    def may_allow(self, state: State) -> bool:
        with suppress(FaultError):
            sight, things = Sight(state, self._seat), self._known.things
            seen = ((sight.named(name), things[name]) for name in self._telling)
            return all(thing and sight.described(thing) == known for thing, known in seen)
        return False

    def allow(self, state: State) -> bool:
        with suppress(FaultError):
            if not self.may_allow(state):
                return False
            if (shown := knowledge(state, self._seat)) == self._known:
                return (broken_invariant(state) is None) is self._is_sound
            things = self._known.things
            self._telling |= {n: None for n in things if shown.things.get(n) != things[n]}
        return False

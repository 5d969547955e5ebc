"""Whether a player may see where some answers lead, and then think better of them."""

from random import Random

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.play.history import Moment, stepped
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.imagination import imagine
from chitlang.interpreter.secrecy.undoing import shown_to

# A guess takes longer in a larger game, and somebody is waiting on a click.
_MOST_GUESSES, _THINGS_GUESSED, _LONGEST_RUN = 12, 3_000, 40


class Doubts:
    """One seat's guesses at what is hidden. They last while only that seat acts, with no dice."""

    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._base: Moment | None = None
        self._guesses: dict[tuple[str, ...], list[State]] = {}

    def could_teach(self, base: Moment, ids: tuple[str, ...], reached: State) -> bool:
        """Whether the same answers could have shown the seat anything else."""
        try:
            self._stand_at(base)
            truth = shown_to(reached, self._seat)
            return any(shown_to(each, self._seat) != truth for each in self._after(ids))
        except ChitError:
            return True

    def _after(self, ids: tuple[str, ...]) -> list[State]:
        for count in range(1, len(ids) + 1):
            if ids[:count] not in self._guesses:
                earlier = self._guesses[ids[: count - 1]]
                self._guesses[ids[:count]] = [stepped(each, ids[count - 1]) for each in earlier]
        return self._guesses[ids]

    def _stand_at(self, base: Moment) -> None:
        if base is self._base:
            return
        if not (guesses := self._carried_to(base)):
            things = len(base.state.engine.program.things) or 1
            number = min(max(1, _THINGS_GUESSED // things), _MOST_GUESSES)
            guesses = [imagine(base, self._seat, Random(seed)) for seed in range(number)]
        self._base, self._guesses = base, {(): guesses}

    def _carried_to(self, base: Moment) -> list[State]:
        recent = base.recent(_LONGEST_RUN)
        if self._base not in recent:
            return []
        moves = [m for each in recent[recent.index(self._base) + 1 :] for m in each.moves]
        if any(move.seat != self._seat for move in moves):
            return []
        try:
            guesses = self._after(tuple(move.id for move in moves))
        except ChitError:
            return []
        truth = shown_to(base.state, self._seat)
        return guesses if all(shown_to(each, self._seat) == truth for each in guesses) else []

"""The positions that one seat cannot tell from the true one."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random

from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.imagination import imagine


def possible_worlds(present: Moment, seat: int) -> list[tuple[State, Fraction]] | None:
    """Every one, with its odds; or None, if they cannot all be listed."""
    state = present.state
    if engine_of(state).keeps_secrets or any(move.is_secret for move in present.all_moves()):
        return None
    return [(state, Fraction(1))]


def guesses(present: Moment, seat: int, random: Random) -> Iterator[Iterator[State]]:
    """Batches of samples, both endless. A batch is costly; its samples are cheap, but alike."""
    while True:
        state = imagine(present, seat, random)
        yield iter(state.copy, None)

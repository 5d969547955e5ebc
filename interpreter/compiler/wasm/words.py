"""How a value is held in one 32-bit word, and what lies where in memory.

The last two bits say what a word is. 01 is a whole number. 10 is the address of a thing's row, or
yes or no. 11 is the address of a block: its sort, its length, and then its items. The four
smallest words are those that Python takes for false.
"""

from fractions import Fraction
from functools import partial

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.program import Band, Interval
from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.records import Cause, Frame, Reaction
from chitlang.interpreter.runtime.walking import Phrase


class CannotHoldError(ChitError):
    """Machine code cannot do this, so Python has to."""


NOTHING, ZERO, NO, EMPTY, YES = 0, 1, 2, 3, 6
LARGEST = 1 << 28


def whole(number: int) -> int:
    if not -LARGEST <= number <= LARGEST:
        raise CannotHoldError("A number is too large for machine code.")
    return number << 2 | 1


NAMED_TUPLES = (Frame, Cause, Reaction, Asking, Group, Rolling)
# Blocks up to a fraction are equal if their items are. Those after a phrase are equal to no other.
_IN_ORDER = (tuple, list, *NAMED_TUPLES, partial, Fraction, Phrase, dict, frozenset, str)
SORTS: dict[type, int] = {
    sort: whole(place)
    for place, sort in enumerate((*_IN_ORDER, Interval, Band, object, int, Thing))
}
TUPLE, LIST, CLOSURE, FRACTION, PHRASE, DICT, OTHER, WHOLE, THING = (
    SORTS[each] for each in (tuple, list, partial, Fraction, Phrase, dict, object, int, Thing)
)

TEXT = SORTS[str]

_MB = 1 << 20
START = 16 * _MB
"""Below it are the rows: first the game's own, which is that of `nothing`, and then the things'.
Above it is a copy of them, from which each game starts."""
HEAP, STEPS, STOP, CLOCK, SPACE, IN_USE = range(32 * _MB, 32 * _MB + 24, 4)
MEMO_BITS, MEMO_ENTRY_BITS = 256, 13
VALID = HEAP + 32
UNTOUCHED = VALID + MEMO_BITS // 8
STAMPS = UNTOUCHED + MEMO_BITS // 8
BEFORE_TRIAL = STAMPS + 4 * MEMO_BITS
"""A copy of those three."""
MEMO = HEAP + 4096
SEEN, SEEN_ENTRIES = MEMO + (32 << MEMO_ENTRY_BITS), 1 << 10
MARKS, MOST_NOTES = SEEN + 8 * SEEN_ENTRIES, 1 << 12
NOTES_MADE, NOTES = MARKS + 8, MARKS + 12
NOTED = NOTES + 20 * MOST_NOTES
"""A table of the notes' addresses, with room for twice as many."""
CONSTANTS = 33 * _MB
SURVIVORS, SURVIVORS_SIZE = 64 * _MB, 16 * _MB
"""Two spaces, which take turns to hold what is still in use."""
NURSERY = SURVIVORS + 2 * SURVIVORS_SIZE
"""New blocks go here, at the end of memory, so that too many of them trap with no test."""
END = 192 * _MB

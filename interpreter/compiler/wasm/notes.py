"""Primitives that tell Python what play has met. What they write outlasts a trap.

They take only what never moves: whole numbers, declared things and the rules' constants.
"""

from chitlang.interpreter.compiler.wasm.raw import load, raw, store
from chitlang.interpreter.compiler.wasm.words import MARKS, MOST_NOTES, NOTED, NOTES, NOTES_MADE


@raw
def mark(one: int, other: int) -> None:
    """How far play has come."""
    store(MARKS, one)
    store(MARKS + 4, other)


@raw
def note(one: int, two: int, three: int) -> None:
    """With the marks at which it was first made."""
    slot = (one * 31 + two * 1021 + three) * 0x9E3779B >> 18 & (2 * MOST_NOTES - 1)
    while load(NOTED + 4 * slot):
        at = load(NOTED + 4 * slot)
        if load(at) == one and load(at + 4) == two and load(at + 8) == three:
            return
        slot = (slot + 1) & (2 * MOST_NOTES - 1)
    if load(NOTES_MADE) < MOST_NOTES:
        at = NOTES + 20 * load(NOTES_MADE)
        store(NOTES_MADE, load(NOTES_MADE) + 1)
        store(NOTED + 4 * slot, at)
        store(at, one)
        store(at + 4, two)
        store(at + 8, three)
        store(at + 12, load(MARKS))
        store(at + 16, load(MARKS + 4))

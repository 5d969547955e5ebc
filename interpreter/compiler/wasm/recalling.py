"""Writes the function that answers a question from memory, if it can.

Each question has a bit, set while its answers hold, and a stamp that changes when it is set anew.
Another bit stays set until what it reads is changed, in this game or this trial.
An entry in the table has that stamp, the question's number, the answer and the arguments.
"""

from collections.abc import Sequence

from chitlang.interpreter.compiler.wasm import words
from chitlang.interpreter.compiler.wasm.body import number
from chitlang.interpreter.compiler.wasm.forms import Form, Word
from chitlang.interpreter.compiler.wasm.operators import Operators

_FACTORS = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1)
MOST_ARGUMENTS = len(_FACTORS)
_STAMP, _NUMBER, _ANSWER, _ARGUMENTS = range(0, 16, 4)


def _glimpse(word: str, is_light: bool) -> str:
    """To hash all of a list would often cost more than the answer, so its ends have to do."""
    if is_light:
        return word
    last = f"(i32.load (i32.add {word} (i32.load offset=1 {word})))"
    ends = f"(i32.add (i32.mul (i32.load offset=5 {word}) (i32.const 61)) {last})"
    sized = f"(i32.add {ends} (i32.load offset=1 {word}))"
    is_block = f"(i32.eq (i32.and {word} (i32.const 3)) (i32.const 3))"
    return f"(if (result i32) {is_block} (then {sized}) (else {word}))"


def recalling(
    body: Operators, question: int, arguments: Sequence[tuple[Form, bool]], worked_out: Word
) -> str:
    """Each argument goes with whether it equals only the very same word."""
    mixed = number(question * 0x632BE5AB % 2**32)
    for (form, is_light), factor in zip(arguments, _FACTORS, strict=False):
        glimpse = _glimpse(body.word(form), is_light)
        mixed = f"(i32.add {mixed} (i32.mul {glimpse} {number(factor)}))"
    mixing, (kept_mixed,) = body.held(Word(mixed))
    mixed = f"(i32.xor {body.word(kept_mixed)} (i32.shr_u {body.word(kept_mixed)} (i32.const 15)))"
    slot = (
        f"(i32.shr_u (i32.mul {mixed} {number(_FACTORS[0])}) {number(32 - words.MEMO_ENTRY_BITS)})"
    )
    setup, (entry,) = body.held(Word(f"(i32.shl {slot} (i32.const 5))"))
    bit = question % words.MEMO_BITS
    bits, mask = number(words.VALID + bit // 8), number(1 << bit % 8)
    stamp, clock = number(words.STAMPS + 4 * bit), number(words.CLOCK)
    is_valid = f"(i32.and (i32.load8_u {bits}) {mask})"

    def part(offset: int) -> str:
        return f"offset={words.MEMO + offset} {body.word(entry)}"

    kept = {_STAMP: f"(i32.load {stamp})", _NUMBER: number(question)}
    tests = [is_valid, *(f"(i32.eq (i32.load {part(at)}) {word})" for at, word in kept.items())]
    for place, (form, is_light) in enumerate(arguments):
        kept[at := _ARGUMENTS + 4 * place] = body.word(form)
        tests.append(body.test(body.equal(Word(f"(i32.load {part(at)})"), form, is_light)))
    misses = "".join(f"(br_if $miss (i32.eqz {test}))" for test in tests)
    asking, (answer,) = body.held(worked_out)
    kept[_ANSWER] = body.word(answer)
    renewal = (
        f"(i32.store8 {bits} (i32.or (i32.load8_u {bits}) {mask}))"
        f"(i32.store {clock} (i32.add (i32.load {clock}) (i32.const 4)))"
        f"(i32.store {stamp} (i32.load {clock}))"
    )
    return (
        f"{mixing} {setup} (block $miss {misses} (return (i32.load {part(_ANSWER)}))) {asking}"
        f"(if (i32.eqz {is_valid}) (then {renewal}))"
        + "".join(f"(i32.store {part(at)} {word})" for at, word in kept.items())
        + body.word(answer)
    )

"""Chance that follows from a seed alone, and is the same in Python and in machine code."""

from hashlib import blake2b

from chitlang.interpreter.compiler.wasm.raw import on_wholes

_BITS = 28
_MASK = 0xFFFFFFFF


def keys_for(seed: int) -> tuple[int, int]:
    digest = int.from_bytes(blake2b(str(seed).encode(), digest_size=_BITS * 2 // 8).digest())
    return divmod(digest, 1 << _BITS)


def _stirred(bits: int) -> int:
    bits = (bits ^ bits >> 16) * 0x21F0AAAD & _MASK
    bits = (bits ^ bits >> 15) * 0x735A2D97 & _MASK
    return bits ^ bits >> 15


@on_wholes
def mixed(one: int, other: int, number: int) -> int:
    """A piece of luck: a number of 28 bits."""
    return _stirred(_stirred(_stirred(number + 0x9E3779B9 & _MASK) ^ one) + other & _MASK) >> 4


@on_wholes
def below(luck: int, bound: int) -> int:
    return luck * bound >> _BITS

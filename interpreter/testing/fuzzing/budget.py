"""Shares out a search's time between play and all that costs more than play.

No clock is read, so that a seed repeats. Prices are estimates instead, in milliseconds, fitted to
measurements of the shipped games.
"""

from typing import NamedTuple

from chitlang.dsl.program import Program

_A_MOVE = 2
"""In a large game. A small one is quicker, and can afford to be checked more closely."""


class Price(NamedTuple):
    least: float
    for_each_thing: float = 0
    """Most checks look over the whole position."""

    def in_game(self, program: Program) -> float:
        return self.least + self.for_each_thing * len(program.things)


class Purse:
    """Play fills it. Whatever it pays for may overdraw it, and then has to wait."""

    def __init__(self, share: float, grant: float) -> None:
        """`share` is of the time spent on play, and `grant` is what it starts with."""
        self._share, self._balance = share, grant

    def left_after(self, moves: int) -> float:
        return self._balance + self._share * _A_MOVE * moves

    def pay(self, price: float) -> None:
        self._balance -= price

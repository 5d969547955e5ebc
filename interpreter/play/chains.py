"""The exact odds of each ending of a walk by chance, even one that goes in circles."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from decimal import Context
from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import gcd
from typing import NamedTuple, TypeVar

from chitlang.dsl import limits
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError

ENDLESS = "It never ends"
_ENOUGH_TO_FORESEE = 1_000

Position = TypeVar("Position")
Shares = dict[Hashable, Fraction]


class Ending(NamedTuple):
    outcome: Hashable


Leads = dict[int | Ending, int]
"""Where one position leads, with the weight of each way. Positions go by number."""


def explored(
    start: Position,
    onward: Callable[[Position], Iterable[tuple[Position | Ending, int]]],
    key: Callable[[Position], Hashable],
    most: int,
    foresees: bool = False,
) -> list[Leads]:
    """The start is number 0. If it `foresees`, it gives up once it is heading past the most."""
    numbers, waiting = {key(start): 0}, {0: start}
    chain: list[Leads] = []
    while waiting:
        leads: Leads = Counter()
        for after, weight in onward(waiting.pop(len(chain))):
            if isinstance(after, Ending):
                leads[after] += weight
                continue
            known = len(numbers)
            if (number := numbers.setdefault(key(after), known)) == known:
                waiting[number] = after
            if number >= most:
                raise TooMuchWorkError
            leads[number] += weight
        chain.append(leads)
        coming = len(waiting) * len(numbers) // len(chain)
        if foresees and len(chain) > _ENOUGH_TO_FORESEE and len(numbers) + coming > most:
            raise TooMuchWorkError
    return chain


def solved(chain: list[Leads], effort: Effort) -> Shares:
    """Removes one position after another, handing its ways on to those that lead to it.

    Its way back to itself is just dropped, since in the end it is left by one of the others. That
    is what solves a rerolled tie. The cheapest to remove goes first, which keeps the rest sparse:
    where there is no loop, the odds only ever flow forward.
    """
    rows = dict(enumerate(chain))
    sources: dict[int | Ending, set[int]] = defaultdict(set)
    for number, leads in rows.items():
        leads.pop(number, 0)
        for target in leads:
            sources[target].add(number)

    def rank(number: int) -> tuple[int, int]:
        return len(sources[number]) * len(rows[number]), number

    reached: Shares = {0: Fraction(1)}
    heapify(queue := list(map(rank, rows)))
    while queue:
        entry = heappop(queue)
        if (number := entry[1]) not in rows or entry != rank(number):
            continue
        leads = rows.pop(number) or {Ending(ENDLESS): 1}
        if odds := reached.pop(number, None):
            ways = sum(leads.values())
            add(reached, ((to, Fraction(n, ways)) for to, n in leads.items()), odds, effort)
        earlier = sources.pop(number)
        for source in earlier:
            rows[source] = _bypassing(rows[source], number, leads, effort)
            rows[source].pop(source, 0)
        for target in leads:
            sources[target].discard(number)
            sources[target] |= earlier - {target}
        for each in rows.keys() & {*earlier, *leads}:
            heappush(queue, rank(each))
    return {ending.outcome: odds for ending, odds in reached.items() if isinstance(ending, Ending)}


def _bypassing(leads: Leads, number: int, onward: Leads, effort: Effort) -> Leads:
    """Weights are kept whole, which costs one division a row where fractions cost one a way."""
    reaching, ways = leads.pop(number), sum(onward.values())
    effort.spend((len(leads) + len(onward)) * _cost(ways.bit_length() + reaching.bit_length()))
    effort.check()
    merged = {target: weight * ways for target, weight in leads.items()}
    for target, weight in onward.items():
        merged[target] = merged.get(target, 0) + weight * reaching
    common = gcd(*merged.values())
    return {target: weight // common for target, weight in merged.items()}


def add(
    total: Shares, part: Iterable[tuple[Hashable, Fraction]], scale: Fraction, effort: Effort
) -> None:
    for name, odds in part:
        total[name] = summed = total.get(name, 0) + odds * scale
        effort.spend(60 + 2 * _cost(summed.denominator.bit_length()))
        effort.check()


def _cost(bits: int) -> int:
    """Of arithmetic on numbers so long."""
    return 10 + bits // 40 + bits * bits // 40_000


def written(odds: Fraction, most_digits: int = limits.NUMBER_DIGITS) -> str:
    """A fraction that is too long to read is rounded to a decimal."""
    if odds.denominator < 10**most_digits:
        return str(odds)
    return f"about {Context(prec=12).divide(odds.numerator, odds.denominator):g}"
